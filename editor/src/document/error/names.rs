//! Errors of naming, renaming and deleting symbols.

use weft_engine::content::FileReadError;
use weft_engine::prelude::{Diagnostic, Name};

use crate::document::mentions::{Symbol, SymbolKind};

/// Why a name cannot be given to something new.
#[derive(Debug, thiserror::Error)]
pub enum NameError {
    #[error("The {0} needs a name")]
    Empty(SymbolKind),
    #[error("`{name}` cannot be the name: {rule}")]
    Invalid { name: Name, rule: &'static str },
    #[error("An asset's path starts with `assets/`")]
    OutsideAssets,
    #[error("The name `{0}` is taken")]
    Taken(Name),
    #[error("There is a playtest `{0}` already")]
    PlaytestExists(Name),
}

/// Why a symbol was not renamed or deleted, or an id not changed. A `suggestion` is empty, or a "did you mean" clause.
#[derive(Debug, thiserror::Error)]
pub enum RenameError {
    #[error(transparent)]
    Name(#[from] NameError),
    #[error("The {} `{symbol}` belongs to the engine", symbol.kind)]
    BuiltIn { symbol: Symbol },
    #[error("There is no {} `{symbol}`{suggestion}", symbol.kind)]
    Unknown { symbol: Symbol, suggestion: String },
    #[error("{0} is not valid JSON, so its uses cannot be found; mend it first")]
    InvalidJson(Name),
    #[error("A script does not parse, so its uses cannot be found; mend it first. {0}")]
    InvalidScript(Box<Diagnostic>),
    #[error("Line {line} of {file} has an error, so its uses cannot be found; mend it first")]
    InvalidTranslation { file: Name, line: usize },
    #[error("The key `{key}` belongs to a line of {file}; change it there")]
    KeyOfOtherFile { key: Name, file: Name },
    #[error("{file} {cause}")]
    UnreadableFile { file: Name, cause: FileReadError },
    #[error("{0}, in an add-on that is off")]
    InDisabledAddon(Box<Self>),
    #[error("The {} `{}` is in use already, and the two could not be told apart again", symbol.kind, symbol.name)]
    InUse { symbol: Symbol },
    #[error("Keep the ending `.{0}`, which says what the file is")]
    ExtensionChanged(String),
    #[error("`{component}` has a field `{field}` already")]
    FieldExists { component: Name, field: Name },
    #[error("The name `{name}` is taken, by {file}")]
    TakenByFile { name: Name, file: Name },
    #[error("The name `{0}` is taken, and letter case does not tell values apart")]
    TakenInOtherCase(Name),
    #[error("That name cannot stand in {0}: use no quote, backslash, backtick or `${{`")]
    InvalidInScript(Name),
    #[error("{file} has both `{old}` and `{new}`; take one out first")]
    DuplicateKey { file: Name, old: Name, new: Name },
    #[error("That name would break {0}")]
    NewError(Box<Diagnostic>),

    #[error("There is no entity with the id `{id}`{suggestion}")]
    UnknownId { id: Name, suggestion: String },
    #[error("`{0}` is a child, which has a name in its parent and no id of its own")]
    IdOfChild(Name),
    #[error("`{id}` is a position in several worlds; name one, as in `{first_world}.{id}`")]
    AmbiguousIndex { id: Name, first_world: Name },
    #[error("`{0}` cannot be an id: use letters, digits, `_` and `-`")]
    InvalidId(Name),
    #[error("The id `{id}` is taken in `{world}`")]
    IdTaken { id: Name, world: Name },
}
