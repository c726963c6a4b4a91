//! What a new project starts from.

use std::path::Path;

use weft_engine::tooling::{File, GAME_FILE};

use super::{Edited, disk};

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

    /// Writes a project, titled after its folder. No file that is there already is touched.
    pub fn create(self, root: &Path) -> Edited {
        if let Some((taken, _)) = self.files().iter().find(|(path, _)| root.join(path).symlink_metadata().is_ok()) {
            return Err(format!("{} has a file {taken} already; choose another folder", root.display()));
        }
        let real = std::fs::create_dir_all(root)
            .and_then(|()| root.canonicalize())
            .map_err(|error| format!("{} cannot be made: {error}", root.display()))?;
        let titled = |(path, text): &(&str, &str)| {
            let mut file = File::new(path, text);
            if let (GAME_FILE, Some(mut settings), Some(title)) = (*path, file.root().cloned(), real.file_name()) {
                super::plain::record(&mut settings).set("title", title.to_string_lossy().as_ref().into());
                file = file.edited(settings);
            }
            ((*path).into(), Some(file))
        };
        disk::write_all(root, &self.files().iter().map(titled).collect(), &mut || Ok(()))
    }
}
