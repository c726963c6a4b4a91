//! The classes and enums of a map, which Tiled keeps in the project's file.

use std::collections::HashMap;
use std::path::Path;

use serde_json::{Value as Json, json};

use super::project_search::type_files;
use super::property::{with_member_type, without_overridden};
use crate::common::inputs::track_failure;
use crate::common::json::JsonExt;
use crate::common::output::Import;
use crate::tiled::notes::{file_place, part_place};
use crate::tiled::source::{self, resolve_reference};

/// Classes and enums by name.
#[derive(Default)]
pub struct CustomTypes(HashMap<String, CustomType>);

pub(super) struct CustomType {
    /// In the form of an entry of a project's `propertyTypes`.
    pub definition: Json,
    /// Where it is defined, for notes.
    pub place: String,
}

impl CustomTypes {
    /// Loads the custom types of the first of `files` that is in a project.
    pub fn find<'a>(files: impl IntoIterator<Item = &'a Path>, import: &mut Import) -> Self {
        let mut types = Self::default();
        for path in files.into_iter().map(type_files).find(|found| !found.is_empty()).unwrap_or_default() {
            let Some(document) = parse_or_note(&path, import) else { continue };
            if !document.text("objectTypesFile").is_empty() {
                let legacy = resolve_reference(&path, document.text("objectTypesFile"));
                types.add(&legacy, &parse_or_note(&legacy, import).unwrap_or_default());
            }
            types.add(&path, &document);
        }
        types
    }

    pub(super) fn get(&self, name: &str) -> Option<&CustomType> {
        self.0.get(name)
    }

    pub(super) fn members(&self, class: &str) -> &[Json] {
        self.get(class).map_or(&[], |class| class.definition.list("members"))
    }

    /// The `properties` of a tile or an object, and the defaults of its `class` for those that it does not set.
    /// `usage` is `tile` or `object`: a class may be meant for only one of them.
    pub fn with_defaults(&self, class: &str, usage: &str, properties: &[Json]) -> Vec<Json> {
        let applies = self.get(class).is_some_and(|CustomType { definition, .. }| {
            !definition.has("useAs") || definition.list("useAs").iter().any(|allowed| allowed == usage)
        });
        let members = if applies { self.members(class) } else { &[] };
        let typed = |property: &Json| {
            with_member_type(property, members.iter().find(|member| member["name"] == property["name"]))
        };
        without_overridden(members.iter().chain(properties)).into_iter().map(typed).collect()
    }

    /// Adds the types of a project, or those of a file of object types in XML or in JSON.
    fn add(&mut self, file: &Path, document: &Json) {
        let legacy = document.as_array().map_or(document.list("objecttypes"), Vec::as_slice);
        for definition in legacy.iter().map(from_object_type).chain(document.list("propertyTypes").iter().cloned()) {
            let place = part_place(&file_place(file), "class", &json!({ "name": definition["name"] }));
            self.0.insert(definition.text("name").into(), CustomType { definition, place });
        }
    }
}

fn parse_or_note(path: &Path, import: &mut Import) -> Option<Json> {
    let note = |error| {
        import.note(format!("{error}; the defaults of its classes are left out"));
        track_failure(path, error);
    };
    source::parse(path).map_err(note).ok()
}

fn from_object_type(legacy: &Json) -> Json {
    let member = |property: &Json| {
        let value = &property[if property.has("default") { "default" } else { "value" }];
        json!({
            "name": property["name"], "type": property["type"], "propertytype": property["propertytype"], "value": value,
        })
    };
    json!({ "name": legacy["name"], "members": legacy.list("properties").iter().map(member).collect::<Json>() })
}
