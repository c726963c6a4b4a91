//! What rules, triggers and animators share: conditions on fields, values read from fields, and the choice of
//! recipients.

use weft_content::{Check, Comparison, GAME_ID};
use weft_data::ecs::World;
use weft_data::schema::{Entity, FieldSchema, Name, Value, is_valid_name};
use weft_derive::Field;
use weft_sim::{FieldPath, Message, PathSubject};

use crate::physics::Collider;

/// A comparison of a field with a value.
#[derive(Field, Clone)]
pub struct Condition {
    /// `component.field`, perhaps after `game.` or `other.`, or `msg.field`.
    #[field(hint = Field)]
    pub field: Name,
    /// How to compare.
    pub is: Comparison,
    /// A value, or `{ "from": FIELD }`.
    #[field(hint = Operand)]
    pub value: Value,
}

/// What a field path is resolved against: the entity that runs, and the message in hand.
#[derive(Clone, Copy)]
pub(crate) struct FieldScope<'a> {
    pub world: &'a World,
    pub entity: Entity,
    pub message: &'a Message,
}

impl FieldScope<'_> {
    /// The entity that a path's prefix names.
    pub fn entity_of(&self, subject: PathSubject) -> Option<Entity> {
        match subject {
            PathSubject::This => Some(self.entity),
            PathSubject::Game => self.world.find(GAME_ID),
            PathSubject::Other => self.message.other(),
            PathSubject::Message => None,
        }
    }

    /// The value at a field path, if there is one.
    pub fn read(&self, path: &str) -> Option<Value> {
        let path = FieldPath::parse(path).ok()?;
        match path.subject {
            PathSubject::Message => match (self.message.data.get(path.field), path.field) {
                (None, "phase") => Some(weft_data::schema::Field::to_value(&self.message.phase)),
                (None, "sender") => self.message.sender.map(Value::Entity),
                (value, _) => path.descend(value?.clone()),
            },
            subject => path.read(self.world, self.entity_of(subject)?),
        }
    }

    /// A copy of `value`, with each `{ "from": FIELD }` replaced by that field's value.
    pub fn evaluate(&self, value: &Value) -> Option<Value> {
        match (source_of(value), value) {
            (Some(path), _) => self.read(path),
            (None, Value::Record(record)) => Some(Value::Record(
                record.iter().map(|(name, value)| (name.clone(), self.evaluate(value).unwrap_or_default())).collect(),
            )),
            _ => Some(value.clone()),
        }
    }

    /// Whether all conditions hold. A missing field fails every comparison.
    pub fn satisfies(&self, conditions: &[Condition]) -> bool {
        conditions.iter().all(|condition| {
            let sides = self.read(&condition.field).zip(self.evaluate(&condition.value));
            sides.is_some_and(|(mut actual, mut wanted)| {
                self.world.unbind(&mut actual);
                self.world.unbind(&mut wanted);
                condition.is.holds(&actual, &wanted)
            })
        })
    }
}

/// The field path in a `{ "from": FIELD }` value.
pub(crate) fn source_of(value: &Value) -> Option<&str> {
    value.get("from")?.as_text()
}

/// Whether `value` is a `{ "from": FIELD }`, or has one among its members.
pub(crate) fn has_sources(value: &Value) -> bool {
    source_of(value).is_some() || value.as_record().is_some_and(|record| record.values().any(has_sources))
}

/// The schema of the field at `path`. A bad path is reported at `location`.
pub(crate) fn check_path(path: &str, location: &str, check: &mut Check<'_>) -> Option<FieldSchema> {
    let parsed = FieldPath::parse(path).map_err(|cause| check.error(location, cause)).ok()?;
    // An unknown component or field is only a warning, since it may belong to an add-on that is off.
    parsed.resolve(check.schemas()).map_err(|cause| check.warning(location, cause)).ok()?
}

/// Checks the path of each `{ "from": FIELD }` in `value`.
pub(crate) fn check_sources(value: &Value, location: &str, check: &mut Check<'_>) {
    if let Some(path) = source_of(value) {
        check_path(path, &format!("{location}.from"), check);
    } else if let Some(record) = value.as_record() {
        for (name, value) in record.iter() {
            check_sources(value, &format!("{location}.{name}"), check);
        }
    }
}

pub(crate) fn check_conditions(conditions: &[Condition], location: &str, check: &mut Check<'_>) {
    for (index, condition) in conditions.iter().enumerate() {
        check_path(&condition.field, &format!("{location}.{index}.field"), check);
        check_sources(&condition.value, &format!("{location}.{index}.value"), check);
    }
}

pub(crate) fn check_message_name(name: &str, location: &str, check: &mut Check<'_>) {
    if !name.is_empty() && !is_valid_name(name) {
        check.error(
            location,
            format!("`{name}` cannot name a message: use small letters, digits and `_`, and start with a letter"),
        );
    }
}

/// Whether the other party of a message has `tag`. The empty tag matches anything.
pub(crate) fn other_has_tag(world: &World, message: &Message, tag: &str) -> bool {
    if tag.is_empty() {
        return true;
    }
    let Some(other) = message.other() else { return false };
    // A solid limb counts as its body; a sensor, such as a sword or a field of view, only as itself.
    let is_limb = || world.get::<Collider>(other).is_some_and(|collider| !collider.sensor);
    let body = message.get::<Option<Entity>>("other_body").flatten();
    world.has_tag(other, tag) || body.is_some_and(|body| is_limb() && world.has_tag(body, tag))
}

/// The entity `to` and the entities tagged `to_tag`, each once; with neither given, `fallback`.
pub(crate) fn recipients(world: &World, to: Option<Entity>, to_tag: &str, fallback: Option<Entity>) -> Vec<Entity> {
    match (to, to_tag) {
        (None, "") => fallback.into_iter().collect(),
        _ => to.into_iter().chain(world.tagged(to_tag).filter(|&tagged| Some(tagged) != to)).collect(),
    }
}
