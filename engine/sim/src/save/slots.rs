//! Save slots. A game only asks; its host serves the request between ticks.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use weft_content::{Content, Diagnostic, Renames, is_valid_id};
use weft_data::schema::{Name, Record, Value};

use super::follow::Follower;
use super::slot_files::{Contents, SlotFiles, slots_in, version_of};
use super::storage::{FolderStorage, Storage};
use crate::spawn::unbound;
use crate::{Game, Message};

/// A wish of the game for its host.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SaveRequest {
    /// Write the game into a slot.
    Save(Name),
    /// The same, with a description that can be read without loading the slot.
    SaveWithInfo(Name, Record),
    /// Go on from a slot.
    Load(Name),
    /// Empty a slot, if it holds a game.
    Delete(Name),
}

// A description holds only finite numbers.
impl Eq for SaveRequest {}

impl SaveRequest {
    pub fn slot(&self) -> &Name {
        let (Self::Save(slot) | Self::SaveWithInfo(slot, _) | Self::Load(slot) | Self::Delete(slot)) = self;
        slot
    }

    /// A slot becomes a file's name, so it must not be able to name any other file.
    pub fn check_slot(slot: &str) -> Result<(), String> {
        const LONGEST: usize = 64;
        if is_valid_id(slot) && slot.len() <= LONGEST {
            Ok(())
        } else {
            Err(format!("`{slot}` cannot name a saved game: use up to {LONGEST} letters, digits, `_` and `-`"))
        }
    }
}

/// What a game knows of a slot that is filled.
#[derive(Clone, Debug, Default)]
pub struct Slot {
    pub info: Record,
    /// Of what the slot held when this game last looked, if the host has said.
    version: Option<u64>,
}

pub type Slots = BTreeMap<Name, Slot>;

/// The saved games of one game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Saves {
    /// For Play, replays and tests, which leave no trace.
    Memory(BTreeMap<Name, String>),
    /// One file for each slot, beside its previous copy.
    Folder(PathBuf),
    /// The same in a place of the host's own, such as a browser's storage.
    Stored(Arc<dyn Storage>),
}

impl Default for Saves {
    fn default() -> Self {
        Self::Memory(BTreeMap::new())
    }
}

const NEWER_ELSEWHERE: &str =
    "another window or tab has saved newer progress in this slot, which stays; load it or start the game again";

