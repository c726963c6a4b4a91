//! The messages that a world has yet to deliver: queued ones, delayed ones and pending broadcasts.

use std::collections::{BTreeMap, VecDeque};

use weft_data::schema::{Entity, Name, Record};
use weft_derive::Field;

use super::message::Message;

/// A queued message with its destination.
#[derive(Field, Clone, Debug, PartialEq)]
pub(crate) enum Envelope {
    Direct { to: Option<Entity>, message: Message },
    Emit { scope: Name, message: Message },
}

/// A message that joins the queue after a number of ticks.
#[derive(Field, Clone, Debug, PartialEq)]
pub(crate) struct DelayedMessage {
    pub to: Option<Entity>,
    pub message: Message,
    pub ticks_left: i64,
}

/// An engine event, such as `joined` or `loaded`, that a world broadcasts at the start of its next tick.
/// Like input, it is not hashed or saved.
#[derive(Clone)]
pub(crate) struct PendingBroadcast {
    pub message: Message,
    /// Whether the entity `game` receives it. Every world has a copy of `game`, and only one copy may.
    pub is_for_game: bool,
}

/// The undelivered messages of one world. They arrive in the order in which they were sent.
#[derive(Clone, Debug, Default)]
pub struct Messages {
    pub(crate) queue: VecDeque<Envelope>,
    /// Keyed by recipient and name, which is also the order of messages that fall due in the same tick.
    pub(crate) delayed: BTreeMap<(Entity, Name), DelayedMessage>,
    pub(crate) tick_rate: f32,
    /// The number of handlers that have run, by which a recording estimates the cost of ticks. Not hashed or saved.
    pub(crate) handler_calls: u64,
}

impl Messages {
    /// Sends a message straight to one entity.
    #[inline]
    pub fn send(&mut self, to: Entity, message: Message) {
        self.queue.push_back(Envelope::Direct { to: Some(to), message });
    }

    /// Sends an entity a message with no data from itself, unless the name is empty.
    #[inline]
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

    /// Sends a message up from its sender to the nearest entity tagged `scope`, and from there to all descendants.
    pub fn emit(&mut self, message: Message, scope: &str) {
        self.queue.push_back(Envelope::Emit { scope: scope.into(), message });
    }

    /// Sends a message at least one tick later. It replaces a delayed message with the same name and recipient.
    pub fn after(&mut self, seconds: f32, to: Entity, message: Message) {
        let ticks_left = steps_in(seconds, 1.0 / self.tick_rate).max(1);
        self.delayed.insert((to, message.name.clone()), DelayedMessage { to: Some(to), message, ticks_left });
    }

    /// Puts messages at the front of the queue, keeping their order.
    pub fn send_first(&mut self, to: Entity, messages: Vec<Message>) {
        for message in messages.into_iter().rev() {
            self.queue.push_front(Envelope::Direct { to: Some(to), message });
        }
    }

    /// Counts the delays down by one tick, and queues the messages that fall due.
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

/// The number of whole steps of `dt` that cover `seconds`. The tolerance keeps 0.1 s at 6 ticks, though the `f32` is
/// slightly more than 0.1.
#[inline]
pub(crate) fn steps_in(seconds: f32, dt: f32) -> i64 {
    (f64::from(seconds) / f64::from(dt) * (1.0 - 1e-6)).ceil() as i64
}
