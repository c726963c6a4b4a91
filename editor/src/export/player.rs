//! Finds the player that came with this editor.

use std::path::PathBuf;

use super::error::ExportError;

/// The name of this editor's player, and the editor's folder. The player of `weft` is `weft-player`, and the player of
/// a plugin's `orbits-editor` is `orbits-player`.
pub(super) fn default_player() -> Result<(String, PathBuf), ExportError> {
    let mut own = std::env::current_exe().map_err(ExportError::OwnPath)?;
    let name = own.file_stem().unwrap_or_default().to_string_lossy();
    let player = format!("{}-player", name.trim_end_matches("-editor"));
    own.pop();
    Ok((player, own))
}
