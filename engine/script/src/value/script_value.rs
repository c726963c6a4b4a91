//! One value in a register. Numbers, vectors and entities are inline. Text, arrays and maps are copy-on-write, so a
//! script sees copies and pays only for those that it changes.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use glam::Vec2;
use weft_content::Blueprint;
use weft_data::ecs::{ComponentId, ComponentRow, World};
use weft_data::schema::{Entity, List, Name, Record, Scalar, Value, Word};

use super::range::ScriptRange;
use super::text::ScriptText;

/// A value of a script. Each payload is one [`Word`] or one pointer, so that the whole travels in two registers.
#[derive(Debug, Default)]
#[non_exhaustive]
pub enum ScriptValue {
    /// `()`.
    #[default]
    Unit,
    /// `true` or `false`.
    Bool(Word<bool>),
    /// An int.
    Int(i64),
    /// A float.
    Float(Word<f32>),
    /// One character.
    Char(Word<char>),
    /// A vector.
    Vec2(Word<Vec2>),
    /// An entity.
    Entity(Word<Entity>),
    /// One component of one entity: the value of `this.health`.
    Component(Word<ComponentRow>),
    /// The message that the handler was called with.
    Message,
    /// A variable that a closure captures, by its index among the call's cells. No script gets it as a value.
    Cell(u64),
    /// Text.
    Text(Arc<ScriptText>),
    /// An array.
    Array(Arc<ScriptArray>),
    /// A map.
    Map(Arc<ScriptMap>),
    /// An array that is read where the game stores it. It becomes an `Array` when it is changed.
    List(List),
    /// A map that is read where the game stores it.
    Record(Record),
    /// A range.
    Range(Arc<ScriptRange>),
    /// A function or a closure.
    Function(Arc<Callable>),
    /// The values of an entity type.
    Type(Arc<Blueprint>),
    /// One component of an entity type.
    TypeComponent(Arc<(Arc<Blueprint>, ComponentId)>),
}

/// The items of an array.
#[derive(Clone, Debug, Default)]
pub struct ScriptArray(pub Vec<ScriptValue>);

/// The members of a map, in alphabetical order.
#[derive(Clone, Debug, Default)]
pub struct ScriptMap(pub BTreeMap<Name, ScriptValue>);

/// A function as a value.
#[derive(Clone, Debug)]
pub struct Callable {
    pub(crate) target: CallTarget,
    /// The first arguments: the cells that a closure captured, then what `curry` added.
    pub(crate) curried: ScriptArray,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum CallTarget {
    /// An index among the program's functions.
    Closure(u32),
    /// A function of a file, or else of the library. Which one is known only from the number of arguments.
    Named { name: Name, unit: u32 },
}

/// A set of the types that a script can tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ValueTypes(pub u32);

impl ValueTypes {
    pub const ALL: Self = Self(u32::MAX);
    pub const UNIT: Self = Self(1);
    pub const BOOL: Self = Self(1 << 1);
    pub const INT: Self = Self(1 << 2);
    pub const FLOAT: Self = Self(1 << 3);
    pub const CHAR: Self = Self(1 << 4);
    pub const VEC2: Self = Self(1 << 5);
    pub const ENTITY: Self = Self(1 << 6);
    pub const COMPONENT: Self = Self(1 << 7);
    pub const MESSAGE: Self = Self(1 << 8);
    pub const TEXT: Self = Self(1 << 9);
    pub const ARRAY: Self = Self(1 << 10);
    pub const MAP: Self = Self(1 << 11);
    pub const RANGE: Self = Self(1 << 12);
    pub const FUNCTION: Self = Self(1 << 13);
    pub const TYPE: Self = Self(1 << 14);

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn includes(self, value: &ScriptValue) -> bool {
        self.0 & value.value_type().0 != 0
    }
}

impl ScriptValue {
    #[inline]
    pub(crate) fn value_type(&self) -> ValueTypes {
        match self {
            Self::Unit | Self::Cell(_) => ValueTypes::UNIT,
            Self::Bool(_) => ValueTypes::BOOL,
            Self::Int(_) => ValueTypes::INT,
            Self::Float(_) => ValueTypes::FLOAT,
            Self::Char(_) => ValueTypes::CHAR,
            Self::Vec2(_) => ValueTypes::VEC2,
            Self::Entity(_) => ValueTypes::ENTITY,
            Self::Component(..) | Self::TypeComponent(..) => ValueTypes::COMPONENT,
            Self::Message => ValueTypes::MESSAGE,
            Self::Text(_) => ValueTypes::TEXT,
            Self::Array(_) | Self::List(_) => ValueTypes::ARRAY,
            Self::Map(_) | Self::Record(_) => ValueTypes::MAP,
            Self::Range(_) => ValueTypes::RANGE,
            Self::Function(_) => ValueTypes::FUNCTION,
            Self::Type(_) => ValueTypes::TYPE,
        }
    }

