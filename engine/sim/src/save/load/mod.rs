//! Builds a running game from a saved one and the current content.

mod entities;
pub(crate) mod restore;
mod scene_loader;
