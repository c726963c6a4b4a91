//! Finds a game's saves and settings. They go by its `id`, or until it has one by its path, and never by its title.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use weft_content::{
    Content, Diagnostic, GAME_ID, GameSettings, NameKind, Renames, clear_abandoned_files, decode_text, rename_keys,
};
use weft_data::schema::{Name, Record, Retention};

use super::document::SavedGame;
use super::fit::Migration;
use super::slot_files::{SlotFiles, slots_in};
use super::storage::{FolderStorage, Storage};
use super::value::{Hashes, Tagged};
use super::{SaveRequest, Saves, identify};
use crate::ids::{is_positional, root_of};
use crate::settings::authored_settings;
use crate::{Home, PlayerSettings};

const SETTINGS: &str = "game.json";
/// Lists the slots that have been copied from under the title, so that one that the player deletes stays deleted.
const COPIED: &str = "copied.txt";

/// One player's saves and settings for one game.
#[derive(Clone, Debug)]
pub struct Profile {
    saves: Arc<dyn Storage>,
    /// The host may keep settings of its own here, such as a window's size.
    pub settings: Arc<dyn Storage>,
}

/// Gives the storage at a path such as `saves/NAME`.
pub type OpenStorage<'a> = &'a dyn Fn(&str) -> Arc<dyn Storage>;

#[derive(Serialize, Deserialize)]
struct SettingsFile {
    #[serde(default, skip_serializing_if = "Hashes::is_empty")]
    renames: Hashes,
    components: BTreeMap<Name, Tagged>,
    /// Those that a script gave to `game`. Any other that game.json lacks was taken off by an update.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    added: Vec<Name>,
}

impl Profile {
    /// The profile of the game with this `id` at this `path`. What was kept under the path moves to the id.
    pub fn open(open: OpenStorage<'_>, id: Option<&str>, path: &str, warnings: &mut Vec<Diagnostic>) -> Self {
        let at =
            |key: String| Self { saves: open(&format!("saves/{key}")), settings: open(&format!("settings/{key}")) };
        let by_path = at(key(
            path.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or_default(),
            &format!("path {path}"),
        ));
        let Some(id) = id else { return by_path };
        let profile = at(key(id, &format!("id {id}")));
        if let Err(error) = by_path.move_to(&profile) {
            let text = format!("the saves from before the game had an id could not be moved: {error}");
            warnings.push(Diagnostic::warning(&by_path.saves.describe(""), text));
        }
        profile
    }

    /// The same in Weft's folder of the user's data, for a project or pack on the disk.
    pub fn in_folder(folder: &Path, id: Option<&str>, project: &Path, warnings: &mut Vec<Diagnostic>) -> Self {
        let path = project.canonicalize().unwrap_or_else(|_| project.to_owned());
        let storage = |name: &str| -> Arc<dyn Storage> {
            clear_abandoned_files(&folder.join(name));
            Arc::new(FolderStorage(folder.join(name)))
        };
        Self::open(&storage, id, &path.to_string_lossy(), warnings)
    }

    /// Its slots.
    pub fn saves(&self) -> Saves {
        Saves::Stored(self.saves.clone())
    }

    fn move_to(&self, other: &Self) -> io::Result<()> {
        for slot in slots_in(&*self.saves) {
            SlotFiles { storage: &*self.saves, slot: &slot }.move_to(&*other.saves)?;
        }
        for name in self.settings.names() {
            if let Some(bytes) = self.settings.read(&name)?.filter(|_| !other.settings.names().contains(&name)) {
                other.settings.write(&name, &bytes)?;
                self.settings.remove(&name)?;
            }
        }
        Ok(())
    }

    /// Copies each slot that a player of format 1 kept under the game's title, once and only if it fits the game's
    /// worlds. The originals stay, since another game may have the same title. Their names have the `ending`.
    pub fn copy_titled(&self, titled: &dyn Storage, ending: &str, content: &Content, warnings: &mut Vec<Diagnostic>) {
        let copy = || -> io::Result<()> {
            let mut copied = String::from_utf8_lossy(&self.settings.read(COPIED)?.unwrap_or_default()).into_owned();
            for name in titled.names() {
                let is_new =
                    |slot: &&str| SaveRequest::check_slot(slot).is_ok() && copied.lines().all(|line| line != *slot);
                let Some(slot) = name.strip_suffix(ending).filter(is_new) else { continue };
                let Some(bytes) = titled.read(&name)?.filter(|bytes| fits(bytes, content)) else { continue };
                let files = SlotFiles { storage: &*self.saves, slot };
                if files.latest()?.is_none() {
                    files.write(&bytes, None)?;
                }
                copied += &format!("{slot}\n");
                self.settings.write(COPIED, copied.as_bytes())?;
            }
            Ok(())
        };
        if let Err(error) = copy() {
            let text = format!("the saves that were kept under the game's title could not be copied: {error}");
            warnings.push(Diagnostic::warning(&self.saves.describe(""), text));
        }
    }

