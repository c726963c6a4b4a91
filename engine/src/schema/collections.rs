//! Lists and records that are shared until written. Copies cost a pointer, and so does comparing a copy.

use std::ops::Deref;
use std::sync::Arc;

use serde_json::Value as Json;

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
pub struct Record(Arc<Vec<(Name, Value)>>);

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
            None => Arc::make_mut(&mut self.0).push((name.into(), value)),
        }
    }

    /// Takes a member out.
    pub fn remove(&mut self, name: &str) -> Option<Value> {
        self.position(name).map(|index| Arc::make_mut(&mut self.0).remove(index).1)
    }

    /// The members in order.
    pub fn iter(&self) -> impl Iterator<Item = (&Name, &Value)> {
        self.0.iter().map(|(name, value)| (name, value))
    }

    /// Whether it has no members.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The form that content files use.
    pub fn to_json(&self) -> Json {
        Json::Object(self.iter().map(|(name, value)| (name.to_string(), value.to_json())).collect())
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &Value> {
        self.0.iter().map(|(_, value)| value)
    }

    pub(crate) fn at(&self, index: usize) -> Option<&Value> {
        self.0.get(index).map(|(_, value)| value)
    }

    pub(crate) fn at_mut(&mut self, index: usize) -> Option<&mut Value> {
        Arc::make_mut(&mut self.0).get_mut(index).map(|(_, value)| value)
    }

    pub(crate) fn first(&self, count: usize) -> Self {
        if count >= self.0.len() { self.clone() } else { self.0[..count].iter().cloned().collect() }
    }

    pub(crate) fn has_references(&self) -> bool {
        self.values().any(|value| value.any_reference(&mut |_| true))
    }

    pub(crate) fn visit_references(&mut self, visit: &mut impl FnMut(&mut Value)) {
        if self.has_references() {
            Arc::make_mut(&mut self.0).iter_mut().for_each(|(_, value)| value.visit_references(visit));
        }
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|(key, _)| key == name)
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl FromIterator<(Name, Value)> for Record {
    fn from_iter<I: IntoIterator<Item = (Name, Value)>>(members: I) -> Self {
        Self(Arc::new(members.into_iter().collect()))
    }
}

impl<const N: usize> From<[(&str, Value); N]> for Record {
    fn from(members: [(&str, Value); N]) -> Self {
        members.into_iter().map(|(name, value)| (name.into(), value)).collect()
    }
}
