//! The language of shown text: placeholders in braces and markup in brackets. This only reads a template; the built-in
//! components fill it in.

mod inert;
mod markup;
mod names;
mod numbers;
mod parse;

pub use inert::{as_typed, compare_as_typed, guard_typed, inert};
pub use markup::{MarkupEffect, MarkupError, MarkupKind, MarkupTag};
pub use names::{TemplateName, TemplateNameKind, icons_in, names_in_template};
pub use numbers::{DecimalDigits, NumberFormat, NumberFormatError, NumberMarks};
pub use parse::{ShownField, TemplatePiece, TemplateToken, parse_template};
