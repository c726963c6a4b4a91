//! Finds where an entity, or a value of one of its components, is written. This parses a file, so it is not for loops.

use weft_data::schema::{Schema, Value};

use super::Content;
use crate::diagnostic::{Diagnostic, PathSegment};
use crate::files::{GAME_FILE, ProjectFile};
use crate::limits::MAX_INHERITANCE_DEPTH;
use crate::resolve::item_name;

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

    fn entry_of(file: &'a ProjectFile, index: usize) -> Option<Self> {
        let path = vec!["entities".into(), index.into()];
        Some(Self { file, value: file.document()?.get(&path)?, path })
    }

    fn member(&self, key: &str) -> Option<Self> {
        Some(self.inner(key.into(), self.value.get(key)?))
    }

    /// This value, with its path led on by [`path_in_field`].
    fn deeper(mut self, key: Option<&str>, path: &[PathSegment]) -> Option<Self> {
        self.path.extend(path_in_field(self.value, key, path)?);
        Some(self)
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
    /// `path` starts. `None` if no file does. An item of a keyed list is given by its name, or by its index among the
    /// items that have none.
    pub fn error_in_component(
        &self,
        root: EntityRoot<'_>,
        id: &str,
        component: &Schema,
        path: &[PathSegment],
        text: String,
    ) -> Option<Diagnostic> {
        let (file, path) = self.written_at(root, id, component, path)?;
        Some(error_at_path(file, path, text))
    }

    /// The file and the path in it that [`Content::error_in_component`] points at. This parses nothing.
    pub fn written_at<'a>(
        &'a self,
        root: EntityRoot<'_>,
        id: &str,
        component: &'a Schema,
        path: &[PathSegment],
    ) -> Option<(&'a ProjectFile, Vec<PathSegment>)> {
        let [PathSegment::Key(field), inner @ ..] = path else { return None };
        let layers = match root {
            EntityRoot::Game => Vec::from_iter(PlacedValue::root_of(&self.game_file)),
            EntityRoot::Type(name) => self.layers_of_type(name),
            EntityRoot::World(name) => {
                let items = self.world(name)?.1.sources_of(id);
                items.filter_map(|(file, index)| PlacedValue::entry_of(file, index)).collect()
            }
        };
        let key = component.field(field).and_then(|(_, field)| field.key.as_deref());
        let field_in = |layer: &PlacedValue<'_>| {
            let components = layer.value.get("components")?.as_record()?;
            let is_meant = |name: &str| self.schemas.get(name).is_some_and(|named| component.serves_as(&named.name));
            components.iter().filter(|(name, _)| is_meant(name)).find_map(|(name, written)| {
                let outer = ["components".into(), name.into(), field.into()];
                Some([&outer[..], &path_in_field(written.get(field)?, key, inner)?].concat())
            })
        };
        let default = || {
            self.definitions_of(component)
                .find_map(|root| root.member("fields")?.member(field)?.member("default")?.deeper(key, inner))
        };
        let children: Vec<_> = id.split('/').skip(1).collect();
        let written = self.find_written(&layers, &children, &field_in, 0).or_else(default)?;
        Some((written.file, written.path))
    }

    /// An error at `path` in the rules that a component is made of. A rule is given as for
    /// [`Content::error_in_component`].
    pub fn error_in_rules(&self, component: &Schema, path: &[PathSegment], text: String) -> Diagnostic {
        match self.written_in_rules(component, path) {
            Some((file, path)) => error_at_path(file, path, text),
            None => {
                Diagnostic::error(self.definition_file(&component.name).map_or(GAME_FILE, |file| file.path()), text)
            }
        }
    }

    /// The file and the path in it that [`Content::error_in_rules`] points at.
    pub fn written_in_rules<'a>(
        &'a self,
        component: &'a Schema,
        path: &[PathSegment],
    ) -> Option<(&'a ProjectFile, Vec<PathSegment>)> {
        let key = self.rule_list().and_then(|list| list.key.as_deref());
        let written = self.definitions_of(component).find_map(|root| root.member("rules")?.deeper(key, path))?;
        Some((written.file, written.path))
    }

    /// The schema files of a component and of all that it extends, nearest first.
    fn definitions_of<'a>(&'a self, component: &'a Schema) -> impl Iterator<Item = PlacedValue<'a>> {
        let names = std::iter::once(&component.name).chain(&component.ancestors);
        names.filter_map(|name| PlacedValue::root_of(self.definition_file(name)?))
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

/// Where a field that is `written` so has the part at `path`. `None` if it is a keyed list that leaves that part to the
/// layers below.
fn path_in_field(written: &Value, key: Option<&str>, path: &[PathSegment]) -> Option<Vec<PathSegment>> {
    let (Some(key), [item, rest @ ..]) = (key, path) else { return Some(path.to_vec()) };
    let (name, earlier) = match item {
        PathSegment::Key(name) => (Some(name.as_str()), 0),
        PathSegment::Index(index) => (None, *index),
    };
    let (index, item) =
        written.as_list()?.iter().enumerate().filter(|(_, item)| item_name(item, key) == name).nth(earlier)?;
    let is_written = !matches!(rest.first(), Some(PathSegment::Key(member)) if item.get(member).is_none());
    is_written.then(|| [&[index.into()], rest].concat())
}

fn error_at_path(file: &ProjectFile, path: Vec<PathSegment>, text: String) -> Diagnostic {
    file.locate([Diagnostic { path, ..Diagnostic::error(file.path(), text) }]).remove(0)
}
