//! Tiles by rule: what a file of rules holds, and which tiles the rules place for the cells of a painted layer.
//! The result is a pure function of its inputs, so it is never stored: whoever needs it evaluates it, chunk by chunk.

mod choice;
mod gradients;
mod kept;
mod layer;
mod random;
mod rule;
mod rule_set;
mod window;

pub use choice::{ParseChoiceError, RuleChoice};
pub use kept::{KeptCell, KeptTile};
pub use layer::{RuledLayer, RuledTile};
pub use rule::{RuleEdge, RuleStagger, TilePattern, TileRule, TileRuleSettings};
pub use rule_set::{TileRuleGroup, TileRuleGroupSettings, TileRuleSet};
