//! Loads the user's settings, and writes them back when they change.

use weft_engine::prelude::{Diagnostic, Game};
use weft_engine::sim::{PlayerSettings, Profile};

pub struct SettingsStore {
    profile: Profile,
    /// The settings as last read or written.
    stored: PlayerSettings,
}

impl SettingsStore {
    /// Reads the stored settings and applies them to the game. Until the player chooses a language, the game shows the
    /// first of the system's `languages` that it has.
    pub fn open(profile: Profile, game: &mut Game, languages: &[String], warnings: &mut Vec<Diagnostic>) -> Self {
        game.adopt_settings(&profile.read_settings(game.program(), warnings));
        game.prefer_languages(languages);
        Self { profile, stored: game.settings().clone() }
    }

    /// Keeps what the program itself has set so far from being stored as the player's choice.
    #[cfg(not(target_family = "wasm"))]
    pub fn disregard_changes(&mut self, game: &Game) {
        self.stored = game.settings().clone();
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
