//! JSON as people write it: parsed with comments and trailing commas, located by path, and rewritten in place.

mod format;
mod parse;
mod print;
mod splice;
mod strict;

pub use format::{comments, format};
pub(super) use parse::{LineIndex, Parsed, locate, parse};
pub use print::print;
pub(super) use splice::splice;
