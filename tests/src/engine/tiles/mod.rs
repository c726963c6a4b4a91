//! Tile layers.

mod by_rule;
mod following_edits;
mod layers;
mod sorting;
pub mod support;
