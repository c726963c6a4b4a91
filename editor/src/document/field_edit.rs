//! A change inside one field. It rewrites only the part that it is about, and so keeps the rest as it was written.

use weft_engine::prelude::*;
use weft_engine::tooling::Step;

use super::plain;

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Set(Value),
    /// Of a list: a new item at this place.
    Insert(usize, Value),
    Remove(usize),
    Swap(usize, usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct FieldEdit {
    /// From the field down: members, items, and 0 or 1 for a vector's axis.
    pub path: Vec<Step>,
    pub change: Change,
}

impl FieldEdit {
    pub fn set(value: Value) -> Self {
        Self::from(Change::Set(value))
    }

    /// The same edit, seen from one level up.
    pub fn within(mut self, step: impl Into<Step>) -> Self {
        self.path.insert(0, step.into());
        self
    }

    /// Changes what a layer writes for `field` in `owner`. `resolved` is the field's present value.
    pub fn apply(&self, field: &FieldSchema, owner: &mut Record, resolved: &Value) {
        self.apply_at(&self.path, field, member_for(owner, field), resolved, false);
    }

    /// The whole of a value that has no layers, after this edit.
    pub fn applied(&self, field: &FieldSchema, value: &Value) -> Value {
        let mut written = value.to_plain();
        self.apply_at(&self.path, field, &mut written, value, false);
        written
    }

    /// `is_whole` says that nothing is inherited here, because a list above is replaced whole.
    fn apply_at(
        &self,
        path: &[Step],
        field: &FieldSchema,
        written: &mut Value,
        resolved: &Value,
        is_whole: bool,
    ) -> Option<()> {
        match (&field.ty, path, &self.change) {
            (_, [], Change::Set(value)) => {
                *written = if is_whole || matches!(field.ty, FieldType::List(_)) {
                    concise(field, value)
                } else {
                    value.to_plain()
                }
            }
            (FieldType::Vec2, [Step::Index(axis)], Change::Set(value)) => {
                *written = resolved.to_plain();
                *plain::items(written).get_mut(*axis)? = value.to_plain();
            }
            (FieldType::List(item), ..) => {
                let present = resolved.as_list()?;
                if written.as_list().map(<[_]>::len) != Some(present.len()) {
                    *written = concise(field, resolved);
                }
                let items = plain::items(written);
                match (path, &self.change) {
                    ([Step::Index(index), rest @ ..], _) => {
                        self.apply_at(rest, item, items.get_mut(*index)?, &present[*index], true)?
                    }
                    ([], Change::Insert(index, value)) => items.insert(items.len().min(*index), concise(item, value)),
                    ([], Change::Remove(index)) if *index < items.len() => _ = items.remove(*index),
                    ([], Change::Swap(one, other)) if *one.max(other) < items.len() => items.swap(*one, *other),
                    _ => {}
                }
            }
            (_, [Step::Key(key), rest @ ..], _) => {
                let (_, member) = FieldSchema::find(members_of(field, resolved), key)?;
                self.apply_at(rest, member, member_for(plain::record(written), member), resolved.get(key)?, is_whole)?;
            }
            _ => {}
        }
        Some(())
    }
}

impl From<Change> for FieldEdit {
    fn from(change: Change) -> Self {
        Self { path: Vec::new(), change }
    }
}

/// What is written for a field, under its present name from now on.
fn member_for<'a>(owner: &'a mut Record, field: &FieldSchema) -> &'a mut Value {
    if let Some(old) = field.was.iter().find(|old| owner.get(old).is_some() && owner.get(&field.name).is_none()) {
        plain::rename_key(owner, old, &field.name);
    }
    plain::member(owner, &field.name)
}

/// The members of a record, or of the case of a variant that `value` is.
pub fn members_of<'a>(field: &'a FieldSchema, value: &Value) -> &'a [FieldSchema] {
    match &field.ty {
        FieldType::Record(members) => members,
        FieldType::Variant(cases) => {
            let kind =
                value.get("kind").or_else(|| field.default.get("kind")).and_then(Value::as_text).unwrap_or_default();
            cases.iter().find(|(case, _)| case.eq_ignore_ascii_case(kind)).map_or(&[], |(_, members)| members)
        }
        _ => &[],
    }
}

/// The plain form, without the members that have their defaults.
fn concise(field: &FieldSchema, value: &Value) -> Value {
    match (&field.ty, value) {
        (FieldType::List(item), Value::List(items)) => {
            Value::List(items.iter().map(|value| concise(item, value)).collect())
        }
        (FieldType::Record(_) | FieldType::Variant(_), Value::Record(record)) => {
            let kept =
                record.iter().filter_map(|(key, inner)| match FieldSchema::find(members_of(field, value), key) {
                    Some((_, member)) => {
                        let defaults = Some(&field.default).filter(|default| default.get("kind") == value.get("kind"));
                        let default = defaults.and_then(|default| default.get(key)).unwrap_or(&member.default);
                        (inner != default).then(|| (key.clone(), concise(member, inner)))
                    }
                    None => Some((key.clone(), inner.clone())),
                });
            Value::Record(kept.collect())
        }
        _ => value.to_plain(),
    }
}

/// Each link to an entity inside a resolved value, with the way to it.
pub fn links_in(value: &Value) -> Vec<(Vec<Step>, &Name)> {
    fn below(step: Step, inner: &Value) -> impl Iterator<Item = (Vec<Step>, &Name)> {
        links_in(inner).into_iter().map(move |(path, id)| ([vec![step.clone()], path].concat(), id))
    }
    match value {
        Value::Link(id) => vec![(Vec::new(), id)],
        Value::List(items) => items.iter().enumerate().flat_map(|(index, item)| below(index.into(), item)).collect(),
        Value::Record(record) => record.iter().flat_map(|(key, member)| below(key.into(), member)).collect(),
        _ => Vec::new(),
    }
}
