//! Component schemas, and the set of them that a project may use.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{AssetKind, FieldSchema, FieldType, Hint, Name, NameMap, Record, Value};

/// Which guests a host replicates a component to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Replication {
    /// No one.
    #[default]
    None,
    /// Every guest.
    All,
    /// The guest whose seat the entity has.
    Owner,
}

impl Replication {
    /// Each case with its keyword in a schema file.
    pub const KEYWORDS: [(&str, Self); 3] = [("none", Self::None), ("all", Self::All), ("owner", Self::Owner)];

    /// The keyword in a schema file.
    pub fn name(self) -> &'static str {
        Self::KEYWORDS[self as usize].0
    }
}

/// Where the values of a component of `game` are kept between runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Retention {
    /// In saved games.
    #[default]
    Saves,
    /// In the player's settings, which outlive `load` and `new_game` and reach no guest.
    Settings,
}

impl Retention {
    /// Each case with its keyword in a schema file.
    pub const KEYWORDS: [(&str, Self); 2] = [("saves", Self::Saves), ("settings", Self::Settings)];

    /// The keyword in a schema file.
    pub fn name(self) -> &'static str {
        Self::KEYWORDS[self as usize].0
    }
}

/// A component's description, whether it was declared in Rust or in JSON.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Schema {
    /// The key in content files.
    pub name: Name,
    /// What the component does, for a designer.
    pub doc: String,
    /// The component's heading in the matrix.
    pub group: Name,
    /// The fields, in display order.
    pub fields: Vec<FieldSchema>,
    /// Components that are added along with this one.
    pub requires: Vec<Name>,
    /// Earlier names, still read.
    pub was: Vec<Name>,
    /// Among logical components, higher sees a message first.
    pub priority: i64,
    /// The concrete components that this one extends and stands in for, nearest first. Their fields come first in `fields`.
    pub bases: Vec<Name>,
    /// Whether the component exists only to be extended, so that no entity can have it.
    pub is_abstract: bool,
    /// Which guests receive the component.
    pub sync: Replication,
    /// Where the component is stored when the entity `game` has it.
    pub keep: Retention,
    /// Like `bases`, but including abstract components.
    pub ancestors: Vec<Name>,
    /// The list of rules that the component is made of, with those of its bases.
    pub rules: Option<Value>,
    /// Whether the component gets a `start` of its own when it is added to an entity that has started.
    pub starts_when_added: bool,
    /// Whether a world remembers the removal of its entity and the changes to its fields, even over a restart.
    pub persists: bool,
}

impl Schema {
    /// A schema with only a name and fields.
    pub fn new(name: &str, fields: Vec<FieldSchema>) -> Self {
        Self {
            name: name.into(),
            doc: String::new(),
            group: "Project".into(),
            fields,
            requires: Vec::new(),
            was: Vec::new(),
            priority: 0,
            bases: Vec::new(),
            is_abstract: false,
            sync: Replication::None,
            keep: Retention::Saves,
            ancestors: Vec::new(),
            rules: None,
            starts_when_added: false,
            persists: false,
        }
    }

    /// The farthest concrete component that this one extends, or else itself. An entity has one component for each.
    pub fn root_base(&self) -> &Name {
        self.bases.last().unwrap_or(&self.name)
    }

    /// Whether the component is the engine's working state, which no designer adds or sees.
    pub fn is_private(&self) -> bool {
        self.name.starts_with('_')
    }

    /// Whether this is the component called `name`, or stands in for it.
    #[inline]
    pub fn serves_as(&self, name: &str) -> bool {
        self.name == name || self.bases.iter().any(|base| base == name)
    }

    /// The field that `name` means, with its index.
    pub fn field(&self, name: &str) -> Option<(usize, &FieldSchema)> {
        FieldSchema::find(&self.fields, name)
    }

    /// The fields that a designer can write, and that have an effect given the other `values`.
    pub fn fields_in_use<'a>(&'a self, values: &'a Record) -> impl Iterator<Item = &'a FieldSchema> {
        let selector = self.fields.iter().find(|field| matches!(field.ty, FieldType::Enum(_)));
        let case = selector.and_then(|field| values.get(&field.name)?.as_text());
        let has_effect = move |field: &FieldSchema| {
            field.only_for.is_empty() || field.only_for.iter().any(|only| Some(only.as_str()) == case)
        };
        self.fields.iter().filter(move |field| !field.runtime && has_effect(field))
    }

    /// The name of the field that names a shader, and of the one with the values of its parameters, if there are such.
    pub fn shader_fields(&self) -> Option<[&Name; 2]> {
        let params = self.fields.iter().find(|field| field.hint == Some(Hint::ShaderParams))?;
        let shader = self.fields.iter().find(|field| field.ty == FieldType::Asset(AssetKind::Shader))?;
        Some([&shader.name, &params.name])
    }

    /// The component with nothing written.
    pub fn defaults(&self) -> Record {
        FieldSchema::defaults(&self.fields)
    }
}

/// The components that a project may use, in the order in which they were registered.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Schemas(NameMap<Arc<Schema>>);

impl Schemas {
    /// Adds a schema, or replaces the schema of the same name.
    pub fn insert(&mut self, schema: Arc<Schema>) {
        self.0.insert(schema.name.clone(), schema);
    }

    /// The schema with this current or former name.
    pub fn get(&self, name: &str) -> Option<&Arc<Schema>> {
        self.0.get(name).or_else(|| self.iter().find(|schema| schema.was.iter().any(|old| old == name)))
    }

    /// The index and the schema with this current name.
    pub fn get_full(&self, name: &str) -> Option<(usize, &Arc<Schema>)> {
        self.0.get_full(name).map(|(index, _, schema)| (index, schema))
    }

    /// The schema at `index`.
    #[inline]
    pub fn at(&self, index: usize) -> Option<&Arc<Schema>> {
        self.0.get_index(index).map(|(_, schema)| schema)
    }

    /// All schemas.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<Schema>> {
        self.0.values()
    }

    /// The schemas that are not private under their headings, each heading where its first member was registered.
    pub fn grouped(&self) -> Vec<(&Name, Vec<&Arc<Schema>>)> {
        let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
        for schema in self.iter().filter(|schema| !schema.is_private()) {
            groups.entry(&schema.group).or_default().push(schema);
        }
        groups.into_iter().collect()
    }

    /// The components that `components` require, directly or not, and do not include.
    pub fn missing_requirements<'a>(&self, components: impl IntoIterator<Item = &'a Name>) -> Vec<&Arc<Schema>> {
        let mut present: Vec<&Arc<Schema>> = components.into_iter().filter_map(|name| self.get(name)).collect();
        let given = present.len();
        let mut next = 0;
        while let Some(&schema) = present.get(next) {
            for required in schema.requires.iter().filter_map(|name| self.get(name)) {
                if !required.is_abstract && !present.iter().any(|known| known.serves_as(&required.name)) {
                    present.push(required);
                }
            }
            next += 1;
        }
        present.split_off(given)
    }
}
