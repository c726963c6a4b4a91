//! Tests of the documents, each on a small project on the disk.

mod checking;
mod editing;
mod ids;
mod merging;
mod merging_rightly;
mod random;
mod renaming;
mod saving;
mod tables;
mod tiles;
mod undoing;
mod updates;

use weft_engine::prelude::*;

use super::{Draft, EditScope, EditSubject, Edited, Model, Project};

/// A project in a temporary folder.
struct Bench {
    project: Project,
    folder: tempfile::TempDir,
}

/// The project has a `game.json` that starts in `level`, unless `files` bring one.
fn open(files: &[(&str, &str)]) -> Bench {
    let folder = tempfile::tempdir().unwrap();
    let defaults = [("game.json", "{ start: 'level' }"), ("worlds/level.json", "{ entities: [] }")];
    write_all(folder.path(), defaults.iter().chain(files));
    Bench { project: Project::open(&Engine::new(|_| {}), folder.path()).unwrap(), folder }
}

fn write(root: &std::path::Path, path: &str, text: &str) {
    std::fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
    std::fs::write(root.join(path), text).unwrap();
}

fn write_all<'a>(root: &std::path::Path, files: impl IntoIterator<Item = &'a (&'a str, &'a str)>) {
    for (path, text) in files {
        write(root, path, text);
    }
}

/// The built-in components and no project, as `weft merge` has it.
fn bare_model() -> Model {
    Model::new(&Engine::new(|_| {}), Files::default())
}

fn level() -> EditScope {
    EditScope::World("level".into())
}

fn placed(id: &str) -> EditSubject {
    level().subject(id)
}

impl Bench {
    #[track_caller]
    fn edit<T>(&mut self, edit: impl FnOnce(&mut Draft) -> Edited<T>) -> T {
        let result = self.project.edit("Edit", edit).unwrap();
        self.project.end_gesture();
        result
    }

    #[track_caller]
    fn set(&mut self, subject: &EditSubject, path: &str, value: Value) -> &mut Self {
        let (component, field) = path.split_once('.').unwrap();
        self.edit(|draft| draft.set_field(subject, component, field, value));
        self
    }

    #[track_caller]
    fn get(&self, subject: &EditSubject, path: &str) -> String {
        let (component, field) = path.split_once('.').unwrap();
        self.project.model().spec(subject).unwrap().component(component).unwrap().get(field).unwrap().to_string()
    }

    #[track_caller]
    fn text(&self, path: &str) -> String {
        self.project.model().files.get(path).unwrap().text().unwrap().to_owned()
    }

    #[track_caller]
    fn on_disk(&self, path: &str) -> String {
        std::fs::read_to_string(self.folder.path().join(path)).unwrap()
    }

    fn write(&self, path: &str, text: &str) {
        write(self.folder.path(), path, text);
    }

    /// Writes a file as another program does, and merges it into the project.
    fn arrive(&mut self, path: &str, text: &str) -> &mut Self {
        self.write(path, text);
        self.project.sync_file_from_disk(path);
        self
    }

    #[track_caller]
    fn save_and_reopen(&mut self) -> &mut Self {
        self.project.save().unwrap();
        self.project = self.second_editor();
        self
    }

    fn second_editor(&self) -> Project {
        Project::open(&Engine::new(|_| {}), self.folder.path()).unwrap()
    }

    #[track_caller]
    fn assert_sound(&self) {
        assert_eq!(self.project.model().diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
    }
}
