//! How the user left a game's window.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use weft_engine::tooling::write_atomically;

use crate::screen::storage_name;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub fullscreen: bool,
    /// In points, when it does not fill the screen.
    pub size: Option<[f32; 2]>,
}

/// The game's own place among those of one kind, in the user's data folder.
pub fn data_place(kind: &str, title: &str) -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("weft").join(kind).join(storage_name(title)))
}

fn place(title: &str) -> Option<PathBuf> {
    data_place("settings", title).map(|place| place.with_extension("json"))
}

impl Settings {
    /// The defaults if there are none, or they cannot be read.
    pub fn of(title: &str) -> Self {
        let stored: Self =
            place(title).and_then(|place| serde_json::from_slice(&std::fs::read(place).ok()?).ok()).unwrap_or_default();
        Self { size: stored.size.filter(|size| size.iter().all(|side| (64.0..=8192.0).contains(side))), ..stored }
    }

    pub fn store(self, title: &str) {
        let written =
            place(title).map(|place| write_atomically(&place, serde_json::json!(self).to_string().as_bytes()));
        if let Some(Err(error)) = written {
            eprintln!("weft-player: the window's settings cannot be kept: {error}");
        }
    }
}
