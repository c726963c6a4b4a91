//! Finds where an entity, or a value of one of its components, is written. This parses a file, so it is not for loops.

use weft_data::schema::{Schema, Value};

use super::Content;
use crate::diagnostic::{Diagnostic, PathSegment};
use crate::files::{GAME_FILE, ProjectFile};
use crate::limits::MAX_INHERITANCE_DEPTH;

/// What describes the top entity of a tree.
#[derive(Clone, Copy, Debug)]
pub enum EntityRoot<'a> {
    /// `game.json`.
    Game,
    /// An item of the named world.
    World(&'a str),
    /// The named type.
    Type(&'a str),
}

/// A value with its place in a file.
#[derive(Clone)]
struct PlacedValue<'a> {
    file: &'a ProjectFile,
    path: Vec<PathSegment>,
    value: &'a Value,
}

impl<'a> PlacedValue<'a> {
    fn root_of(file: &'a ProjectFile) -> Option<Self> {
        Some(Self { file, path: Vec::new(), value: file.root()? })
    }

    fn member(&self, key: &str) -> Option<Self> {
        Some(self.inner(key.into(), self.value.get(key)?))
    }

    fn item(&self, index: usize) -> Option<Self> {
        Some(self.inner(index.into(), self.value.as_list()?.get(index)?))
    }

    fn inner(&self, step: PathSegment, value: &'a Value) -> Self {
        Self { file: self.file, path: [&self.path[..], &[step]].concat(), value }
    }
}

impl Content {
    /// An error at the location where an entity of a world is written, or else at the world's start.
    pub fn error_at(&self, world: &str, id: &str, text: String) -> Diagnostic {
        let world = self.worlds.get(world);
        match world.and_then(|world| world.source_of(id)) {
            Some((file, index)) => error_at_path(file, vec!["entities".into(), index.into()], text),
            None => Diagnostic::error(
                world.and_then(|world| world.files().first()).map_or(GAME_FILE, |file| file.path()),
                text,
            ),
        }
    }

    /// An error at `path` in a component of the entity `id`, in whichever file gives that entity the field with which
    /// `path` starts. `None` if no file does.
    pub fn error_in_component(
        &self,
        root: EntityRoot<'_>,
        id: &str,
        component: &Schema,
        path: &[PathSegment],
        text: String,
    ) -> Option<Diagnostic> {
        let [PathSegment::Key(field), inner @ ..] = path else { return None };
        let layers = match root {
            EntityRoot::Game => Vec::from_iter(PlacedValue::root_of(&self.game_file)),
            EntityRoot::Type(name) => self.layers_of_type(name),
            EntityRoot::World(name) => {
                let items = self.world(name)?.1.sources_of(id);
                items.filter_map(|(file, index)| PlacedValue::root_of(file)?.member("entities")?.item(index)).collect()
            }
        };
        let field_in = |layer: &PlacedValue<'_>| {
            let components = layer.value.get("components")?.as_record()?;
            let is_meant = |name: &str| self.schemas.get(name).is_some_and(|named| component.serves_as(&named.name));
            let (name, _) = components.iter().find(|(name, written)| is_meant(name) && written.get(field).is_some())?;
            Some(vec!["components".into(), name.into(), field.into()])
        };
        let default = || {
            let mut files = std::iter::once(&component.name).chain(&component.ancestors);
            files.find_map(|name| {
                PlacedValue::root_of(self.component_file(name)?)?.member("fields")?.member(field)?.member("default")
            })
        };
        let children: Vec<_> = id.split('/').skip(1).collect();
        let written = self.find_written(&layers, &children, &field_in, 0).or_else(default)?;
        Some(error_at_path(written.file, [&written.path[..], inner].concat(), text))
    }

    fn layers_of_type(&self, name: &str) -> Vec<PlacedValue<'_>> {
        let files = self.entity_type(name).into_iter().flat_map(|found| found.files());
        files.filter_map(|file| PlacedValue::root_of(file)).collect()
    }

    /// Follows `children` down from the entity that `layers` describe, and finds the last layer of that descendant
    /// for which `path_in` gives a path. What the layers write wins over what their type does.
    fn find_written<'a>(
        &'a self,
        layers: &[PlacedValue<'a>],
        children: &[&str],
        path_in: &impl Fn(&PlacedValue<'_>) -> Option<Vec<PathSegment>>,
        depth: usize,
    ) -> Option<PlacedValue<'a>> {
        if layers.is_empty() || depth > MAX_INHERITANCE_DEPTH {
            return None;
        }
        let own = match children {
            [] => layers.iter().rev().find_map(|layer| {
                Some(PlacedValue { path: [layer.path.clone(), path_in(layer)?].concat(), ..layer.clone() })
            }),
            [child, rest @ ..] => {
                let below: Vec<_> = layers.iter().filter_map(|layer| layer.member("children")?.member(child)).collect();
                self.find_written(&below, rest, path_in, depth)
            }
        };
        own.or_else(|| {
            let base = layers.iter().rev().find_map(|layer| layer.value.get("type").or(layer.value.get("extends")))?;
            self.find_written(&self.layers_of_type(base.as_text()?), children, path_in, depth + 1)
        })
    }
}

fn error_at_path(file: &ProjectFile, path: Vec<PathSegment>, text: String) -> Diagnostic {
    file.locate([Diagnostic { path, ..Diagnostic::error(file.path(), text) }]).remove(0)
}
