//! `weft export`.

use std::path::{Path, PathBuf};

use weft_engine::prelude::Engine;

use super::{Failure, say};
use crate::document::Project;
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
    let model = Project::open(engine, root)?.model().clone();
    model.diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
    let zip = Export { target, out, player }.write(root, &model.files, &model).map_err(Failure::Other)?;
    say(format_args!("exported {}", zip.display()));
    Ok(true)
}
