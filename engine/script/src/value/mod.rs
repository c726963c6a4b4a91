//! The values that scripts work with.

mod range;
mod script_value;
mod text;

pub use range::ScriptRange;
pub(crate) use script_value::{CallTarget, Callable, ValueTypes};
pub use script_value::{ScriptArray, ScriptMap, ScriptValue};
pub use text::ScriptText;
