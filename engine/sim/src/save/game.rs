//! The methods by which a game saves, loads and migrates itself.

use std::sync::Arc;

use weft_content::RenameMap;
use weft_data::schema::{Record, Value};

use super::resume::write_resume;
use crate::game::state::Game;
use crate::host::outbox::SAVED_GAME_FILE;
use crate::messages::message::Message;
use crate::plugins::types::Program;
use crate::save::format::document::SavedGame;
use crate::save::format::parse::LoadError;
use crate::save::load::restore::restore_game;
use crate::save::migrate::settings::migrate_settings;
use crate::save::write::capture::capture_game;

impl Game {
    /// The whole stack as the JSON text of a saved game.
    pub fn save(&self) -> String {
        self.save_with_info(Record::default())
    }

    /// The text for a slot. It leaves out the menus on top, so that a load goes straight back into play.
    pub(crate) fn save_for_slot(&self, info: Record) -> String {
        if !self.has_open_menu() {
            return self.save_with_info(info);
        }
        let mut playing = self.clone();
        playing.set_probe(None);
        playing.close_menus();
        playing.save_with_info(info)
    }

    pub(crate) fn save_with_info(&self, info: Record) -> String {
        let mut saved = capture_game(self, info);
        saved.resume = write_resume(self, &saved);
        saved.to_text()
    }

    /// Loads a saved game, whose entities then get `loaded`. Whatever no longer fits the content is dropped piece by
    /// piece, and each loss is reported in the outbox.
    pub fn load(program: &Arc<Program>, text: &str) -> Result<Self, LoadError> {
        let mut game = Self::from_saved(program, SavedGame::parse(text)?)?;
        game.broadcast_to_all_worlds(&Message::new("loaded").with("slot", Value::Null));
        Ok(game)
    }

    pub(crate) fn from_saved(program: &Arc<Program>, saved: SavedGame) -> Result<Self, LoadError> {
        let renames = RenameMap::since(&saved.renames.0, program);
        restore_game(program, saved, &renames)
    }

    /// Moves to content in which things have other names or positional ids, as a save followed by a load would.
    pub(crate) fn migrate(&mut self, program: &Arc<Program>, renames: &RenameMap) -> Result<(), LoadError> {
        let mut migrated = restore_game(program, capture_game(self, Record::default()), renames)?;
        for (new, old) in migrated.below.iter_mut().chain([&mut migrated.top]).rev().zip(self.scenes().rev()) {
            new.state.pending_broadcasts.clone_from(&old.state.pending_broadcasts);
        }
        let mut warnings = Vec::new();
        self.shared.settings =
            migrate_settings(&self.shared.settings, renames, program, SAVED_GAME_FILE, &mut warnings);
        migrated.shared.outbox.diagnostics.append(&mut warnings);
        self.replace_state(migrated);
        Ok(())
    }

    /// Takes the state of `other`, but keeps what belongs to the player and the host: input, slots, settings and
    /// outbox.
    pub(crate) fn replace_state(&mut self, other: Self) {
        let old = std::mem::replace(self, other).shared;
        let shared = &mut self.shared;
        // Input stays as the player holds it now, not as it was at the save.
        shared.inputs = old.inputs;
        shared.inputs.is_replica = shared.is_replica();
        shared.pending_input = old.pending_input;
        shared.inputs_at_last_tick = old.inputs_at_last_tick;
        shared.requests.slots = old.requests.slots;
        shared.requests.knows_slots = old.requests.knows_slots;
        shared.requests.is_in_page = old.requests.is_in_page;
        shared.late_releases = old.late_releases;
        shared.probe = old.probe;
        let loaded_outbox = std::mem::replace(&mut shared.outbox, old.outbox);
        shared.outbox.report_all(loaded_outbox.diagnostics);
        self.adopt_settings(&old.settings);
    }
}
