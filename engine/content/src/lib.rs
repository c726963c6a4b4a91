//! From a project's files to resolved [`Content`]: parse, inherit, validate. Bad content is a value plus diagnostics.
//! The schemas and checks to validate against are handed in as a [`Catalog`]; nothing here runs a game.

// The derives name `weft_engine::schema`, which the facade takes from this dependency.
extern crate weft_data as weft_engine;

mod assets;
mod atomic;
mod bindings;
mod blueprint;
mod catalog;
mod components;
mod diagnostic;
mod disk;
mod files;
mod index;
pub mod json;
mod limits;
mod pack;
mod playtest;
mod playtest_text;
mod project;
mod reader;
mod renames;
mod role;
mod settings;
mod text;
mod tilesets;
mod types;
mod values;
#[cfg(feature = "watch")]
mod watch;
mod worlds;

pub use assets::{asset_path, unreadable_cause};
pub use atomic::{clear_abandoned_files, is_staged_name, replace_file, stage_file, staged_files, write_atomically};
pub use bindings::Binding;
pub use blueprint::{Blueprint, EntitySpec, GAME_ID, is_valid_id};
pub use catalog::{Catalog, Check};
pub use diagnostic::{Diagnostic, Severity, Step, suggestion};
pub use disk::{GAME_FILE, UNFINISHED_SAVE_FILE, is_content_folder, is_scratch_name, place_on_disk};
pub use files::{File, Files, OpenError};
pub use index::Respelling;
pub use pack::{PACK_FILE, zipped};
pub use playtest::{Comparison, Expectation, InputChange, Playtest, Setting};
pub use project::Content;
pub use renames::{NameKind, RENAMES_FILE, Rename, is_made_up_id};
pub use renames::{Renames, displaced, is_displaced, rename_keys};
pub use role::{FileRole, SOUND_FONT_ENDING, split_addon};
pub use settings::GameSettings;
pub use text::{decode_text, nfc};
pub use types::EntityType;
#[cfg(feature = "watch")]
pub use watch::Watcher;
pub use worlds::WrittenEntry;
pub use worlds::{MapPlace, WorldSpec};
