//! Takes what the importers make into a project.

use std::path::Path;
use std::sync::Arc;

use weft_engine::prelude::{Engine, Name, Value};
use weft_engine::tooling::{File, print};
use weft_import::Content;

use super::{Draft, Edited, Model, steps};

/// Another tool's work as files of a project, not yet part of one.
pub struct Imported {
    pub files: Vec<Arc<File>>,
    /// The world to show first.
    pub world: Option<Name>,
    /// Such as `120 tiles, 1 world`.
    pub summary: String,
    /// All that did not come in, or came in changed.
    pub notes: Vec<String>,
}

impl Imported {
    pub fn read(engine: &Engine, path: &Path) -> Edited<Self> {
        let built_in = engine.load(&Default::default());
        let taken: Vec<_> = built_in.schemas.iter().map(|schema| schema.name.as_str()).collect();
        let import = weft_import::read(path, &taken)?;
        let file = |(path, content): (String, Content)| match content {
            Content::Json(json) => File::new(&path, print(&Value::from_json(&json))),
            Content::Bytes(bytes) => File::new(&path, bytes),
        };
        let counted = |(what, count): (&&str, &usize)| {
            format!("{count} {}", if *count == 1 { what.trim_end_matches('s') } else { what })
        };
        Ok(Self {
            summary: import.counts.iter().map(counted).collect::<Vec<_>>().join(", "),
            files: import.files.into_iter().map(file).collect(),
            world: import.world.map(Name::from),
            notes: import.notes.into_iter().collect(),
        })
    }

    /// The project's files that this would change.
    pub fn clashes(&self, model: &Model) -> Vec<String> {
        self.files.iter().filter(|file| is_other(model, file)).map(|file| file.path().to_string()).collect()
    }
}

/// Whether the project has a file there that says something else. Layout and comments do not count.
fn is_other(model: &Model, new: &File) -> bool {
    let is_json = new.path().ends_with(".json");
    let differs = |old: &Arc<File>| if is_json { old.root() != new.root() } else { old.bytes() != new.bytes() };
    model.files.get(new.path()).is_some_and(differs) && more_fields(model, new).is_none()
}

/// For a component that the project has with no field of another meaning: the fields that it lacks.
/// Each map knows only those properties of a class that its own objects set.
fn more_fields<'a>(model: &Model, new: &'a File) -> Option<Vec<(&'a Name, &'a Value)>> {
    let old = model.files.get(new.path()).filter(|old| old.path().starts_with("components/"))?.root()?.get("fields")?;
    let (known, more): (Vec<_>, _) =
        new.root()?.get("fields")?.as_record()?.iter().partition(|(name, _)| old.get(name).is_some());
    known.into_iter().all(|(name, field)| old.get(name) == Some(field)).then_some(more)
}

impl Draft {
    /// The files that [clash](Imported::clashes) are replaced or kept.
    pub fn import(&mut self, imported: &Imported, replaces: bool) -> Edited {
        let model = self.model.clone();
        for file in &imported.files {
            let path = file.path();
            if let Some(twin) =
                model.files.iter().find(|old| old.path() != path && old.path().eq_ignore_ascii_case(path))
            {
                return Err(format!("{path} would differ from {} only in letter case; rename that first", twin.path()));
            }
            if model.files.get(path).is_none() || replaces && is_other(&model, file) {
                self.put(path, Some(file.clone()));
            }
            for (name, field) in more_fields(&model, file).unwrap_or_default() {
                self.set_member(path, &steps(["fields"]), name, Some(field.clone()))?;
            }
        }
        Ok(())
    }
}
