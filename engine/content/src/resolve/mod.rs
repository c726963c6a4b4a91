//! Resolves each kind of file: validates its values, follows its references, and merges it with what it inherits.
//! A faulty value is reported and falls back to the layer below, so resolving always gives a result.

mod assets;
mod bindings;
mod blueprint;
mod catalog;
mod components;
mod entities;
mod fields;
mod filters;
mod index;
mod keyed_lists;
mod reader;
mod rename_log;
mod schema_rules;
mod settings;
mod types;
mod worlds;

pub(crate) use assets::{
    SequenceFile, read_sequences, read_shaders, read_sheets, read_sound_cues, read_stories, read_tile_rules,
    read_tilesets, shader_faults, story_faults,
};
pub use bindings::{InputBinding, UnknownBinding};
pub use blueprint::Blueprint;
pub(crate) use catalog::Definitions;
pub use catalog::{Behaviour, Catalog, Check};
pub(crate) use components::read_schemas;
pub use entities::{AuthoredPoses, EntityMap, EntitySpec, GAME_ID, is_valid_id};
pub(crate) use filters::listed_filters;
pub use index::Respelling;
pub(crate) use index::{FileLayers, ProjectIndex, listed_addons};
pub use keyed_lists::item_name;
pub(crate) use reader::ValueReader;
pub(crate) use rename_log::read_renames;
pub use rename_log::{NameKind, RenameEntry, rename_keys};
pub use settings::GameSettings;
pub use types::EntityType;
pub(crate) use types::{EntityTypes, resolve_types};
pub(crate) use worlds::WorldContext;
pub use worlds::{EntityCache, MapPlacement, NestedRecord, WorldLink, WorldSpec, WrittenEntry};
