//! What is known of a value before the script runs. Any value may also be `()`.

use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use weft_content::Blueprint;
use weft_data::schema::{FieldSchema, FieldType, Hint, Name, Schema};

use super::data_shape::DataShape;
use super::report::NamePattern;
use crate::syntax::{Literal, SourcePosition};
use crate::vm::{NamedKind, ValueKind};

/// A text with more possible values than this is unknown.
const MAX_TEXT_ORIGINS: usize = 64;
const MAX_ARRAY_DEPTH: usize = 4;

#[derive(Clone, Default, PartialEq)]
pub(super) enum Inferred<'a> {
    /// No value has reached this place yet.
    #[default]
    Never,
    Unknown,
    Unit,
    Bool,
    Int(IntFacts),
    /// With its value, if that is constant.
    Float(Option<f32>),
    /// An int or a float.
    Number,
    Char,
    /// With each value that it may have. Empty if those are unknown.
    Text(Rc<[TextOrigin]>),
    /// The name of something, such as `world_name()`, and whether that is certain.
    NameOf(NamedKind, bool),
    Vec2,
    Array(Rc<Self>),
    Map,
    Range,
    Function,
    Entity(FieldHolder),
    Component(ByAddress<'a, Schema>, FieldHolder),
    /// The value of a field whose schema says more than its type.
    Field(Rc<FieldPlace<'a>>),
    Message(MessageFamily),
    TypeValues(Option<ByAddress<'a, Blueprint>>),
    /// A list or a record of known shape, or a text from a table.
    Data(Arc<DataShape>),
}

/// A reference that equals only itself.
pub(super) struct ByAddress<'a, T>(pub &'a T);

impl<T> Clone for ByAddress<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for ByAddress<'_, T> {}

impl<T> PartialEq for ByAddress<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl<T> Deref for ByAddress<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct IntFacts {
    pub value: Option<i64>,
    /// The int is a multiple of this.
    pub factor: u64,
    /// The division that made the int, if it may have dropped a fraction.
    pub division: Option<IntDivision>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct IntDivision {
    pub position: SourcePosition,
    /// Whether `position` is that of a call, and the division is in the function of another script.
    pub is_in_call: bool,
    pub has_constant_divisor: bool,
    pub has_constant_result: bool,
}

impl IntFacts {
    pub const ANY: Self = Self { value: None, factor: 1, division: None };

    pub fn exactly(value: i64) -> Self {
        Self { value: Some(value), factor: value.unsigned_abs(), division: None }
    }

    pub fn join(self, other: Self) -> Self {
        let (mut factor, mut rest) = (self.factor, other.factor);
        while rest != 0 {
            (factor, rest) = (rest, factor % rest);
        }
        Self {
            value: self.value.filter(|_| self.value == other.value),
            factor,
            division: self.division.or(other.division),
        }
    }
}

/// One value that a text may have, and where it is written.
#[derive(Clone, PartialEq)]
pub(super) struct TextOrigin {
    pub pattern: NamePattern,
    pub position: SourcePosition,
    /// Whether it is a literal at the place of its use, or the value of a constant.
    pub is_renamable: bool,
}

impl TextOrigin {
    /// A word or a literal that stands at `position`.
    pub fn written(text: &Name, position: SourcePosition) -> Self {
        Self { pattern: NamePattern::exactly(text), position, is_renamable: true }
    }

    pub fn unknown() -> Self {
        Self { pattern: NamePattern::any(), position: SourcePosition::default(), is_renamable: false }
    }
}

/// Whose components and fields a value stands for.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub(super) enum FieldHolder {
    /// The entity whose handler runs.
    Own,
    Other,
    /// An unknown value that is used as an entity. A rename follows its names, but it causes no warning.
    Guessed,
}

/// A field of a component, or a part of such a field.
#[derive(Clone, PartialEq)]
pub(super) struct FieldPlace<'a> {
    /// The component, the field and any members.
    pub path: Vec<Name>,
    pub field: ByAddress<'a, FieldSchema>,
    /// The field's hint, or that of the list that it is an item of.
    pub hint: Option<Hint>,
    pub holder: FieldHolder,
    /// Whether this is the `kind` of the variant `field`.
    pub is_variant_kind: bool,
    /// False below a variant, whose cases may each have a member of one name.
    pub is_renamable: bool,
}

impl<'a> FieldPlace<'a> {
    pub fn of_component(schema: &Schema, field: &'a FieldSchema, holder: FieldHolder) -> Self {
        Self {
            path: vec![schema.name.clone(), field.name.clone()],
            field: ByAddress(field),
            hint: hint_among(field, &schema.fields),
            holder,
            is_variant_kind: false,
            is_renamable: true,
        }
    }

