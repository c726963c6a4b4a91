//! Lists and records that are shared until written. Copies cost a pointer, and so does comparing a copy.

use std::ops::Deref;
use std::sync::Arc;

use super::{Name, Value};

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
// An empty one allocates nothing, since every vacant row of a column holds one.
pub struct Record(Option<Arc<Vec<(Name, Value)>>>);

impl Record {
    /// The member called `name`.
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

    /// Takes a member out.
    pub fn remove(&mut self, name: &str) -> Option<Value> {
        self.position(name).map(|index| self.members_mut().remove(index).1)
    }

    /// The members in order.
    pub fn iter(&self) -> impl Iterator<Item = (&Name, &Value)> {
        self.members().iter().map(|(name, value)| (name, value))
    }

    /// Whether it has no members.
    pub fn is_empty(&self) -> bool {
        self.members().is_empty()
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.members().iter().map(|(_, value)| value)
    }

    pub fn at(&self, index: usize) -> Option<&Value> {
        self.members().get(index).map(|(_, value)| value)
    }

    pub(crate) fn at_mut(&mut self, index: usize) -> Option<&mut Value> {
        self.members_mut().get_mut(index).map(|(_, value)| value)
    }

    pub fn first(&self, count: usize) -> Self {
        if count >= self.members().len() { self.clone() } else { self.members()[..count].iter().cloned().collect() }
    }

    pub(crate) fn has_references(&self) -> bool {
        self.values().any(|value| value.any_reference(&mut |_| true))
    }

    pub fn visit_references(&mut self, visit: &mut impl FnMut(&mut Value)) {
        if self.has_references() {
            self.members_mut().iter_mut().for_each(|(_, value)| value.visit_references(visit));
        }
    }

    fn members(&self) -> &[(Name, Value)] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    fn members_mut(&mut self) -> &mut Vec<(Name, Value)> {
        Arc::make_mut(self.0.get_or_insert_default())
    }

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