    /// What `type_of` gives, which is Rhai's name for the type, and what errors call such a value.
    fn type_names(&self) -> (&'static str, &'static str) {
        match self {
            Self::Unit | Self::Cell(_) => ("()", "()"),
            Self::Bool(_) => ("bool", "a bool"),
            Self::Int(_) => ("i64", "an int"),
            Self::Float(_) => ("f32", "a float"),
            Self::Char(_) => ("char", "a character"),
            Self::Vec2(_) => ("vec2", "a vector"),
            Self::Entity(_) => ("entity", "an entity"),
            Self::Component(..) | Self::TypeComponent(..) => ("component", "a component"),
            Self::Message => ("message", "the message"),
            Self::Text(_) => ("string", "text"),
            Self::Array(_) | Self::List(_) => ("array", "an array"),
            Self::Map(_) | Self::Record(_) => ("map", "a map"),
            Self::Range(range) if matches!(**range, ScriptRange::Ints { is_inclusive: true, .. }) => {
                ("range=", "a range")
            }
            Self::Range(_) => ("range", "a range"),
            Self::Function(_) => ("Fn", "a function"),
            Self::Type(_) => ("type", "a type"),
        }
    }

    /// What `type_of` gives.
    pub fn type_name(&self) -> &'static str {
        self.type_names().0
    }

