//! Where a subject's components and values come from.

use std::sync::Arc;

use weft_engine::prelude::*;
use weft_engine::tooling::{EntitySpec, File, Step};

use super::{Model, Scope, Subject, plain};

/// What one file writes about a subject, or about a type that it inherits from.
pub(super) struct Layer {
    pub owner: Subject,
    pub file: Name,
    pub path: Vec<Step>,
    pub record: Record,
}

/// How a subject has a component.
#[derive(Clone, Debug, PartialEq)]
pub enum Presence {
    Absent,
    Own,
    Inherited(Subject),
    Overridden(Subject),
    /// No layer writes it, but another component needs it.
    Required,
    Removed(Subject),
}

/// A subject as resolved, with its layers from the topmost down.
pub struct Layers<'a> {
    pub subject: Subject,
    pub spec: Arc<EntitySpec>,
    model: &'a Model,
    pub(super) all: Vec<Layer>,
    /// The first so many are written at the subject or inside its parents; the rest are its type's.
    pub(super) placed: usize,
}

impl Model {
    pub fn layers(&self, subject: &Subject) -> Layers<'_> {
        let spec = self.spec(subject).unwrap_or_default();
        let mut all = match (subject.as_part(), &subject.scope) {
            (Some((parent, name)), _) => {
                self.layers(&parent).all.iter().filter_map(|layer| layer.child(name)).collect()
            }
            (None, Scope::World(_)) => self.entry_layers(subject),
            (None, _) => self.file_layers(subject).collect(),
        };
        let placed = all.len();
        let types =
            spec.type_name.iter().flat_map(|name| self.ancestry(name)).skip(usize::from(subject.as_type().is_some()));
        types.for_each(|name| all.extend(self.file_layers(&Subject::of_type(name))));
        Layers { subject: subject.clone(), spec, model: self, all, placed }
    }

    fn file_layers(&self, owner: &Subject) -> impl Iterator<Item = Layer> {
        self.files_of(&owner.scope).iter().rev().filter_map(|file| Layer::at(owner, file, Vec::new()))
    }

    fn entry_layers(&self, subject: &Subject) -> Vec<Layer> {
        let Scope::World(world) = &subject.scope else { return Vec::new() };
        let top = self.worlds.get(world).and_then(|world| world.source_of(&subject.id));
        let layer = |file: &Arc<File>| {
            let has_id = |entry: &Value| entry.get("id").and_then(Value::as_text) == Some(&subject.id);
            let place = top.filter(|(top, _)| Arc::ptr_eq(top, file)).map(|(_, place)| place);
            let place = place.or_else(|| file.root()?.get("entities")?.as_list()?.iter().position(has_id))?;
            Layer::at(subject, file, vec!["entities".into(), place.into()])
        };
        self.files_of(&subject.scope).iter().rev().filter_map(layer).collect()
    }

    /// Every subject of the project that takes values from `source`.
    pub fn heirs(&self, source: &Subject) -> Vec<Layers<'_>> {
        let scopes = self
            .worlds
            .keys()
            .cloned()
            .map(Scope::World)
            .chain(self.types.keys().cloned().map(Scope::Type))
            .chain([Scope::Game]);
        let subjects =
            scopes.flat_map(|scope| self.specs(&scope).keys().map(|id| scope.subject(id)).collect::<Vec<_>>());
        let layers = subjects.filter(|subject| subject != source).map(|subject| self.layers(&subject));
        layers.filter(|layers| layers.all.iter().any(|layer| layer.owner == *source)).collect()
    }

    /// The subject and the component that a place in a file is about.
    pub fn subject_at(&self, file: &str, path: &[Step]) -> Option<(Subject, Option<Name>)> {
        let scope = self.scope_of(file)?;
        let (mut subject, mut rest) = match (&scope, path) {
            (Scope::World(name), [_, Step::Index(place), rest @ ..]) => {
                let world = self.worlds.get(name)?;
                let is_there =
                    |id: &&Name| world.source_of(id).is_some_and(|(source, at)| source.path() == file && at == *place);
                (scope.subject(world.entities.keys().find(is_there)?), rest)
            }
            _ => (scope.root()?, path),
        };
        loop {
            match rest {
                [Step::Key(key), Step::Key(name), further @ ..] if key == "children" => {
                    (subject, rest) = (subject.part(name), further)
                }
                [Step::Key(key), Step::Key(name), ..] if key == "components" => {
                    return Some((subject, Some(name.clone())));
                }
                _ => return Some((subject, None)),
            }
        }
    }
}

impl Layer {
    fn at(owner: &Subject, file: &File, path: Vec<Step>) -> Option<Self> {
        let record = plain::lookup(file.root()?, &path)?.as_record()?.clone();
        Some(Self { owner: owner.clone(), file: file.path().clone(), path, record })
    }

