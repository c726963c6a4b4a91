//! Edits that add, move and rewrite whole files, and the checks of their names.

mod assets;
mod create;
mod folder;
mod format;
mod frame_guess;
mod import;
mod names;
mod scripts;

pub(super) use create::remove_placeholder_color;
pub use folder::AssetFolder;
pub use import::Imported;
pub use names::is_portable_path;
