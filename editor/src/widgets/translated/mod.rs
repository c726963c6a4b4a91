//! Text in the game's languages: drawing it, and choosing a key or a language.

mod choices;
mod reordering;

pub use choices::{key_entries, language_entries};
pub use reordering::paint_translated;
