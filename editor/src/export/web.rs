//! The page of a web export, and the player that it loads.

use std::path::{Path, PathBuf};

use quick_xml::escape::escape;
use weft_engine::prelude::Content;

use super::{Part, own_player};

const PAGE: &str = include_str!("page/index.html");
const LOADER: &str = include_str!("page/loader.js");
const PLAYER_FILES: [&str; 2] = ["player.js", "player_bg.wasm"];

pub(super) fn page(named: Option<&Path>, content: &Content) -> Result<Vec<Part>, String> {
    let folder = named.map_or_else(own_folder, |folder| Ok(folder.to_owned()))?;
    let read = |name| {
        std::fs::read(folder.join(name)).map(|bytes| Part::new(name, bytes)).map_err(|error| {
            format!(
                "the web player is not in {} ({name}: {error}). Build it with `scripts/web-player` of Weft's source, which needs Rust's \
                 target wasm32-unknown-unknown, and name its folder with --player or put it beside the editor",
                folder.display()
            )
        })
    };
    let mut parts = PLAYER_FILES.into_iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let icon = content.game.icon.0.as_ref().and_then(|path| content.assets().get(path)?.bytes().ok());
    let page = PAGE
        .replace("{icon}", if icon.is_some() { "icon.png" } else { "data:," })
        .replace("{title}", &escape(content.game.title.as_str()));
    parts.extend([Part::new("index.html", page), Part::new("loader.js", LOADER)]);
    parts.extend(icon.map(|bytes| Part::new("icon.png", &bytes[..])));
    Ok(parts)
}

/// Beside the editor, or one folder up, where a debug and a release build both find it.
fn own_folder() -> Result<PathBuf, String> {
    let (player, folder) = own_player()?;
    let name = format!("{player}-web");
    Ok(folder
        .parent()
        .map(|above| above.join(&name))
        .filter(|above| above.is_dir() && !folder.join(&name).exists())
        .unwrap_or(folder.join(name)))
}
