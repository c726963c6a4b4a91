//! JSON as people write it: parsed with comments and trailing commas, located by path, and rewritten in place.
//! Nothing here knows what a file is for.
//!
//! `parser` is the one grammar. `values` builds values from it, and `tree` the spans that `locate`, `format` and
//! `splice` need.

mod format;
mod locate;
mod parser;
mod print;
mod splice;
mod tree;
mod values;

pub use format::{comments, format};
pub(crate) use locate::{LineIndex, MemberPart, locate};
pub use print::print;
pub(crate) use splice::splice;
pub(crate) use values::{ParsedJson, parse};
