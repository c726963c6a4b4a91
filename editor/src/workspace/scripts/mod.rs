//! The scripts that are open. A key changes only a script's buffer. The project gets the text at a pause in typing, or
//! before anything else reads or changes it, so no key waits for the project to be resolved again.

mod buffer;
mod open;
mod typing;

pub use buffer::{ScriptBuffer, TextEditKind};
pub use open::OpenScripts;
pub use typing::EditedScript;
