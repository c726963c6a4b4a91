//! What is known of a value. Scripts have no types, so this is as much as the schemas and the function table tell.

use weft_engine::content::{EntityType, ProjectFile};
use weft_engine::prelude::{FieldSchema, FieldType, Hint, Schema};
use weft_engine::script::ValueKind;

use crate::document::Symbol;

/// A field of a component, a member of a record, or an item of either.
#[derive(Clone)]
pub struct FieldRef<'a> {
    pub symbol: Symbol,
    pub schema: &'a FieldSchema,
    /// The field's own hint, or the hint of the list that holds it.
    pub hint: Option<Hint>,
}

impl<'a> FieldRef<'a> {
    /// The field `schema`, which is one of `siblings`.
    pub fn new(symbol: Symbol, schema: &'a FieldSchema, siblings: &[FieldSchema]) -> Self {
        Self { symbol, schema, hint: if schema.names_entity(siblings) { Some(Hint::Id) } else { schema.hint } }
    }
}

/// What an expression holds, or what its place asks for.
#[derive(Clone, Default)]
pub enum InferredType<'a> {
    #[default]
    Unknown,
    Kind(ValueKind),
    /// The entity `this`, with the script's component.
    This(Option<&'a Schema>),
    Game,
    /// The result of `entity_type`.
    TypeValues(&'a EntityType),
    Component(&'a Schema),
    Field(FieldRef<'a>),
    /// The `kind` of a variant field.
    Case(FieldRef<'a>),
    /// The message with this name.
    Message(&'a str),
    /// The data of the message with this name.
    Data(&'a str),
    /// The data of `start` in the world with this name.
    StartData(&'a str),
    /// An id in the world with this name.
    IdIn(&'a str),
    /// Text that is one of these.
    OneOf(&'static [&'static str]),
    /// The animation of a sprite sheet.
    Animation,
    /// A map that is written with these keys.
    Map(std::rc::Rc<[&'a str]>),
    /// A map with these members and their help.
    Record(&'static [(&'static str, ValueKind, &'static str)]),
    /// A part of a data table, by the keys that lead to it. `None` is any item.
    Table(&'a ProjectFile, Vec<Option<&'a str>>),
}

impl<'a> InferredType<'a> {
    /// The kind that functions see. [`ValueKind::Any`] if it is not known.
    pub fn kind(&self) -> ValueKind {
        match self {
            Self::Unknown | Self::Table(..) => ValueKind::Any,
            Self::Kind(kind) => *kind,
            Self::This(_) | Self::Game => ValueKind::Entity,
            Self::TypeValues(_) => ValueKind::TypeValues,
            Self::Message(_) => ValueKind::Message,
            Self::Component(_) | Self::Data(_) | Self::StartData(_) | Self::Map(_) | Self::Record(_) => ValueKind::Map,
            Self::Case(_) | Self::IdIn(_) | Self::OneOf(_) | Self::Animation => ValueKind::Text,
            Self::Field(field) => match field.schema.ty {
                FieldType::Bool => ValueKind::Bool,
                FieldType::Int => ValueKind::Int,
                FieldType::Float => ValueKind::Number,
                FieldType::Text | FieldType::Enum(_) | FieldType::Asset(_) | FieldType::Type | FieldType::World => {
                    ValueKind::Text
                }
                FieldType::Vec2 => ValueKind::Vec2,
                FieldType::Color => ValueKind::Color,
                FieldType::Entity => ValueKind::OptionalEntity,
                FieldType::List(_) => ValueKind::Array,
                FieldType::Record(_) | FieldType::Variant(_) => ValueKind::Map,
                FieldType::Cells | FieldType::Any => ValueKind::Any,
            },
        }
    }

    /// The type of an item of this value.
    pub fn item(&self) -> Self {
        match self {
            Self::Kind(ValueKind::Entities) => Self::Kind(ValueKind::Entity),
            Self::Kind(ValueKind::Names(named)) => Self::Kind(ValueKind::Named(*named)),
            Self::Kind(ValueKind::Range) => Self::Kind(ValueKind::Int),
            Self::Field(field) if let FieldType::List(item) = &field.schema.ty => {
                Self::Field(FieldRef { symbol: field.symbol.clone(), schema: item, hint: item.hint.or(field.hint) })
            }
            _ => self.table_step(None),
        }
    }

    /// The part of a table that lies one key or item further in.
    pub fn table_step(&self, key: Option<&'a str>) -> Self {
        /// Each step copies the path, so a long chain must not make it long.
        const MAX_STEPS: usize = 16;
        match self {
            Self::Table(file, steps) if steps.len() < MAX_STEPS => Self::Table(file, [&steps[..], &[key]].concat()),
            _ => Self::Unknown,
        }
    }
}

/// The kind that stands for all those that are the same value to a function.
pub fn family(kind: ValueKind) -> ValueKind {
    use ValueKind::*;
    match kind {
        Int => Number,
        TextOrChar | Color | Named(_) => Text,
        Entities | Names(_) => Array,
        Data | StartData | Fields | Components => Map,
        OptionalEntity => Entity,
        other => other,
    }
}

/// Whether a value of the kind `given` may fit a parameter of the kind `wanted`.
pub fn accepts(wanted: ValueKind, given: ValueKind) -> bool {
    use ValueKind::*;
    matches!((wanted, given), (Any, _) | (_, Any) | (TextOrChar, Char)) || family(wanted) == family(given)
}
