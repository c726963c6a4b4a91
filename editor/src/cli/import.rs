//! `weft import`.

use std::path::Path;

use weft_engine::prelude::Engine;
use weft_engine::tooling::GAME_FILE;

use super::{Failure, say};
use crate::document::{Imported, Template};

#[derive(clap::Args)]
pub struct Choice {
    /// Replace the project's files where the import has other content for them
    #[arg(long, conflicts_with = "keep")]
    overwrite: bool,
    /// Keep those files, and add only what is new
    #[arg(long)]
    keep: bool,
}

pub fn import(engine: &Engine, file: &Path, root: &Path, choice: &Choice) -> Result<bool, Failure> {
    file.metadata().map_err(|error| Failure::WrongCall(format!("cannot open {}: {error}", file.display())))?;
    let imported = Imported::read(engine, file).map_err(Failure::Other)?;
    if root.join(GAME_FILE).exists() {
        let mut project = super::open(engine, root)?;
        let clashes = imported.clashes(project.model());
        if !clashes.is_empty() && !choice.overwrite && !choice.keep {
            return Err(Failure::Other(format!(
                "nothing was imported, since the project has other content in these files; add --overwrite or --keep\n  {}",
                clashes.join("\n  ")
            )));
        }
        project.edit("Import", |draft| draft.import(&imported, choice.overwrite)).map_err(Failure::Other)?;
        project.save().map_err(Failure::Other)?;
    } else {
        Template::Empty.create_with(root, &imported.files, imported.world.as_ref()).map_err(Failure::Other)?;
    }
    imported.notes.iter().for_each(|note| eprintln!("warning: {note}"));
    say(format_args!("imported {}", imported.summary));
    Ok(true)
}
