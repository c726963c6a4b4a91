//! One slot in a [`Storage`]: its saved game, the copy before that, and a copy that could not be loaded whole.

use std::collections::BTreeSet;
use std::io;

use weft_data::schema::Name;

use super::document::SavedGame;
use super::storage::Storage;
use super::{LoadError, SaveRequest};

const CURRENT: &str = ".json";
const PREVIOUS: &str = ".json.bak";
const SET_ASIDE: &str = ".json.old";

pub(super) struct SlotFiles<'a> {
    pub storage: &'a dyn Storage,
    pub slot: &'a str,
}

/// What a slot holds.
pub(super) struct Contents {
    pub saved: Result<SavedGame, LoadError>,
    pub bytes: Vec<u8>,
    /// Why the latest copy could not be used, if this is the one before it.
    pub damage: Option<LoadError>,
}

impl Contents {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { saved: SavedGame::decode(&bytes), bytes, damage: None }
    }

    pub fn is_damaged(&self) -> bool {
        matches!(self.saved, Err(LoadError::Damaged(_)))
    }
}

/// The slots that hold anything to load.
pub(super) fn slots_in(storage: &dyn Storage) -> Vec<Name> {
    let slot = |name: &String| name.strip_suffix(CURRENT).map(Name::from);
    let slots: BTreeSet<_> = storage.names().iter().filter_map(slot).collect();
    slots.into_iter().filter(|slot| SaveRequest::check_slot(slot).is_ok()).collect()
}

/// Tells one content of a slot from another.
pub(super) fn version_of(bytes: &[u8]) -> u64 {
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
    pub fn latest(&self) -> io::Result<Option<Contents>> {
        Ok(self.storage.read(&self.name(CURRENT))?.map(Contents::new))
    }

    /// The latest copy, or the one before it if only that is whole.
    pub fn best(&self) -> io::Result<Option<Contents>> {
        let latest = self.latest()?;
        if !latest.as_ref().is_some_and(Contents::is_damaged) {
            return Ok(latest);
        }
        Ok(match self.storage.read(&self.name(PREVIOUS)).ok().flatten().map(Contents::new) {
            Some(previous) if !previous.is_damaged() => {
                Some(Contents { damage: latest.and_then(|latest| latest.saved.err()), ..previous })
            }
            _ => latest,
        })
    }

    /// Replaces `latest`, which becomes the previous copy if it is whole.
    pub fn write(&self, text: &[u8], latest: Option<&Contents>) -> io::Result<()> {
        if let Some(latest) = latest {
            // The new progress matters more than a spare copy, so a failure here does not stop it.
            _ = self
                .storage
                .copy(&self.name(CURRENT), &self.name(if latest.saved.is_ok() { PREVIOUS } else { SET_ASIDE }));
        }
        self.storage.write(&self.name(CURRENT), text)
    }

    /// Keeps a save that did not load whole beyond the next ones, so that a mended version can still have it.
    pub fn set_aside(&self, bytes: &[u8]) {
        _ = self.storage.write(&self.name(SET_ASIDE), bytes);
    }

    pub fn delete(&self) -> io::Result<()> {
        [SET_ASIDE, PREVIOUS, CURRENT].iter().try_for_each(|ending| self.storage.remove(&self.name(ending)))
    }

    /// Moves all of its copies, unless `to` has the slot already.
    pub fn move_to(&self, to: &dyn Storage) -> io::Result<()> {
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
