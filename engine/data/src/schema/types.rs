//! What a field may hold, and what a component is made of.

use std::sync::Arc;

use glam::Vec2;
use indexmap::IndexMap;

use super::{Cells, Color, Hint, List, Name, NameMap, Record, Value};

/// The type of a field.
#[derive(Clone, Debug, PartialEq)]
pub enum FieldType {
    /// True or false.
    Bool,
    /// A 64-bit whole number.
    Int,
    /// A finite 32-bit number.
    Float,
    /// Any text.
    Text,
    /// One of these names; the first is the default.
    Enum(Vec<Name>),
    /// Two floats.
    Vec2,
    /// A colour.
    Color,
    /// A file of the project.
    Asset(AssetKind),
    /// A weak link to an entity.
    Entity,
    /// The name of an entity type.
    Type,
    /// The name of a world.
    World,
    /// Any number of values of one type.
    List(Box<FieldSchema>),
    /// Named members.
    Record(Vec<FieldSchema>),
    /// One of several records, told apart by `kind`; the first is the default.
    Variant(Vec<(Name, Vec<FieldSchema>)>),
    /// The cells of a tile layer.
    Cells,
    /// Any JSON, for values whose type is known only where they are used.
    Any,
}

impl FieldType {
    /// The value of a field that declares no default.
    pub fn zero(&self) -> Value {
        match self {
            Self::Bool => Value::Bool(false),
            Self::Int => Value::Int(0),
            Self::Float => Value::Float(0.0),
            Self::Text => "".into(),
            Self::Enum(cases) => cases.first().cloned().map_or(Value::Null, Value::Text),
            Self::Vec2 => Value::Vec2(Vec2::ZERO),
            Self::Color => Value::Color(Color::WHITE),
            Self::Asset(_) | Self::Entity | Self::Type | Self::World | Self::Any => Value::Null,
            Self::List(_) => Value::List(List::default()),
            Self::Cells => Value::Cells(Cells::default()),
            Self::Record(fields) => Value::Record(FieldSchema::defaults(fields)),
            Self::Variant(cases) => cases
                .first()
                .map_or(Value::Null, |(kind, fields)| Value::Record(FieldSchema::variant_defaults(kind, fields))),
        }
    }

    /// The type's name in a schema file.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Float => "float",
            Self::Text => "text",
            Self::Enum(_) => "enum",
            Self::Vec2 => "vec2",
            Self::Color => "color",
            Self::Asset(_) => "asset",
            Self::Entity => "entity",
            Self::Type => "type",
            Self::World => "world",
            Self::List(_) => "list",
            Self::Record(_) => "record",
            Self::Variant(_) => "variant",
            Self::Cells => "cells",
            Self::Any => "any",
        }
    }
}

/// What an asset field accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AssetKind {
    /// Any file.
    Any,
    /// A picture or a sprite sheet.
    Image,
    /// A font.
    Font,
    /// A sound or music.
    Sound,
    /// A set of tiles.
    Tileset,
}

impl AssetKind {
    /// The endings of the file names of this kind.
    pub fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Any => &[""],
            Self::Image => &[".png", ".sheet.json"],
            Self::Tileset => &[".tileset.json"],
            Self::Font => &[".ttf", ".otf"],
            Self::Sound => &[".wav", ".ogg", ".mp3", ".flac", ".mid"],
        }
    }

    /// Whether `path` names a file of this kind.
    pub fn accepts(self, path: &str) -> bool {
        let path = path.to_ascii_lowercase();
        self.endings().iter().any(|ending| path.ends_with(ending))
    }
}

/// One field of a component or record.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldSchema {
    /// The key in content files.
    pub name: Name,
    /// What it holds.
    pub ty: FieldType,
    /// The value where none is written.
    pub default: Value,
    /// The least number allowed, for each part of a vector too.
    pub min: Option<f64>,
    /// The greatest number allowed.
    pub max: Option<f64>,
    /// What it means, for a designer.
    pub doc: String,
    /// Shown after a number.
    pub unit: Name,
    /// Earlier names, still read.
    pub was: Vec<Name>,
    /// Working state: hashed and dumped, but never authored or patched.
    pub runtime: bool,
    /// Runtime state that each machine of a shared game works out for itself.
    pub local: bool,
    /// Its meaning for an editor.
    pub hint: Option<Hint>,
    /// The cases of its component's first enum in which it has an effect; with none, all.
    pub only_for: Vec<Name>,
}

impl FieldSchema {
    /// A field with its type's zero as the default.
    pub fn new(name: &str, ty: FieldType) -> Self {
        let (default, (doc, unit, was, only_for)) = (ty.zero(), Default::default());
        Self {
            name: name.into(),
            ty,
            default,
            min: None,
            max: None,
            doc,
            unit,
            was,
            runtime: false,
            local: false,
            hint: None,
            only_for,
        }
    }

