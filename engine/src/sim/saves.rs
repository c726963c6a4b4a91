//! Where saved games are kept. A game only asks; its host serves the request between ticks.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Game;
use crate::content::{Diagnostic, is_valid_id};
use crate::schema::Name;

/// A wish of the game for its host.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SaveRequest {
    /// Write the game into a slot.
    Save(Name),
    /// Go on from a slot.
    Load(Name),
    /// Empty a slot, if it holds a game.
    Delete(Name),
}

impl SaveRequest {
    /// A slot becomes a file's name, so it must not be able to name any other file.
    pub(crate) fn check_slot(slot: &str) -> Result<(), String> {
        const LONGEST: usize = 64;
        let is_fine = is_valid_id(slot) && slot.len() <= LONGEST;
        if is_fine {
            Ok(())
        } else {
            Err(format!("`{slot}` cannot name a saved game: use up to {LONGEST} letters, digits, `_` and `-`"))
        }
    }
}

/// The saved games of one game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Saves {
    /// For Play, replays and tests, which leave no trace.
    Memory(BTreeMap<Name, String>),
    /// One file for each slot.
    Folder(PathBuf),
}

impl Default for Saves {
    fn default() -> Self {
        Self::Memory(BTreeMap::new())
    }
}

impl Saves {
    /// The slots that hold a game.
    pub fn slots(&self) -> Vec<Name> {
        match self {
            Self::Memory(slots) => slots.keys().cloned().collect(),
            Self::Folder(folder) => {
                let files = folder.read_dir().into_iter().flatten().flatten();
                files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".json")?.into())).collect()
            }
        }
    }

    /// Carries out what the game asked for in its last tick. A failure becomes one of its diagnostics.
    pub fn serve(&mut self, game: &mut Game) {
        for request in std::mem::take(&mut game.shared.requests.saves) {
            let (slot, result) = match &request {
                SaveRequest::Save(slot) => (
                    slot,
                    self.write(slot, game.save()).map_err(|error| format!("the game could not be saved: {error}")),
                ),
                SaveRequest::Load(slot) => (slot, self.load(slot, game)),
                SaveRequest::Delete(slot) => {
                    (slot, self.delete(slot).map_err(|error| format!("the saved game could not be deleted: {error}")))
                }
            };
            match result {
                Ok(()) if matches!(request, SaveRequest::Delete(_)) => _ = game.shared.requests.slots.remove(slot),
                Ok(()) => _ = game.shared.requests.slots.insert(slot.clone()),
                Err(cause) => game.shared.outbox.report(Diagnostic::warning(&self.place(slot), cause)),
            }
        }
    }

    fn load(&self, slot: &str, game: &mut Game) -> Result<(), String> {
        let text = match self {
            Self::Memory(slots) => slots.get(slot).cloned().ok_or_else(|| io::ErrorKind::NotFound.into()),
            Self::Folder(_) => std::fs::read_to_string(self.place(slot)),
        };
        let text = text.map_err(|error| format!("the saved game could not be read: {error}"))?;
        let mut loaded = Game::load(&game.program, &text).map_err(|error| error.to_string())?;
        // The player's hands are where they are now, not where they were at the save.
        loaded.shared.inputs = game.shared.inputs.clone();
        loaded.below.iter_mut().chain([&mut loaded.top]).for_each(|scene| scene.expect_seats(&game.shared.inputs));
        loaded.shared.requests.slots = game.shared.requests.slots.clone();
        let notes = std::mem::replace(&mut loaded.shared.outbox, std::mem::take(&mut game.shared.outbox));
        notes.diagnostics.into_iter().for_each(|note| loaded.shared.outbox.report(note));
        *game = loaded;
        Ok(())
    }

    fn write(&mut self, slot: &Name, text: String) -> io::Result<()> {
        match self {
            Self::Memory(slots) => _ = slots.insert(slot.clone(), text),
            Self::Folder(_) => write_atomically(Path::new(&self.place(slot)), text.as_bytes())?,
        }
        Ok(())
    }

    fn delete(&mut self, slot: &Name) -> io::Result<()> {
        match self {
            Self::Memory(slots) => _ = slots.remove(slot),
            Self::Folder(_) => match std::fs::remove_file(self.place(slot)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                result => result?,
            },
        }
        Ok(())
    }

    fn place(&self, slot: &str) -> String {
        match self {
            Self::Memory(_) => format!("{slot}.json"),
            Self::Folder(folder) => folder.join(format!("{slot}.json")).display().to_string(),
        }
    }
}

/// Writes a file beside `path`, complete and on the disk, that [`tempfile::NamedTempFile::persist`] can put in place.
pub fn stage_file(path: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    // Made as any other file is, for a temporary one would be private to its owner.
    let create = |path: &Path| std::fs::File::options().write(true).create_new(true).open(path);
    let mut staged = tempfile::Builder::new().prefix(".weft-").suffix(".tmp").make_in(folder, create)?;
    if let Ok(existing) = path.metadata() {
        if existing.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        staged.as_file().set_permissions(existing.permissions())?;
    }
    staged.write_all(bytes)?;
    staged.as_file().sync_all()?;
    Ok(staged)
}

/// After a crash at any point, `path` holds all of its old content or all of the new.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A rename would replace a device or a link rather than write to it.
    if path.symlink_metadata().is_ok_and(|existing| !existing.is_file()) {
        return std::fs::write(path, bytes);
    }
    stage_file(path, bytes)?.persist(path).map(drop).map_err(|failure| failure.error)
}
