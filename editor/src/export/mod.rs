//! Makes a folder and a zip that someone else can play. Nothing here knows egui.

mod desktop;
mod folder;
mod web;

use std::path::{Path, PathBuf};

use weft_engine::prelude::{Content, Files};
use weft_engine::tooling::{PACK_FILE, zipped};

/// What a game is exported for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    /// A program for the system that the player was built for
    #[default]
    Native,
    /// A page for a browser
    Web,
}

pub struct Export {
    pub target: Target,
    pub out: PathBuf,
    /// A player's program, or for the web its folder. By default it is the one that came with this editor.
    pub player: Option<PathBuf>,
}

/// One file of an export.
struct Part {
    name: String,
    bytes: Vec<u8>,
    is_program: bool,
}

impl Part {
    fn new(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into(), is_program: false }
    }
}

impl Export {
    /// Returns the zip's path. `root` is the project's folder.
    pub fn write(&self, root: &Path, files: &Files, content: &Content) -> Result<PathBuf, String> {
        if let Some(error) = content.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
            return Err(format!("a game with errors is not exported: {error}"));
        }
        let name = file_name(&content.game.title);
        let (mut parts, zip_name, folder) = match self.target {
            Target::Native => {
                (vec![desktop::player(self.player.as_deref(), &name)?], format!("{name}.zip"), format!("{name}/"))
            }
            // Sites that host games want index.html at the top of the zip.
            Target::Web => (web::page(self.player.as_deref(), content)?, format!("{name}-web.zip"), String::new()),
        };
        parts.push(Part::new(
            PACK_FILE,
            files.to_pack().map_err(|error| format!("the content cannot be packed: {error}"))?,
        ));
        let paths: Vec<_> = parts.iter().map(|part| format!("{folder}{}", part.name)).collect();
        let zip =
            zipped(paths.iter().zip(&parts).map(|(path, part)| (path.as_str(), &part.bytes[..], part.is_program)));
        parts.push(Part::new(&zip_name, zip.map_err(|error| format!("{zip_name} cannot be made: {error}"))?));
        folder::write(&self.out, root, &parts).map(|()| self.out.join(zip_name))
    }
}

/// A title as a name that every system and shell takes: `2248: Merge & Slash` as `2248-Merge-Slash`.
fn file_name(title: &str) -> String {
    let title: String = title.chars().take(60).collect();
    let name = title
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    if crate::document::is_portable_path(&name) { name } else { format!("{name}-game").trim_start_matches('-').into() }
}

/// What this editor's player is called, and the editor's own folder. That of `weft` is `weft-player`, and that of a
/// plugin's `orbits-editor` is `orbits-player`.
fn own_player() -> Result<(String, PathBuf), String> {
    let mut own = std::env::current_exe().map_err(|error| format!("Weft cannot find its own program: {error}"))?;
    let name = own.file_stem().unwrap_or_default().to_string_lossy();
    let player = format!("{}-player", name.trim_end_matches("-editor"));
    own.pop();
    Ok((player, own))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_title_gives_a_name() {
        let names = ["2248: Merge & Slash", "../..", "", "NUL", "Ёжик 刺猬"].map(file_name);
        assert_eq!(names, ["2248-Merge-Slash", "game", "game", "NUL-game", "Ёжик-刺猬"]);
    }
}
