//! Reads a folder from outside the project: its assets as they are, and its Aseprite files through the importer.

use std::path::Path;

use weft_engine::content::nfc;
use weft_engine::prelude::AssetKind;

use super::paths::shown_name;
use super::source::{ImportSource, Imported};
use super::summary::counted;
use crate::document::edits::is_portable_path;
use crate::document::error::{AddAssetError, Edited};
use crate::document::model::Model;
use crate::document::storage::{ExternalFileError, read_external_file};

/// A folder with more files was probably chosen by mistake.
const MAX_FILES_PER_FOLDER: usize = 2000;
const COPIED_KINDS: [AssetKind; 7] = [
    AssetKind::Image,
    AssetKind::Sound,
    AssetKind::Font,
    AssetKind::Tileset,
    AssetKind::TileRules,
    AssetKind::Shader,
    AssetKind::Story,
];

/// What a folder holds for a project, but is not yet part of it.
pub struct AssetFolder {
    /// The files to copy, each with its folder in the project and its name.
    pub copies: Vec<(String, String, Vec<u8>)>,
    /// What the Aseprite files have become.
    pub sprites: Vec<Imported>,
    pub name: String,
    /// Such as `3 assets added`.
    pub summary: String,
    /// All that was not taken.
    pub notes: Vec<String>,
}

impl AssetFolder {
    /// Reads everything below `folder`, which keeps its name under `assets/` of the project at `root`.
    pub fn read(model: &Model, root: &Path, folder: &Path) -> Edited<Self> {
        let folder = folder.canonicalize().map_err(|source| ExternalFileError { path: folder.to_owned(), source })?;
        let top = if folder.ends_with("assets") { &folder } else { folder.parent().unwrap_or(&folder) };
        let name = shown_name(&folder);
        let mut read =
            Self { copies: Vec::new(), sprites: Vec::new(), name, summary: String::new(), notes: Vec::new() };
        for entry in list(&folder)? {
            let shown = with_slashes(entry.path(), &folder);
            let path = format!("assets/{}", with_slashes(entry.path(), top));
            let (into, name) = path.rsplit_once('/').unwrap_or_default();
            let extension = entry.path().extension().unwrap_or_default().to_ascii_lowercase();
            let result = if is_hidden(&entry) {
                Err("it is hidden".into())
            } else if !is_portable_path(&path) {
                Err("some systems cannot hold its name, or it is named like a backup".into())
            } else if COPIED_KINDS.iter().any(|kind| kind.accepts(name)) {
                let bytes = read_external_file(entry.path()).map_err(|error| error.to_string());
                bytes.map(|bytes| read.copies.push((into.into(), name.into(), bytes)))
            } else if extension == "aseprite" || extension == "ase" {
                read.import_sprite(model, ImportSource::new(model, root, entry.path()), into, &shown)
            } else if weft_import::is_importable(entry.path()) {
                Err("if it is a map or an atlas, import it on its own".into())
            } else {
                Err("it is no PNG, JPEG or WebP image, sound, font, shader, story or Aseprite file".into())
            };
            if let Err(cause) = result {
                read.notes.push(format!("{shown} was left out: {cause}"));
            }
        }
        read.summary = format!("{} added", counted(read.copies.len(), "asset"));
        if !read.sprites.is_empty() {
            read.summary += &format!(", {} imported", counted(read.sprites.len(), "Aseprite file"));
        }
        Ok(read)
    }

    /// Imports a sprite into the project's folder `into`, so that two of one name in two folders stay apart.
    fn import_sprite(
        &mut self,
        model: &Model,
        mut source: ImportSource,
        into: &str,
        shown: &str,
    ) -> Result<(), String> {
        if source.record.is_none() {
            source.folder = Some(into.into());
        }
        let own_path = format!("{}: ", source.path.display());
        let sprite = source.read(model).map_err(|error| error.to_string().replace(&own_path, ""))?;
        self.notes.extend(sprite.notes.iter().map(|note| format!("{shown}: {note}")));
        self.sprites.push(sprite);
        Ok(())
    }
}

fn is_hidden(entry: &walkdir::DirEntry) -> bool {
    entry.file_name().to_string_lossy().starts_with('.')
}

/// The files below a folder. A hidden folder is one entry.
fn list(folder: &Path) -> Result<Vec<walkdir::DirEntry>, AddAssetError> {
    let mut walk = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let mut entries = Vec::new();
    let mut count = 0;
    while let Some(entry) = walk.next().transpose().map_err(AddAssetError::Listing)? {
        count += 1;
        if count > MAX_FILES_PER_FOLDER {
            return Err(AddAssetError::TooManyFiles { folder: folder.into(), max: MAX_FILES_PER_FOLDER });
        }
        if entry.file_type().is_dir() {
            if !is_hidden(&entry) {
                continue;
            }
            walk.skip_current_dir();
        }
        entries.push(entry);
    }
    if entries.is_empty() { Err(AddAssetError::EmptyFolder(folder.into())) } else { Ok(entries) }
}

fn with_slashes(path: &Path, from: &Path) -> String {
    let parts = path.strip_prefix(from).unwrap_or(path).iter().map(|part| part.to_string_lossy());
    nfc(&Vec::from_iter(parts).join("/")).into_owned()
}
