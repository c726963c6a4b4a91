//! How colours are mixed and how images are scaled.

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

/// How an image is enlarged and reduced.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    /// Each of its pixels stays a crisp square.
    Pixel,
    /// Its pixels are blended, and averaged where it is drawn small.
    Smooth,
}
