//! Rhai scripts as the logic of components. No other crate names Rhai.
//!
//! A handler keeps no state between calls, and takes effect wholly or not at all. It has no clock, files or modules.
//!
//! | module | job |
//! |---|---|
//! | `runtime` | The running call and its rollback, handles, conversion of values, and `ScriptError` |
//! | `library` | The functions that scripts can call |
//! | `compile` | Parses a script in its sandbox, and words Rhai's errors |
//! | `shortcut` | A fast path that runs simple calls without Rhai |
//! | `evaluator` | Runs a call through Rhai |
//! | `handlers` | Registers each script's `on_NAME` functions with the simulation |

mod compile;
mod evaluator;
mod handlers;
mod library;
mod runtime;
mod shortcut;

pub use handlers::plugin;
