//! How colours are mixed.

use weft_derive::Field;

/// How a colour is mixed with what is behind it.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blend {
    /// Covers it.
    Normal,
    /// Adds to it, as light does.
    Add,
    /// Darkens it, as stained glass does.
    Multiply,
    /// Lightens it, more gently than adding.
    Screen,
}
