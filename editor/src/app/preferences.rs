//! What the editor remembers between runs. Losing it loses no work, so a file that cannot be read counts as none.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use weft_engine::tooling::write_atomically;

use crate::workspace::Views;

const FILE: &str = "editor.json";
const MOST_RECENT: usize = 8;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub is_light: bool,
    /// The latest first.
    pub recent: Vec<PathBuf>,
    pub layout: serde_json::Value,
    pub views: BTreeMap<PathBuf, Views>,
    /// Weft's folder of the user's data.
    #[serde(skip)]
    pub home: Option<PathBuf>,
}

impl Preferences {
    pub fn load(home: Option<PathBuf>) -> Self {
        let stored = home.as_ref().and_then(|home| serde_json::from_slice(&std::fs::read(home.join(FILE)).ok()?).ok());
        Self { home, ..stored.unwrap_or_default() }
    }

    pub fn store(&self) {
        let Some((home, text)) = self.home.as_ref().zip(serde_json::to_vec(self).ok()) else { return };
        if let Err(error) = write_atomically(&home.join(FILE), &text) {
            eprintln!("weft: preferences cannot be kept in {}: {error}", home.display());
        }
    }

    pub fn journal_folder(&self) -> Option<PathBuf> {
        Some(self.home.as_ref()?.join("unsaved"))
    }

    pub fn apply_theme(&self, context: &egui::Context) {
        context.set_theme(if self.is_light { egui::Theme::Light } else { egui::Theme::Dark });
    }

    /// Returns how the project was last looked at.
    pub fn note_opened(&mut self, root: &Path) -> Views {
        self.recent.retain(|other| other != root);
        self.recent.insert(0, root.to_owned());
        self.recent.truncate(MOST_RECENT);
        self.views.retain(|project, _| self.recent.contains(project));
        self.store();
        self.views.get(root).cloned().unwrap_or_default()
    }
}
