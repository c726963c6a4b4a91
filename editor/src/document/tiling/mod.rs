//! Tiles by rule, and kept stamps: how the layers of a scope belong together, and the edits of their files.

mod layers;
mod new_layers;
mod rules;
mod stamps;
mod ties;
mod value_edits;
mod values;

pub use layers::{RuleSource, RuledField};
pub use rules::TileRulePart;
pub use ties::EntityMove;
pub use values::{NewSourceValue, SourceValue};
