//! Edits that create files: types, worlds, components and playtests.

use weft_engine::content::json::print;
use weft_engine::content::{Playtest, ProjectFile, split_addon};
use weft_engine::prelude::*;

use crate::document::edits::draft::Draft;
use crate::document::error::{ComponentEditError, Edited};
use crate::document::mentions::SymbolKind;
use crate::document::model::stem;

/// Colours that tell new types apart until the types have images.
const PLACEHOLDER_COLORS: [&str; 8] =
    ["#7cc4ff", "#8d9bab", "#ffd166", "#6fe39a", "#ff8fa3", "#b28dff", "#f0a35e", "#5fd9d2"];

/// Removes a new type's placeholder colour from its written `sprite`, where the colour would tint an image.
pub(in crate::document::edits) fn remove_placeholder_color(sprite: &mut Record) {
    if sprite.get("color").and_then(Value::as_text).is_some_and(|color| PLACEHOLDER_COLORS.contains(&color)) {
        sprite.remove("color");
    }
}

fn playtest_path(name: &str) -> String {
    format!("playtests/{name}.json")
}

impl Draft {
    /// Creates the JSON file of a new symbol, if the name is valid and free.
    pub(in crate::document) fn create(&mut self, kind: SymbolKind, name: &str, path: &str, root: Record) -> Edited {
        self.model.check_new_name(&kind.named(name))?;
        self.put(path, Some(ProjectFile::new(path, print(&Value::Record(root)))));
        Ok(())
    }

    /// Creates a type that extends `base`. With no base, the type gets a transform and a sprite with a placeholder
    /// colour.
    pub fn create_type(&mut self, name: &str, base: Option<&Name>) -> Edited {
        let sprite =
            Record::from([("color", PLACEHOLDER_COLORS[self.model.types.len() % PLACEHOLDER_COLORS.len()].into())]);
        let visible =
            Record::from([(Transform::NAME, Value::Record(Record::default())), (Sprite::NAME, Value::Record(sprite))]);
        self.create_type_from(
            name,
            Record::from([
                base.map_or(("components", Value::Record(visible)), |base| ("extends", Value::Text(base.clone())))
            ]),
        )
    }

    pub(in crate::document::edits) fn create_type_from(&mut self, name: &str, root: Record) -> Edited {
        self.create(SymbolKind::Type, name, &format!("entities/{name}.json"), root)
    }

    /// Creates an empty world.
    pub fn create_world(&mut self, name: &str) -> Edited {
        self.create(
            SymbolKind::World,
            name,
            &format!("worlds/{name}.json"),
            Record::from([("entities", Value::List(List::default()))]),
        )
    }

    /// Creates a component with no fields. `path` is its name, perhaps after folders. Returns the name.
    pub fn create_component<'a>(&mut self, path: &'a str) -> Edited<&'a str> {
        let name = self.model.check_new_component(path)?;
        let root = Record::from([("fields", Value::Record(Record::default()))]);
        self.create(SymbolKind::Component, name, &format!("components/{path}.json"), root).map(|()| name)
    }

    /// Copies a ready-made behaviour into the project, where the copy takes its place.
    pub fn customise_behaviour(&mut self, name: &str) -> Edited {
        let behaviour = self.model.behaviour(name).cloned().ok_or_else(|| ComponentEditError::Unknown(name.into()))?;
        for file in behaviour.files() {
            let path = format!("components/{}", stem(file.path()));
            if self.file(&path).is_some() {
                return Err(ComponentEditError::FileInTheWay(path.into()).into());
            }
            self.put(&path, Some(ProjectFile::new(&path, &file.bytes()?[..])));
        }
        Ok(())
    }

    /// Writes a playtest to a new file.
    pub fn add_playtest(&mut self, name: &str, playtest: &Playtest) -> Edited {
        self.model.check_new_playtest(name)?;
        let path = playtest_path(name);
        self.put(&path, Some(ProjectFile::new(&path, print(&playtest.to_value()))));
        Ok(())
    }

    /// Renames a playtest's file within its add-on, or with `None` deletes the file.
    pub fn move_playtest(&mut self, file: &ProjectFile, name: Option<&str>) -> Edited {
        if let Some(name) = name {
            let addon = file.path().strip_suffix(split_addon(file.path()).1).unwrap_or_default();
            let path = format!("{addon}{}", playtest_path(name));
            if path == file.path().as_str() {
                return Ok(());
            }
            self.model.check_new_playtest(name)?;
            let bytes = file.bytes()?;
            self.put(&path, Some(ProjectFile::new(&path, &bytes[..])));
        }
        self.put(file.path(), None);
        Ok(())
    }
}
