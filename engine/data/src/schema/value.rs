//! The dynamic form of a field's value.

use glam::Vec2;

use super::{Cells, Color, List, Record};

/// A short immutable string that is cheap to clone.
pub type Name = smol_str::SmolStr;

/// Values by name, in the order in which they came. Its hash is quick, and the same on every run.
pub type NameMap<T> = indexmap::IndexMap<Name, T, foldhash::fast::FixedState>;

/// A handle to an entity of one world. It stays invalid once the entity is gone, even if the slot is reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct Entity {
    pub index: u32,
    pub generation: u32,
}

impl Entity {
    /// Stands for an entity that is gone. No living one has the generation 0.
    pub(crate) const GONE: Self = Self { index: 0, generation: 0 };
}

/// The value of a field, whatever its type. A clone shares its lists and records until one of them is written.
///
/// A parsed file is a `Value` too, in the plain form: only nulls, bools, numbers, text, lists and records,
/// and the cells of tile layers.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// A reference to nothing.
    #[default]
    Null,
    /// A `bool`.
    Bool(bool),
    /// An `int`.
    Int(i64),
    /// A `float`.
    Float(f32),
    /// Text, an enum's case, or the name of an asset, type or world.
    Text(Name),
    /// A `vec2`.
    Vec2(Vec2),
    /// A `color`.
    Color(Color),
    /// An entity of the running world.
    Entity(Entity),
    /// An entity by id: what an `entity` field holds outside a running world. The empty id is one that is gone.
    Link(Name),
    /// A `list`.
    List(List),
    /// A `record`, or a `variant` with its `kind` first.
    Record(Record),
    /// The cells of a tile layer.
    Cells(Cells),
}

impl Value {
    /// The number, if this is an int or a float.
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(shortest_f64(number)),
            _ => None,
        }
    }

    /// The text, if this is text.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The items, if this is a list.
    pub fn as_list(&self) -> Option<&[Value]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// The member called `name`, if this is a record with one.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.as_record()?.get(name)
    }

    /// The record, if this is one.
    pub fn as_record(&self) -> Option<&Record> {
        if let Self::Record(record) = self { Some(record) } else { None }
    }

    /// A vector's `x` or `y`, a record's member or a list's item.
    pub fn part(&self, name: &str) -> Option<Value> {
        match (self, name) {
            (Self::Vec2(vector), "x") => Some(Self::Float(vector.x)),
            (Self::Vec2(vector), "y") => Some(Self::Float(vector.y)),
            (Self::Record(record), _) => record.get(name).cloned(),
            (Self::List(items), _) => items.get(name.parse::<usize>().ok()?).cloned(),
            _ => None,
        }
    }

    /// Replaces the part at `path`. Returns `None` if there is no such part, or a vector is given no number.
    pub fn set_part(&mut self, path: &[&str], value: Value) -> Option<()> {
        match (self, path) {
            (whole, []) => *whole = value,
            (Self::Vec2(vector), ["x"]) => vector.x = value.as_number()? as f32,
            (Self::Vec2(vector), ["y"]) => vector.y = value.as_number()? as f32,
            (Self::Record(record), [name, rest @ ..]) => record.get_mut(name)?.set_part(rest, value)?,
            (Self::List(items), [index, rest @ ..]) => {
                items.items_mut().get_mut(index.parse::<usize>().ok()?)?.set_part(rest, value)?
            }
            _ => return None,
        }
        Some(())
    }

    /// Whether this value, or any inside it, is an entity reference that `test` accepts.
    pub fn any_reference(&self, test: &mut impl FnMut(&Value) -> bool) -> bool {
        match self {
            Self::Entity(_) | Self::Link(_) => test(self),
            Self::List(items) => items.iter().any(|item| item.any_reference(test)),
            Self::Record(record) => record.values().any(|value| value.any_reference(test)),
            _ => false,
        }
    }

    /// Calls `visit` on each entity reference inside this value. What holds none stays shared.
    pub fn visit_references(&mut self, visit: &mut impl FnMut(&mut Value)) {
        match self {
            Self::Entity(_) | Self::Link(_) => visit(self),
            Self::List(items) if items.iter().any(|item| item.any_reference(&mut |_| true)) => {
                items.items_mut().iter_mut().for_each(|item| item.visit_references(visit));
            }
            Self::Record(record) => record.visit_references(visit),
            _ => {}
        }
    }
}

/// The double that prints as `number` does, so that 0.1 does not become 0.10000000149.
fn shortest_f64(number: f32) -> f64 {
    if number.fract() == 0.0 { f64::from(number) } else { number.to_string().parse().unwrap_or(f64::NAN) }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}
