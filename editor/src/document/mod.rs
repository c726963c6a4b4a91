//! The open project: its files as documents, the edits that change them, their history, and the way to the disk.
//! Nothing here knows egui.

mod assets;
mod cells;
mod components;
mod create;
mod disk;
mod draft;
mod entities;
mod field_edit;
mod format;
mod game_id;
mod history;
mod ids;
mod import;
mod journal;
mod layers;
mod mentions;
mod merge;
mod merge_text;
mod model;
mod names;
mod numbers;
mod plain;
mod plan;
mod project;
mod rename;
mod schemas;
mod subject;
mod table;
mod templates;
#[cfg(test)]
mod tests;
mod tiles;
mod transplant;
mod vocabulary;

pub use cells::{Column, cell_text, parse_typed};
pub use disk::{finish_interrupted_save, read_outside};
pub use draft::{Draft, Edited, LiveEdit};
pub use field_edit::{Change, FieldEdit, links_in, members_of};
pub use ids::IdChange;
pub use import::Imported;
pub use journal::{Journal, Recovered};
pub use layers::{Layers, Presence};
pub use mentions::{Kind, Symbol, Use};
pub use merge_text::for_git as merge_for_git;
pub use model::{Model, Specs};
pub use names::is_portable_path;
pub use plain::{items, lookup, reach, record, steps};
pub use plan::Plan;
pub use project::{Conflict, Project};
pub use schemas::FIELD_TYPES;
pub use subject::{Scope, Subject};
pub use table::Table;
pub use templates::Template;
pub use vocabulary::Vocabulary;
