//! What an editor knows about a script as it is typed: colours, completion, help and definitions. All of it goes by
//! tokens, so it works on code that does not parse. The script tab and `weft lsp` both build on this.

mod analysis;
mod completion;
mod context;
mod definition;
mod describe;
mod highlight;
mod hover;
mod ink_highlight;
mod keywords;
mod shader_names;
mod signature;
#[cfg(test)]
mod tests;

pub use analysis::engine_message;
pub use completion::{CompletionItem, CompletionKind, Completions};
pub use context::ScriptContext;
pub use definition::DefinitionTarget;
pub use highlight::{HighlightKind, highlight};
pub use hover::HoverHelp;
pub use ink_highlight::highlight_ink;
pub use keywords::is_plain_name;
pub use signature::SignatureHelp;
