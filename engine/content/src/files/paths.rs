//! The names that Weft gives a meaning in a project's folder, and the canonical spelling of a path.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};
use weft_data::schema::Name;

/// The file that makes a folder a project.
pub const GAME_FILE: &str = "game.json";
/// The project's log of renames.
pub const RENAMES_FILE: &str = "renames.json";
/// The folder of the editor's records of imports, which no game reads.
pub const IMPORTS_FOLDER: &str = "imports";
/// How the name of such a record ends.
pub const IMPORT_RECORD_SUFFIX: &str = ".import.json";
/// The name of a pack beside an exported player.
pub const PACK_FILE: &str = "game.pack";
/// The journal of a save of several files. While the journal exists, the project may be partly old and partly new.
pub const UNFINISHED_SAVE_FILE: &str = ".weft-save";
const CONTENT_FOLDERS: [&str; 6] = ["components", "entities", "worlds", "playtests", "assets", "addons"];

/// Whether a project's folder of this name holds content.
pub fn is_content_folder(name: &str) -> bool {
    CONTENT_FOLDERS.contains(&name)
}

/// Whether a path of the project is that of the record of an import.
pub fn is_import_record(path: &str) -> bool {
    path.split_once('/').is_some_and(|(folder, name)| {
        folder == IMPORTS_FOLDER && name.ends_with(IMPORT_RECORD_SUFFIX) && !name.contains('/')
    })
}

/// Whether Weft ignores a file or folder of this name because it is hidden, a backup, or an autosave of Emacs.
pub fn is_scratch_name(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with('#') && name.ends_with('#')
        || [".swp", ".tmp", ".bak", ".orig", "~"].iter().any(|end| name.ends_with(end))
}

/// The add-on that a path lies in, if any, and the path inside that add-on.
pub fn split_addon(path: &str) -> (Option<&str>, &str) {
    match path.strip_prefix("addons/").and_then(|rest| rest.split_once('/')) {
        Some((addon, inside)) => (Some(addon), inside),
        None => (None, path),
    }
}

/// A name in Unicode's NFC. macOS may store `é` as two characters, where a keyboard types one.
#[inline]
pub fn nfc(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(name) { name.into() } else { name.nfc().collect::<String>().into() }
}

/// The canonical form of an asset's path: in NFC, with forward slashes.
pub fn asset_path(written: &str) -> Name {
    nfc(written).replace('\\', "/").into()
}
