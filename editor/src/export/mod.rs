//! Makes a folder and a zip that someone else can play. Nothing here knows egui.

mod desktop;
mod error;
mod folder;
mod output;
mod player;
mod report;
mod web;

use std::path::{Path, PathBuf};

use unicode_normalization::char::is_combining_mark;
use weft_engine::content::{PACK_FILE, nfc, to_zip};
use weft_engine::prelude::Files;

use crate::document::{MediaCheck, Model, is_portable_path};
use output::ExportFile;

pub use error::ExportError;
pub use output::ExportTarget;
pub use report::game_problems;

/// The options of an export.
pub struct Export {
    pub target: ExportTarget,
    /// The folder for the game and its zip.
    pub out: PathBuf,
    /// A player's program, or for the web the player's folder. The default is the player that came with this editor.
    pub player: Option<PathBuf>,
}

/// What an export wrote, and what the designer should know of it.
pub struct Exported {
    pub zip: PathBuf,
    /// The files of the project that are not in the export, each with the reason.
    pub left_out: Vec<String>,
    /// The licence and credit texts that were packed.
    pub notices: Vec<String>,
    /// Set if the export is too large for itch.io.
    pub warning: Option<String>,
}

impl Export {
    /// Checks the game, and writes the export. `root` is the project's folder.
    pub fn write(&self, root: &Path, model: &Model, media: &MediaCheck) -> Result<Exported, ExportError> {
        if let Some(error) = model.diagnostics.iter().chain(&media.problems).find(|diagnostic| diagnostic.is_error()) {
            return Err(ExportError::ContentError(error.clone().into()));
        }
        let name = file_name(&model.game.title);
        let (mut files, zip_name, folder) = match self.target {
            ExportTarget::Native => {
                (vec![desktop::player(self.player.as_deref(), &name)?], format!("{name}.zip"), format!("{name}/"))
            }
            // Sites that host games want index.html at the top of the zip.
            ExportTarget::Web => (web::page(self.player.as_deref(), model)?, format!("{name}-web.zip"), String::new()),
        };
        let (pack, packed) = playable_pack(model)?;
        files.push(ExportFile::new(PACK_FILE, pack));
        let paths: Vec<_> = files.iter().map(|file| format!("{folder}{}", file.name)).collect();
        let zip =
            to_zip(paths.iter().zip(&files).map(|(path, file)| (path.as_str(), &file.bytes[..], file.is_program)));
        let zip = zip.map_err(|source| ExportError::Zip { name: zip_name.clone(), source })?;
        let warning = report::size_warning(self.target, &files, zip.len());
        files.push(ExportFile::new(&zip_name, zip));
        folder::write(&self.out, root, &files)?;
        Ok(Exported {
            zip: self.out.join(zip_name),
            left_out: report::left_out(model, &packed),
            notices: report::notices(&packed),
            warning,
        })
    }
}

/// The game's pack and the files in it, after checking that the pack opens and loads as it will in the player.
fn playable_pack(model: &Model) -> Result<(Vec<u8>, Files), ExportError> {
    let pack = model.to_pack().map_err(ExportError::Pack)?;

    let files = Files::from_pack(&pack).map_err(ExportError::UnreadablePack)?;
    let program = model.program.engine().load(&files);
    match program.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        Some(error) => Err(ExportError::UnplayablePack(error.clone().into())),
        None => Ok((pack, files)),
    }
}

/// A title as a name that every system and shell takes: `2248: Merge & Slash` as `2248-Merge-Slash`.
fn file_name(title: &str) -> String {
    const MAX_TITLE_CHARS: usize = 60;
    let title: String = nfc(title).chars().take(MAX_TITLE_CHARS).collect();
    let name = title
        .split(|letter: char| !letter.is_alphanumeric() && !is_combining_mark(letter))
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    if is_portable_path(&name) { name } else { format!("{name}-game").trim_start_matches('-').into() }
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
