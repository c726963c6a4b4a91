//! JSON as people write it: parsed with comments and trailing commas, located by path, and rewritten in place.
//! Nothing here knows what a file is for.
//!
//! `parser` is the one grammar. `values` builds values from it, and `tree` the spans that `locate`, `format` and
//! `splice` need. `document` is the form in which a file is edited.

mod document;
mod format;
mod locate;
mod parser;
mod print;
mod splice;
mod tree;
mod values;

pub use document::JsonDocument;
pub use format::{comments, format};
pub(crate) use locate::{JsonPlace, LineIndex, MemberPart, locate};
pub use print::print;
pub(crate) use splice::splice;
pub(crate) use values::{ParsedJson, parse};
