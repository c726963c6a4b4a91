//! Fields that follow other fields.

use weft_content::{Check, Content};
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name, Value};
use weft_derive::{Component, Field};
use weft_sim::{AssignError, Context, FieldPath, PathSubject};

use super::write::check_binding;
use crate::text::{FieldView, TextScope};

/// Keeps fields of its own equal to others, such as a sprite's image to an item's icon.
#[derive(Component, Clone)]
#[component(group = "Interface")]
pub struct Bind {
    /// What follows what.
    pub fields: Vec<BoundField>,
}

/// One field that follows another.
#[derive(Field, Clone)]
pub struct BoundField {
    /// A field of this entity. If it is a switch, it is on unless the value is off, 0, empty or missing.
    #[field(hint = Field)]
    pub to: Name,
    /// The field that it follows.
    #[field(hint = Field)]
    pub from: Name,
    /// Turns a switch the other way.
    pub inverts: bool,
}

impl Bind {
    pub(super) fn check(&self, check: &mut Check<'_>) {
        for (index, bound) in self.fields.iter().enumerate() {
            let location = format!("fields.{index}.to");
            check_binding(&bound.from, &format!("fields.{index}.from"), "", |_| true, check);
            check_binding(&bound.to, &location, "", |_| true, check);
            let is_foreign =
                |path: FieldPath<'_>| path.subject == PathSubject::Game || path.leaves_subject(check.schemas());
            if FieldPath::parse(&bound.to).is_ok_and(is_foreign) {
                check.error(&location, "this must be a field of the entity itself");
            }
        }
    }
}

pub(super) fn update(context: &mut Context<'_>) {
    if context.world.iter::<&Bind>().next().is_none() {
        return;
    }
    for (entity, to, value) in changes(&TextScope::of(context).fields) {
        if let Err(cause) = assign(context.world, entity, &to, value) {
            context.report(entity, format!("its field `{to}` {cause}"));
        }
    }
}

pub(super) fn preview(world: &mut World, content: &Content) {
    for (entity, to, value) in changes(&FieldView { content, world, top: world, paused: Vec::new() }) {
        // A preview must not hide what the designer is working on. A fault is reported once the game runs.
        if value != Value::Bool(false) || !to.ends_with(".visible") {
            assign(world, entity, &to, value).ok();
        }
    }
}

/// Each field that differs from the one that it follows, with its new value.
fn changes(fields: &FieldView<'_>) -> Vec<(Entity, Name, Value)> {
    let mut changes = Vec::new();
    for (entity, bind) in fields.world.iter::<&Bind>() {
        for bound in bind.fields.iter().filter(|bound| !bound.to.is_empty() && !bound.from.is_empty()) {
            let own = fields.read(entity, &bound.to);
            let wanted = match (&own, fields.read(entity, &bound.from)) {
                (Some(Value::Bool(_)), value) => {
                    Value::Bool(value.is_some_and(|value| !is_empty(&value)) != bound.inverts)
                }
                (Some(Value::Text(_)), Some(number @ (Value::Int(_) | Value::Float(_)))) => {
                    number.to_string().as_str().into()
                }
                (_, Some(value)) => value,
                (_, None) => continue,
            };
            if own.as_ref() != Some(&wanted) {
                changes.push((entity, bound.to.clone(), wanted));
            }
        }
    }
    changes
}

fn assign(world: &mut World, entity: Entity, path: &str, mut value: Value) -> Result<(), AssignError> {
    world.bind(&mut value);
    FieldPath::parse(path).map_err(|_| AssignError::Missing)?.assign(world, entity, &value)
}

/// Whether a value stands for nothing.
pub(crate) fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => true,
        Value::Text(text) | Value::Link(text) => text.is_empty(),
        Value::List(items) => items.is_empty(),
        Value::Record(record) => record.values().all(is_empty),
        number => number.as_number() == Some(0.0),
    }
}
