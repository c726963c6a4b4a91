//! What rules, triggers and animations share: conditions on fields, values taken from fields, and who is meant.

use weft_content::{Check, Comparison, GAME_ID};
use weft_data::ecs::World;
use weft_data::schema::{Entity, FieldSchema, Name, Value, is_valid_name};
use weft_derive::Field;
use weft_sim::{FieldPath, Message, Subject};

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

/// Where field paths are looked up.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub world: &'a World,
    pub entity: Entity,
    pub message: &'a Message,
}

impl Scope<'_> {
    pub fn entity_of(&self, subject: Subject) -> Option<Entity> {
        match subject {
            Subject::This => Some(self.entity),
            Subject::Game => self.world.find(GAME_ID),
            Subject::Other => self.message.other(),
            Subject::Message => None,
        }
    }

    pub fn read(&self, path: &str) -> Option<Value> {
        let path = FieldPath::parse(path).ok()?;
        match path.subject {
            Subject::Message => match (self.message.data.get(path.field), path.field) {
                (None, "phase") => Some(weft_data::schema::Field::to_value(&self.message.phase)),
                (None, "sender") => self.message.sender.map(Value::Entity),
                (value, _) => path.descend(value?.clone()),
            },
            subject => path.read(self.world, self.entity_of(subject)?),
        }
    }

    /// A written value, with each `{ "from": FIELD }` in it replaced by that field.
    pub fn evaluate(&self, value: &Value) -> Option<Value> {
        match (source_of(value), value) {
            (Some(path), _) => self.read(path),
            (None, Value::Record(record)) => Some(Value::Record(
                record.iter().map(|(name, value)| (name.clone(), self.evaluate(value).unwrap_or_default())).collect(),
            )),
            _ => Some(value.clone()),
        }
    }

    /// A field that is not there fails every comparison.
    pub fn satisfies(&self, conditions: &[Condition]) -> bool {
        conditions.iter().all(|condition| {
            let sides = self.read(&condition.field).zip(self.evaluate(&condition.value));
            sides.is_some_and(|(mut actual, mut wanted)| {
                [&mut actual, &mut wanted].into_iter().for_each(|side| self.world.unbind(side));
                condition.is.holds(&actual, &wanted)
            })
        })
    }
}

pub(crate) fn source_of(value: &Value) -> Option<&str> {
    value.get("from")?.as_text()
}

/// The schema of the field at `path`, after noting any fault at `place`.
pub(crate) fn check_path(path: &str, place: &str, check: &mut Check<'_>) -> Option<FieldSchema> {
    let parsed = FieldPath::parse(path).map_err(|cause| check.error(place, cause)).ok()?;
    // Like any unknown name it is only a warning: it may belong to an add-on that is not in use.
    parsed.resolve(check.schemas()).map_err(|cause| check.warning(place, cause)).ok()?
}

pub(crate) fn check_sources(value: &Value, place: &str, check: &mut Check<'_>) {
    match (source_of(value), value.as_record()) {
        (Some(path), _) => _ = check_path(path, &format!("{place}.from"), check),
        (None, Some(record)) => {
            record.iter().for_each(|(name, value)| check_sources(value, &format!("{place}.{name}"), check))
        }
        (None, None) => {}
    }
}

pub(crate) fn check_conditions(conditions: &[Condition], place: &str, check: &mut Check<'_>) {
    for (index, condition) in conditions.iter().enumerate() {
        check_path(&condition.field, &format!("{place}.{index}.field"), check);
        check_sources(&condition.value, &format!("{place}.{index}.value"), check);
    }
}

pub(crate) fn check_message_name(name: &str, place: &str, check: &mut Check<'_>) {
    if !name.is_empty() && !is_valid_name(name) {
        check.error(
            place,
            format!("`{name}` cannot name a message: use small letters, digits and `_`, and start with a letter"),
        );
    }
}

/// Whether the other party of a message has the tag. Anyone has the empty tag.
pub(crate) fn other_has_tag(world: &World, message: &Message, tag: &str) -> bool {
    let other = message.other();
    // A solid limb counts as its body; a sensor, such as a sword or a field of view, only as itself.
    let is_limb = || {
        other.and_then(|other| world.get::<crate::physics::Collider>(other)).is_some_and(|collider| !collider.sensor)
    };
    let body = message.get::<Option<Entity>>("other_body").flatten().filter(|_| is_limb());
    tag.is_empty() || other.into_iter().chain(body).any(|entity| world.has_tag(entity, tag))
}

/// The entity `to` and those tagged `to_tag`, each once; with neither, `fallback`.
pub(crate) fn recipients(world: &World, to: Option<Entity>, to_tag: &str, fallback: Option<Entity>) -> Vec<Entity> {
    match (to, to_tag) {
        (None, "") => fallback.into_iter().collect(),
        _ => to.into_iter().chain(world.tagged(to_tag).filter(|&tagged| Some(tagged) != to)).collect(),
    }
}
