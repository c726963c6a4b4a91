//! The register machine that runs compiled scripts, and the table of functions that they can call.
//!
//! Most files add methods to [`ScriptCall`], the state of one running handler.

mod access;
mod assign;
pub(crate) mod budget;
pub(crate) mod bytecode;
pub(crate) mod error;
pub(crate) mod format;
pub(crate) mod game;
pub(crate) mod invoke;
pub(crate) mod kind;
pub(crate) mod operators;
mod run;
mod table;
pub(crate) mod types;
mod watch;

pub use access::{ENTITY_MEMBERS, MESSAGE_MEMBERS};
pub use error::{ScriptError, ScriptResult};
pub use kind::{NamedKind, ValueKind};
pub use types::{FunctionTable, ScriptArgs, ScriptCall, ScriptFunction};
