//! Finds the saves of a format-1 player, which kept them under the game's title, and copies them into a profile.

use std::io;

use weft_content::{Content, Diagnostic, GameSettings, NameKind, RenameMap};

use super::backend::SaveStorage;
use super::profile::Profile;
use super::slot_files::SlotFiles;
use crate::entities::ids::{is_positional, root_of};
use crate::entities::origin::EntitySource;
use crate::host::requests::SaveRequest;
use crate::save::format::document::SavedGame;
use crate::save::migrate::ids::rename_worlds_and_types;
use crate::save::migrate::migration::Migration;

/// Lists the slots that have been copied, so that a slot that the player deletes stays deleted.
const COPIED_SLOTS_FILE: &str = "copied.txt";

impl Profile {
    /// Copies each slot from `titled`, once and only if it fits the game's worlds. The files there have the suffix
    /// `ending`. The originals stay, since another game may have the same title.
    pub fn copy_format_1_saves(
        &self,
        titled: &dyn SaveStorage,
        ending: &str,
        content: &Content,
        warnings: &mut Vec<Diagnostic>,
    ) {
        let copy = || -> io::Result<()> {
            let mut copied =
                String::from_utf8_lossy(&self.settings.read(COPIED_SLOTS_FILE)?.unwrap_or_default()).into_owned();
            for name in titled.names() {
                let is_new =
                    |slot: &&str| SaveRequest::check_slot(slot).is_ok() && copied.lines().all(|line| line != *slot);
                let Some(slot) = name.strip_suffix(ending).filter(is_new) else { continue };
                let Some(bytes) = titled.read(&name)?.filter(|bytes| belongs_to_game(bytes, content)) else { continue };
                let files = SlotFiles { storage: &*self.saves, slot };
                if files.latest()?.is_none() {
                    files.write(&bytes, None)?;
                }
                copied += &format!("{slot}\n");
                self.settings.write(COPIED_SLOTS_FILE, copied.as_bytes())?;
            }
            Ok(())
        };
        if let Err(error) = copy() {
            let text = format!("the saves that were kept under the game's title could not be copied: {error}");
            warnings.push(Diagnostic::warning(&self.saves.describe(""), text));
        }
    }
}

/// The folder names under which a format-1 player may have kept the game: that of its title, and that of the title
/// which it had when it got its id. The id starts with that earlier title.
pub fn format_1_folder_names(game: &GameSettings) -> Vec<String> {
    let of_id = game.id.as_ref().and_then(|id| id.rsplit_once("-game-")).map(|(title, _)| format_1_folder_name(title));
    let mut names: Vec<_> = of_id.into_iter().chain([format_1_folder_name(&game.title)]).collect();
    names.dedup();
    names
}

/// The folder name under which a format-1 player kept a game's saves and window size.
pub fn format_1_folder_name(title: &str) -> String {
    let name: String =
        title.chars().take(60).map(|letter| if letter.is_alphanumeric() { letter } else { '-' }).collect();
    format!("{name}-game")
}

/// Whether the game has all of the save's worlds, and in them at least one of the entities that the save names.
fn belongs_to_game(bytes: &[u8], content: &Content) -> bool {
    let Ok(mut saved) = SavedGame::decode(bytes) else { return false };
    let renames = RenameMap::since(&saved.renames.0, content);
    rename_worlds_and_types(&mut saved, &mut Migration::new(content, &renames, true));
    let mut found = Vec::new();
    for scene in &saved.stack {
        let Some(world) = content.worlds.get(&scene.world) else { return false };
        let own = EntitySource::World(scene.world.clone());
        let named = scene
            .entities
            .iter()
            .map(|entity| (&entity.source, &entity.id))
            .chain(scene.removed.iter().map(|(source, id)| (source, id)));
        let roots = named.filter(|(source, id)| **source == own && !is_positional(id)).map(|(_, id)| root_of(id));
        found.extend(roots.map(|root| world.entities.contains_key(&renames.within(NameKind::Id, &scene.world, root))));
    }
    found.is_empty() || found.contains(&true)
}
