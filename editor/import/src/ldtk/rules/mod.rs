//! LDtk's auto-layer rules, as tile rules.

mod definition;
mod files;
mod rule;
mod stored;

pub(super) use files::{RuleFile, RuleFiles};
pub(super) use rule::seed;
pub(super) use stored::{StoredTile, kept_cells};