    /// The value's type in a sentence, such as "an int".
    pub fn describe(&self) -> &'static str {
        self.type_names().1
    }

    /// The number, if this is an int or a float.
    #[inline]
    pub fn as_number(&self) -> Option<f32> {
        match *self {
            Self::Int(number) => Some(number as f32),
            Self::Float(number) => Some(number.get()),
            _ => None,
        }
    }

    /// The value as a field's, if it is a bool, an int, a float or a vector.
    #[inline(always)]
    pub(crate) fn as_scalar(&self) -> Option<Scalar> {
        match *self {
            Self::Bool(value) => Some(Scalar::Bool(value)),
            Self::Int(number) => Some(Scalar::Int(number)),
            Self::Float(number) => Some(Scalar::Float(number)),
            Self::Vec2(vector) => Some(Scalar::Vec2(vector)),
            _ => None,
        }
    }

    /// Whether this is `()`.
    #[inline]
    pub fn is_unit(&self) -> bool {
        matches!(self, Self::Unit)
    }

    /// Whether the value owns no memory.
    #[inline(always)]
    pub(crate) fn is_inline(&self) -> bool {
        use ScriptValue::*;
        matches!(
            self,
            Unit | Bool(_) | Int(_) | Float(_) | Char(_) | Vec2(_) | Entity(_) | Component(..) | Message | Cell(_)
        )
    }

    /// Like an assignment, but with no call of the destructor for the inline values, which most registers hold.
    #[inline(always)]
    pub(crate) fn set(&mut self, value: Self) {
        if self.is_inline() {
            std::mem::forget(std::mem::replace(self, value));
        } else {
            *self = value;
        }
    }

    /// Takes the value, and leaves `()`.
    #[inline]
    pub(crate) fn take(&mut self) -> Self {
        std::mem::take(self)
    }

    /// A value of the game as a script sees it. A link to an entity that is gone is `()`, and a colour is text.
    #[inline]
    pub fn from_stored(value: Value, world: &World) -> Self {
        match value {
            Value::Null => Self::Unit,
            Value::Bool(value) => value.into(),
            Value::Int(number) => Self::Int(number),
            Value::Float(number) => number.into(),
            Value::Vec2(vector) => vector.into(),
            Value::Entity(entity) if world.contains(entity) => entity.into(),
            Value::Entity(_) => Self::Unit,
            Value::Link(id) => world.find(&id).into(),
            Value::Text(text) => text.as_str().into(),
            Value::Color(color) => color.to_string().into(),
            Value::List(items) => Self::List(items),
            Value::Record(record) => Self::Record(record),
            Value::Cells(cells) => Self::Record(cells.to_runs()),
        }
    }

    /// The number of items, if this is an array.
    #[inline]
    pub(crate) fn item_count(&self) -> Option<usize> {
        match self {
            Self::Array(items) => Some(items.len()),
            Self::List(items) => Some(items.len()),
            _ => None,
        }
    }

    /// The number of members, if this is a map.
    pub(crate) fn member_count(&self) -> Option<usize> {
        match self {
            Self::Map(members) => Some(members.len()),
            Self::Record(record) => Some(record.len()),
            _ => None,
        }
    }

    /// An item, if this is an array that has it.
    #[inline]
    pub(crate) fn item(&self, index: usize, world: &World) -> Option<Self> {
        match self {
            Self::Array(items) => items.get(index).cloned(),
            Self::List(items) => Some(Self::from_stored(items.get(index)?.clone(), world)),
            _ => None,
        }
    }

    /// A member, if this is a map that has it.
    #[inline]
    pub(crate) fn member(&self, name: &str, world: &World) -> Option<Self> {
        match self {
            Self::Map(members) => members.get(name).cloned(),
            Self::Record(record) => Some(Self::from_stored(record.get(name)?.clone(), world)),
            _ => None,
        }
    }

    /// A map with these members.
    pub fn map<'a>(members: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        ScriptMap(members.into_iter().map(|(name, value)| (name.into(), value)).collect()).into()
    }

    fn holds_values(&self) -> bool {
        matches!(self, Self::Array(_) | Self::Map(_) | Self::Function(_))
    }
}

/// Written out so that it is inlined, which the derived one is too large for.
impl Clone for ScriptValue {
    #[inline(always)]
    fn clone(&self) -> Self {
        match *self {
            Self::Int(number) => Self::Int(number),
            Self::Float(number) => Self::Float(number),
            Self::Vec2(vector) => Self::Vec2(vector),
            Self::Entity(entity) => Self::Entity(entity),
            _ => self.clone_other(),
        }
    }
}

impl ScriptValue {
    fn clone_other(&self) -> Self {
        match self {
            Self::Unit => Self::Unit,
            Self::Bool(value) => Self::Bool(*value),
            Self::Int(number) => Self::Int(*number),
            Self::Float(number) => Self::Float(*number),
            Self::Char(letter) => Self::Char(*letter),
            Self::Vec2(vector) => Self::Vec2(*vector),
            Self::Entity(entity) => Self::Entity(*entity),
            Self::Component(row) => Self::Component(*row),
            Self::Message => Self::Message,
            Self::Cell(index) => Self::Cell(*index),
            Self::Text(text) => Self::Text(text.clone()),
            Self::Array(items) => Self::Array(items.clone()),
            Self::Map(members) => Self::Map(members.clone()),
            Self::List(items) => Self::List(items.clone()),
            Self::Record(record) => Self::Record(record.clone()),
            Self::Range(range) => Self::Range(range.clone()),
            Self::Function(function) => Self::Function(function.clone()),
            Self::Type(blueprint) => Self::Type(blueprint.clone()),
            Self::TypeComponent(component) => Self::TypeComponent(component.clone()),
        }
    }
}

