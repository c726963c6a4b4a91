//! Finds the classes and enums of a map, which Tiled keeps in the project's file and no map refers to.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use crate::common::files::{canonical, list_folder};
use crate::common::json::JsonExt;
use crate::common::output::Import;
use crate::tiled::source;

/// How many folders are searched, from the map's folder upward.
const MAX_SEARCHED_FOLDERS: usize = 5;

/// Classes and enums by name, each in the form of an entry of a project's `propertyTypes`.
pub(super) type CustomTypes = HashMap<String, Json>;

/// Loads the custom types from the nearest folder, at or above `file`, that has any type files.
pub(super) fn load_nearest(file: &Path, import: &mut Import) -> CustomTypes {
    let file = canonical(file);
    let nearest = file.ancestors().skip(1).take(MAX_SEARCHED_FOLDERS).map(type_files).find(|files| !files.is_empty());
    let mut definitions = CustomTypes::new();
    for path in nearest.unwrap_or_default() {
        match source::load(&path) {
            Ok(document) => definitions
                .extend(listed_types(&document).map(|definition| (definition.text("name").to_owned(), definition))),
            Err(error) => import.note(format!("{error}; the defaults of its classes are left out")),
        }
    }
    definitions
}

/// Project files come last, so that they override the `objecttypes.xml` of Tiled before 1.9.
fn type_files(folder: &Path) -> Vec<PathBuf> {
    let mut projects = list_folder(folder);
    projects.retain(|path| path.extension().is_some_and(|extension| extension == "tiled-project"));
    [folder.join("objecttypes.xml")].into_iter().filter(|path| path.is_file()).chain(projects).collect()
}

fn listed_types(document: &Json) -> impl Iterator<Item = Json> {
    let member = |legacy: &Json| json!({ "name": legacy["name"], "type": legacy["type"], "value": legacy["default"] });
    let classes = document.list("objecttypes").iter().map(move |legacy| {
        json!({ "name": legacy["name"], "members": legacy.list("properties").iter().map(member).collect::<Json>() })
    });
    classes.chain(document.list("propertyTypes").iter().cloned())
}
