//! Runs a compiled story with bladeink, one line at a time.

mod catch_up;
mod game_access;
mod guards;
mod journal;
mod lines;
mod machine;
mod memory;
mod turn;

pub(super) use self::catch_up::catch_up;
pub(super) use self::game_access::GameAccess;
pub(super) use self::journal::{CatchUpGoal, TalkJournal};
pub(super) use self::lines::SpokenLine;
pub(super) use self::memory::{MemorySnapshot, StoryMemory};
pub(super) use self::turn::{StoryTurn, TurnStart, take_turn};
