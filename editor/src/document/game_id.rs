//! The `id` of game.json, by which a player's saves and settings are kept.

use std::path::Path;

use weft_engine::prelude::{Record, Value};
use weft_engine::tooling::{GAME_FILE, Profile, titled_name};

use super::model::Changes;
use super::{Edited, Project, plain};

/// Writes a new id into the members of game.json. With 80 random bits, no two games get the same.
pub(super) fn write_new_id(settings: &mut Record, prefix: &str) {
    let id: String = prefix.chars().chain((0..16).map(|_| fastrand::digit(32))).collect();
    let later: Vec<_> = settings
        .iter()
        .map(|(key, _)| key.clone())
        .filter(|key| !["$schema", "format"].contains(&key.as_str()))
        .collect();
    plain::set_before(settings, "id", id.as_str().into(), &Vec::from_iter(later.iter().map(|key| key.as_str())));
}

impl Project {
    /// Gives a game that has no id one. It goes straight to the disk, as no step of the history, since an id that is
    /// undone or never saved would orphan saves. Those that `user_data` has under the project's path move to it.
    pub fn ensure_game_id(&mut self, user_data: Option<&Path>) -> Edited {
        if self.model().game.id.is_some() {
            return Ok(());
        }
        self.follow_file(GAME_FILE);
        let Some((file, Value::Record(mut settings))) =
            self.on_disk(GAME_FILE).and_then(|file| Some((file.clone(), file.valid_root()?.clone())))
        else {
            return Err(format!("{GAME_FILE} cannot be given an id, since it is not valid JSON"));
        };
        if settings.get("id").is_some_and(|id| *id != Value::Null && !id.to_string().trim().is_empty()) {
            return Ok(());
        }
        // The game may have been released with saves that go by this title, and the id keeps the way to them.
        write_new_id(&mut settings, &format!("{}-", titled_name(&self.model().game.title)));
        let changes = Changes::from([(GAME_FILE.into(), Some(file.edited(Value::Record(settings))))]);
        self.write(&changes).map_err(|cause| format!("the game cannot be given an id: {cause}"))?;
        self.follow_file(GAME_FILE);
        if let Some(folder) = user_data {
            // If this fails, the player tries again and says so.
            Profile::in_folder(folder, self.model().game.id.as_deref(), &self.root, &mut Vec::new());
        }
        Ok(())
    }
}
