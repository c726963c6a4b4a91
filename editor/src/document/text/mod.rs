//! Plain text as a code editor changes it. Offsets are in bytes, and lines and columns count from 0.

mod buffer;
mod diff;
mod editing;
mod file;
mod motion;
mod search;
#[cfg(test)]
mod tests;

pub use buffer::{TextBuffer, display_width};
pub use diff::{LineMap, changed_range};
pub use file::with_text;
pub use motion::{CursorMotion, is_word_letter};
pub use search::find_all;
