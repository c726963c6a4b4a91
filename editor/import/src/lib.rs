//! Turns other tools' files into the files of a Weft project, in memory. It writes nothing and knows no engine type,
//! so a failed import cannot leave a trace, and no library for a foreign format reaches the engine.

mod cells;
mod ldtk;
mod output;
mod sheets;
mod tiled;

use std::path::Path;

pub use output::{Content, Import};

/// Whether a file's name says that it is for [`read`] rather than an asset to be copied.
pub fn is_importable(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    let is_ours = [".sheet.json", ".tileset.json"].iter().any(|ending| name.ends_with(ending));
    !is_ours
        && ["tmx", "tmj", "tsx", "tsj", "world", "ldtk", "json", "aseprite", "ase"]
            .iter()
            .any(|ending| name.ends_with(&format!(".{ending}")))
}

/// Reads a file and all that it refers to. `taken_components` are names that no new component may have.
pub fn read(path: &Path, taken_components: &[&str]) -> Result<Import, String> {
    let mut import = Import::new(taken_components);
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match ending.as_str() {
        "tmx" | "tmj" | "tsx" | "tsj" | "world" => tiled::read(path, &mut import),
        "ldtk" => ldtk::read(path, &mut import),
        "aseprite" | "ase" => sheets::read(path, &mut import),
        "json" => match output::read_json(path)? {
            json if json.get("frames").is_some() || json.get("textures").is_some() => sheets::read(path, &mut import),
            json if json.get("jsonVersion").is_some() => ldtk::read(path, &mut import),
            json if json.get("tilewidth").is_some() => tiled::read(path, &mut import),
            _ => Err(format!("{} is no Tiled map, LDtk project or sprite sheet", path.display())),
        },
        _ => Err(format!(
            "{} cannot be imported; Weft reads Tiled, LDtk, Aseprite and TexturePacker files",
            path.display()
        )),
    }?;
    Ok(import)
}
