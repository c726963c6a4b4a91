//! Saved games. A save holds only what play has changed, and loads over whatever the content has become.
//!
//! `write` turns a game into the document of `format`. To load one, `migrate` updates its names, ids and values to the
//! current content, and `load` rebuilds the worlds. `storage` keeps the slots and settings of a player.

pub(crate) mod format;
mod game;
mod load;
mod memory;
pub(crate) mod migrate;
mod resume;
pub(crate) mod storage;
#[cfg(test)]
mod tests;
mod write;
