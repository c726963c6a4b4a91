//! A whole game: its stack of worlds, the step that advances it, and what a host can read and set between steps.

pub(crate) mod dump;
mod hash;
mod input;
mod replica;
mod settings;
pub(crate) mod stack;
pub(crate) mod start;
pub(crate) mod state;
mod step;
mod transition;
