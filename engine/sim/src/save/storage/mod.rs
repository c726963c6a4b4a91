//! Where a player's saved games and settings are kept, and how a host serves a game's requests for them.

pub(crate) mod backend;
pub(crate) mod format_1;
pub(crate) mod profile;
pub(crate) mod saves;
mod settings_file;
mod slot_files;
