//! What keeps messages from taking all memory or all time: the room in the queue, and the budget of one drain.

use weft_data::schema::Name;

/// The messages that may wait at once in a world with no entities. As many again may be delayed.
const BASE_ROOM: usize = 1_000_000;
const ROOM_PER_ENTITY: usize = 8;

/// The data that the messages of one drain may carry in all. The delayed messages may hold as much again.
pub(crate) const MAX_DATA_BYTES: usize = MAX_DATA_MB << 20;
const MAX_DATA_MB: usize = 256;

/// A message that a handler sends is one generation after the message that it handles. Wide fan-outs are normal in
/// the first generations, whereas only a loop gets far beyond them.
const EARLY_GENERATIONS: usize = 8;

/// The later messages that one drain may deliver before it counts as endless, in a world with no entities.
const BASE_CHAIN_BUDGET: usize = 20_000;
const CHAIN_BUDGET_PER_ENTITY: usize = 16;

/// The entities that the handlers of one drain may create after its first generation.
const MAX_CHAINED_SPAWNS: u64 = 500_000;

/// The number of messages before a cut that are kept to describe the loop.
const RECENT_MESSAGES: usize = 64;

/// Why messages were dropped. See [`Messages::take_cut_off`](crate::Messages::take_cut_off).
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum CutOff {
    /// Handlers kept answering each other. It holds the messages of the loop, in words.
    #[error("a chain of messages never ends and was cut off; the loop is {0}")]
    Loop(String),
    /// The queue had no room for the message of this name.
    #[error(
        "a chain of messages never ends or spreads too far, and was cut off at `{0}` with over {BASE_ROOM} messages waiting"
    )]
    TooMany(Name),
    /// The data of the message of this name was too much.
    #[error("messages were cut off at `{0}`, since their data is over {MAX_DATA_MB} MB in all or nests too deep")]
    TooLarge(Name),
    /// Handlers kept creating entities.
    #[error("a chain of messages never ends and was cut off, after it had created over {MAX_CHAINED_SPAWNS} entities")]
    Spawns,
    /// There was no room for the delayed message of this name.
    #[error("`{0}` is dropped, since over {BASE_ROOM} messages or {MAX_DATA_MB} MB of data are delayed already")]
    TooManyDelayed(Name),
}

/// The messages that may wait at once, given the world's size as the tick began.
pub(crate) fn room(entity_count: usize) -> usize {
    BASE_ROOM + ROOM_PER_ENTITY * entity_count
}

/// The work that one drain of the queue may still do.
pub(crate) struct DrainBudget {
    generation: usize,
    left_in_generation: usize,
    /// The deliveries left for the early generations. Once they are spent, those too are charged to `chain`.
    early: usize,
    chain: usize,
    /// The world's count of spawns at which the drain is cut off.
    max_spawn_count: u64,
}

impl DrainBudget {
    pub fn new(waiting: usize, entity_count: usize) -> Self {
        Self {
            generation: 0,
            left_in_generation: waiting,
            early: 2 * room(entity_count),
            chain: BASE_CHAIN_BUDGET + CHAIN_BUDGET_PER_ENTITY * (waiting + entity_count),
            max_spawn_count: u64::MAX,
        }
    }

    /// Charges for a message that has left the queue, in which `waiting` others remain.
    #[inline]
    pub fn charge_message(&mut self, waiting: usize, spawn_count: u64) {
        if self.left_in_generation == 0 {
            self.generation += 1;
            self.left_in_generation = waiting + 1;
            self.max_spawn_count = self.max_spawn_count.min(spawn_count.saturating_add(MAX_CHAINED_SPAWNS));
        }
        self.left_in_generation -= 1;
        if self.is_early() {
            self.early -= 1;
        } else {
            self.chain = self.chain.saturating_sub(1);
        }
    }

    /// An emit is charged for the entities that it visits, or a loop in a large world would run for minutes.
    pub fn charge_visits(&mut self, visited: usize) {
        if self.is_early() {
            self.early = self.early.saturating_sub(visited);
        } else {
            self.chain -= (visited / 4).min(self.chain.saturating_sub(RECENT_MESSAGES));
        }
    }

    fn is_early(&self) -> bool {
        self.generation < EARLY_GENERATIONS && self.early > 0
    }

    pub fn is_nearly_spent(&self) -> bool {
        self.chain <= RECENT_MESSAGES
    }

    pub fn is_spent(&self) -> bool {
        self.chain == 0
    }

    pub fn allows_spawn_count(&self, spawn_count: u64) -> bool {
        spawn_count <= self.max_spawn_count
    }
}
