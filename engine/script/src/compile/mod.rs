//! Compiles all of a project's scripts into one program.
//!
//! `sources` finds the files, `link` declares their functions, and `function` compiles one. The other files add the
//! code for each kind of expression to its `FunctionCompiler`.

mod chains;
mod control;
mod declarations;
mod expressions;
mod function;
mod link;
mod members;
mod sources;
mod table_names;

pub(crate) use link::link;
pub(crate) use sources::{ParseCache, ProjectSources};
pub use table_names::{TableName, table_names};
