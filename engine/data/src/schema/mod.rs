//! Values, field types and component schemas: the one description of data that everything else reads.
//! Nothing here knows where values are stored or which file they came from.

mod component;
mod convert;
mod field;
mod fit;
mod formula;
mod hint;
mod name;
mod reflect;
mod value;

pub use component::{Replication, Retention, Schema, Schemas};
pub use field::{AssetKind, FieldSchema, FieldType};
pub use fit::FitError;
pub use formula::{Computed, Formula};
pub use hint::Hint;
pub use name::{Name, NameMap, is_valid_name, suggestion};
pub use reflect::{
    Component, Field, FontPath, ImagePath, RecordingPath, SequencePath, ShaderPath, SoundPath, StoryPath,
    TileRulesPath, TilesetPath, TypeName, WorldName,
};
pub use value::{
    Cells, Color, Entity, FlatValue, List, Oversize, ParseRunError, ParseTileError, Record, Scalar, Tile, Value, Word,
    WordSized,
};
