//! What is wrong with content, and where.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use weft_data::schema::Name;
pub use weft_data::schema::suggestion;

/// How bad a problem is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// The game does not start.
    Error,
    /// The game runs, though perhaps not as meant.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if *self == Self::Error { "error" } else { "warning" })
    }
}

/// One segment of a path into a JSON document.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PathSegment {
    /// A member of an object.
    Key(Name),
    /// An item of an array.
    Index(usize),
}

impl From<&str> for PathSegment {
    fn from(key: &str) -> Self {
        Self::Key(key.into())
    }
}

impl From<&Name> for PathSegment {
    fn from(key: &Name) -> Self {
        Self::Key(key.clone())
    }
}

impl From<usize> for PathSegment {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// Finds a line and a column when they are asked for. It makes no difference to the order or equality of diagnostics.
#[derive(Clone)]
pub struct DeferredPosition(pub(crate) Arc<dyn Fn() -> (usize, usize) + Send + Sync>);

impl fmt::Debug for DeferredPosition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("DeferredPosition")
    }
}

impl PartialEq for DeferredPosition {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for DeferredPosition {}

impl PartialOrd for DeferredPosition {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for DeferredPosition {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

/// A problem and its location. It prints as `path:line:column: error: text`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    /// The file, from the project's root.
    pub file: Name,
    /// The line, from 1.
    pub line: usize,
    /// The column, from 1, in characters.
    pub column: usize,
    /// Error or warning.
    pub severity: Severity,
    /// What is wrong, for a designer.
    pub text: String,
    /// The path to the value inside the file; empty where the file as a whole is meant.
    pub path: Vec<PathSegment>,
    /// A JSON file that the editor has changed has no text until it is needed. There `line` and `column` are 0, and
    /// [`Diagnostic::position`] finds them.
    pub deferred: Option<DeferredPosition>,
}

impl Diagnostic {
    /// An error at the start of a file.
    pub fn error(file: &str, text: impl Into<String>) -> Self {
        Self {
            file: file.into(),
            line: 1,
            column: 1,
            severity: Severity::Error,
            text: text.into(),
            path: Vec::new(),
            deferred: None,
        }
    }

    /// A warning at the start of a file.
    pub fn warning(file: &str, text: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(file, text) }
    }

    /// This diagnostic at a line and column.
    pub fn at(self, (line, column): (usize, usize)) -> Self {
        Self { line, column, deferred: None, ..self }
    }

    /// The line and the column. In a file that the editor has changed, this has to write and parse the file's text.
    pub fn position(&self) -> (usize, usize) {
        self.deferred.as_ref().map_or((self.line, self.column), |deferred| deferred.0())
    }

    /// Whether the problem keeps the game from starting.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = self.position();
        write!(out, "{}:{line}:{column}: {}: {}", self.file, self.severity, self.text)
    }
}