    /// The stored settings, fitted to the content. With none, or a damaged file, they are the defaults.
    pub fn read_settings(&self, content: &Content, warnings: &mut Vec<Diagnostic>) -> PlayerSettings {
        let path = self.settings.describe(SETTINGS);
        let parse = |bytes: Vec<u8>| -> io::Result<SettingsFile> {
            let text = decode_text(&path, &bytes).map_err(|fault| io::Error::other(fault.text))?;
            Ok(serde_json::from_str(&text)?)
        };
        let file = match self.settings.read(SETTINGS).and_then(|bytes| bytes.map(parse).transpose()) {
            Ok(Some(file)) => file,
            Ok(None) => return PlayerSettings::default(),
            Err(error) => {
                warnings.push(Diagnostic::warning(
                    &path,
                    format!("the settings cannot be read, so they are the defaults: {error}"),
                ));
                return PlayerSettings::default();
            }
        };
        let stored =
            PlayerSettings(file.components.into_iter().map(|(name, fields)| (name, fields.record())).collect());
        let renames = Renames::since(&file.renames.0, content);
        let mut settings = fit_settings(&stored, &renames, content, &path, warnings);
        let added: Vec<_> = file.added.iter().map(|name| renames.component(name, content)).collect();
        for (name, _) in settings.0.extract_if(.., |name, _| !is_authored(name, content) && !added.contains(name)) {
            warnings
                .push(Diagnostic::warning(&path, format!("`game` no longer has `{name}`, so that setting is dropped")));
        }
        settings
    }

    /// Stores what differs between `before` and `after`, so that two windows keep each other's changes.
    pub fn write_settings(
        &self,
        before: &PlayerSettings,
        after: &PlayerSettings,
        content: &Content,
    ) -> Result<(), Diagnostic> {
        let mut settings = self.read_settings(content, &mut Vec::new());
        settings.merge_changes(before, after);
        let added = settings.0.keys().filter(|name| !is_authored(name, content)).cloned().collect();
        let components = settings.0.into_iter().map(|(name, fields)| (name, fields.into())).collect();
        let file = SettingsFile { renames: Hashes(rename_keys(&content.renames)), components, added };
        self.settings.write(SETTINGS, &serde_json::to_vec(&file).unwrap_or_default()).map_err(|error| {
            Diagnostic::warning(&self.settings.describe(SETTINGS), format!("the settings could not be stored: {error}"))
        })
    }
}

/// Whether game.json gives `game` this component, or an extender of it.
fn is_authored(name: &str, content: &Content) -> bool {
    content.game.entities.get(GAME_ID).is_some_and(|spec| spec.component_as(name, &content.schemas).is_some())
}

/// Settings of an earlier version, under their present names and types. `file` is named in the warnings.
pub(super) fn fit_settings(
    earlier: &PlayerSettings,
    renames: &Renames,
    content: &Content,
    file: &str,
    warnings: &mut Vec<Diagnostic>,
) -> PlayerSettings {
    let (mut settings, mut migration) = (PlayerSettings::default(), Migration::new(content, renames, true));
    migration.turn_to(&Name::default(), GAME_ID);
    for (name, fields) in &earlier.0 {
        let name = renames.component(name, content);
        let Some(schema) = content.schemas.get(&name).filter(|schema| schema.keep == Retention::Settings) else {
            migration.warn(format!("`{name}` is no longer a setting, so it is dropped"));
            continue;
        };
        let mut record = authored_settings(content, schema);
        let kept = migration.component(schema, fields, &mut record);
        let kept: Record = record
            .iter()
            .filter(|(field, _)| kept.contains(field))
            .map(|(field, value)| (field.clone(), value.clone()))
            .collect();
        settings.0.insert(name, kept);
    }
    warnings.extend(migration.warnings(file));
    settings
}

/// A folder's name that a person can recognise, and that no other `identity` has, whatever the file system folds.
fn key(label: &str, identity: &str) -> String {
    let letter = |letter: char| if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { '-' };
    let label: String = label.chars().take(40).map(letter).collect();
    format!("{label}-{:016x}", xxhash_rust::xxh3::xxh3_64(identity.as_bytes()))
}

/// The names under which a player of format 1 may have kept the game: by its title, and by the one that it had when
/// it got its id, which that id starts with.
pub fn titled_names(game: &GameSettings) -> Vec<String> {
    let of_id = game.id.as_ref().and_then(|id| id.rsplit_once("-game-")).map(|(title, _)| titled_name(title));
    let mut names: Vec<_> = of_id.into_iter().chain([titled_name(&game.title)]).collect();
    names.dedup();
    names
}

/// The name under which a player of format 1 kept a game's saves and window.
pub fn titled_name(title: &str) -> String {
    let name: String =
        title.chars().take(60).map(|letter| if letter.is_alphanumeric() { letter } else { '-' }).collect();
    format!("{name}-game")
}

/// Whether the game has all of the save's worlds, and in them any of the entities that it names.
fn fits(bytes: &[u8], content: &Content) -> bool {
    let Ok(mut saved) = SavedGame::decode(bytes) else { return false };
    let renames = Renames::since(&saved.renames.0, content);
    identify::follow_worlds_and_types(&mut saved, &mut Migration::new(content, &renames, true));
    let mut found = Vec::new();
    for scene in &saved.stack {
        let Some(world) = content.worlds.get(&scene.world) else { return false };
        let own = Home::World(scene.world.clone());
        let named = scene
            .entities
            .iter()
            .map(|entity| (&entity.home, &entity.id))
            .chain(scene.removed.iter().map(|(home, id)| (home, id)));
        let roots = named.filter(|(home, id)| **home == own && !is_positional(id)).map(|(_, id)| root_of(id));
        found.extend(roots.map(|root| world.entities.contains_key(&renames.within(NameKind::Id, &scene.world, root))));
    }
    found.is_empty() || found.contains(&true)
}
