//! Finds every mention of a name in the project's files. Renaming, lists of uses and completion all build on this.

mod animations;
mod expression;
mod json;
mod keys;
mod lexer;
mod mention;
mod resolve;
mod script;
mod search;
mod story;
mod symbol;
mod tokens;
mod uncertain;

pub(super) use expression::check_expression;
pub(super) use json::SOUGHT_TAG_FIELDS;
pub use lexer::{Lexeme, LexemeKind, lex};
pub use mention::{Mention, MentionLocation, MentionRole, locate};
pub use search::SymbolUse;
pub use symbol::{Symbol, SymbolKind};
pub use tokens::{TokenKind, tokens};
