//! Why translations are not changed.

use weft_engine::content::LanguageCodeError;
use weft_engine::prelude::Name;

use crate::document::error::EditError;

/// Why a translation, a language or a CSV file is refused.
#[derive(Debug, thiserror::Error)]
pub enum StringError {
    #[error(transparent)]
    Code(#[from] LanguageCodeError),
    #[error("The game has the language `{0}` already")]
    LanguageExists(Name),
    #[error("The text of `{key}` is written in {file}; change it there")]
    WrittenElsewhere { key: Name, file: Name },
    #[error("This file has no row of headings with `key` and a language, such as `key,en,de`")]
    NoHeadings,
    #[error("This file has two columns for `{0}`; take one out")]
    TwoColumns(String),
    #[error("This file has no column for the language `{0}`")]
    NoColumn(Name),
    #[error("Line {0} has a quote that opens a cell and is never closed, so nothing was imported")]
    OpenQuote(usize),
}

impl From<StringError> for EditError {
    fn from(error: StringError) -> Self {
        Self::other(error)
    }
}
