//! Edits that add, move and rewrite whole files, and the checks of their names.

mod assets;
mod create;
mod format;
mod frame_guess;
mod names;
mod scripts;
mod shaders;
mod sound_cues;
mod stories;

pub(super) use create::remove_placeholder_color;
pub use names::is_portable_path;
