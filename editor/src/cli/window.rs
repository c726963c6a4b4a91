//! `weft [PROJECT]`: opens the editor's window.

use std::path::PathBuf;

use weft_engine::content::GAME_FILE;
use weft_engine::prelude::{Engine, OpenError};
use weft_engine::view::run_window;

use super::error::CommandError;
use super::project::user_data_dir;
use crate::app::Editor;

/// Runs the editor until its window closes. With no `project`, it opens `./content` if that is a project.
pub fn open(engine: Engine, project: Option<PathBuf>) -> Result<bool, CommandError> {
    let project = project.or_else(|| Some(PathBuf::from("content")).filter(|root| root.join(GAME_FILE).exists()));
    if let Some(root) = project.as_deref().filter(|root| !root.join(GAME_FILE).exists()) {
        root.read_dir().map_err(|source| OpenError::Unreadable { path: root.into(), source })?;
        return Err(OpenError::NotAProject(root.into()).into());
    }
    let home = user_data_dir();
    let viewport = Editor::viewport(home.clone());
    let create = |creation: &eframe::CreationContext<'_>| Editor::new(creation, engine, home, project.as_deref());
    run_window("Weft", viewport, create).map(|()| true).map_err(CommandError::Window)
}
