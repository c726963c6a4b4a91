//! The templates that a new project starts from.

use std::path::Path;
use std::sync::Arc;

use weft_engine::content::{GAME_FILE, ProjectFile};
use weft_engine::prelude::{Engine, Files, Name};

use super::error::{EditError, Edited};
use super::model::Model;
use super::plain;
use super::project::write_new_id;
use super::storage::AtomicSave;

macro_rules! files {
    ($template:literal: $($path:literal),*) => {
        &[$(($path, include_str!(concat!("../../templates/", $template, "/", $path)))),*]
    };
}

/// A starting point for a project.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ProjectTemplate {
    /// One empty world
    #[default]
    Empty,
    /// A hero who runs and jumps, with coins, an enemy, a ladder, a checkpoint and a goal
    Platformer,
    /// A hero seen from above, with a switch and a gate, an enemy, a key and a chest
    Topdown,
}

impl ProjectTemplate {
    fn files(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Empty => files!("empty": "game.json", "worlds/level.json"),
            Self::Platformer => {
                files!("platformer": "game.json", "entities/hero.json", "entities/ground.json", "entities/ledge.json", "entities/lift.json", "entities/coin.json", "entities/spikes.json", "entities/beetle.json", "entities/ladder.json", "entities/flag.json", "entities/goal.json", "worlds/level.json")
            }
            Self::Topdown => {
                files!("topdown": "game.json", "entities/hero.json", "entities/wall.json", "entities/gate.json", "entities/switch.json", "entities/sign.json", "entities/slime.json", "entities/key.json", "entities/chest.json", "entities/gem.json", "worlds/level.json")
            }
        }
    }

    /// Writes a project with a new id, titled after its folder. No existing file is touched.
    pub fn create(self, root: &Path) -> Edited {
        self.create_with(root, &[], None)
    }

    /// Like [`Self::create`], with `more` files. If `start` names a world among those files, the template's world is
    /// left out.
    pub fn create_with(self, root: &Path, more: &[Arc<ProjectFile>], start: Option<&Name>) -> Edited {
        let own = self.files().iter().filter(|(path, _)| start.is_none() || !path.starts_with("worlds/"));
        let files: Vec<_> = own.map(|(path, text)| ProjectFile::new(path, text)).chain(more.iter().cloned()).collect();
        if let Some(taken) =
            files.iter().map(|file| file.path()).find(|path| root.join(path).symlink_metadata().is_ok())
        {
            return Err(EditError::FolderOccupied { folder: root.to_owned(), file: taken.clone() });
        }
        let real = std::fs::create_dir_all(root)
            .and_then(|()| root.canonicalize())
            .map_err(|source| EditError::FolderNotCreated { folder: root.to_owned(), source })?;
        let titled = |mut file: Arc<ProjectFile>| {
            if file.path() == GAME_FILE
                && let Some(mut settings) = file.root().cloned()
                && let Some(title) = real.file_name()
            {
                let record = plain::record(&mut settings);
                record.set("title", title.to_string_lossy().as_ref().into());
                write_new_id(record, "");
                if let Some(world) = start {
                    record.set("start", world.as_str().into());
                }
                file = file.edited(settings);
            }
            (file.path().clone(), Some(file))
        };
        let nothing = Files::default();
        let changes = files.into_iter().map(titled).collect();
        let model = Model::new(&Engine::new(|_| {}), nothing.clone());
        let save = AtomicSave { model: &model, root, before_step: &mut || Ok(()) };
        save.write_all(&nothing, &changes).map_err(EditError::ProjectNotWritten)?;
        Ok(())
    }
}
