//! Messages, and the queue in which they wait.

use std::collections::{BTreeMap, VecDeque};

use weft_data::schema::{Entity, Name, Record, Value};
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
    /// What it is about.
    pub name: Name,
    /// Its details. Whoever sees it next sees any change.
    pub data: Record,
    /// Who sent it, unless the engine did.
    pub sender: Option<Entity>,
    /// How it came.
    pub phase: Phase,
    /// The name of the answer, if the sender asked for one.
    pub reply_name: Option<Name>,
    pub(crate) fate: Fate,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Fate {
    #[default]
    Passing,
    /// No more of this entity's components see it, but it travels on.
    Withheld,
    Cancelled,
}

impl Message {
    /// The same message with `data` in place of its own.
    pub fn with_data(self, data: Record) -> Self {
        Self { data, ..self }
    }

    /// A message with no data and no sender.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// This message with one more member of data.
    pub fn with(mut self, key: &str, value: impl weft_data::schema::Field) -> Self {
        self.data.set(key, value.to_value());
        self
    }

    /// This message with a sender.
    pub fn from(self, sender: Entity) -> Self {
        Self { sender: Some(sender), ..self }
    }

    /// A member of its data, if it is there and has that type.
    pub fn get<T: weft_data::schema::Field>(&self, key: &str) -> Option<T> {
        T::from_value(self.data.get(key)?)
    }

    /// A member of its data that is an int or a float.
    pub fn number(&self, key: &str) -> Option<f64> {
        self.data.get(key)?.as_number()
    }

    /// The other party: what was touched, or else the sender.
    pub fn other(&self) -> Option<Entity> {
        self.get("other").flatten().or(self.sender)
    }

    /// Keeps it from all who would see it next.
    pub fn cancel(&mut self) {
        self.fate = Fate::Cancelled;
    }

    /// Whether it was cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.fate == Fate::Cancelled
    }

    /// Keeps it from this entity's other components, and returns a copy to deliver later.
    pub fn withhold(&mut self) -> Self {
        let copy = self.clone();
        self.fate = Fate::Withheld;
        copy
    }
}

/// A message that waits is stored, saved and hashed as a record.
impl weft_data::schema::Field for Message {
    fn field_type() -> weft_data::schema::FieldType {
        weft_data::schema::FieldType::Any
    }

    fn to_value(&self) -> Value {
        Value::Record(Record::from([
            ("name", self.name.to_value()),
            ("data", Value::Record(self.data.clone())),
            ("sender", self.sender.to_value()),
            ("phase", self.phase.to_value()),
            ("reply", self.reply_name.clone().map_or(Value::Null, Value::Text)),
        ]))
    }

    fn from_value(value: &Value) -> Option<Self> {
        Some(Self {
            name: Name::from_value(value.get("name")?)?,
            data: value.get("data")?.as_record()?.clone(),
            sender: Option::from_value(value.get("sender")?)?,
            phase: Phase::from_value(value.get("phase")?)?,
            reply_name: Name::from_value(value.get("reply")?),
            fate: Fate::Passing,
        })
    }
}

/// A message and its way.
#[derive(Field, Clone, Debug, PartialEq)]
pub(crate) enum Envelope {
    Direct { to: Option<Entity>, message: Message },
    Emit { scope: Name, message: Message },
}

/// A message that an entity will send itself.
#[derive(Field, Clone, Debug, PartialEq)]
pub(crate) struct Delayed {
    pub to: Option<Entity>,
    pub message: Message,
    pub ticks_left: i64,
}

/// The messages of one world that have not arrived yet. They arrive in the order in which they were sent.
#[derive(Clone, Debug, Default)]
pub struct Messages {
    pub(crate) queue: VecDeque<Envelope>,
    /// Those that fall due together arrive by entity, then by name.
    pub(crate) delayed: BTreeMap<(Entity, Name), Delayed>,
    pub(crate) tick_rate: f32,
    /// How many handlers have run, by which a recording tells how dear its ticks are. It is no part of the state.
    pub(crate) handled: u64,
}

impl Messages {
    /// Sends a message straight to one entity.
    pub fn send(&mut self, to: Entity, message: Message) {
        self.queue.push_back(Envelope::Direct { to: Some(to), message });
    }

    /// Sends an entity a message with no data from itself, unless the name is empty.
    pub fn notify(&mut self, entity: Entity, name: &str) {
        if !name.is_empty() {
            self.send(entity, Message::new(name).from(entity));
        }
    }

    /// Sends a message whose answer comes back to its sender under `reply_name`.
    pub fn ask(&mut self, to: Entity, message: Message, reply_name: &str) {
        self.send(to, Message { reply_name: Some(reply_name.into()), ..message });
    }

    /// Answers a message, if its sender asked.
    pub fn reply(&mut self, from: Entity, question: &Message, data: Record) {
        if let (Some(asker), Some(name)) = (question.sender, &question.reply_name) {
            self.send(asker, Message { data, ..Message::new(name).from(from) });
        }
    }

    /// Sends a message up from its sender to the nearest entity tagged `scope`, and from there to all below.
    pub fn emit(&mut self, message: Message, scope: &str) {
        self.queue.push_back(Envelope::Emit { scope: scope.into(), message });
    }

    /// Sends a message at least one tick later, in place of a pending one of that name to that entity.
    pub fn after(&mut self, seconds: f32, to: Entity, message: Message) {
        let ticks_left = steps_in(seconds, 1.0 / self.tick_rate).max(1);
        self.delayed.insert((to, message.name.clone()), Delayed { to: Some(to), message, ticks_left });
    }

    /// Puts messages before all that wait, keeping their order.
    pub fn send_first(&mut self, to: Entity, messages: Vec<Message>) {
        messages
            .into_iter()
            .rev()
            .for_each(|message| self.queue.push_front(Envelope::Direct { to: Some(to), message }));
    }

    pub(crate) fn release_due(&mut self) {
        self.delayed.retain(|_, delayed| {
            delayed.ticks_left = delayed.ticks_left.saturating_sub(1);
            if delayed.ticks_left <= 0 {
                self.queue.push_back(Envelope::Direct { to: delayed.to, message: delayed.message.clone() });
            }
            delayed.ticks_left > 0
        });
    }
}

/// The whole steps of `dt` that cover `seconds`. The slack keeps 0.1 s at 6 ticks, though the float is a hair longer.
pub(crate) fn steps_in(seconds: f32, dt: f32) -> i64 {
    (f64::from(seconds) / f64::from(dt) * (1.0 - 1e-6)).ceil() as i64
}
