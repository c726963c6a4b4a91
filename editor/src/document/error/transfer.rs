//! Errors of duplicating, copying and pasting whole files.

use weft_engine::prelude::Name;

use crate::document::mentions::Symbol;

/// Why something was not duplicated, copied or pasted.
#[derive(Debug, thiserror::Error)]
pub enum TransferError {
    #[error("The {} `{}` is built into Weft, so every project has it", .0.kind, .0.name)]
    BuiltIn(Symbol),
    #[error("{0} has a mistake, so its copy would not work; mend it first. Problems says where")]
    Unreadable(Name),
    #[error("The clipboard takes at most {max_mb} MB and {max_files} files, counting pictures and sounds")]
    TooLarge { max_mb: usize, max_files: usize },
    #[error("Nothing was pasted: the clipboard's text is damaged, or comes from a newer Weft")]
    Damaged,
    #[error("Nothing was pasted: `{0}` is no place for a file of this project")]
    ForeignPath(String),
    #[error("No name is free for a copy of `{0}`; give it a shorter name first")]
    NoFreeName(Name),
}
