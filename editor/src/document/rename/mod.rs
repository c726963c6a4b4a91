//! Renames and deletes symbols, and changes ids, across the whole project.

mod animators;
mod checks;
mod delete;
mod ids;
mod keys;
mod log;
mod picking;
mod playtest_worlds;
mod rewrite;
mod symbols;

pub use ids::IdChange;
pub use rewrite::UncertainUses;
