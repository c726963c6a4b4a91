//! The page of a web export, and the player that it loads.

use std::path::{Path, PathBuf};

use image::ImageFormat;
use quick_xml::escape::escape;
use weft_engine::prelude::Content;

use super::error::ExportError;
use super::output::ExportFile;
use super::player::default_player;

const PAGE: &str = include_str!("page/index.html");
const LOADER: &str = include_str!("page/loader.js");
const PLAYER_FILES: [&str; 2] = ["player.js", "player_bg.wasm"];

/// The files of the page, with the player from the folder `named` or else from the default folder.
pub(super) fn page(named: Option<&Path>, content: &Content) -> Result<Vec<ExportFile>, ExportError> {
    let folder = named.map_or_else(default_folder, |folder| Ok(folder.to_owned()))?;
    let read = |name| {
        std::fs::read(folder.join(name))
            .map(|bytes| ExportFile::new(name, bytes))
            .map_err(|source| ExportError::MissingWebPlayer { folder: folder.clone(), file: name, source })
    };
    let mut files = PLAYER_FILES.into_iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let icon = content.game.icon.0.as_ref().and_then(|path| content.assets().get(path)?.bytes().ok());
    let icon = icon.map(|bytes| {
        let name = match image::guess_format(bytes) {
            Ok(ImageFormat::Jpeg) => "icon.jpg",
            Ok(ImageFormat::WebP) => "icon.webp",
            _ => "icon.png",
        };
        (name, bytes)
    });
    let page = PAGE
        .replace("{icon}", icon.map_or("data:,", |(name, _)| name))
        .replace("{title}", &escape(content.game.title.as_str()));
    files.extend([ExportFile::new("index.html", page), ExportFile::new("loader.js", LOADER)]);
    if let Some((name, bytes)) = icon {
        files.push(ExportFile::new(name, &bytes[..]));
    }
    Ok(files)
}

/// The web player's folder: beside the editor, or one folder up, where a debug and a release build both find it.
fn default_folder() -> Result<PathBuf, ExportError> {
    let (player, folder) = default_player()?;
    let name = format!("{player}-web");
    Ok(folder
        .parent()
        .map(|above| above.join(&name))
        .filter(|above| above.is_dir() && !folder.join(&name).exists())
        .unwrap_or(folder.join(name)))
}
