//! The open project: its files as documents, the edits that change them, their history, and saving. Nothing here knows
//! egui. Each module builds only on those before it in this order: `plain`, `model`, `mentions`, `merge`, `storage`,
//! `error`, `edits`, `rename`, `table`, `history`, `project`. `media`, `templates` and `vocabulary` come last.

mod edits;
mod error;
mod history;
mod media;
mod mentions;
mod merge;
mod model;
mod plain;
mod project;
mod rename;
mod storage;
mod table;
mod templates;
#[cfg(test)]
mod tests;
mod vocabulary;

pub use edits::{Change, Draft, FIELD_TYPES, FieldEdit, Imported, LiveEdit, is_portable_path};
pub use error::{EditError, Edited};
pub use history::Conflict;
pub use media::MediaCheck;
pub use mentions::{Kind, Symbol, Use};
pub use merge::merge_for_git;
pub use model::{Layers, Model, Presence, Scope, Specs, Subject};
pub use plain::{items, links_in, lookup, members_of, reach, record, steps};
pub use project::{Journal, Project};
pub use rename::{Doubts, IdChange};
pub use storage::{ExternalFileError, Recovered, read_outside};
pub use table::{Column, Plan, Table, cell_text, parse_typed};
pub use templates::Template;
pub use vocabulary::Vocabulary;
