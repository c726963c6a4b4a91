//! The game's profile in the user's data folder, and the saved state of its window.

use std::path::Path;

use serde::{Deserialize, Serialize};
use weft_engine::prelude::{Content, Diagnostic};
use weft_engine::sim::{FolderStorage, Profile, SaveStorage, format_1_folder_names};

const WINDOW_STATE_FILE: &str = "window.json";

/// `None` on a system that has no data folder.
pub fn open_profile(project: &Path, content: &Content, warnings: &mut Vec<Diagnostic>) -> Option<Profile> {
    let folder = dirs::data_dir()?.join("weft");
    let profile = Profile::in_folder(&folder, content.game.id.as_deref(), project, warnings);
    // Format 1 kept saves and the window's state under the game's title rather than its id.
    for titled in format_1_folder_names(&content.game) {
        profile.copy_format_1_saves(&FolderStorage(folder.join("saves").join(&titled)), ".json", content, warnings);
        if let Ok(window) = std::fs::read(folder.join("settings").join(format!("{titled}.json")))
            && matches!(profile.settings.read(WINDOW_STATE_FILE), Ok(None))
        {
            _ = profile.settings.write(WINDOW_STATE_FILE, &window);
        }
    }
    Some(profile)
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WindowState {
    pub fullscreen: bool,
    /// The size in points when the window is not fullscreen.
    pub size: Option<[f32; 2]>,
}

impl WindowState {
    /// Returns the defaults if the file is missing or cannot be read.
    pub fn read(storage: &dyn SaveStorage) -> Self {
        let bytes = storage.read(WINDOW_STATE_FILE).ok().flatten();
        let stored: Self = bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        Self { size: stored.size.filter(|size| size.iter().all(|side| (64.0..=8192.0).contains(side))), ..stored }
    }

    pub fn write(self, storage: &dyn SaveStorage) {
        if let Err(error) = storage.write(WINDOW_STATE_FILE, serde_json::json!(self).to_string().as_bytes()) {
            tracing::warn!("weft-player: the window's size cannot be kept: {error}");
        }
    }
}
