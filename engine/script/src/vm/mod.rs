//! The register machine that runs compiled scripts, and the table of functions that they can call.
//!
//! Most files add methods to [`ScriptCall`], the state of one running handler.

mod access;
mod assign;
pub(crate) mod budget;
pub(crate) mod bytecode;
mod compare;
pub(crate) mod error;
pub(crate) mod format;
mod frames;
mod game;
mod invoke;
mod kind;
mod operators;
mod run;
mod table;
pub(crate) mod types;
mod watch;

pub use access::{ENTITY_MEMBERS, MESSAGE_MEMBERS};
pub use error::{ScriptError, ScriptResult};
pub use kind::{NamedKind, ValueKind};
pub use types::{FunctionTable, ScriptArgs, ScriptCall, ScriptFunction};
