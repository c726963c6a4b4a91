//! Values, field types and component schemas: the one description of data that everything else reads.
//! Nothing here knows where values are stored or which file they came from.

mod cells;
mod collections;
mod color;
mod convert;
mod field;
mod flat;
mod hint;
mod serialize;
mod tile;
mod types;
mod value;

pub use cells::Cells;
pub use collections::{List, Record};
pub use color::Color;
pub use field::{Component, Field, FontPath, ImagePath, SoundPath, TilesetPath, TypeName, WorldName};
pub use flat::FlatValue;
pub use hint::Hint;
pub use tile::Tile;
pub use types::{AssetKind, FieldSchema, FieldType, Replication, Retention, Schema, Schemas, is_valid_name};
pub use value::{Entity, Name, NameMap, Value};
