//! Resolves entity types: each from its base down, through the project's file and each add-on's.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_data::schema::{Name, Value};

use crate::blueprint::{Blueprint, LAYER_KEYS, Vocabulary};
use crate::index::{Index, Layers, same_files};
use crate::reader::Reader;
use crate::{Diagnostic, File, limits};

pub(crate) type Types = BTreeMap<Name, Arc<EntityType>>;

/// A resolved type.
#[derive(Debug)]
pub struct EntityType {
    /// What an instance with no overrides is.
    pub blueprint: Arc<Blueprint>,
    /// The type that it extends.
    pub base: Option<Name>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    layers: Layers,
    /// The types that it was built from, to tell whether it is still current.
    uses: Vec<(Name, Arc<Blueprint>)>,
    depth: usize,
}

impl EntityType {
    /// The files that it was read from: the project's, then each add-on's.
    pub fn files(&self) -> &[Arc<File>] {
        &self.layers
    }
}

/// Resolves every type, and takes from `previous` those whose sources are the same.
pub(crate) fn resolve_types(index: &Index, words: Vocabulary<'_>, previous: &Types) -> Types {
    let mut resolver = Resolver { index, words, previous, done: Types::new(), open: Vec::new() };
    index.types.keys().for_each(|name| _ = resolver.resolve(name));
    resolver.done
}

struct Resolver<'a> {
    index: &'a Index,
    words: Vocabulary<'a>,
    previous: &'a Types,
    done: Types,
    /// The types that wait for the one in hand.
    open: Vec<Name>,
}

impl Resolver<'_> {
    fn resolve(&mut self, name: &Name) -> Result<Arc<EntityType>, String> {
        if let Some(done) = self.done.get(name) {
            return Ok(done.clone());
        }
        if let Some(start) = self.open.iter().position(|open| open == name) {
            return Err(format!(
                "types extend or contain each other in a circle: {} > {name}",
                self.open[start..].join(" > ")
            ));
        }
        if self.open.len() > limits::INHERITANCE_DEPTH {
            return Err(too_deep());
        }
        self.open.push(name.clone());
        let resolved = self.reuse(name).unwrap_or_else(|| Arc::new(self.read(name)));
        self.open.pop();
        self.done.insert(name.clone(), resolved.clone());
        Ok(resolved)
    }

    fn reuse(&mut self, name: &Name) -> Option<Arc<EntityType>> {
        let old = self
            .previous
            .get(name)
            .filter(|old| old.diagnostics.is_empty() && same_files(&old.layers, &self.index.types[name]))?;
        let is_current =
            old.uses.iter().all(|(used, was)| self.resolve(used).is_ok_and(|now| Arc::ptr_eq(&now.blueprint, was)));
        is_current.then(|| old.clone())
    }

    fn read(&mut self, name: &Name) -> EntityType {
        let (index, words) = (self.index, self.words);
        let layers = index.types[name].clone();
        let (mut uses, mut depth) = (Vec::new(), 0);
        let mut lookup = |reader: &mut Reader<'_>, written: &Value| {
            let used = reader.type_name(written)?;
            let found = self
                .resolve(&used)
                .and_then(|found| if found.depth < limits::INHERITANCE_DEPTH { Ok(found) } else { Err(too_deep()) });
            let found = found.map_err(|cause| reader.error(cause)).ok()?;
            depth = depth.max(found.depth + 1);
            uses.push((used, found.blueprint.clone()));
            Some(found.blueprint.clone())
        };
        let keys = [&LAYER_KEYS[..], &["extends", "was"]].concat();
        let mut readers: Vec<_> = layers.iter().map(|file| Reader::new(file, index)).collect();
        let roots: Vec<_> = readers.iter_mut().map(|reader| reader.root(&keys)).collect();
        let last_base = readers.iter_mut().zip(&roots).rfind(|(_, root)| root.get("extends").is_some());
        let base = last_base.and_then(|(reader, root)| {
            reader.member(root, "extends", |reader, written| {
                (*written != Value::Null).then(|| lookup(reader, written))?
            })
        });
        let mut blueprint = base.as_deref().cloned().unwrap_or_default();
        let base = blueprint.type_name.replace(name.clone());
        for (reader, root) in readers.iter_mut().zip(&roots) {
            reader.member(root, "was", Reader::names);
            blueprint.apply(root, reader, words, &mut lookup);
        }
        readers.last_mut().into_iter().for_each(|reader| blueprint.check_own_links(reader, words.schemas));
        let diagnostics = readers.into_iter().flat_map(Reader::finish).collect();
        EntityType { blueprint: Arc::new(blueprint), base, diagnostics, layers, uses, depth }
    }
}

fn too_deep() -> String {
    format!("types extend or contain each other more than {} deep", limits::INHERITANCE_DEPTH)
}
