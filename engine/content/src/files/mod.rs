//! A project's files: on disk, in a pack and in memory. A file is decoded and parsed here, but never validated.

#[expect(clippy::disallowed_methods, reason = "the age of an abandoned file reaches no game")]
mod atomic;
#[expect(clippy::disallowed_types, reason = "a modification time only tells whether to read a file again")]
mod disk;
mod file;
mod file_set;
mod pack;
mod paths;
mod picture;
mod role;
mod text;
#[cfg(feature = "watch")]
#[expect(clippy::disallowed_types, clippy::disallowed_methods, reason = "debouncing reaches no game")]
mod watch;

pub use atomic::{clear_abandoned_files, is_staged_name, replace_file, stage_file, staged_files, write_atomically};
pub use disk::{FileReadError, path_on_disk};
pub use file::ProjectFile;
pub use file_set::{Files, OpenError};
pub use pack::to_zip;
pub use paths::{
    GAME_FILE, IMPORT_RECORD_SUFFIX, IMPORTS_FOLDER, PACK_FILE, RENAMES_FILE, UNFINISHED_SAVE_FILE, asset_path,
    is_content_folder, is_import_record, is_scratch_name, nfc, split_addon,
};
pub(crate) use picture::TextureStyle;
pub use picture::{PictureError, PlaceholderFile, decode_picture, unreadable_cause};
pub use role::{FileRole, SOUND_FONT_EXTENSION};
pub use text::decode_text;
#[cfg(feature = "watch")]
pub use watch::ProjectWatcher;
