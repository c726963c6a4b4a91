//! Converts Tiled, LDtk, Aseprite and TexturePacker files into the files of a Weft project, in memory.
//! It writes nothing, so a failed import leaves no trace. The engine needs no library for these formats.

mod common;
mod error;
mod ldtk;
mod sheets;
mod tiled;

use std::path::Path;

pub use common::files::is_on_other_computer;
pub use common::inputs::{ImportInputs, InputStamps, track_inputs};
pub use common::options::{CollisionRow, ImportCollision, ImportOptions};
pub use common::output::{FileOrigin, Import, ImportedFile, MadeName};
pub use error::{ImportContext, ImportError, ImportLimit, LdtkError, ReadFileError, SpriteError, TiledError, XmlError};

const IMPORTABLE_SUFFIXES: [&str; 9] =
    [".tmx", ".tmj", ".tsx", ".tsj", ".world", ".ldtk", ".json", ".aseprite", ".ase"];
/// Weft's own JSON assets, which are copied and not converted.
const NATIVE_SUFFIXES: [&str; 2] = [".sheet.json", ".tileset.json"];

/// Whether a file is for [`read`] rather than an asset to be copied.
pub fn is_importable(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    let has_any = |suffixes: &[&str]| suffixes.iter().any(|suffix| name.ends_with(suffix));
    has_any(&IMPORTABLE_SUFFIXES) && !has_any(&NATIVE_SUFFIXES) || has_any(&[".xml"]) && tiled::is_document(path)
}

/// Imports a file and all that it refers to. `taken_components` are names that no new component may have.
pub fn read(path: &Path, taken_components: &[&str], options: &ImportOptions) -> Result<Import, ImportError> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let importer = match extension.as_str() {
        "tmx" | "tmj" | "tsx" | "tsj" | "world" => tiled::read,
        "ldtk" => ldtk::read,
        "aseprite" | "ase" => sheets::read,
        "json" => match common::files::read_json(path)? {
            json if json.get("frames").is_some() || json.get("textures").is_some() => sheets::read,
            json if json.get("jsonVersion").is_some() => ldtk::read,
            json if json.get("tilewidth").is_some() => tiled::read,
            _ => return Err(ReadFileError::UnknownJsonFormat(path.into()).into()),
        },
        _ if tiled::is_document(path) => tiled::read,
        _ => return Err(ReadFileError::UnknownExtension(path.into()).into()),
    };
    let mut import = Import::new(taken_components, options);
    importer(path, &mut import)?;
    Ok(import)
}
