//! Transactions. A [`Draft`] collects changes to files, and each other file here adds one family of edits to it.

mod adjustment;
mod components;
mod copies;
mod draft;
mod entities;
mod field_edit;
mod field_types;
mod files;
mod make_type;
mod rooms;
mod rules;
mod sheets;
mod siblings;
mod tiles;

pub use adjustment::NumberAdjustment;
pub use draft::{Draft, ENTRY_KEY_ORDER, LiveEdit, PoseEdits, with_assigned_id};
pub use field_edit::{FieldChange, FieldEdit};
pub use field_types::FIELD_TYPES;
pub use files::is_portable_path;
pub use rooms::Doorway;
pub use sheets::{AnimationStep, WrittenAnimation};
pub use siblings::ChildPlace;
