//! What a field may hold: its type, range, default and documentation.

use glam::Vec2;

use super::{Cells, Color, Hint, List, Name, Record, Value};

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
    /// A recording, a MIDI file or a cue.
    Sound,
    /// A set of tiles.
    Tileset,
    /// Rules that place tiles.
    TileRules,
    /// Tracks of keyframes.
    Sequence,
    /// A shader for a material.
    Shader,
    /// A story in Ink.
    Story,
    /// A sound that is no cue.
    Recording,
}

impl AssetKind {
    /// The extensions of files of this kind, with their dots.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Any => &[""],
            Self::Image => &[".png", ".jpg", ".jpeg", ".webp", ".sheet.json"],
            Self::Tileset => &[".tileset.json"],
            Self::TileRules => &[".tilerules.json"],
            Self::Sequence => &[".sequence.json"],
            Self::Shader => &[".wgsl"],
            Self::Story => &[".ink"],
            Self::Font => &[".ttf", ".otf"],
            Self::Recording => &[".wav", ".ogg", ".mp3", ".flac", ".mid"],
            Self::Sound => &[".wav", ".ogg", ".mp3", ".flac", ".mid", ".sound.json"],
        }
    }

    /// Whether `path` names a file of this kind.
    pub fn accepts(self, path: &str) -> bool {
        let path = path.to_ascii_lowercase();
        self.extensions().iter().any(|extension| path.ends_with(extension))
    }
}

/// One field of a component or record.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldSchema {
    /// The key in content files.
    pub name: Name,
    /// What the field holds.
    pub ty: FieldType,
    /// The value where none is written.
    pub default: Value,
    /// The least number allowed, for each part of a vector too.
    pub min: Option<f64>,
    /// The greatest number allowed.
    pub max: Option<f64>,
    /// What the field means, for a designer.
    pub doc: String,
    /// Shown after a number.
    pub unit: Name,
    /// Earlier names, still read.
    pub was: Vec<Name>,
    /// Working state: hashed and dumped, but never authored or patched.
    pub runtime: bool,
    /// Runtime state that each machine of a shared game works out for itself.
    pub local: bool,
    /// A setting that few designers change. The inspector keeps it behind More until it is set.
    pub advanced: bool,
    /// The editor keeps this size, radius or offset fitted to the entity's picture until a designer sets it.
    pub fits_picture: bool,
    /// How an editor should present the field.
    pub hint: Option<Hint>,
    /// The cases of the component's first enum for which the field has an effect. Empty means all cases.
    pub only_for: Vec<Name>,
    /// Whether a [`Formula`](super::Formula) may stand in place of the value.
    pub computed: bool,
    /// Of a list of records, the member that names an item. Named items merge over the layers.
    pub key: Option<Name>,
}

impl FieldSchema {
    /// A field with its type's zero as the default.
    pub fn new(name: &str, ty: FieldType) -> Self {
        Self {
            name: name.into(),
            default: ty.zero(),
            ty,
            min: None,
            max: None,
            doc: String::new(),
            unit: Name::default(),
            was: Vec::new(),
            runtime: false,
            local: false,
            advanced: false,
            fits_picture: false,
            hint: None,
            only_for: Vec::new(),
            computed: false,
            key: None,
        }
    }

    /// Whether the field is working state that no designer sees.
    pub fn is_private(&self) -> bool {
        self.name.starts_with('_')
    }

    /// Whether `name` is this field's name or an earlier one.
    pub fn has_name(&self, name: &str) -> bool {
        self.name == name || self.was.iter().any(|old| old == name)
    }

    /// Whether the field holds an entity's id as text, as a door's `at` does. `siblings` are its record's fields.
    pub fn names_entity(&self, siblings: &[Self]) -> bool {
        let is_door = || self.name == "at" && siblings.iter().any(|field| field.ty == FieldType::World);
        self.hint == Some(Hint::Id) || self.hint.is_none() && self.ty == FieldType::Text && is_door()
    }

    /// The field of `fields` that `name` means. A current name wins over a former name.
    pub fn find<'a>(fields: &'a [Self], name: &str) -> Option<(usize, &'a Self)> {
        let indexed = || fields.iter().enumerate();
        indexed().find(|(_, field)| field.name == name).or_else(|| indexed().find(|(_, field)| field.has_name(name)))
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

impl Hint {
    /// Whether the hint means anything on a field of this type.
    pub fn fits(self, ty: &FieldType) -> bool {
        match self {
            Self::Position
            | Self::Scale
            | Self::Size
            | Self::Offset
            | Self::Point
            | Self::Path
            | Self::Destination
            | Self::Gravity => *ty == FieldType::Vec2,
            Self::Reach | Self::Across | Self::Rise => matches!(ty, FieldType::Float | FieldType::Int),
            Self::Aim => matches!(ty, FieldType::Vec2 | FieldType::Float),
            Self::Route | Self::Polyline => Self::Points.fits(ty),
            Self::Rotation | Self::Radius | Self::JumpHeight | Self::RunSpeed | Self::GravityScale => {
                *ty == FieldType::Float
            }
            Self::Points => matches!(ty, FieldType::List(item) if item.ty == FieldType::Vec2),
            Self::Operand | Self::ComponentValues | Self::ShaderParams => *ty == FieldType::Any,
            Self::Rules => matches!(ty, FieldType::List(_)),
            _ => *ty == FieldType::Text,
        }
    }
}
