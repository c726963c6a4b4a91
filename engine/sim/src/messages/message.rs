//! A message, and whether it continues to the next handler.

use std::sync::Arc;

use weft_data::schema::{Entity, Field, FieldType, Name, Record, Value};
use weft_derive::Field;

/// How a message came to the entity that sees it.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// It was sent to this entity.
    Direct,
    /// It was emitted below, and is on its way up.
    Bubble,
    /// It was emitted, and is on its way down from the scope.
    Reflect,
}

/// Something that happened, or that an entity is asked to do.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Message {
    /// The event or command, such as `touch`.
    pub name: Name,
    /// The payload. Later handlers see what earlier ones change.
    pub data: Record,
    /// `None` if the engine sent the message.
    pub sender: Option<Entity>,
    /// How the message reached this entity.
    pub phase: Phase,
    /// The name for the reply, if the sender asked for one.
    pub reply_name: Option<Name>,
    /// The one component that sees the message, if it is not for all of its entity's.
    pub(crate) addressee: Option<Arc<str>>,
    pub(crate) propagation: Propagation,
}

/// Whether later handlers see a message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Propagation {
    #[default]
    Continuing,
    /// Hidden from this entity's remaining handlers, but passed on to other entities.
    Withheld,
    Cancelled,
}

impl Message {
    /// A message with no data and no sender.
    #[inline]
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// This message with its data replaced.
    #[inline]
    pub fn with_data(self, data: Record) -> Self {
        Self { data, ..self }
    }

    /// This message with one more member of data.
    pub fn with(mut self, key: &str, value: impl Field) -> Self {
        self.data.set(key, value.to_value());
        self
    }

    /// This message with a sender.
    #[inline]
    pub fn from(self, sender: Entity) -> Self {
        Self { sender: Some(sender), ..self }
    }

    /// This message for one component of the entity that it is sent to. No other component or system sees it.
    pub fn only_for(self, component: &str) -> Self {
        Self { addressee: Some(component.into()), ..self }
    }

    /// A member of its data, if it is there and has that type.
    pub fn get<T: Field>(&self, key: &str) -> Option<T> {
        T::from_value(self.data.get(key)?)
    }

    /// A member of its data that is an int or a float.
    #[inline]
    pub fn number(&self, key: &str) -> Option<f64> {
        self.data.get(key)?.as_number()
    }

    /// The other party: the `other` member of the data, or else the sender.
    #[inline]
    pub fn other(&self) -> Option<Entity> {
        self.get("other").flatten().or(self.sender)
    }

    /// Stops the message, so that no later handler or entity sees it.
    #[inline]
    pub fn cancel(&mut self) {
        self.propagation = Propagation::Cancelled;
    }

    /// Whether a handler has cancelled the message.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.propagation == Propagation::Cancelled
    }

    /// A copy to keep for later, which is as it would come back from a save: not cancelled.
    pub fn resumable(&self) -> Self {
        Self { propagation: Propagation::Continuing, ..self.clone() }
    }

    /// Hides the message from this entity's remaining handlers, and returns a copy to deliver later.
    pub fn withhold(&mut self) -> Self {
        let copy = self.clone();
        self.propagation = Propagation::Withheld;
        copy
    }
}

/// A queued message is saved and hashed as a record.
impl Field for Message {
    fn field_type() -> FieldType {
        FieldType::Any
    }

    fn to_value(&self) -> Value {
        let mut record = Record::from([
            ("name", self.name.to_value()),
            ("data", Value::Record(self.data.clone())),
            ("sender", self.sender.to_value()),
            ("phase", self.phase.to_value()),
            ("reply", self.reply_name.clone().map_or(Value::Null, Value::Text)),
        ]);
        if let Some(component) = &self.addressee {
            record.set("only_for", Value::from(&**component));
        }
        Value::Record(record)
    }

    fn from_value(value: &Value) -> Option<Self> {
        Some(Self {
            name: Name::from_value(value.get("name")?)?,
            data: value.get("data")?.as_record()?.clone(),
            sender: Option::from_value(value.get("sender")?)?,
            phase: Phase::from_value(value.get("phase")?)?,
            reply_name: Name::from_value(value.get("reply")?),
            addressee: value.get("only_for").and_then(Value::as_text).map(Arc::from),
            propagation: Propagation::Continuing,
        })
    }
}
