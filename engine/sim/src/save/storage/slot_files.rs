//! The files of one slot: its saved game, the previous copy, and a copy that could not be loaded without loss.

use std::collections::BTreeSet;
use std::io;

use weft_data::schema::Name;

use super::backend::SaveStorage;
use crate::host::requests::SaveRequest;
use crate::save::format::document::SavedGame;
use crate::save::format::parse::LoadError;

const CURRENT: &str = ".json";

const PREVIOUS: &str = ".json.bak";

const SET_ASIDE: &str = ".json.old";

pub(crate) struct SlotFiles<'a> {
    pub storage: &'a dyn SaveStorage,
    pub slot: &'a str,
}

/// The bytes of a saved game, and the result of parsing them.
pub(crate) struct SlotContents {
    pub saved: Result<SavedGame, LoadError>,
    pub bytes: Vec<u8>,
    /// Why the latest copy could not be used, if this is the previous copy.
    pub damage: Option<LoadError>,
}

impl SlotContents {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { saved: SavedGame::decode(&bytes), bytes, damage: None }
    }

    pub fn is_damaged(&self) -> bool {
        matches!(self.saved, Err(LoadError::Damaged(_)))
    }
}

/// The slots that have a saved game.
pub(crate) fn slots_in(storage: &dyn SaveStorage) -> Vec<Name> {
    let slot = |name: &String| name.strip_suffix(CURRENT).map(Name::from);
    let slots: BTreeSet<_> = storage.names().iter().filter_map(slot).collect();
    slots.into_iter().filter(|slot| SaveRequest::check_slot(slot).is_ok()).collect()
}

/// A hash that tells one content of a slot from another.
pub(crate) fn version_of(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes)
}

impl SlotFiles<'_> {
    fn name(&self, ending: &str) -> String {
        format!("{}{ending}", self.slot)
    }

    pub fn describe(&self) -> String {
        self.storage.describe(&self.name(CURRENT))
    }

    /// The latest copy, whatever its state.
    pub fn latest(&self) -> io::Result<Option<SlotContents>> {
        Ok(self.storage.read(&self.name(CURRENT))?.map(SlotContents::new))
    }

    /// The latest copy, or the previous one if only the latest is damaged.
    pub fn best(&self) -> io::Result<Option<SlotContents>> {
        let latest = self.latest()?;
        if !latest.as_ref().is_some_and(SlotContents::is_damaged) {
            return Ok(latest);
        }
        Ok(match self.storage.read(&self.name(PREVIOUS)).ok().flatten().map(SlotContents::new) {
            Some(previous) if !previous.is_damaged() => {
                Some(SlotContents { damage: latest.and_then(|latest| latest.saved.err()), ..previous })
            }
            _ => latest,
        })
    }

    /// Replaces `latest`, which becomes the previous copy if it parses, and is set aside otherwise.
    pub fn write(&self, text: &[u8], latest: Option<&SlotContents>) -> io::Result<()> {
        if let Some(latest) = latest {
            // The new progress matters more than a backup, so a failed copy does not stop the write.
            _ = self
                .storage
                .copy(&self.name(CURRENT), &self.name(if latest.saved.is_ok() { PREVIOUS } else { SET_ASIDE }));
        }
        self.storage.write(&self.name(CURRENT), text)
    }

    /// Keeps a save that loaded with losses safe from later saves, so that a fixed version of the game can still load
    /// it.
    pub fn set_aside(&self, bytes: &[u8]) {
        _ = self.storage.write(&self.name(SET_ASIDE), bytes);
    }

    pub fn delete(&self) -> io::Result<()> {
        [SET_ASIDE, PREVIOUS, CURRENT].iter().try_for_each(|ending| self.storage.remove(&self.name(ending)))
    }

    /// Moves all copies of the slot, unless `to` already has that slot.
    pub fn move_to(&self, to: &dyn SaveStorage) -> io::Result<()> {
        if to.read(&self.name(CURRENT))?.is_some() {
            return Ok(());
        }
        for name in [SET_ASIDE, PREVIOUS, CURRENT].map(|ending| self.name(ending)) {
            if let Some(bytes) = self.storage.read(&name)? {
                to.write(&name, &bytes)?;
            }
        }
        self.delete()
    }
}