/// A script can nest arrays a million deep, so a recursive drop would exhaust the stack.
#[cold]
fn drop_in_a_loop(mut pending: Vec<ScriptValue>) {
    while let Some(value) = pending.pop() {
        match value {
            ScriptValue::Array(array) => {
                if let Some(mut array) = Arc::into_inner(array) {
                    pending.append(&mut array.0);
                }
            }
            ScriptValue::Map(map) => {
                if let Some(mut map) = Arc::into_inner(map) {
                    pending.extend(std::mem::take(&mut map.0).into_values());
                }
            }
            ScriptValue::Function(function) => {
                if let Some(mut function) = Arc::into_inner(function) {
                    pending.append(&mut function.curried.0);
                }
            }
            _ => {}
        }
    }
}

impl Drop for ScriptArray {
    fn drop(&mut self) {
        if self.iter().any(ScriptValue::holds_values) {
            drop_in_a_loop(std::mem::take(&mut self.0));
        }
    }
}

impl Drop for ScriptMap {
    fn drop(&mut self) {
        if self.values().any(ScriptValue::holds_values) {
            drop_in_a_loop(std::mem::take(&mut self.0).into_values().collect());
        }
    }
}

macro_rules! deref_to {
    ($wrapper:ty => $inner:ty) => {
        impl Deref for $wrapper {
            type Target = $inner;

            #[inline]
            fn deref(&self) -> &$inner {
                &self.0
            }
        }

        impl DerefMut for $wrapper {
            #[inline]
            fn deref_mut(&mut self) -> &mut $inner {
                &mut self.0
            }
        }
    };
}

deref_to!(ScriptArray => Vec<ScriptValue>);
deref_to!(ScriptMap => BTreeMap<Name, ScriptValue>);

macro_rules! convert_from {
    ($($rust:ty => |$value:pat_param| $converted:expr;)*) => {$(
        impl From<$rust> for ScriptValue {
            #[inline]
            fn from($value: $rust) -> Self {
                $converted
            }
        }
    )*};
}

convert_from! {
    () => |()| Self::Unit;
    bool => |value| Self::Bool(value.into());
    i64 => |number| Self::Int(number);
    usize => |count| Self::Int(count as i64);
    f32 => |number| Self::Float(number.into());
    char => |letter| Self::Char(letter.into());
    Vec2 => |vector| Self::Vec2(vector.into());
    Entity => |entity| Self::Entity(entity.into());
    ComponentRow => |row| Self::Component(row.into());
    Scalar => |scalar| match scalar {
        Scalar::Bool(value) => Self::Bool(value),
        Scalar::Int(number) => Self::Int(number),
        Scalar::Float(number) => Self::Float(number),
        Scalar::Vec2(vector) => Self::Vec2(vector),
    };
    String => |text| Self::Text(Arc::new(text.into()));
    &str => |text| text.to_owned().into();
    &Name => |text| text.as_str().into();
    Vec<ScriptValue> => |items| Self::Array(Arc::new(ScriptArray(items)));
    ScriptMap => |members| Self::Map(Arc::new(members));
    ScriptRange => |range| Self::Range(Arc::new(range));
    Callable => |function| Self::Function(Arc::new(function));
}

impl<T: Into<Self>> From<Option<T>> for ScriptValue {
    #[inline]
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Unit, Into::into)
    }
}

impl<T: Into<Self>> FromIterator<T> for ScriptValue {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        items.into_iter().map(Into::into).collect::<Vec<_>>().into()
    }
}
