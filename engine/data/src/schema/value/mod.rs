//! The dynamic form of a field's value. Lists, records and cells are copy-on-write, so a clone costs a pointer, and so
//! does comparing a value with its clone.

mod cells;
mod color;
mod entity;
mod flat;
mod runs;
mod serialize;
mod size;
mod tile;

use std::ops::Deref;
use std::sync::Arc;

use glam::Vec2;

pub use cells::Cells;
pub use color::Color;
pub use entity::Entity;
pub use flat::FlatValue;
pub use runs::ParseRunError;
pub use size::Oversize;
pub use tile::{ParseTileError, Tile};

use super::Name;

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
    /// An entity by id: what an `entity` field holds outside a running world. The empty id means a despawned entity.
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
    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(shortest_f64(number)),
            _ => None,
        }
    }

    /// The text, if this is text.
    #[inline]
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The items, if this is a list.
    #[inline]
    pub fn as_list(&self) -> Option<&[Value]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// The member called `name`, if this is a record with one.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.as_record()?.get(name)
    }

    /// The record, if this is one.
    #[inline]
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

    /// Calls `visit` on each entity reference inside this value. A list or record without references stays shared.
    pub fn visit_references(&mut self, visit: &mut impl FnMut(&mut Value)) {
        match self {
            Self::Entity(_) | Self::Link(_) => visit(self),
            Self::List(items) if items.iter().any(|item| item.any_reference(&mut |_| true)) => {
                for item in items.items_mut() {
                    item.visit_references(visit);
                }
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

/// Values in order.
#[derive(Clone, Debug, Default)]
pub struct List(Arc<Vec<Value>>);

impl List {
    /// The items, to change.
    pub fn items_mut(&mut self) -> &mut Vec<Value> {
        Arc::make_mut(&mut self.0)
    }
}

impl Deref for List {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        &self.0
    }
}

impl PartialEq for List {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl FromIterator<Value> for List {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Self(Arc::new(items.into_iter().collect()))
    }
}

/// Named values in order. A component's record follows its schema's order.
#[derive(Clone, Debug, Default)]
// An empty record allocates nothing, since every vacant row of a column holds one.
pub struct Record(Option<Arc<Vec<(Name, Value)>>>);

impl Record {
    /// The member called `name`.
    #[inline]
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.at(self.position(name)?)
    }

    /// The member called `name`, to change.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut Value> {
        self.at_mut(self.position(name)?)
    }

    /// Replaces a member, or adds it at the end.
    pub fn set(&mut self, name: &str, value: Value) {
        match self.get_mut(name) {
            Some(slot) => *slot = value,
            None => self.members_mut().push((name.into(), value)),
        }
    }

    /// Removes a member, and returns its value.
    pub fn remove(&mut self, name: &str) -> Option<Value> {
        self.position(name).map(|index| self.members_mut().remove(index).1)
    }

    /// The members in order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (&Name, &Value)> {
        self.members().iter().map(|(name, value)| (name, value))
    }

    /// The number of members.
    #[inline]
    pub fn len(&self) -> usize {
        self.members().len()
    }

    /// Whether the record has no members.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.members().is_empty()
    }

    /// The members' values in order.
    #[inline]
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.members().iter().map(|(_, value)| value)
    }

    /// The value of the member at `index`.
    #[inline]
    pub fn at(&self, index: usize) -> Option<&Value> {
        self.members().get(index).map(|(_, value)| value)
    }

    pub(crate) fn at_mut(&mut self, index: usize) -> Option<&mut Value> {
        self.members_mut().get_mut(index).map(|(_, value)| value)
    }

    /// A record of the first `count` members.
    pub fn prefix(&self, count: usize) -> Self {
        if count >= self.members().len() { self.clone() } else { self.members()[..count].iter().cloned().collect() }
    }

    pub(crate) fn has_references(&self) -> bool {
        self.values().any(|value| value.any_reference(&mut |_| true))
    }

    /// Calls `visit` on each entity reference inside this record.
    pub fn visit_references(&mut self, visit: &mut impl FnMut(&mut Value)) {
        if self.has_references() {
            for (_, value) in self.members_mut() {
                value.visit_references(visit);
            }
        }
    }

    #[inline]
    fn members(&self) -> &[(Name, Value)] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    fn members_mut(&mut self) -> &mut Vec<(Name, Value)> {
        Arc::make_mut(self.0.get_or_insert_default())
    }

    #[inline]
    fn position(&self, name: &str) -> Option<usize> {
        self.members().iter().position(|(key, _)| key == name)
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.members(), other.members()) || self.members() == other.members()
    }
}

impl FromIterator<(Name, Value)> for Record {
    fn from_iter<I: IntoIterator<Item = (Name, Value)>>(members: I) -> Self {
        Self(Some(Arc::new(members.into_iter().collect())))
    }
}

impl<const N: usize> From<[(&str, Value); N]> for Record {
    fn from(members: [(&str, Value); N]) -> Self {
        members.into_iter().map(|(name, value)| (name.into(), value)).collect()
    }
}
