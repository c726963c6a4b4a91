//! Keeps the player's settings in step with their storage.

use weft_engine::prelude::{Diagnostic, Game};
use weft_engine::tooling::{PlayerSettings, Profile};

pub struct SettingsKeeper {
    profile: Profile,
    /// As they were last read or written.
    stored: PlayerSettings,
}

impl SettingsKeeper {
    /// Gives the game the stored settings.
    pub fn open(profile: Profile, game: &mut Game, warnings: &mut Vec<Diagnostic>) -> Self {
        let stored = profile.read_settings(game.program(), warnings);
        game.adopt_settings(&stored);
        Self { profile, stored }
    }

    pub fn has_changes(&self, game: &Game) -> bool {
        *game.settings() != self.stored
    }

    /// Writes what has changed. A failure is told once for each change.
    pub fn store(&mut self, game: &Game) -> Result<(), Diagnostic> {
        if !self.has_changes(game) {
            return Ok(());
        }
        let before = std::mem::replace(&mut self.stored, game.settings().clone());
        self.profile.write_settings(&before, &self.stored, game.program())
    }
}