    /// Whether `name` is this field's name or an earlier one.
    pub fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.was.iter().any(|old| old == name)
    }

    /// Whether it holds an id as text, as a door's `at` does. `siblings` are the fields beside it.
    pub fn names_entity(&self, siblings: &[Self]) -> bool {
        let is_door = || self.name == "at" && siblings.iter().any(|field| field.ty == FieldType::World);
        self.hint == Some(Hint::Id) || self.hint.is_none() && self.ty == FieldType::Text && is_door()
    }

    /// The field of `fields` that `name` means. A present name wins over an earlier one.
    pub fn find<'a>(fields: &'a [Self], name: &str) -> Option<(usize, &'a Self)> {
        let numbered = || fields.iter().enumerate();
        numbered()
            .find(|(_, field)| field.name == name)
            .or_else(|| numbered().find(|(_, field)| field.answers_to(name)))
    }

    /// The record of the defaults of `fields`.
    pub fn defaults(fields: &[Self]) -> Record {
        fields.iter().map(|field| (field.name.clone(), field.default.clone())).collect()
    }

    /// The record of a variant's case with nothing written.
    pub fn variant_defaults(kind: &str, fields: &[Self]) -> Record {
        let defaults = fields.iter().map(|field| (field.name.clone(), field.default.clone()));
        std::iter::once(("kind".into(), kind.into())).chain(defaults).collect()
    }
}

/// Who is told of a component's changes over a network.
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
    /// Each with its word in a schema file.
    pub const WRITTEN: [(&str, Self); 3] = [("none", Self::None), ("all", Self::All), ("owner", Self::Owner)];

    /// Its word in a schema file.
    pub fn name(self) -> &'static str {
        Self::WRITTEN[self as usize].0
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
    /// Each with its word in a schema file.
    pub const WRITTEN: [(&str, Self); 2] = [("saves", Self::Saves), ("settings", Self::Settings)];

    /// Its word in a schema file.
    pub fn name(self) -> &'static str {
        Self::WRITTEN[self as usize].0
    }
}

/// A component's description. One written in Rust and one written in JSON look the same.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Schema {
    /// The key in content files.
    pub name: Name,
    /// What it does, for a designer.
    pub doc: String,
    /// The heading that it stands under in the matrix.
    pub group: Name,
    /// Its fields, in the order in which they are shown.
    pub fields: Vec<FieldSchema>,
    /// Components that are added along with it.
    pub requires: Vec<Name>,
    /// Earlier names, still read.
    pub was: Vec<Name>,
    /// Among logical components, higher sees a message first.
    pub priority: i64,
    /// The components that it extends and stands in for, nearest first. Their fields are its first ones.
    pub bases: Vec<Name>,
    /// It only lends fields, and no entity can have it.
    pub is_abstract: bool,
    /// Who is told of its changes.
    pub sync: Replication,
    /// Where it is kept when `game` has it.
    pub keep: Retention,
    /// All that it extends, nearest first, with the abstract ones.
    pub ancestors: Vec<Name>,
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
        }
    }

    /// Whether this is the component called `name`, or stands in for it.
    pub fn serves_as(&self, name: &str) -> bool {
        self.name == name || self.bases.iter().any(|base| base == name)
    }

    /// The field that `name` means, with its place.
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

    /// The component with nothing written.
    pub fn defaults(&self) -> Record {
        FieldSchema::defaults(&self.fields)
    }
}

/// The components that a project may use, in the order in which they were registered.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Schemas(NameMap<Arc<Schema>>);

impl Schemas {
    pub fn insert(&mut self, schema: Arc<Schema>) {
        self.0.insert(schema.name.clone(), schema);
    }

    /// The schema that `name` means, now or earlier.
    pub fn get(&self, name: &str) -> Option<&Arc<Schema>> {
        self.0.get(name).or_else(|| self.iter().find(|schema| schema.was.iter().any(|old| old == name)))
    }

    /// The schema with this present name, and its place.
    pub fn numbered(&self, name: &str) -> Option<(usize, &Arc<Schema>)> {
        self.0.get_full(name).map(|(place, _, schema)| (place, schema))
    }

    pub fn at(&self, place: usize) -> Option<&Arc<Schema>> {
        self.0.get_index(place).map(|(_, schema)| schema)
    }

    /// All schemas.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<Schema>> {
        self.0.values()
    }

    /// The schemas under their headings, each heading where its first member was registered.
    pub fn grouped(&self) -> Vec<(&Name, Vec<&Arc<Schema>>)> {
        let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
        self.iter().for_each(|schema| groups.entry(&schema.group).or_default().push(schema));
        groups.into_iter().collect()
    }

    /// All that `components` require, directly or not, and do not include.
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

/// Whether `name` may name a component, field, message or action.
pub fn is_valid_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.chars().all(|letter| matches!(letter, 'a'..='z' | '0'..='9' | '_'))
}
