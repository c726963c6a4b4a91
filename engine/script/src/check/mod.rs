//! Finds, without running a script, the names in it that can only fail, and lists all that it names.
//!
//! Types are inferred where the script makes them certain. Any other value is unknown, and never causes a warning.

mod arguments;
mod calls;
mod chains;
mod checker;
mod data_shape;
mod fields;
mod flow;
mod inference;
mod inferred;
mod names;
mod operators;
mod pitfalls;
mod report;
mod source_map;
mod survey;
#[cfg(test)]
mod tests;

pub use inference::ScriptChecker;
pub use report::{NamePattern, ReferenceRole, ScriptName, ScriptReference, ScriptReport};
