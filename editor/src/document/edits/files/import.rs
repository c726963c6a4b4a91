//! Adds the output of the importers to a project.

use std::path::Path;
use std::sync::Arc;

use weft_engine::content::ProjectFile;
use weft_engine::content::json::print;
use weft_engine::prelude::{Name, Value};
use weft_engine::sim::PluginSet;
use weft_import::ImportedFile;

use crate::document::edits::draft::Draft;
use crate::document::error::{AddAssetError, Edited};
use crate::document::model::Model;
use crate::document::plain::steps;

/// Another tool's file, converted to Weft's files but not yet part of a project.
pub struct Imported {
    pub files: Vec<Arc<ProjectFile>>,
    /// The world to show first.
    pub world: Option<Name>,
    /// What was converted, such as `120 tiles, 1 world`.
    pub summary: String,
    /// Warnings about what was left out or changed.
    pub notes: Vec<String>,
}

impl Imported {
    /// Converts the file at `path`.
    pub fn read(engine: &PluginSet, path: &Path) -> Edited<Self> {
        let built_in = engine.load(&Default::default());
        let taken: Vec<_> = built_in.schemas.iter().map(|schema| schema.name.as_str()).collect();
        let import = weft_import::read(path, &taken, &Default::default()).map_err(AddAssetError::Import)?;
        let file = |(path, content): (String, ImportedFile)| match content {
            ImportedFile::Json(json) => ProjectFile::new(&path, print(&Value::from_json(&json))),
            ImportedFile::Bytes(bytes) => ProjectFile::new(&path, bytes),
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

    /// The project's files that the import would overwrite with other content.
    pub fn clashes(&self, model: &Model) -> Vec<String> {
        self.files.iter().filter(|file| has_other_content(model, file)).map(|file| file.path().to_string()).collect()
    }
}

/// Whether the project has a file at `new`'s path with other content. Layout and comments do not count.
fn has_other_content(model: &Model, new: &ProjectFile) -> bool {
    let is_json = new.path().ends_with(".json");
    let differs = |old: &Arc<ProjectFile>| if is_json { old.root() != new.root() } else { old.bytes() != new.bytes() };
    model.files.get(new.path()).is_some_and(differs) && missing_fields(model, new).is_none()
}

/// The fields of `new` that the project's component lacks, if the two agree on all other fields. An imported map knows
/// only the properties of a class that its own objects set.
fn missing_fields<'a>(model: &Model, new: &'a ProjectFile) -> Option<Vec<(&'a Name, &'a Value)>> {
    let old = model.files.get(new.path()).filter(|old| old.path().starts_with("components/"))?.root()?.get("fields")?;
    let (known, more): (Vec<_>, _) =
        new.root()?.get("fields")?.as_record()?.iter().partition(|(name, _)| old.get(name).is_some());
    known.into_iter().all(|(name, field)| old.get(name) == Some(field)).then_some(more)
}

impl Draft {
    /// Adds the imported files. `replaces` says whether files that [clash](Imported::clashes) are replaced or kept.
    pub fn import(&mut self, imported: &Imported, replaces: bool) -> Edited {
        let model = self.model.clone();
        for file in &imported.files {
            let path = file.path();
            if let Some(existing) =
                model.files.iter().find(|old| old.path() != path && old.path().eq_ignore_ascii_case(path))
            {
                return Err(
                    AddAssetError::DiffersOnlyInCase { path: path.clone(), existing: existing.path().clone() }.into()
                );
            }
            if model.files.get(path).is_none() || replaces && has_other_content(&model, file) {
                self.put(path, Some(file.clone()));
            }
            for (name, field) in missing_fields(&model, file).unwrap_or_default() {
                self.set_member(path, &steps(["fields"]), name, Some(field.clone()))?;
            }
        }
        Ok(())
    }
}
