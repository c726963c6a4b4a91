//! `weft export`: writes a game that others can play.

use std::path::{Path, PathBuf};

use weft_engine::logging::log_diagnostics;
use weft_engine::prelude::Engine;

use super::error::CommandError;
use super::output::print_line;
use super::project::{open_project, user_data_dir};
use crate::document::MediaCheck;
use crate::export::{Export, ExportTarget, game_problems};

#[derive(clap::Args)]
pub struct ExportArgs {
    /// The folder for the game and a zip of it
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    target: ExportTarget,
    /// A player for another system, or for the web the folder that scripts/web-player made
    #[arg(long, value_name = "PATH")]
    player: Option<PathBuf>,
}

/// Exports the project at `root`, after giving the game an id if it has none.
pub fn export(
    engine: &Engine,
    root: &Path,
    ExportArgs { out, target, player }: ExportArgs,
) -> Result<bool, CommandError> {
    let mut project = open_project(engine, root)?;
    if !project.model().has_errors() && project.model().game.id.is_none() {
        match project.ensure_game_id(user_data_dir().as_deref()) {
            Ok(()) => print_line("wrote an `id` into game.json; commit it, since players' saves go by it"),
            Err(cause) => tracing::warn!("weft: {cause}. Until it has one, players' saves go by the game's folder"),
        }
    }
    let model = project.model().clone();
    let media = MediaCheck::of(&model);
    log_diagnostics(&game_problems(&model, &media));
    let exported = Export { target, out, player }.write(root, &model, &media)?;
    for path in &exported.notices {
        tracing::info!("packed {path}, as a licence or credit text");
    }
    for line in &exported.left_out {
        tracing::info!("left out {line}");
    }
    if let Some(warning) = exported.warning {
        tracing::warn!("weft: warning: {warning}");
    }
    print_line(format_args!("exported {}", exported.zip.display()));
    Ok(true)
}
