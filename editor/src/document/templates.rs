//! What a new project starts from.

use std::path::Path;
use std::sync::Arc;

use weft_engine::prelude::{Engine, Files, Name};
use weft_engine::tooling::{File, GAME_FILE};

use super::{Edited, Model, disk};

macro_rules! files {
    ($template:literal: $($path:literal),*) => {
        &[$(($path, include_str!(concat!("../../templates/", $template, "/", $path)))),*]
    };
}

/// A starting point for a project.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Template {
    /// One empty world
    #[default]
    Empty,
    /// A hero who runs and jumps, with coins, a lift, spikes and a goal
    Platformer,
    /// A hero seen from above, with a switch that opens a door
    Topdown,
}

impl Template {
    fn files(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Empty => files!("empty": "game.json", "worlds/level.json"),
            Self::Platformer => {
                files!("platformer": "game.json", "components/score.json", "entities/hero.json", "entities/ground.json", "entities/ledge.json", "entities/lift.json", "entities/coin.json", "entities/spikes.json", "entities/goal.json", "worlds/level.json")
            }
            Self::Topdown => {
                files!("topdown": "game.json", "components/score.json", "entities/hero.json", "entities/wall.json", "entities/door.json", "entities/switch.json", "entities/gem.json", "worlds/level.json")
            }
        }
    }

    /// Writes a project, with an id of its own and titled after its folder. No file that is there already is touched.
    pub fn create(self, root: &Path) -> Edited {
        self.create_with(root, &[], None)
    }

    /// The same with more files. If they have a world to `start` in, the template's own is left out.
    pub fn create_with(self, root: &Path, more: &[Arc<File>], start: Option<&Name>) -> Edited {
        let own = self.files().iter().filter(|(path, _)| start.is_none() || !path.starts_with("worlds/"));
        let files: Vec<_> = own.map(|(path, text)| File::new(path, text)).chain(more.iter().cloned()).collect();
        if let Some(taken) =
            files.iter().map(|file| file.path()).find(|path| root.join(path).symlink_metadata().is_ok())
        {
            return Err(format!("{} has a file {taken} already; choose another folder", root.display()));
        }
        let real = std::fs::create_dir_all(root)
            .and_then(|()| root.canonicalize())
            .map_err(|error| format!("{} cannot be made: {error}", root.display()))?;
        let titled = |mut file: Arc<File>| {
            if let Some((mut settings, title)) =
                (file.path() == GAME_FILE).then(|| file.root().cloned().zip(real.file_name())).flatten()
            {
                let record = super::plain::record(&mut settings);
                record.set("title", title.to_string_lossy().as_ref().into());
                super::game_id::write_new_id(record, "");
                start.into_iter().for_each(|world| record.set("start", world.as_str().into()));
                file = file.edited(settings);
            }
            (file.path().clone(), Some(file))
        };
        let (nothing, changes) = (Files::default(), files.into_iter().map(titled).collect());
        let model = Model::new(&Engine::new(|_| {}), nothing.clone());
        disk::Save { model: &model, root, before_step: &mut || Ok(()) }.write_all(&nothing, &changes).map(drop)
    }
}