    fn child(&self, name: &str) -> Option<Self> {
        let record = self.record.get("children")?.get(name)?.as_record()?.clone();
        let path = [&self.path[..], &plain::steps(["children", name])].concat();
        Some(Self { owner: self.owner.part(name), file: self.file.clone(), path, record })
    }

    fn components(&self) -> impl Iterator<Item = (&Name, &Value)> {
        self.record.get("components").and_then(Value::as_record).into_iter().flat_map(Record::iter)
    }
}

/// Whether what is written under `key` goes to this component: it is its name, an earlier one, or a base's.
pub(super) fn is_key_of(schemas: &Schemas, key: &str, schema: &Schema) -> bool {
    key == schema.name
        || (!schema.was.is_empty() || !schema.bases.is_empty())
            && schemas.get(key).is_some_and(|named| schema.serves_as(&named.name))
}

impl Layers<'_> {
    /// What each layer writes for a component, from the top down.
    fn writings<'s: 'k, 'k>(&'s self, schema: &'k Schema) -> impl Iterator<Item = (&'s Layer, &'s Value)> {
        let of_layer = move |layer: &'s Layer| {
            layer
                .components()
                .filter(move |(key, _)| is_key_of(&self.model.schemas, key, schema))
                .map(move |(_, value)| (layer, value))
        };
        self.all.iter().flat_map(of_layer)
    }

    fn is_own(&self, layer: &Layer) -> bool {
        layer.owner == self.subject
    }

    /// The nearest type that gives the subject this component, whether or not the subject removes it.
    pub fn giver(&self, schema: &Schema) -> Option<&Subject> {
        let (layer, value) = self.writings(schema).find(|(layer, _)| !self.is_own(layer))?;
        (*value != Value::Null).then_some(&layer.owner)
    }

    pub fn presence(&self, schema: &Schema) -> Presence {
        let own = self.writings(schema).next().filter(|(layer, _)| self.is_own(layer)).map(|(_, value)| value);
        match (self.spec.component(&schema.name).is_some(), own, self.giver(schema).cloned()) {
            (false, Some(Value::Null), Some(giver)) => Presence::Removed(giver),
            (false, ..) => Presence::Absent,
            (true, Some(Value::Null), _) | (true, None, None) => Presence::Required,
            (true, Some(_), None) => Presence::Own,
            (true, Some(own), Some(giver)) if !plain::is_blank(own) => Presence::Overridden(giver),
            (true, _, Some(giver)) => Presence::Inherited(giver),
        }
    }

    /// Who writes a field's value; `None` if it is the schema's default.
    pub fn source(&self, schema: &Schema, field: &FieldSchema) -> Option<&Subject> {
        let mut written = self.writings(schema).map_while(|(layer, value)| Some((layer, value.as_record()?)));
        written.find(|(_, record)| record.iter().any(|(key, _)| field.answers_to(key))).map(|(layer, _)| &layer.owner)
    }

    pub fn describe_source(&self, schema: &Schema, field: &FieldSchema) -> String {
        match self.source(schema, field) {
            Some(source) if *source == self.subject => "Set here".into(),
            Some(source) => format!("Inherited from {source}"),
            None => format!("The default of {}", schema.name),
        }
    }

    pub fn overrides(&self, schema: &Schema, field: &FieldSchema) -> bool {
        self.source(schema, field) == Some(&self.subject)
    }

    /// The nearest type, or child of one, that the subject inherits from.
    pub fn parent_type(&self) -> Option<&Subject> {
        self.all.iter().find(|layer| !self.is_own(layer)).map(|layer| &layer.owner)
    }

    /// What the subject's own layer has under a key, sound or not.
    pub fn written(&self, key: &str) -> Option<&Value> {
        self.all.iter().filter(|layer| self.is_own(layer)).find_map(|layer| layer.record.get(key))
    }

    /// Whether it is a child that its parent has from a type.
    pub fn is_inherited_part(&self) -> bool {
        self.all[..self.placed].iter().any(|layer| !self.is_own(layer))
    }

    /// The children that the subject has from a type, and removes.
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
        let own = self.all.iter().filter(|layer| self.is_own(layer)).flat_map(Layer::components);
        own.map(|(name, _)| name).filter(|name| self.model.schemas.get(name).is_none()).collect()
    }

    /// What is wrong with what the subject writes for a component, each with its path below that.
    pub fn problems(&self, component: &str) -> Vec<(&Diagnostic, &[Step])> {
        let (all, inner) = (&self.model.diagnostics, plain::steps(["components", component]));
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
