//! Sprites as frames and animations, and the Aseprite decoder, which maps need too for their `.aseprite` images.

pub mod aseprite;
mod cels;
mod chunks;
mod compositor;
mod layers;
mod model;
mod palette;
pub mod tags;

pub use model::{
    MAX_ANIMATIONS, SHEET_TOO_LARGE, SourceAnimation, SourceFrame, SourcePart, SourceSprite, sheet_budget,
};
