//! Resolves entity types: each from its base down, through the project's file and each add-on's.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_data::schema::{Name, Value};

use super::blueprint::{Blueprint, LAYER_KEYS};
use super::catalog::Definitions;
use super::index::{FileLayers, ProjectIndex, same_files};
use super::reader::ValueReader;
use crate::diagnostic::Diagnostic;
use crate::files::ProjectFile;
use crate::limits::MAX_INHERITANCE_DEPTH;

pub(crate) type EntityTypes = BTreeMap<Name, Arc<EntityType>>;

/// A resolved type.
#[derive(Debug)]
pub struct EntityType {
    /// What an instance with no overrides is.
    pub blueprint: Arc<Blueprint>,
    /// The type that this type extends.
    pub base: Option<Name>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    layers: FileLayers,
    /// The types that this type was built from, to tell on a reload whether it is still current.
    uses: Vec<(Name, Arc<Blueprint>)>,
    /// The length of the longest chain of types below this type.
    depth: usize,
}

impl EntityType {
    /// The files that the type was read from: the project's, then each add-on's.
    pub fn files(&self) -> &[Arc<ProjectFile>] {
        &self.layers
    }
}

/// Resolves every type, and reuses each type of `previous` whose sources are unchanged.
pub(crate) fn resolve_types(index: &ProjectIndex, definitions: Definitions<'_>, previous: &EntityTypes) -> EntityTypes {
    let mut resolver =
        TypeResolver { index, definitions, previous, resolved_types: EntityTypes::new(), chain: Vec::new() };
    for name in index.types.keys() {
        // Only a nested call can fail, and the type that made the call reports that.
        _ = resolver.resolve(name);
    }
    resolver.resolved_types
}

/// Why a type cannot be built from another.
#[derive(Debug, thiserror::Error)]
enum InheritanceError {
    /// The types of the cycle, with the first again at the end.
    #[error("types extend or contain each other in a circle: {}", .0.join(" > "))]
    Cycle(Vec<Name>),
    #[error("types extend or contain each other more than {MAX_INHERITANCE_DEPTH} deep")]
    TooDeep,
}

struct TypeResolver<'a> {
    index: &'a ProjectIndex,
    definitions: Definitions<'a>,
    previous: &'a EntityTypes,
    resolved_types: EntityTypes,
    /// The types that are being resolved, each waiting for the next.
    chain: Vec<Name>,
}

impl TypeResolver<'_> {
    fn resolve(&mut self, name: &Name) -> Result<Arc<EntityType>, InheritanceError> {
        if let Some(resolved) = self.resolved_types.get(name) {
            return Ok(resolved.clone());
        }
        if let Some(start) = self.chain.iter().position(|waiting| waiting == name) {
            return Err(InheritanceError::Cycle(self.chain[start..].iter().chain([name]).cloned().collect()));
        }
        if self.chain.len() > MAX_INHERITANCE_DEPTH {
            return Err(InheritanceError::TooDeep);
        }
        self.chain.push(name.clone());
        let resolved = self.reuse(name).unwrap_or_else(|| Arc::new(self.read(name)));
        self.chain.pop();
        self.resolved_types.insert(name.clone(), resolved.clone());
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
        let Self { index, definitions, .. } = *self;
        let layers = index.types[name].clone();
        let mut uses = Vec::new();
        let mut depth = 0;
        let mut lookup = |reader: &mut ValueReader<'_>, written: &Value| {
            let used = reader.type_name(written)?;
            let found = self.resolve(&used).and_then(|found| {
                if found.depth < MAX_INHERITANCE_DEPTH { Ok(found) } else { Err(InheritanceError::TooDeep) }
            });
            let found = found.map_err(|error| reader.error(error.to_string())).ok()?;
            depth = depth.max(found.depth + 1);
            uses.push((used, found.blueprint.clone()));
            Some(found.blueprint.clone())
        };
        let keys = [&LAYER_KEYS[..], &["extends", "was"]].concat();
        let mut readers: Vec<_> = layers.iter().map(|file| ValueReader::new(file, index)).collect();
        let roots: Vec<_> = readers.iter_mut().map(|reader| reader.root(&keys)).collect();
        let last_base = readers.iter_mut().zip(&roots).rfind(|(_, root)| root.get("extends").is_some());
        let base = last_base.and_then(|(reader, root)| {
            reader.member(
                root,
                "extends",
                |reader, written| {
                    if *written == Value::Null { None } else { lookup(reader, written) }
                },
            )
        });
        let mut blueprint = base.as_deref().cloned().unwrap_or_default();
        let base = blueprint.type_name.replace(name.clone());
        for (reader, root) in readers.iter_mut().zip(&roots) {
            reader.member(root, "was", ValueReader::names);
            blueprint.apply(root, reader, definitions, &mut lookup);
        }
        if let Some(reader) = readers.last_mut() {
            blueprint.check_own_links(reader, definitions.schemas);
        }
        let diagnostics = readers.into_iter().flat_map(ValueReader::finish).collect();
        EntityType { blueprint: Arc::new(blueprint), base, diagnostics, layers, uses, depth }
    }
}
