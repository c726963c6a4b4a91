//! A fast path that runs a handler's simple calls without Rhai. On most ticks a handler only reads some fields, does
//! arithmetic and writes some back, and then Rhai's lookup of each property by name is nearly all that it costs.
//!
//! At anything else, such as a loop, a `send` or an error, the shortcut undoes its writes and Rhai runs the call
//! from the start. So Rhai alone defines the language and words its errors, and no script can tell the two apart.

mod operators;
mod plan;
mod run;
mod value;

pub(super) use plan::ShortcutPlan;
