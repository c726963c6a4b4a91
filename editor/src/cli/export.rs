//! `weft export`.

use std::path::{Path, PathBuf};

use weft_engine::prelude::Engine;

use super::{Failure, say};
use crate::document::MediaCheck;
use crate::export::{Export, Target};

#[derive(clap::Args)]
pub struct Options {
    /// The folder for the game and a zip of it
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    target: Target,
    /// A player for another system, or for the web the folder that scripts/web-player made
    #[arg(long, value_name = "PATH")]
    player: Option<PathBuf>,
}

pub fn export(engine: &Engine, root: &Path, Options { out, target, player }: Options) -> Result<bool, Failure> {
    let mut project = super::open(engine, root)?;
    if !project.model().has_errors() && project.model().game.id.is_none() {
        match project.ensure_game_id(super::user_data().as_deref()) {
            Ok(()) => say("wrote an `id` into game.json; commit it, since players' saves go by it"),
            Err(cause) => eprintln!("weft: {cause}. Until it has one, players' saves go by the game's folder"),
        }
    }
    let model = project.model().clone();
    let media = MediaCheck::of(&model);
    model.diagnostics.iter().chain(&media.problems).for_each(|diagnostic| eprintln!("{diagnostic}"));
    let exported = Export { target, out, player }.write(root, &model, &media).map_err(Failure::Other)?;
    exported.notices.iter().for_each(|path| eprintln!("packed {path}, as a licence or credit text"));
    exported.left_out.iter().for_each(|line| eprintln!("left out {line}"));
    if let Some(warning) = exported.warning {
        eprintln!("weft: warning: {warning}");
    }
    say(format_args!("exported {}", exported.zip.display()));
    Ok(true)
}
