//! Saved games. A save holds what play has changed, and loads over whatever the content is by then.
//!
//! `capture` writes a `document`. To load one, `identify` finds its entities again, `follow` renames what its values
//! name, `fit` lays them over the content, and `restore` puts the worlds together. `slots` and `profile` keep the files.

mod capture;
mod document;
mod entities;
mod entry_hash;
mod fit;
mod follow;
mod format_1;
mod identify;
mod profile;
mod remembered;
mod restore;
mod resume;
mod roster;
mod scene_loader;
mod slot_files;
mod slots;
mod storage;
mod value;

use std::sync::Arc;

use document::{FORMAT, SavedGame};
pub use profile::{Profile, titled_name, titled_names};
pub use slots::Slots;
pub use slots::{SaveRequest, Saves};
pub use storage::{FolderStorage, Storage};

use weft_content::Renames;
use weft_data::schema::{Name, Record, Value};

use super::{Game, Message, Program};

/// Stands for the file in the warnings of a load.
pub(super) const SAVED_GAME: &str = "saved game";

/// Why a saved game cannot be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// It is not a saved game.
    #[error("this is not a saved game, or it is damaged: {0}")]
    Damaged(String),
    /// A later version wrote it.
    #[error("this saved game is in format {0}, and this Weft reads format {FORMAT}; update the game")]
    Newer(u64),
    /// None of its worlds exists any more, or only overlays do.
    #[error("the world `{0}` of this saved game no longer exists")]
    WorldGone(Name),
}

impl Game {
    /// The whole stack as the JSON text of a saved game.
    pub fn save(&self) -> String {
        self.save_with_info(Record::default())
    }

    fn save_with_info(&self, info: Record) -> String {
        let mut saved = capture::capture(self, info);
        saved.resume = resume::write(self, &saved);
        saved.to_text()
    }

    /// Goes on from a saved game, whose entities get `loaded`. What no longer fits the content is dropped piece by
    /// piece, and named in the outbox.
    pub fn load(program: &Arc<Program>, text: &str) -> Result<Self, LoadError> {
        let mut game = Self::from_saved(program, SavedGame::parse(text)?)?;
        game.notify_all(&Message::new("loaded").with("slot", Value::Null));
        Ok(game)
    }

    fn from_saved(program: &Arc<Program>, saved: SavedGame) -> Result<Self, LoadError> {
        let renames = Renames::since(&saved.renames.0, program);
        restore::restore(program, saved, &renames)
    }

    /// Moves to content in which things have other names or numbers, as a save and a load would.
    pub(super) fn migrate(&mut self, program: &Arc<Program>, renames: &Renames) -> Result<(), LoadError> {
        let mut migrated = restore::restore(program, capture::capture(self, Record::default()), renames)?;
        for (new, old) in migrated.below.iter_mut().chain([&mut migrated.top]).rev().zip(self.scenes().rev()) {
            new.state.notices.clone_from(&old.state.notices);
        }
        let mut warnings = Vec::new();
        self.shared.settings =
            profile::fit_settings(&self.shared.settings, renames, program, SAVED_GAME, &mut warnings);
        migrated.shared.outbox.diagnostics.append(&mut warnings);
        self.go_on_as(migrated);
        Ok(())
    }

    /// Becomes `other`, but for what belongs to the player and the host.
    fn go_on_as(&mut self, other: Self) {
        let old = std::mem::replace(self, other).shared;
        let shared = &mut self.shared;
        // The player's hands are where they are now, not where they were at the save.
        (shared.inputs, shared.given, shared.inputs_at_tick) = (old.inputs, old.given, old.inputs_at_tick);
        (shared.requests.slots, shared.requests.knows_slots) = (old.requests.slots, old.requests.knows_slots);
        shared.late_releases = old.late_releases;
        shared.probe = old.probe;
        let news = std::mem::replace(&mut shared.outbox, old.outbox);
        shared.outbox.report_all(news.diagnostics);
        self.adopt_settings(&old.settings);
    }
}

/// Whether an entity with no id has another number in `new`, or none.
pub(super) fn has_moved_entries(old: &Program, new: &Program, world: &str) -> bool {
    let Some((before, after)) = old.worlds.get(world).zip(new.worlds.get(world)) else { return false };
    if Arc::ptr_eq(before, after) || before.has_same_entries_without_id(after) {
        return false;
    }
    let ids = before.entities.keys().filter(|id| super::ids::is_positional(id) && !id.contains('/')).cloned().collect();
    let matches = roster::Roster::new(before, &ids, old).find_in(after, &Renames::default(), new);
    matches.iter().any(|(id, found)| found.id() != Some(id))
}
