//! Bodies, characters and tiles in a running game.

pub mod bodies;
mod contacts;
mod platformer;
mod rooms;
pub mod solids;
