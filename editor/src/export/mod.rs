//! Makes a folder and a zip that someone else can play. Nothing here knows egui.

mod desktop;
mod folder;
mod report;
mod web;

use std::path::{Path, PathBuf};

use unicode_normalization::char::is_combining_mark;
use weft_engine::prelude::{Diagnostic, Files};
use weft_engine::tooling::{PACK_FILE, nfc, zipped};

use crate::document::{MediaCheck, Model};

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

pub struct Exported {
    pub zip: PathBuf,
    /// The files of the project that are not in it, each with the reason.
    pub left_out: Vec<String>,
    pub notices: Vec<String>,
    pub warning: Option<String>,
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
    /// `root` is the project's folder.
    pub fn write(&self, root: &Path, model: &Model, media: &MediaCheck) -> Result<Exported, String> {
        if let Some(error) = model.diagnostics.iter().chain(&media.problems).find(|diagnostic| diagnostic.is_error()) {
            return Err(format!("a game with errors is not exported: {error}"));
        }
        let name = file_name(&model.game.title);
        let (mut parts, zip_name, folder) = match self.target {
            Target::Native => {
                (vec![desktop::player(self.player.as_deref(), &name)?], format!("{name}.zip"), format!("{name}/"))
            }
            // Sites that host games want index.html at the top of the zip.
            Target::Web => (web::page(self.player.as_deref(), model)?, format!("{name}-web.zip"), String::new()),
        };
        let (pack, packed) = playable_pack(model)?;
        parts.push(Part::new(PACK_FILE, pack));
        let paths: Vec<_> = parts.iter().map(|part| format!("{folder}{}", part.name)).collect();
        let zip =
            zipped(paths.iter().zip(&parts).map(|(path, part)| (path.as_str(), &part.bytes[..], part.is_program)));
        let zip = zip.map_err(|error| format!("{zip_name} cannot be made: {error}"))?;
        let warning = report::size_warning(self.target, &parts, zip.len());
        parts.push(Part::new(&zip_name, zip));
        folder::write(&self.out, root, &parts)?;
        Ok(Exported {
            zip: self.out.join(zip_name),
            left_out: report::left_out(model, &packed),
            notices: report::notices(&packed),
            warning,
        })
    }
}

/// The pack and its files, once it has been opened and loaded as the player will do it.
fn playable_pack(model: &Model) -> Result<(Vec<u8>, Files), String> {
    let pack = model.to_pack().map_err(|error| format!("the content cannot be packed: {error}"))?;
    let refusal = |cause: String| format!("the player would refuse this game, so it is not exported: {cause}");
    let files = Files::from_pack(&pack).map_err(|error| refusal(error.to_string()))?;
    let program = model.program.engine().load(&files);
    let error = program.diagnostics.iter().find(|diagnostic| diagnostic.is_error());
    error.map(Diagnostic::to_string).map_or(Ok((pack, files)), |error| Err(refusal(error)))
}

/// A title as a name that every system and shell takes: `2248: Merge & Slash` as `2248-Merge-Slash`.
fn file_name(title: &str) -> String {
    let title: String = nfc(title).chars().take(60).collect();
    let name = title
        .split(|letter: char| !letter.is_alphanumeric() && !is_combining_mark(letter))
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
        let names = ["2248: Merge & Slash", "../..", "", "NUL", "Ёжик 刺猬", "हिन्दी"].map(file_name);
        assert_eq!(names, ["2248-Merge-Slash", "game", "game", "NUL-game", "Ёжик-刺猬", "हिन्दी"]);
    }
}
