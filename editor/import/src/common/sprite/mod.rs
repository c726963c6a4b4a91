//! Sprites as frames and animations, and the Aseprite decoder, which maps need too for their `.aseprite` images.

pub mod aseprite;
mod cels;
mod compositor;
mod model;
pub mod tags;

pub use model::{SHEET_TOO_LARGE, SourceAnimation, SourceFrame, SourceSprite, sheet_budget};
