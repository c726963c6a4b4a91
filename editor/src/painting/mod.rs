//! What the tile tools do to a layer. Nothing here knows the pointer or the project's files.

mod brush;
mod error;
mod shapes;
mod stamp;
mod terrain;
mod tiles;

pub use brush::{Brush, PaintMode, Stroke};
pub use shapes::{CellRect, flood, line};
pub use stamp::Stamp;
