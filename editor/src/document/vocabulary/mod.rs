//! An index of tags and messages, which have no files of their own, and the warnings that go beyond loading: those of
//! scripts, and names that have only one of their two ends. Only changed files are scanned again.

mod animations;
mod arrivals;
mod entity_checks;
mod field_uses;
mod index;
mod indexed_file;
mod keys;
mod loose_ends;
mod pages;
mod sequence_plays;
mod sequence_targets;
mod sites;

pub use index::{SymbolIndex, all_problems};