    pub fn member(&self, field: &'a FieldSchema, siblings: &[FieldSchema]) -> Self {
        let path = self.path.iter().chain([&field.name]).cloned().collect();
        let is_renamable = self.is_renamable && matches!(self.field.ty, FieldType::Record(_));
        Self { path, field: ByAddress(field), hint: hint_among(field, siblings), is_renamable, ..*self }
    }

    pub fn item(&self) -> Option<Self> {
        let FieldType::List(item) = &self.field.0.ty else { return None };
        Some(Self { field: ByAddress(item), hint: item.hint.or(self.hint), ..self.clone() })
    }

    pub fn has_members(&self) -> bool {
        matches!(self.field.ty, FieldType::Record(_) | FieldType::Variant(_)) && !self.is_variant_kind
    }

    pub fn is_certain(&self) -> bool {
        self.holder != FieldHolder::Guessed
    }

    pub fn label(&self) -> String {
        self.path.join(".")
    }
}

fn hint_among(field: &FieldSchema, siblings: &[FieldSchema]) -> Option<Hint> {
    if field.names_entity(siblings) { Some(Hint::Id) } else { field.hint }
}

/// The engine's messages whose data is known.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum MessageFamily {
    Tick,
    Touch,
    Input,
    Other,
    /// An unknown value that is called `msg`.
    Guessed,
}

impl MessageFamily {
    /// The data that the engine gives. `None` if a message of the family may have any.
    pub fn members(self) -> Option<&'static [&'static str]> {
        match self {
            Self::Tick => Some(&["dt"]),
            Self::Touch => Some(&["other", "other_body", "normal"]),
            Self::Input => Some(&["action", "seat"]),
            Self::Other | Self::Guessed => None,
        }
    }

    pub fn of(message: &str) -> Self {
        match message {
            "tick" => Self::Tick,
            "touch" | "touching" | "untouch" | "squeezed" => Self::Touch,
            "pressed" | "released" => Self::Input,
            _ => Self::Other,
        }
    }
}

impl<'a> Inferred<'a> {
    pub fn any_text() -> Self {
        Self::Text(Rc::default())
    }

    pub fn of_literal(literal: &Literal, position: SourcePosition, is_renamable: bool) -> Self {
        match literal {
            Literal::Unit => Self::Unit,
            Literal::Bool(_) => Self::Bool,
            Literal::Int(number) => Self::Int(IntFacts::exactly(*number)),
            Literal::Float(number) => Self::Float(Some(*number)),
            Literal::Char(_) => Self::Char,
            Literal::Text(text) => {
                Self::Text([TextOrigin { is_renamable, ..TextOrigin::written(text, position) }].into())
            }
        }
    }

    pub fn array_of(item: Self) -> Self {
        let depth =
            std::iter::successors(
                Some(&item),
                |item| if let Self::Array(inner) = item { Some(&**inner) } else { None },
            );
        let is_too_deep = depth.count() > MAX_ARRAY_DEPTH;
        Self::Array(Rc::new(if is_too_deep { Self::Unknown } else { item.into_stored() }))
    }

    pub fn of_kind(kind: ValueKind) -> Self {
        match kind {
            ValueKind::Unit => Self::Unit,
            ValueKind::Bool => Self::Bool,
            ValueKind::Int => Self::Int(IntFacts::ANY),
            ValueKind::Number => Self::Float(None),
            ValueKind::Text | ValueKind::Color => Self::any_text(),
            ValueKind::Char => Self::Char,
            ValueKind::Vec2 => Self::Vec2,
            ValueKind::Array => Self::array_of(Self::Unknown),
            ValueKind::Map | ValueKind::Data => Self::Map,
            ValueKind::Range => Self::Range,
            ValueKind::Function => Self::Function,
            ValueKind::Entity | ValueKind::OptionalEntity => Self::Entity(FieldHolder::Other),
            ValueKind::Entities => Self::array_of(Self::Entity(FieldHolder::Other)),
            ValueKind::TypeValues => Self::TypeValues(None),
            ValueKind::Named(kind) => Self::NameOf(kind, true),
            ValueKind::Names(kind) => Self::array_of(Self::NameOf(kind, true)),
            _ => Self::Unknown,
        }
    }

    pub fn of_shape(shape: &Arc<DataShape>) -> Self {
        if let DataShape::Plain(kind) = **shape { Self::of_kind(kind) } else { Self::Data(shape.clone()) }
    }

    /// What reading the value gives. Of a number, a vector or an entity, the field no longer matters.
    pub fn read(self) -> Self {
        match &self {
            Self::Field(place) => match place.field.ty {
                FieldType::Bool | FieldType::Int | FieldType::Float | FieldType::Vec2 | FieldType::Entity => {
                    self.plain()
                }
                FieldType::Cells | FieldType::Any => Self::Unknown,
                _ => self,
            },
            _ => self,
        }
    }

