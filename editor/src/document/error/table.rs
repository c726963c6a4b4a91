//! Errors of reading cells and tables from text.

use weft_engine::content::NumberError;
use weft_engine::prelude::Name;

/// Why a text gives no value for a cell, or is no table.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error(transparent)]
    Number(#[from] NumberError),
    #[error("`{0}` gives no number")]
    NotFinite(String),
    #[error("{number} is less than {min}, the least for `{field}`")]
    BelowMin { number: f64, min: f64, field: Name },
    #[error("{number} is more than {max}, the most for `{field}`")]
    AboveMax { number: f64, max: f64, field: Name },
    #[error("{0} is not a whole number")]
    NotAnInteger(f64),
    #[error("`{0}` is neither true nor false")]
    NotABool(String),
    #[error("`{0}` is not a colour such as #ffcc00")]
    NotAColor(String),
    #[error("`{0}` is no value for this field; the inspector can edit it part by part")]
    NotAValue(String),
    #[error("there is no {what} `{text}`{suggestion}")]
    UnknownName { what: &'static str, text: String, suggestion: String },
    #[error("`{text}` could be `{one}` or `{other}`")]
    AmbiguousName { text: String, one: Name, other: Name },
    #[error("this row removes `{0}`; bring that back first")]
    ComponentRemoved(Name),
    #[error("No row has headings such as `health.current`, after a first column of names")]
    NoHeadings,
}
