//! Compiles all of a project's scripts into one program.
//!
//! `sources` finds the files, `link` declares their functions, and `function` compiles one. The other files add the
//! code for each kind of expression to its `FunctionCompiler`.

mod chains;
mod control;
mod declarations;
mod expressions;
mod function;
mod input_use;
mod link;
mod members;
mod rule_expressions;
mod sources;
mod table_names;

pub(crate) use input_use::input_uses;
pub(crate) use link::link;
pub use rule_expressions::expression_script;
pub(crate) use rule_expressions::{EXPRESSION_FUNCTION, ExpressionSites};
pub(crate) use sources::{ParseCache, ProjectSources, SourceKind};
pub use table_names::{TableName, table_names};
