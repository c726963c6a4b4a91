//! The game's place in the user's data folder, and how the user left its window.

use std::path::Path;

use serde::{Deserialize, Serialize};
use weft_engine::prelude::{Content, Diagnostic};
use weft_engine::tooling::{FolderStorage, Profile, Storage, titled_names};

const WINDOW: &str = "window.json";

/// `None` on a system that has no data folder.
pub fn open_profile(project: &Path, content: &Content, warnings: &mut Vec<Diagnostic>) -> Option<Profile> {
    let folder = dirs::data_dir()?.join("weft");
    let profile = Profile::in_folder(&folder, content.game.id.as_deref(), project, warnings);
    for titled in titled_names(&content.game) {
        profile.copy_titled(&FolderStorage(folder.join("saves").join(&titled)), ".json", content, warnings);
        if let Ok(window) = std::fs::read(folder.join("settings").join(format!("{titled}.json")))
            && matches!(profile.settings.read(WINDOW), Ok(None))
        {
            _ = profile.settings.write(WINDOW, &window);
        }
    }
    Some(profile)
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WindowState {
    pub fullscreen: bool,
    /// In points, when it does not fill the screen.
    pub size: Option<[f32; 2]>,
}

impl WindowState {
    /// The defaults if there is none, or it cannot be read.
    pub fn read(storage: &dyn Storage) -> Self {
        let bytes = storage.read(WINDOW).ok().flatten();
        let stored: Self = bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        Self { size: stored.size.filter(|size| size.iter().all(|side| (64.0..=8192.0).contains(side))), ..stored }
    }

    pub fn write(self, storage: &dyn Storage) {
        if let Err(error) = storage.write(WINDOW, serde_json::json!(self).to_string().as_bytes()) {
            eprintln!("weft-player: the window's size cannot be kept: {error}");
        }
    }
}
