//! The messages that a world has yet to deliver: queued ones, delayed ones and pending broadcasts.

use std::collections::{BTreeMap, VecDeque};

use weft_data::ecs::World;
use weft_data::schema::{Entity, Name, Record};
use weft_derive::Field;

use super::limits::{CutOff, MAX_DATA_BYTES, room};
use super::message::Message;

/// A queued message with its destination.
#[derive(Field, Clone, Debug, PartialEq)]
pub(crate) enum Envelope {
    Direct { to: Option<Entity>, message: Message },
    Emit { scope: Name, message: Message },
}

impl Envelope {
    #[inline]
    fn message(&self) -> &Message {
        let (Self::Direct { message, .. } | Self::Emit { message, .. }) = self;
        message
    }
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
    /// The size of the world as the tick began, which sets the room in the queue.
    entity_count: usize,
    /// The data that was sent since the last drain.
    sent_bytes: usize,
    /// The data in `delayed`, or `None` if it must be measured again.
    pub(crate) delayed_bytes: Option<usize>,
    /// Whether the queue was dropped, and refuses all messages until the drain ends.
    pub(crate) is_closed: bool,
    /// Whether a message of the running handler or system was refused.
    pub(crate) has_refused: bool,
    /// Why messages were dropped, until that is reported.
    pub(crate) cut_off: Option<CutOff>,
}

impl Messages {
    /// Sends a message straight to one entity.
    #[inline]
    pub fn send(&mut self, to: Entity, message: Message) {
        self.push(Envelope::Direct { to: Some(to), message });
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
        self.push(Envelope::Emit { scope: scope.into(), message });
    }

    /// Sends a message at least one tick later. It replaces a delayed message with the same name and recipient.
    pub fn after(&mut self, seconds: f32, to: Entity, message: Message) {
        let ticks_left = steps_in(seconds, 1.0 / self.tick_rate).max(1);
        let key = (to, message.name.clone());
        let replaced = self.delayed.get(&key).map(|old| data_bytes(&old.message));
        let held = *self.delayed_bytes.get_or_insert_with(|| {
            self.delayed.values().map(|delayed| data_bytes(&delayed.message)).fold(0, usize::saturating_add)
        });
        let others = held.saturating_sub(replaced.unwrap_or(0));
        let has_room = replaced.is_some() || self.delayed.len() < room(self.entity_count);
        match message.data.measure_beyond(&Record::default(), MAX_DATA_BYTES.saturating_sub(others)) {
            Ok(bytes) if has_room => {
                self.delayed_bytes = Some(others + bytes);
                self.delayed.insert(key, DelayedMessage { to: Some(to), message, ticks_left });
            }
            _ => {
                self.has_refused = true;
                self.cut_off.get_or_insert(CutOff::TooManyDelayed(message.name));
            }
        }
    }

    /// Puts messages at the front of the queue, keeping their order.
    pub fn send_first(&mut self, to: Entity, messages: Vec<Message>) {
        for message in messages.into_iter().rev() {
            if self.admit(&message) {
                self.queue.push_front(Envelope::Direct { to: Some(to), message });
            }
        }
    }

    /// Why a message that the running handler has just sent was dropped, if one was and no one has been told. A handler
    /// that knows the place of its send reports this itself. Otherwise it is reported at the handler's entity.
    #[inline]
    pub fn take_cut_off(&mut self) -> Option<CutOff> {
        if self.has_refused { self.cut_off.take() } else { None }
    }

    #[inline]
    fn push(&mut self, envelope: Envelope) {
        if self.admit(envelope.message()) {
            self.queue.push_back(envelope);
        }
    }

    /// Whether the queue has room for the message. If not, the queue is closed.
    #[inline]
    fn admit(&mut self, message: &Message) -> bool {
        if self.queue.len() >= room(self.entity_count) {
            self.close(CutOff::TooMany(message.name.clone()));
        } else if !self.is_closed && !message.data.is_empty() {
            // Data that goes to many recipients in a row is in memory only once.
            let nothing = Record::default();
            let earlier = self.queue.back().map_or(&nothing, |last| &last.message().data);
            match message.data.measure_beyond(earlier, MAX_DATA_BYTES - self.sent_bytes) {
                Ok(bytes) => self.sent_bytes += bytes,
                Err(_) => self.close(CutOff::TooLarge(message.name.clone())),
            }
        }
        self.has_refused |= self.is_closed;
        !self.is_closed
    }

    /// Drops the queue, and refuses all messages until [`Messages::reopen`].
    #[cold]
    pub(crate) fn close(&mut self, cause: CutOff) {
        self.queue = VecDeque::new();
        self.is_closed = true;
        self.cut_off = Some(cause);
    }

    /// Ends a drain.
    #[inline]
    pub(crate) fn reopen(&mut self) {
        self.is_closed = false;
        self.sent_bytes = 0;
    }

    /// Sets the limits afresh, so that they depend on nothing that a saved game lacks. They do not follow the world's
    /// size within a tick, or a storm of spawns would make its own room.
    pub(crate) fn begin(&mut self, entity_count: usize) {
        self.entity_count = entity_count;
        self.sent_bytes = 0;
    }

    /// Counts down by one tick the delays of the recipients for which time passes, and queues the messages that fall
    /// due. Those for removed entities go.
    pub(crate) fn release_due(&mut self, world: &World, does_time_pass: impl Fn(Entity) -> bool) {
        self.delayed.retain(|(to, _), delayed| {
            if !does_time_pass(*to) && world.contains(*to) {
                return true;
            }
            delayed.ticks_left = delayed.ticks_left.saturating_sub(1);
            if delayed.ticks_left <= 0 {
                self.queue.push_back(Envelope::Direct { to: delayed.to, message: delayed.message.clone() });
            }
            let stays = delayed.ticks_left > 0 && world.contains(*to);
            if !stays && let Some(bytes) = &mut self.delayed_bytes {
                *bytes = bytes.saturating_sub(data_bytes(&delayed.message));
            }
            stays
        });
    }
}

fn data_bytes(message: &Message) -> usize {
    message.data.measure_beyond(&Record::default(), MAX_DATA_BYTES).unwrap_or(MAX_DATA_BYTES)
}

/// The number of whole steps of `dt` that cover `seconds`. The tolerance keeps 0.1 s at 6 ticks, though the `f32` is
/// slightly more than 0.1.
#[inline]
pub(crate) fn steps_in(seconds: f32, dt: f32) -> i64 {
    (f64::from(seconds) / f64::from(dt) * (1.0 - 1e-6)).ceil() as i64
}
