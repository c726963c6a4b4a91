//! Loads the user's settings, and writes them back when they change.

use weft_engine::prelude::{Diagnostic, Game};
use weft_engine::sim::{PlayerSettings, Profile};

pub struct SettingsStore {
    profile: Profile,
    /// The settings as last read or written.
    stored: PlayerSettings,
}

impl SettingsStore {
    /// Reads the stored settings and applies them to the game.
    pub fn open(profile: Profile, game: &mut Game, warnings: &mut Vec<Diagnostic>) -> Self {
        let stored = profile.read_settings(game.program(), warnings);
        game.adopt_settings(&stored);
        Self { profile, stored }
    }

    pub fn has_changes(&self, game: &Game) -> bool {
        *game.settings() != self.stored
    }

    /// Writes the changed settings. A failed write is not retried until the settings change again.
    pub fn store(&mut self, game: &Game) -> Result<(), Diagnostic> {
        if !self.has_changes(game) {
            return Ok(());
        }
        let before = std::mem::replace(&mut self.stored, game.settings().clone());
        self.profile.write_settings(&before, &self.stored, game.program())
    }
}
