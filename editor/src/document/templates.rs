//! The templates that a new project starts from, and the ready-made screens that they share.

use std::path::Path;
use std::sync::Arc;

use weft_engine::content::json::print;
use weft_engine::content::{GAME_FILE, GAME_ID, ProjectFile};
use weft_engine::prelude::{Engine, Files, Name, Value};

use super::edits::Draft;
use super::error::{EditError, Edited, TransferError};
use super::model::{EditScope, Model};
use super::plain;
use super::project::write_new_id;
use super::storage::AtomicSave;
use super::transfer::{Clipping, PasteOutcome};

macro_rules! files {
    ($template:literal: $($path:literal),*) => {
        &[$(($path, include_str!(concat!("../../templates/", $template, "/", $path)))),*]
    };
}

/// The worlds and types of the ready-made screens.
const SCREENS: &[(&str, &str)] = files!("screens":
    "worlds/screens/title.json", "worlds/screens/pause.json", "worlds/screens/options.json",
    "worlds/screens/controls.json", "worlds/screens/save.json", "worlds/screens/load.json",
    "worlds/screens/question.json", "entities/screens/menu.json", "entities/screens/slot.json",
    "entities/screens/save_slot.json", "entities/screens/control.json");
/// Has only the components of `game` that the screens need.
const SCREEN_SETTINGS: &str = include_str!("../../templates/screens/game.json");
const SCREEN_STRINGS: &str = include_str!("../../templates/screens/strings/en.ftl");
const STRINGS_FILE: &str = "strings/en.ftl";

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
                files!("platformer": "game.json", "entities/hero.json", "entities/ground.json", "entities/ledge.json", "entities/lift.json", "entities/coin.json", "entities/spikes.json", "entities/beetle.json", "entities/ladder.json", "entities/flag.json", "entities/goal.json", "worlds/level.json", "strings/en.ftl")
            }
            Self::Topdown => {
                files!("topdown": "game.json", "entities/hero.json", "entities/wall.json", "entities/gate.json", "entities/switch.json", "entities/sign.json", "entities/slime.json", "entities/key.json", "entities/chest.json", "entities/gem.json", "worlds/level.json", "strings/en.ftl")
            }
        }
    }

    /// Writes a project with the ready-made screens and a new id, titled after its folder. No existing file is touched.
    pub fn create(self, root: &Path) -> Edited {
        let mut files = Files::default();
        for (path, text) in self.files().iter().chain(SCREENS) {
            files.insert(ProjectFile::new(path, text));
        }
        let own_strings = files.get(STRINGS_FILE).and_then(|file| file.text().ok()).unwrap_or_default();
        files.insert(ProjectFile::new(STRINGS_FILE, with_screen_strings(own_strings, |_| false)));
        if let Some(mut settings) = files.get(GAME_FILE).and_then(|file| file.root().cloned()) {
            let shared = ProjectFile::new(GAME_FILE, SCREEN_SETTINGS);
            let added = shared.root().and_then(|root| root.get("components")?.as_record());
            let mut components = settings.get("components").and_then(Value::as_record).cloned().unwrap_or_default();
            for (name, values) in added.into_iter().flat_map(|added| added.iter()) {
                components.set(name, values.clone());
            }
            plain::record(&mut settings).set("components", Value::Record(components));
            files.insert(ProjectFile::new(GAME_FILE, print(&settings)));
        }
        Self::write(root, files.iter().cloned().collect(), None)
    }

    /// Like [`Self::create`], with `more` files in place of the screens. If `start` names a world among those files,
    /// the template's world is left out.
    pub fn create_with(self, root: &Path, more: &[Arc<ProjectFile>], start: Option<&Name>) -> Edited {
        let own = self.files().iter().filter(|(path, _)| start.is_none() || !path.starts_with("worlds/"));
        Self::write(
            root,
            own.map(|(path, text)| ProjectFile::new(path, text)).chain(more.iter().cloned()).collect(),
            start,
        )
    }

    fn write(root: &Path, files: Vec<Arc<ProjectFile>>, start: Option<&Name>) -> Edited {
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

impl Model {
    /// Whether `game` has a component that ties it to screens, as [`Draft::add_screens`] gives it.
    pub fn has_screens(&self) -> bool {
        self.game.entities.get(GAME_ID).is_some_and(|game| game.component("screens").is_some())
    }
}

impl Draft {
    /// Adds the ready-made screens to the project in the folder `root`. As in a paste, a world or a type whose name is
    /// taken gets another, and a component of `game` or a text that the project has is kept.
    pub fn add_screens(&mut self, root: &Path) -> Edited<PasteOutcome> {
        let files = SCREENS.iter().chain(&[(GAME_FILE, SCREEN_SETTINGS)]);
        let clipping = Clipping::of_files(files.map(|(path, text)| ProjectFile::new(path, text)).collect());
        let language = self.model.translations().source().clone();
        let path = format!("strings/{}.ftl", language.code);
        let own = language.files.iter().map(|strings| strings.file.path()).find(|path| path.starts_with("strings/"));
        let path = own.map_or(path.as_str(), Name::as_str);
        let file = self.file(path);
        let text = file.as_ref().map_or(Ok(""), |file| file.text());
        let text = text.map_err(|_| TransferError::Unreadable(path.into()))?;
        let text = with_screen_strings(text, |key| language.entry(key).is_some());
        self.put(path, Some(ProjectFile::new(path, text)));
        self.refresh();
        self.paste_clipping(&clipping, root, &EditScope::Game)
    }
}

/// A Fluent file's text, followed by the screens' messages whose keys it lacks. Each of those has one line.
fn with_screen_strings(own: &str, has_key: impl Fn(&str) -> bool) -> String {
    let newline = if own.contains("\r\n") { "\r\n" } else { "\n" };
    let is_known = |line: &str| line.split_once(" = ").is_some_and(|(key, _)| has_key(key));
    let mut text = own.to_owned();
    while !text.is_empty() && !text.ends_with(&newline.repeat(2)) {
        text += newline;
    }
    for line in SCREEN_STRINGS.lines().filter(|line| !is_known(line)) {
        text += line;
        text += newline;
    }
    text
}
