//! Where a subject's components and values come from: its own layers, and the layers of the types that it inherits.

use std::sync::Arc;

use weft_engine::content::{EntitySpec, PathSegment, ProjectFile};
use weft_engine::prelude::*;

use super::Model;
use super::subject::{EditScope, EditSubject};
use crate::document::plain;

/// What one file writes about a subject, or about a type that it inherits from.
pub(in crate::document) struct SourceLayer {
    pub owner: EditSubject,
    pub file: Name,
    pub path: Vec<PathSegment>,
    pub record: Record,
}

/// How a subject has a component.
#[derive(Clone, Debug, PartialEq)]
pub enum Presence {
    /// The subject lacks the component.
    Absent,
    /// Only the subject's own layer writes the component.
    Own,
    /// The component comes from this type, unchanged.
    Inherited(EditSubject),
    /// The component comes from this type, and the subject overrides some fields.
    Overridden(EditSubject),
    /// No layer writes the component, but another component requires it.
    Required,
    /// This type has the component, and the subject removes it.
    Removed(EditSubject),
}

/// A resolved subject, with its layers from the topmost down.
pub struct LayerStack<'a> {
    pub subject: EditSubject,
    pub spec: Arc<EntitySpec>,
    model: &'a Model,
    pub(in crate::document) all: Vec<SourceLayer>,
    /// How many leading layers are written at the subject or inside its parents. The other layers belong to its type.
    pub(in crate::document) placed_count: usize,
}

impl Model {
    /// Collects the layers of a subject.
    pub fn layers(&self, subject: &EditSubject) -> LayerStack<'_> {
        let spec = self.spec(subject).unwrap_or_default();
        let mut all = match (subject.as_child(), &subject.scope) {
            (Some((parent, name)), _) => {
                self.layers(&parent).all.iter().filter_map(|layer| layer.child(name)).collect()
            }
            (None, EditScope::World(_)) => self.entry_layers(subject),
            (None, _) => self.file_layers(subject).collect(),
        };
        let placed_count = all.len();
        let types =
            spec.type_name.iter().flat_map(|name| self.ancestry(name)).skip(usize::from(subject.as_type().is_some()));
        for name in types {
            all.extend(self.file_layers(&EditSubject::of_type(name)));
        }
        LayerStack { subject: subject.clone(), spec, model: self, all, placed_count }
    }

    fn file_layers(&self, owner: &EditSubject) -> impl Iterator<Item = SourceLayer> {
        self.files_of(&owner.scope).iter().rev().filter_map(|file| SourceLayer::at(owner, file, Vec::new()))
    }

    fn entry_layers(&self, subject: &EditSubject) -> Vec<SourceLayer> {
        let EditScope::World(world) = &subject.scope else { return Vec::new() };
        let sources = self.worlds.get(world).into_iter().flat_map(|world| world.sources_of(&subject.id));
        let layer = |(file, index): (&Arc<ProjectFile>, usize)| {
            SourceLayer::at(subject, file, vec!["entities".into(), index.into()])
        };
        sources.rev().filter_map(layer).collect()
    }

    /// Every subject of the project that inherits values from `source`.
    pub fn inheritors(&self, source: &EditSubject) -> Vec<LayerStack<'_>> {
        let mut all = self.all_layers();
        all.retain(|layers| layers.subject != *source && layers.all.iter().any(|layer| layer.owner == *source));
        all
    }

    /// Every subject of the project that has a component.
    pub fn holders_of(&self, component: &str) -> Vec<LayerStack<'_>> {
        let mut all = self.all_layers();
        all.retain(|layers| layers.spec.component(component).is_some());
        all
    }

    fn all_layers(&self) -> Vec<LayerStack<'_>> {
        let scopes = self
            .worlds
            .keys()
            .cloned()
            .map(EditScope::World)
            .chain(self.types.keys().cloned().map(EditScope::Type))
            .chain([EditScope::Game]);
        let subjects =
            scopes.flat_map(|scope| self.specs(&scope).keys().map(|id| scope.subject(id)).collect::<Vec<_>>());
        subjects.map(|subject| self.layers(&subject)).collect()
    }

    /// The subject and the component that a path in a file leads to.
    pub fn subject_at(&self, file: &str, path: &[PathSegment]) -> Option<(EditSubject, Option<Name>)> {
        let scope = self.scope_of(file)?;
        let (mut subject, mut rest) = match (&scope, path) {
            (EditScope::World(name), [_, PathSegment::Index(index), rest @ ..]) => {
                (scope.subject(self.worlds.get(name)?.id_at(file, *index)?), rest)
            }
            _ => (scope.root()?, path),
        };
        loop {
            match rest {
                [PathSegment::Key(key), PathSegment::Key(name), further @ ..] if key == "children" => {
                    subject = subject.child(name);
                    rest = further;
                }
                [PathSegment::Key(key), PathSegment::Key(name), ..] if key == "components" => {
                    return Some((subject, Some(name.clone())));
                }
                _ => return Some((subject, None)),
            }
        }
    }
}

