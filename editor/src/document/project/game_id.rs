//! The `id` of game.json, by which a player's saves and settings are kept.

use std::path::Path;

use weft_engine::content::GAME_FILE;
use weft_engine::prelude::{Record, Value};
use weft_engine::sim::{Profile, format_1_folder_name};

use super::Project;
use crate::document::error::{EditError, Edited};
use crate::document::model::ChangeSet;
use crate::document::plain;

/// Writes a new id into the members of game.json. The id has 80 random bits, so no two games share one.
pub fn write_new_id(settings: &mut Record, prefix: &str) {
    let id: String = prefix.chars().chain((0..16).map(|_| fastrand::digit(32))).collect();
    let later: Vec<_> = settings
        .iter()
        .map(|(key, _)| key.clone())
        .filter(|key| !["$schema", "format"].contains(&key.as_str()))
        .collect();
    plain::set_before(settings, "id", id.as_str().into(), &Vec::from_iter(later.iter().map(|key| key.as_str())));
}

impl Project {
    /// Gives the game an id if it has none. The id goes straight to the disk and is no step of the history, since an id
    /// that is undone or never saved would orphan saves. Saves that `user_data` keeps under the project's path move to
    /// the id.
    pub fn ensure_game_id(&mut self, user_data: Option<&Path>) -> Edited {
        if self.model().game.id.is_some() {
            return Ok(());
        }
        self.sync_file_from_disk(GAME_FILE);
        let Some((file, Value::Record(mut settings))) =
            self.on_disk(GAME_FILE).and_then(|file| Some((file.clone(), file.valid_root()?.clone())))
        else {
            return Err(EditError::GameIdInInvalidJson);
        };
        if settings.get("id").is_some_and(|id| *id != Value::Null && !id.to_string().trim().is_empty()) {
            return Ok(());
        }
        // A released game may have saves under this title, and the id's prefix lets the player find them.
        write_new_id(&mut settings, &format!("{}-", format_1_folder_name(&self.model().game.title)));
        let changes = ChangeSet::from([(GAME_FILE.into(), Some(file.edited(Value::Record(settings))))]);
        self.write(&changes).map_err(EditError::GameIdNotSaved)?;
        self.sync_file_from_disk(GAME_FILE);
        if let Some(folder) = user_data {
            // If this fails, the player tries again and says so.
            Profile::in_folder(folder, self.model().game.id.as_deref(), &self.root, &mut Vec::new());
        }
        Ok(())
    }
}
