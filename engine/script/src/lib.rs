//! Scripts as the logic of components: Rhai's syntax, compiled for a register machine.
//!
//! A handler keeps no state between calls, and takes effect wholly or not at all. It has no clock and no files.
//!
//! | module | job |
//! |---|---|
//! | [`syntax`] | Parses a script into a tree. Only this module names Rhai |
//! | `value` | The values that scripts work with |
//! | `vm` | Instructions and the machine that runs them, its limits, and its access to the game |
//! | `library` | The table of functions that scripts can call |
//! | `compile` | Turns the trees of a project's scripts into one program |
//! | `handlers` | Registers each script's `on_NAME` functions with the simulation |
//! | [`check`] | Finds the names in a script that can only fail, without running it |

pub mod check;
mod compile;
mod handlers;
mod library;
pub mod syntax;
mod value;
mod vm;

pub use compile::{TableName, expression_script, table_names};
pub use handlers::{AddScriptFunctions, function_table, plugin};
pub use value::{ScriptArray, ScriptMap, ScriptRange, ScriptText, ScriptValue};
pub use vm::{
    ENTITY_MEMBERS, FunctionTable, MESSAGE_MEMBERS, NamedKind, ScriptArgs, ScriptCall, ScriptError, ScriptFunction,
    ScriptResult, ValueKind,
};