    /// The value as a variable holds it. A variable that is only ever `()` is tested before its use, or is not used.
    pub fn into_stored(self) -> Self {
        if self == Self::Unit { Self::Never } else { self }
    }

    /// The value with no more than its type: guesses, fields and shapes are dropped.
    pub fn plain(&self) -> Self {
        match self {
            Self::Field(place) if !place.is_certain() => Self::Unknown,
            Self::Field(place) => match place.field.ty {
                FieldType::Bool => Self::Bool,
                FieldType::Int => Self::Int(IntFacts::ANY),
                FieldType::Float => Self::Float(None),
                FieldType::Vec2 => Self::Vec2,
                FieldType::Entity => Self::Entity(FieldHolder::Other),
                FieldType::List(_) => Self::array_of(self.item()),
                _ if place.has_members() => Self::Map,
                FieldType::Cells | FieldType::Any => Self::Unknown,
                _ => Self::any_text(),
            },
            Self::Data(shape) if matches!(**shape, DataShape::List(_)) => Self::array_of(self.item()),
            Self::Data(shape) if matches!(**shape, DataShape::Texts { .. }) => Self::any_text(),
            Self::Data(_) => Self::Map,
            Self::NameOf(_, true) => Self::any_text(),
            Self::NameOf(_, false)
            | Self::Entity(FieldHolder::Guessed)
            | Self::Component(_, FieldHolder::Guessed)
            | Self::Message(MessageFamily::Guessed) => Self::Unknown,
            _ => self.clone(),
        }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.plain(), Self::Text(_))
    }

    /// The value as another script may hold it: with its type, and with what is known of a table.
    pub fn portable<'b>(&self) -> Inferred<'b> {
        if let Self::Data(shape) = self {
            return Inferred::Data(shape.clone());
        }
        match self.plain() {
            Self::Bool => Inferred::Bool,
            Self::Int(facts) => Inferred::Int(facts),
            Self::Float(value) => Inferred::Float(value),
            Self::Number => Inferred::Number,
            Self::Char => Inferred::Char,
            Self::Text(_) => Inferred::any_text(),
            Self::Vec2 => Inferred::Vec2,
            Self::Entity(_) => Inferred::Entity(FieldHolder::Other),
            Self::Array(item) => Inferred::array_of(item.portable()),
            _ => Inferred::Unknown,
        }
    }

    /// The value with the int division that made it moved to `call`, or forgotten. A place in one script means nothing
    /// in another.
    pub fn with_division_at(&self, call: Option<SourcePosition>) -> Self {
        match self {
            Self::Int(facts) => {
                let moved = |(found, position)| IntDivision { position, is_in_call: true, ..found };
                Self::Int(IntFacts { division: facts.division.zip(call).map(moved), ..*facts })
            }
            Self::Array(item) => Self::array_of(item.with_division_at(call)),
            _ => self.clone(),
        }
    }

    /// What an index or a loop gives.
    pub fn item(&self) -> Self {
        match self {
            Self::Never => Self::Never,
            Self::Array(item) => Self::clone(item),
            Self::Range => Self::Int(IntFacts::ANY),
            Self::Field(place) if let Some(item) = place.item() => Self::Field(item.into()).read(),
            Self::Data(shape) if let DataShape::List(item) = &**shape => Self::of_shape(item),
            _ => Self::Unknown,
        }
    }

    /// The value with `change` made to the known values of its texts, those in arrays too.
    fn with_texts(&self, change: &impl Fn(&[TextOrigin]) -> Rc<[TextOrigin]>) -> Self {
        match self {
            Self::Text(origins) => Self::Text(change(origins)),
            Self::Array(item) => Self::Array(item.with_texts(change).into()),
            _ => self.clone(),
        }
    }

    /// The value once a variable holds it. The variable may have other uses, so no rename is sure of its literals.
    pub fn not_renamable(&self) -> Self {
        self.with_texts(&|all| all.iter().map(|origin| TextOrigin { is_renamable: false, ..origin.clone() }).collect())
    }

    pub fn without_texts(&self) -> Self {
        self.with_texts(&|_| Rc::default())
    }

    /// The text, if it can have only one value.
    pub fn only_text(&self) -> Option<(&Name, &TextOrigin)> {
        let Self::Text(origins) = self else { return None };
        let [origin] = &origins[..] else { return None };
        Some((origin.pattern.whole()?, origin))
    }

    /// What is known of a value that is either this one or `other`.
    pub fn join(&self, other: &Self) -> Self {
        match (self, other) {
            _ if self == other => self.clone(),
            (Self::Never, known) | (known, Self::Never) | (Self::Unit, known) | (known, Self::Unit) => known.clone(),
            (Self::Int(one), Self::Int(other)) => Self::Int(one.join(*other)),
            (Self::Float(_), Self::Float(_)) => Self::Float(None),
            (Self::Int(_) | Self::Float(_) | Self::Number, Self::Int(_) | Self::Float(_) | Self::Number) => {
                Self::Number
            }
            (Self::Text(one), Self::Text(other)) => {
                let origins = |known: &[TextOrigin]| match known {
                    [] => vec![TextOrigin::unknown()],
                    _ => known.to_vec(),
                };
                let mut all = origins(one);
                for origin in origins(other) {
                    if !all.contains(&origin) {
                        all.push(origin);
                    }
                }
                if all.len() > MAX_TEXT_ORIGINS { Self::any_text() } else { Self::Text(all.into()) }
            }
            (Self::Array(one), Self::Array(other)) => Self::array_of(one.join(other)),
            (Self::Entity(one), Self::Entity(other)) => Self::Entity(*one.max(other)),
            (Self::Component(schema, one), Self::Component(same, other)) if schema == same => {
                Self::Component(*schema, *one.max(other))
            }
            (Self::Field(one), Self::Field(other))
                if one.field == other.field && one.is_variant_kind == other.is_variant_kind =>
            {
                Self::Field(if one.holder < other.holder { other.clone() } else { one.clone() })
            }
            (Self::Message(one), Self::Message(other)) => {
                let is_guessed = [*one, *other].contains(&MessageFamily::Guessed);
                Self::Message(if is_guessed { MessageFamily::Guessed } else { MessageFamily::Other })
            }
            (Self::TypeValues(_), Self::TypeValues(_)) => Self::TypeValues(None),
            _ => match (self.plain(), other.plain()) {
                (one, two) if one == *self && two == *other => Self::Unknown,
                (one, two) => one.join(&two),
            },
        }
    }

    /// Whether a parameter of `kind` takes the value. `None` if only a run can tell.
    pub fn fits(&self, kind: ValueKind) -> Option<bool> {
        use ValueKind as Kind;
        Some(match (self.plain(), kind) {
            (_, Kind::Any) => true,
            (Self::Never | Self::Unknown, _) | (Self::Number, Kind::Int) => return None,
            (
                Self::Unit | Self::Map | Self::Component(..),
                Kind::Data | Kind::StartData | Kind::Fields | Kind::Components,
            ) => true,
            (Self::Unit, _) => matches!(kind, Kind::Unit | Kind::OptionalEntity),
            (Self::Bool, _) => kind == Kind::Bool,
            (Self::Int(_), _) => matches!(kind, Kind::Int | Kind::Number),
            (Self::Float(_) | Self::Number, _) => kind == Kind::Number,
            (Self::Char, _) => matches!(kind, Kind::Char | Kind::TextOrChar),
            (Self::Text(_), _) => {
                matches!(kind, Kind::Text | Kind::TextOrChar | Kind::Color | Kind::Function | Kind::Named(_))
            }
            (Self::Vec2, _) => kind == Kind::Vec2,
            (Self::Array(_), _) => matches!(kind, Kind::Array | Kind::Entities | Kind::Names(_)),
            (Self::Map, _) => kind == Kind::Map,
            (Self::Range, _) => kind == Kind::Range,
            (Self::Function, _) => kind == Kind::Function,
            (Self::Entity(_), _) => matches!(kind, Kind::Entity | Kind::OptionalEntity),
            (Self::Message(_), _) => kind == Kind::Message,
            (Self::TypeValues(_), _) => kind == Kind::TypeValues,
            _ => false,
        })
    }

    /// The type as a warning calls it. `None` if it is unknown.
    pub fn describe(&self) -> Option<&'static str> {
        let kind = match self.plain() {
            Self::Unit => ValueKind::Unit,
            Self::Bool => ValueKind::Bool,
            Self::Int(_) => ValueKind::Int,
            Self::Float(_) => return Some("a float"),
            Self::Number => ValueKind::Number,
            Self::Char => ValueKind::Char,
            Self::Text(_) => ValueKind::Text,
            Self::Vec2 => ValueKind::Vec2,
            Self::Array(_) => ValueKind::Array,
            Self::Map => ValueKind::Map,
            Self::Range => ValueKind::Range,
            Self::Function => ValueKind::Function,
            Self::Entity(_) => ValueKind::Entity,
            Self::Component(..) => return Some("a component"),
            Self::Message(_) => ValueKind::Message,
            Self::TypeValues(_) => ValueKind::TypeValues,
            _ => return None,
        };
        Some(kind.describe())
    }
}
