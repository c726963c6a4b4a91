//! What an editor knows about a script as it is typed.

mod highlight;
mod keywords;

pub use highlight::{HighlightKind, highlight};
