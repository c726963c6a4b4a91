//! Copies of a world that are smaller than a clone: packed rows for a recording, and bare handles for a saved game.

mod layout;
mod packed;

pub use layout::SlotLayout;
pub use packed::PackedWorld;
