//! What the editor remembers between runs. Losing it loses no work, so a file that cannot be read counts as none.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use weft_engine::content::write_atomically;

use super::placement::WindowPlacement;
use crate::workspace::Views;

const FILE: &str = "editor.json";
const MAX_RECENT_PROJECTS: usize = 8;

/// The content of `editor.json`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub is_light: bool,
    /// Project folders, the latest first.
    pub recent: Vec<PathBuf>,
    /// The dock, as plain JSON, so that an unreadable layout does not lose the other preferences.
    pub layout: serde_json::Value,
    pub window: Option<WindowPlacement>,
    pub views: BTreeMap<PathBuf, Views>,
    /// Weft's folder of the user's data.
    #[serde(skip)]
    pub home: Option<PathBuf>,
}

impl Preferences {
    /// Reads the preferences from the folder `home`.
    pub fn load(home: Option<PathBuf>) -> Self {
        let stored = home.as_ref().and_then(|home| serde_json::from_slice(&std::fs::read(home.join(FILE)).ok()?).ok());
        Self { home, ..stored.unwrap_or_default() }
    }

    /// Writes the preferences. A failure is only logged.
    pub fn store(&self) {
        let Some((home, text)) = self.home.as_ref().zip(serde_json::to_vec(self).ok()) else { return };
        if let Err(error) = write_atomically(&home.join(FILE), &text) {
            tracing::warn!("weft: preferences cannot be kept in {}: {error}", home.display());
        }
    }

    /// Where the journals of unsaved work are kept.
    pub fn journal_folder(&self) -> Option<PathBuf> {
        Some(self.home.as_ref()?.join("unsaved"))
    }

    /// Switches between the dark theme and the light one, and stores the choice.
    pub fn switch_theme(&mut self) {
        self.is_light ^= true;
        self.store();
    }

    /// Makes egui use the chosen theme.
    pub fn apply_theme(&self, context: &egui::Context) {
        context.set_theme(if self.is_light { egui::Theme::Light } else { egui::Theme::Dark });
    }

    /// Stores a project's views if its saved views of the matrix have changed, so that a crash does not lose those.
    pub fn keep_saved_views(&mut self, root: &Path, views: &Views) {
        let saved = views.matrix.saved();
        if self.views.get(root).map_or(!saved.is_empty(), |stored| stored.matrix.saved() != saved) {
            self.views.insert(root.to_owned(), views.clone());
            self.store();
        }
    }

    /// Puts a project first among the recent ones, and returns its views.
    pub fn note_opened(&mut self, root: &Path) -> Views {
        self.recent.retain(|other| other != root);
        self.recent.insert(0, root.to_owned());
        self.recent.truncate(MAX_RECENT_PROJECTS);
        self.views.retain(|project, views| self.recent.contains(project) || !views.matrix.saved().is_empty());
        self.store();
        self.views.get(root).cloned().unwrap_or_default()
    }
}
