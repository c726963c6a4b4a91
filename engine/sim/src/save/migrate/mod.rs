//! Brings a saved game up to date with the current content: first the names of worlds and types, then entity ids, then
//! the names inside values, and last the values' types. Each loss becomes a warning.

pub(crate) mod format_1;
pub(crate) mod ids;
pub(crate) mod matching;
pub(crate) mod migration;
pub(crate) mod renamer;
pub(crate) mod settings;
