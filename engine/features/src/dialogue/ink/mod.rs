//! Runs a compiled story with bladeink, one line at a time.

mod game_access;
mod guards;
mod lines;
mod machine;
mod memory;
mod turn;

pub(super) use self::game_access::GameAccess;
pub(super) use self::lines::SpokenLine;
pub(super) use self::memory::StoryMemory;
pub(super) use self::turn::{TurnStart, take_turn};
