//! Finds the classes and enums of a map, which Tiled keeps in the project's file and no map refers to.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::source::{self, Fields};
use crate::Import;

/// The map's folder and those above it.
const FOLDERS_SEARCHED: usize = 5;

/// By name, each as in a project's `propertyTypes`.
pub(super) type Definitions = HashMap<String, Json>;

pub(super) fn definitions(file: &Path, import: &mut Import) -> Definitions {
    let file = file.canonicalize().unwrap_or_else(|_| file.into());
    let nearest = file.ancestors().skip(1).take(FOLDERS_SEARCHED).map(files_of_types).find(|files| !files.is_empty());
    let mut definitions = Definitions::new();
    for path in nearest.unwrap_or_default() {
        match source::load(&path) {
            Ok(document) => definitions.extend(listed(&document).map(|kind| (kind.text("name").to_owned(), kind))),
            Err(cause) => import.note(format!("{cause}; the defaults of its classes are left out")),
        }
    }
    definitions
}

/// Projects come last, so that they win over the object types that came before Tiled 1.9.
fn files_of_types(folder: &Path) -> Vec<PathBuf> {
    let mut projects = files_in(folder);
    projects.retain(|path| path.extension().is_some_and(|ending| ending == "tiled-project"));
    [folder.join("objecttypes.xml")].into_iter().filter(|path| path.is_file()).chain(projects).collect()
}

/// Sorted, so that every import of them is the same.
pub(super) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    files.sort();
    files
}

fn listed(document: &Json) -> impl Iterator<Item = Json> {
    let member = |old: &Json| json!({ "name": old["name"], "type": old["type"], "value": old["default"] });
    let classes = document.list("objecttypes").iter().map(move |old| {
        json!({ "name": old["name"], "members": old.list("properties").iter().map(member).collect::<Json>() })
    });
    classes.chain(document.list("propertyTypes").iter().cloned())
}
