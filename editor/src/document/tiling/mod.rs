//! Tiles by rule, and kept stamps: how the layers of a scope belong together, and the edits of their files.

mod layers;
mod new_layers;
mod rules;
mod stamps;
mod values;

pub use layers::{RuleSource, RuledField};
pub use rules::TileRulePart;
pub use values::{NewSourceValue, SourceValue};
