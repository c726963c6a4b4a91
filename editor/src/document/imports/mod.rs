//! Brings other tools' work into the project, and again when it changes. A record keeps what the importer made, which
//! is the base of a three-way merge between the project's files and what the importer makes now.
//!
//! The importer's output and the record use the source's names. A `version` turns them into the project's names, which
//! differ where the designer has renamed something or `placement` found a name taken. `plan` has the order of the steps.

mod clashes;
mod classes;
mod folder;
mod matching;
mod merging;
mod names;
mod notes;
mod paths;
mod placement;
mod plan;
mod pruning;
mod record;
mod renames;
mod source;
mod summary;
mod trust;
mod version;

pub use clashes::{ClashChoices, ClashSide, ClashTile, ClashValue, ImportClash};
pub use folder::AssetFolder;
pub use plan::ImportPlan;
pub use source::{ImportSource, Imported};
pub use trust::SourceTrust;
