//! Runs the quiet calls of a handler without Rhai. On most ticks a handler only reads some fields, does sums and
//! writes some back, and then Rhai's lookup of each property by name is nearly all that it costs.
//!
//! At anything else, such as a loop, a `send` or a fault, the shortcut takes its writes back and Rhai runs the call
//! from the start. So Rhai alone defines the language and words its errors, and no script can tell the two apart.

mod item;
mod plan;
mod run;
mod sums;

pub(super) use plan::Plan;
