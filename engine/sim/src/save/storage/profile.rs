//! Finds a game's saves and settings. They are keyed by the game's `id` or, until it has one, by its path, and never
//! by its title.

use std::io;
use std::path::Path;
use std::sync::Arc;

use weft_content::{Diagnostic, clear_abandoned_files};

use super::backend::{FolderStorage, SaveStorage};
use super::saves::Saves;
use super::slot_files::{SlotFiles, slots_in};

/// One player's saves and settings for one game.
#[derive(Clone, Debug)]
pub struct Profile {
    pub(crate) saves: Arc<dyn SaveStorage>,
    /// The storage of the settings. The host may keep its own here too, such as the window's size.
    pub settings: Arc<dyn SaveStorage>,
}

/// Opens the storage at a relative path such as `saves/NAME`.
pub type OpenStorage<'a> = &'a dyn Fn(&str) -> Arc<dyn SaveStorage>;

impl Profile {
    /// The profile of the game with this `id` at this `path`. Files that were kept under the path are moved to the id.
    pub fn open(open: OpenStorage<'_>, id: Option<&str>, path: &str, warnings: &mut Vec<Diagnostic>) -> Self {
        let at =
            |key: String| Self { saves: open(&format!("saves/{key}")), settings: open(&format!("settings/{key}")) };
        let by_path = at(folder_name(
            path.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or_default(),
            &format!("path {path}"),
        ));
        let Some(id) = id else { return by_path };
        let profile = at(folder_name(id, &format!("id {id}")));
        if let Err(error) = by_path.move_to(&profile) {
            let text = format!("the saves from before the game had an id could not be moved: {error}");
            warnings.push(Diagnostic::warning(&by_path.saves.describe(""), text));
        }
        profile
    }

    /// [`Profile::open`] in a `folder` of the user's data, for a project or pack on the disk.
    pub fn in_folder(folder: &Path, id: Option<&str>, project: &Path, warnings: &mut Vec<Diagnostic>) -> Self {
        let path = project.canonicalize().unwrap_or_else(|_| project.to_owned());
        let storage = |name: &str| -> Arc<dyn SaveStorage> {
            clear_abandoned_files(&folder.join(name));
            Arc::new(FolderStorage(folder.join(name)))
        };
        Self::open(&storage, id, &path.to_string_lossy(), warnings)
    }

    /// The profile's save slots.
    pub fn saves(&self) -> Saves {
        Saves::Stored(self.saves.clone())
    }

    fn move_to(&self, other: &Self) -> io::Result<()> {
        for slot in slots_in(&*self.saves) {
            SlotFiles { storage: &*self.saves, slot: &slot }.move_to(&*other.saves)?;
        }
        for name in self.settings.names() {
            if let Some(bytes) = self.settings.read(&name)?
                && !other.settings.names().contains(&name)
            {
                other.settings.write(&name, &bytes)?;
                self.settings.remove(&name)?;
            }
        }
        Ok(())
    }
}

/// A folder name that a person can recognise. Its hash keeps it unique even where the file system ignores case.
fn folder_name(label: &str, identity: &str) -> String {
    let letter = |letter: char| if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { '-' };
    let label: String = label.chars().take(40).map(letter).collect();
    format!("{label}-{:016x}", xxhash_rust::xxh3::xxh3_64(identity.as_bytes()))
}