impl Saves {
    fn storage(&self) -> Option<Arc<dyn Storage>> {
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

    /// Tells the game which slots hold a saved game, and what each says of itself. Like input, this changes what it does.
    pub fn announce(&self, game: &mut Game) {
        let describe = |slot: Name| {
            let contents = self.read(&slot).ok().flatten();
            (slot, contents.map(|contents| Slot::new(&contents, &game.program)).unwrap_or_default())
        };
        game.shared.requests.slots = Arc::new(self.slots().into_iter().map(describe).collect());
        game.shared.requests.knows_slots = true;
    }

    /// Carries out what the game asked for in its last tick. A failure becomes one of its diagnostics, and a message.
    pub fn serve(&mut self, game: &mut Game) {
        for request in std::mem::take(&mut game.shared.requests.saves) {
            let slot = request.slot();
            let (result, message, verb) = match &request {
                SaveRequest::Save(_) => (self.save(slot, &Record::default(), game), "save_failed", "saved"),
                SaveRequest::SaveWithInfo(_, info) => (self.save(slot, info, game), "save_failed", "saved"),
                SaveRequest::Load(_) => (self.load(slot, game), "load_failed", "loaded"),
                SaveRequest::Delete(_) => (self.delete(slot, game), "save_failed", "deleted"),
            };
            let Err(cause) = result else { continue };
            let is_empty = matches!(request, SaveRequest::Load(_)) && !game.shared.requests.slots.contains_key(slot);
            self.tell(game, slot, format!("the slot `{slot}` could not be {verb}: {cause}"), !is_empty);
            game.notify_top(Message::new(message).with("slot", slot.clone()).with("reason", Name::from(cause)));
        }
    }

    /// A fault of the storage is the player's business too, who sees no terminal.
    fn tell(&self, game: &mut Game, slot: &str, text: String, is_for_player: bool) {
        if is_for_player {
            game.shared.outbox.alert = Some(text.replacen("the", "The", 1).replace('`', "\""));
        }
        game.shared.outbox.report(Diagnostic::warning(&self.path_of(slot), text));
    }

    fn path_of(&self, slot: &str) -> String {
        self.storage()
            .map_or_else(|| format!("{slot}.json"), |storage| SlotFiles { storage: &*storage, slot }.describe())
    }

    fn read(&self, slot: &str) -> Result<Option<Contents>, String> {
        if let Self::Memory(slots) = self {
            return Ok(slots.get(slot).map(|text| Contents::new(text.clone().into_bytes())));
        }
        let Some(storage) = self.storage() else { return Ok(None) };
        SlotFiles { storage: &*storage, slot }.best().map_err(|error| error.to_string())
    }

    fn load(&self, slot: &Name, game: &mut Game) -> Result<(), String> {
        let contents = self.read(slot)?;
        let slots = Arc::make_mut(&mut game.shared.requests.slots);
        let Some(contents) = contents else {
            slots.remove(slot);
            return Err("it is empty".into());
        };
        slots.insert(slot.clone(), Slot::new(&contents, &game.program));
        let mut loaded = contents.saved.and_then(|saved| Game::from_saved(&game.program, saved));
        for warning in loaded.iter_mut().flat_map(|loaded| &mut loaded.shared.outbox.diagnostics) {
            warning.file = self.path_of(slot).into();
        }
        let is_whole = loaded.as_ref().is_ok_and(|loaded| loaded.shared.outbox.diagnostics.is_empty());
        if let Some(storage) = self.storage().filter(|_| !is_whole) {
            SlotFiles { storage: &*storage, slot }.set_aside(&contents.bytes);
        }
        game.go_on_as(loaded.map_err(|error| error.to_string())?);
        game.forget_late_releases();
        for scene in game.below.iter_mut().chain([&mut game.top]) {
            scene.expect_seats(&game.shared.inputs);
        }
        game.notify_all(&Message::new("loaded").with("slot", slot.clone()));
        if let Some(damage) = contents.damage {
            self.tell(game, slot, damage.to_string(), false);
            self.tell(game, slot, format!("the slot `{slot}` is damaged, so its previous copy was loaded"), true);
        }
        Ok(())
    }

    fn save(&mut self, slot: &Name, info: &Record, game: &mut Game) -> Result<(), String> {
        let mut info = unbound(&game.top.world, &Value::Record(info.clone()));
        // A link means nothing outside its world, so the description has the id.
        info.visit_references(&mut |link| *link = Value::from_json(&link.to_json()));
        let info = info.as_record().cloned().unwrap_or_default();
        let text = game.save_with_info(info.clone());
        let version = Some(version_of(text.as_bytes()));
        if let Self::Memory(slots) = self {
            slots.insert(slot.clone(), text);
        } else if let Some(storage) = self.storage() {
            let files = SlotFiles { storage: &*storage, slot };
            let latest = latest_if_known(&files, game)?;
            files.write(text.as_bytes(), latest.as_ref()).map_err(|error| error.to_string())?;
        }
        Arc::make_mut(&mut game.shared.requests.slots).insert(slot.clone(), Slot { info, version });
        Ok(())
    }

    fn delete(&mut self, slot: &Name, game: &mut Game) -> Result<(), String> {
        if let Self::Memory(slots) = self {
            slots.remove(slot);
        } else if let Some(storage) = self.storage() {
            let files = SlotFiles { storage: &*storage, slot };
            latest_if_known(&files, game)?;
            files.delete().map_err(|error| error.to_string())?;
        }
        Arc::make_mut(&mut game.shared.requests.slots).remove(slot);
        Ok(())
    }
}

/// What the slot holds, unless another copy of the game has written that since this one looked.
fn latest_if_known(files: &SlotFiles<'_>, game: &Game) -> Result<Option<Contents>, String> {
    let latest = files.latest().map_err(|error| error.to_string())?;
    let is_news = |latest: &Contents| match game.shared.requests.slots.get(files.slot) {
        Some(known) => known.version.is_some_and(|version| version != version_of(&latest.bytes)),
        None => game.shared.requests.knows_slots,
    };
    if latest.as_ref().is_some_and(|latest| !latest.is_damaged() && is_news(latest)) {
        Err(NEWER_ELSEWHERE.into())
    } else {
        Ok(latest)
    }
}

impl Slot {
    fn new(contents: &Contents, content: &Content) -> Self {
        let info = contents.saved.as_ref().ok().map(|saved| {
            let renames = Renames::since(&saved.renames.0, content);
            Follower { renames: &renames, content, world: "" }.untyped(&saved.info.0)
        });
        let info = info.as_ref().and_then(Value::as_record).cloned().unwrap_or_default();
        Self { info, version: Some(version_of(&contents.bytes)) }
    }
}