impl SourceLayer {
    fn at(owner: &EditSubject, file: &ProjectFile, path: Vec<PathSegment>) -> Option<Self> {
        let record = file.document()?.get(&path)?.as_record()?.clone();
        Some(Self { owner: owner.clone(), file: file.path().clone(), path, record })
    }

    fn child(&self, name: &str) -> Option<Self> {
        let record = self.record.get("children")?.get(name)?.as_record()?.clone();
        let path = [&self.path[..], &plain::steps(["children", name])].concat();
        Some(Self { owner: self.owner.child(name), file: self.file.clone(), path, record })
    }

    fn components(&self) -> impl Iterator<Item = (&Name, &Value)> {
        self.record.get("components").and_then(Value::as_record).into_iter().flat_map(Record::iter)
    }
}

/// Whether `key` in `components` refers to `schema`: by its name, an earlier name, or the name of a base.
pub fn is_key_of(schemas: &Schemas, key: &str, schema: &Schema) -> bool {
    key == schema.name
        || (!schema.was.is_empty() || !schema.bases.is_empty())
            && schemas.get(key).is_some_and(|named| schema.serves_as(&named.name))
}

impl LayerStack<'_> {
    /// What each layer writes for a component, from the top down.
    fn component_entries<'s: 'k, 'k>(
        &'s self,
        schema: &'k Schema,
    ) -> impl Iterator<Item = (&'s SourceLayer, &'s Value)> {
        let of_layer = move |layer: &'s SourceLayer| {
            layer
                .components()
                .filter(move |(key, _)| is_key_of(&self.model.schemas, key, schema))
                .map(move |(_, value)| (layer, value))
        };
        self.all.iter().flat_map(of_layer)
    }

    /// Each layer that writes a field, from the top down, with the path and the value that it has there.
    pub(super) fn writers(
        &self,
        schema: &Schema,
        field: &FieldSchema,
    ) -> Vec<(&SourceLayer, Vec<PathSegment>, &Value)> {
        let mut found = Vec::new();
        for layer in &self.all {
            for (key, written) in layer.components().filter(|(key, _)| is_key_of(&self.model.schemas, key, schema)) {
                let Some(record) = written.as_record() else { return found };
                if let Some((name, value)) = record.iter().find(|(name, _)| field.has_name(name)) {
                    found.push((layer, [&layer.path[..], &plain::steps(["components", key, name])].concat(), value));
                }
            }
        }
        found
    }

    fn is_own(&self, layer: &SourceLayer) -> bool {
        layer.owner == self.subject
    }

    /// The nearest type that gives the subject this component, whether or not the subject removes it.
    pub fn provider(&self, schema: &Schema) -> Option<&EditSubject> {
        let (layer, value) = self.component_entries(schema).find(|(layer, _)| !self.is_own(layer))?;
        (*value != Value::Null).then_some(&layer.owner)
    }

    /// How the subject has a component.
    pub fn presence(&self, schema: &Schema) -> Presence {
        let own = self.component_entries(schema).next().filter(|(layer, _)| self.is_own(layer)).map(|(_, value)| value);
        match (self.spec.component(&schema.name).is_some(), own, self.provider(schema).cloned()) {
            (false, Some(Value::Null), Some(provider)) => Presence::Removed(provider),
            (false, ..) => Presence::Absent,
            (true, Some(Value::Null), _) | (true, None, None) => Presence::Required,
            (true, Some(_), None) => Presence::Own,
            (true, Some(own), Some(provider)) if !plain::is_empty_container(own) => Presence::Overridden(provider),
            (true, _, Some(provider)) => Presence::Inherited(provider),
        }
    }

    /// The subject whose layer writes a field's value. `None` if the value is the schema's default.
    pub fn source(&self, schema: &Schema, field: &FieldSchema) -> Option<&EditSubject> {
        let mut written = self.component_entries(schema).map_while(|(layer, value)| Some((layer, value.as_record()?)));
        written.find(|(_, record)| record.iter().any(|(key, _)| field.has_name(key))).map(|(layer, _)| &layer.owner)
    }

    /// Where a field's value comes from, in words for a designer.
    pub fn describe_source(&self, schema: &Schema, field: &FieldSchema) -> String {
        match self.source(schema, field) {
            Some(source) if *source == self.subject => "Set here".into(),
            Some(source) => format!("Inherited from {source}"),
            None => format!("The default of {}", schema.name),
        }
    }

    /// Whether the subject's own layer writes the field.
    pub fn overrides(&self, schema: &Schema, field: &FieldSchema) -> bool {
        self.source(schema, field) == Some(&self.subject)
    }

    /// The members that the subject's own layers write in a field.
    pub fn own_members(&self, schema: &Schema, field: &FieldSchema) -> Vec<&Name> {
        let own = self.writers(schema, field).into_iter().filter(|(layer, ..)| self.is_own(layer));
        own.filter_map(|(.., value)| value.as_record()).flat_map(Record::iter).map(|(name, _)| name).collect()
    }

    /// The nearest type, or child of one, that the subject inherits from.
    pub fn parent_type(&self) -> Option<&EditSubject> {
        self.all.iter().find(|layer| !self.is_own(layer)).map(|layer| &layer.owner)
    }

    /// The value of `key` in the subject's own layer, whether or not it is valid.
    pub fn written(&self, key: &str) -> Option<&Value> {
        self.all.iter().filter(|layer| self.is_own(layer)).find_map(|layer| layer.record.get(key))
    }

    /// Whether the subject is a child that its parent inherits from a type.
    pub fn is_inherited_child(&self) -> bool {
        self.all[..self.placed_count].iter().any(|layer| !self.is_own(layer))
    }

    /// The inherited children that the subject removes.
    pub fn removed_children(&self) -> Vec<&Name> {
        let own = self
            .all
            .iter()
            .filter(|layer| self.is_own(layer))
            .filter_map(|layer| layer.record.get("children")?.as_record());
        own.flat_map(Record::iter).filter(|(_, child)| **child == Value::Null).map(|(name, _)| name).collect()
    }

    /// The components that the subject writes and the project does not know. They stay in the file.
    pub fn unknown_components(&self) -> Vec<&Name> {
        let own = self.all.iter().filter(|layer| self.is_own(layer)).flat_map(SourceLayer::components);
        own.map(|(name, _)| name).filter(|name| self.model.schemas.get(name).is_none()).collect()
    }

    /// The diagnostics for what the subject writes for a component, each with its path inside the component.
    pub fn problems(&self, component: &str) -> Vec<(&Diagnostic, &[PathSegment])> {
        let all = &self.model.diagnostics;
        let inner = plain::steps(["components", component]);
        let mut found = Vec::new();
        for layer in self.all.iter().filter(|layer| self.is_own(layer)) {
            let in_file = all[all.partition_point(|other| other.file < layer.file)..]
                .iter()
                .take_while(|other| other.file == layer.file);
            found.extend(in_file.filter_map(|problem| {
                Some((problem, problem.path.strip_prefix(&layer.path[..])?.strip_prefix(&inner[..])?))
            }));
        }
        found
    }
}
