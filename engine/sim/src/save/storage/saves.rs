//! Serves a game's requests to save, load and delete, between ticks.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use weft_content::{Content, Diagnostic, RenameMap};
use weft_data::schema::{Name, Record, Value};

use super::backend::{FolderStorage, SaveStorage};
use super::slot_files::{SlotContents, SlotFiles, slots_in, version_of};
use crate::entities::captured::to_unbound;
use crate::game::state::Game;
use crate::host::requests::{SaveRequest, SlotSummary};
use crate::messages::message::Message;
use crate::save::format::parse::LoadError;
use crate::save::migrate::renamer::Renamer;

/// The save slots of one game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Saves {
    /// In memory, for Play, replays and tests, which must leave no trace.
    Memory(BTreeMap<Name, String>),
    /// One file for each slot, beside its previous copy.
    Folder(PathBuf),
    /// Like `Folder`, in a storage that the host provides, such as a browser's.
    Stored(Arc<dyn SaveStorage>),
}

impl Default for Saves {
    fn default() -> Self {
        Self::Memory(BTreeMap::new())
    }
}

/// Why a request failed. The text is the `reason` of the message `save_failed` or `load_failed`.
#[derive(Debug, thiserror::Error)]
enum SlotError {
    #[error("it is empty")]
    Empty,
    #[error(
        "another window or tab has saved newer progress in this slot, which stays; load it or start the game again"
    )]
    NewerElsewhere,
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Saves {
    fn storage(&self) -> Option<Arc<dyn SaveStorage>> {
        match self {
            Self::Memory(_) => None,
            Self::Folder(folder) => Some(Arc::new(FolderStorage(folder.clone()))),
            Self::Stored(storage) => Some(storage.clone()),
        }
    }

    /// The slots that hold a game.
    pub fn slots(&self) -> Vec<Name> {
        match self {
            Self::Memory(slots) => slots.keys().cloned().collect(),
            _ => self.storage().map(|storage| slots_in(&*storage)).unwrap_or_default(),
        }
    }

    /// Tells the game which slots hold a saved game, and their descriptions. Like input, this affects the simulation.
    pub fn announce(&self, game: &mut Game) {
        let describe = |slot: Name| {
            let contents = self.read(&slot).ok().flatten();
            (slot, contents.map(|contents| summarize(&contents, &game.program)).unwrap_or_default())
        };
        game.shared.requests.slots = Arc::new(self.slots().into_iter().map(describe).collect());
        game.shared.requests.knows_slots = true;
    }

    /// Carries out the requests of the game's last tick. A failure becomes a diagnostic, and a message to the game.
    pub fn serve(&mut self, game: &mut Game) {
        for request in std::mem::take(&mut game.shared.requests.saves) {
            let slot = request.slot();
            let (result, message, verb) = match &request {
                SaveRequest::Save(_) => (self.save(slot, &Record::default(), game), "save_failed", "saved"),
                SaveRequest::SaveWithInfo(_, info) => (self.save(slot, info, game), "save_failed", "saved"),
                SaveRequest::Load(_) => (self.load(slot, game), "load_failed", "loaded"),
                SaveRequest::Delete(_) => (self.delete(slot, game), "save_failed", "deleted"),
            };
            let Err(error) = result else {
                if !matches!(request, SaveRequest::Delete(_)) {
                    game.note_last_save(slot);
                }
                continue;
            };
            let is_empty = matches!(request, SaveRequest::Load(_)) && !game.shared.requests.slots.contains_key(slot);
            self.report(game, slot, format!("the slot `{slot}` could not be {verb}: {error}"), !is_empty);
            game.broadcast_to_top_world(
                Message::new(message).with("slot", slot.clone()).with("reason", Name::from(error.to_string())),
            );
        }
    }

    /// Reports a problem to the designer and, with `is_for_player`, as an alert to the player, who sees no terminal.
    fn report(&self, game: &mut Game, slot: &str, text: String, is_for_player: bool) {
        if is_for_player {
            game.shared.outbox.alert = Some(text.replacen("the", "The", 1).replace('`', "\""));
        }
        game.shared.outbox.report(Diagnostic::warning(&self.path_of(slot), text));
    }

    fn path_of(&self, slot: &str) -> String {
        self.storage()
            .map_or_else(|| format!("{slot}.json"), |storage| SlotFiles { storage: &*storage, slot }.describe())
    }

    fn read(&self, slot: &str) -> Result<Option<SlotContents>, SlotError> {
        if let Self::Memory(slots) = self {
            return Ok(slots.get(slot).map(|text| SlotContents::new(text.clone().into_bytes())));
        }
        let Some(storage) = self.storage() else { return Ok(None) };
        Ok(SlotFiles { storage: &*storage, slot }.best()?)
    }

    fn load(&self, slot: &Name, game: &mut Game) -> Result<(), SlotError> {
        let contents = self.read(slot)?;
        let slots = Arc::make_mut(&mut game.shared.requests.slots);
        let Some(contents) = contents else {
            slots.remove(slot);
            return Err(SlotError::Empty);
        };
        slots.insert(slot.clone(), summarize(&contents, &game.program));
        let mut loaded = contents.saved.and_then(|saved| Game::from_saved(&game.program, saved));
        for warning in loaded.iter_mut().flat_map(|loaded| &mut loaded.shared.outbox.diagnostics) {
            warning.file = self.path_of(slot).into();
        }
        let is_lossless = loaded.as_ref().is_ok_and(|loaded| loaded.shared.outbox.diagnostics.is_empty());
        if !is_lossless && let Some(storage) = self.storage() {
            SlotFiles { storage: &*storage, slot }.set_aside(&contents.bytes);
        }
        game.replace_state(loaded?);
        game.forget_late_releases();
        for scene in game.below.iter_mut().chain([&mut game.top]) {
            scene.announce_missing_seats(&game.shared.inputs);
        }
        game.broadcast_to_all_worlds(&Message::new("loaded").with("slot", slot.clone()));
        if let Some(damage) = contents.damage {
            self.report(game, slot, damage.to_string(), false);
            self.report(game, slot, format!("the slot `{slot}` is damaged, so its previous copy was loaded"), true);
        }
        Ok(())
    }

    fn save(&mut self, slot: &Name, info: &Record, game: &mut Game) -> Result<(), SlotError> {
        let mut info = to_unbound(&game.top.world, &Value::Record(info.clone()));
        // A link means nothing outside its world, so the description holds the id as text.
        info.visit_references(&mut |link| *link = Value::from_json(&link.to_json()));
        let info = info.as_record().cloned().unwrap_or_default();
        let text = game.save_for_slot(info.clone());
        let version = Some(version_of(text.as_bytes()));
        if let Self::Memory(slots) = self {
            slots.insert(slot.clone(), text);
        } else if let Some(storage) = self.storage() {
            let files = SlotFiles { storage: &*storage, slot };
            let latest = latest_if_unchanged(&files, game)?;
            files.write(text.as_bytes(), latest.as_ref())?;
        }
        Arc::make_mut(&mut game.shared.requests.slots).insert(slot.clone(), SlotSummary { info, version });
        Ok(())
    }

    fn delete(&mut self, slot: &Name, game: &mut Game) -> Result<(), SlotError> {
        if let Self::Memory(slots) = self {
            slots.remove(slot);
        } else if let Some(storage) = self.storage() {
            let files = SlotFiles { storage: &*storage, slot };
            latest_if_unchanged(&files, game)?;
            files.delete()?;
        }
        Arc::make_mut(&mut game.shared.requests.slots).remove(slot);
        Ok(())
    }
}

/// The slot's latest copy. Fails if another window has written the slot since this game last read or wrote it.
fn latest_if_unchanged(files: &SlotFiles<'_>, game: &Game) -> Result<Option<SlotContents>, SlotError> {
    let latest = files.latest()?;
    let has_changed = |latest: &SlotContents| match game.shared.requests.slots.get(files.slot) {
        Some(known) => known.version.is_some_and(|version| version != version_of(&latest.bytes)),
        None => game.shared.requests.knows_slots,
    };
    if latest.as_ref().is_some_and(|latest| !latest.is_damaged() && has_changed(latest)) {
        Err(SlotError::NewerElsewhere)
    } else {
        Ok(latest)
    }
}

/// What a game is told about a slot, with the names in its description brought up to date.
fn summarize(contents: &SlotContents, content: &Content) -> SlotSummary {
    let info = contents.saved.as_ref().ok().map(|saved| {
        let renames = RenameMap::since(&saved.renames.0, content);
        Renamer { renames: &renames, content, world: "", sheets: &[] }.untyped(&saved.info)
    });
    let info = info.as_ref().and_then(Value::as_record).cloned().unwrap_or_default();
    SlotSummary { info, version: Some(version_of(&contents.bytes)) }
}
