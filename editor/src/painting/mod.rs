//! What the tile tools do to a layer. Nothing here knows the pointer or the project's files.

mod brush;
mod error;
mod nearest;
mod presets;
mod rule_sample;
mod rule_templates;
mod shapes;
mod stamp;
mod terrain;
mod tiles;

pub use brush::{Brush, PaintMode, Stroke};
pub use nearest::nearest_tileset;
pub use presets::{TERRAIN_PRESETS, TerrainPreset};
pub use rule_sample::RuleSample;
pub use rule_templates::{SlotTemplate, TEMPLATE_SLOTS, terrain_rules};
pub use shapes::{CellRect, flood, line};
pub use stamp::{HandLayer, Stamp};
pub use terrain::sample_of;
