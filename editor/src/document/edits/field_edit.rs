//! A change inside one field. Only the affected part is rewritten, so the rest stays as it was written.

use weft_engine::content::{PathSegment, item_name};
use weft_engine::prelude::*;

use super::adjustment::NumberAdjustment;
use crate::document::plain;
use crate::document::plain::members_of;

/// What happens to a value.
#[derive(Clone, Debug, PartialEq)]
pub enum FieldChange {
    /// Replaces the value.
    Set(Value),
    /// Changes a number from the value that it has, within the field's bounds.
    Adjust(NumberAdjustment),
    /// Inserts an item into a list at an index.
    Insert(usize, Value),
    /// Removes an item of a list.
    Remove(usize),
    /// Swaps two items of a list.
    Swap(usize, usize),
}

/// A change, and where inside a field it applies.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldEdit {
    /// The path from the field down: members, items, and 0 or 1 for a vector's axis.
    pub path: Vec<PathSegment>,
    pub change: FieldChange,
}

impl FieldEdit {
    /// An edit that replaces the whole field.
    pub fn set(value: Value) -> Self {
        Self::from(FieldChange::Set(value))
    }

    /// The edit as seen from the enclosing value, in which `step` leads to the edited value.
    pub fn within(mut self, step: impl Into<PathSegment>) -> Self {
        self.path.insert(0, step.into());
        self
    }

    /// Changes what a layer writes for `field` in `owner`. `resolved` is the field's current value.
    pub fn apply(&self, field: &FieldSchema, owner: &mut Record, resolved: &Value) {
        self.apply_at(&self.path, field, member_for(owner, field), resolved, false);
    }

    /// The plain form of `value` after this edit, for a value that has no layers.
    pub fn applied(&self, field: &FieldSchema, value: &Value) -> Value {
        let mut written = value.to_plain();
        self.apply_at(&self.path, field, &mut written, value, false);
        written
    }

    /// `is_whole` says that nothing is inherited at this path, because an enclosing list is replaced as a whole.
    fn apply_at(
        &self,
        path: &[PathSegment],
        field: &FieldSchema,
        written: &mut Value,
        resolved: &Value,
        is_whole: bool,
    ) -> Option<()> {
        match (&field.ty, path, &self.change) {
            (_, [], FieldChange::Set(value)) => {
                *written = if is_whole || matches!(field.ty, FieldType::List(_)) {
                    without_defaults(field, value)
                } else {
                    value.to_plain()
                }
            }
            (FieldType::Vec2, [PathSegment::Index(axis)], FieldChange::Set(value)) => {
                *written = resolved.to_plain();
                *plain::items(written).get_mut(*axis)? = value.to_plain();
            }
            (_, [], FieldChange::Adjust(adjustment)) => {
                let number = resolved.as_number().and_then(|number| adjustment.apply(number));
                let value = number.and_then(|number| match field.ty {
                    FieldType::Int => field.convert(&Value::Int(number.round() as i64)),
                    _ => field.convert(&Value::Float(number as f32)),
                });
                *written = value.as_ref().unwrap_or(resolved).to_plain();
            }
            (FieldType::Vec2, [PathSegment::Index(axis)], FieldChange::Adjust(_)) => {
                let mut axis_field = field.clone();
                axis_field.ty = FieldType::Float;
                *written = resolved.to_plain();
                let part = resolved.part(["x", "y"].get(*axis)?)?;
                self.apply_at(&[], &axis_field, plain::items(written).get_mut(*axis)?, &part, true)?;
            }
            (FieldType::Any, _, FieldChange::Set(value)) => {
                *written = resolved.to_plain();
                *plain::lookup_or_insert(written, path)? = value.to_plain();
            }
            (FieldType::List(item), ..) if field.key.is_some() && !is_whole => {
                self.apply_by_name(path, item, field.key.as_ref()?, plain::items(written), resolved.as_list()?)?
            }
            (FieldType::List(item), ..) => {
                let current = resolved.as_list()?;
                if written.as_list().map(<[_]>::len) != Some(current.len()) {
                    *written = without_defaults(field, resolved);
                }
                let items = plain::items(written);
                match (path, &self.change) {
                    ([PathSegment::Index(index), rest @ ..], _) => {
                        self.apply_at(rest, item, items.get_mut(*index)?, &current[*index], true)?
                    }
                    ([], FieldChange::Insert(index, value)) => {
                        items.insert(items.len().min(*index), without_defaults(item, value))
                    }
                    ([], FieldChange::Remove(index)) if *index < items.len() => {
                        items.remove(*index);
                    }
                    ([], FieldChange::Swap(one, other)) if *one.max(other) < items.len() => items.swap(*one, *other),
                    _ => {}
                }
            }
            (_, [PathSegment::Key(key), rest @ ..], _) => {
                let members = members_of(field, resolved);
                let (position, member) = FieldSchema::find(members, key)?;
                if plain::record(written).iter().all(|(key, _)| !member.has_name(key)) {
                    let later: Vec<_> = members[position + 1..].iter().map(|later| later.name.as_str()).collect();
                    plain::set_before(plain::record(written), &member.name, Value::Null, &later);
                }
                self.apply_at(rest, member, member_for(plain::record(written), member), resolved.get(key)?, is_whole)?;
            }
            _ => {}
        }
        Some(())
    }

    /// The edit of a list whose items merge by their member `key`. A layer cannot move or remove an inherited item.
    fn apply_by_name(
        &self,
        path: &[PathSegment],
        item: &FieldSchema,
        key: &str,
        written: &mut Vec<Value>,
        resolved: &[Value],
    ) -> Option<()> {
        let is_unnamed = |value: &Value| item_name(value, key).is_none();
        let touches_unnamed = match (path, &self.change) {
            ([PathSegment::Index(index), ..], _) | ([], FieldChange::Remove(index) | FieldChange::Swap(index, _)) => {
                is_unnamed(resolved.get(*index)?)
            }
            (_, FieldChange::Insert(_, value)) => is_unnamed(value),
            _ => false,
        };
        // A layer that writes one item without a name replaces all such items.
        if touches_unnamed && !written.iter().any(is_unnamed) {
            let inherited = resolved.iter().filter(|value| is_unnamed(value));
            written.splice(..0, inherited.map(|value| without_defaults(item, value)));
        }
        let own = |written: &[Value], index: usize| plain::index_by_name(written, resolved, index, key);
        match (path, &self.change) {
            ([PathSegment::Index(index), rest @ ..], _) => {
                let at = own(written, *index).unwrap_or(written.len());
                if at == written.len() {
                    written.push(Value::Record(Record::from([(key, resolved[*index].get(key)?.clone())])));
                }
                self.apply_at(rest, item, &mut written[at], &resolved[*index], touches_unnamed)?;
            }
            ([], FieldChange::Insert(index, value)) => {
                written.insert(own(written, *index).unwrap_or(written.len()), without_defaults(item, value));
            }
            ([], FieldChange::Remove(index)) => drop(written.remove(own(written, *index)?)),
            ([], FieldChange::Swap(one, other)) => {
                let (one, other) = (own(written, *one)?, own(written, *other)?);
                written.swap(one, other);
            }
            _ => {}
        }
        Some(())
    }
}

impl From<FieldChange> for FieldEdit {
    fn from(change: FieldChange) -> Self {
        Self { path: Vec::new(), change }
    }
}

/// The written value of a field. A key with an earlier name of the field is renamed.
fn member_for<'a>(owner: &'a mut Record, field: &FieldSchema) -> &'a mut Value {
    if let Some(old) = field.was.iter().find(|old| owner.get(old).is_some() && owner.get(&field.name).is_none()) {
        plain::rename_key(owner, old, &field.name);
    }
    plain::member(owner, &field.name)
}

/// The plain form, without the members that have their defaults.
pub(super) fn without_defaults(field: &FieldSchema, value: &Value) -> Value {
    match (&field.ty, value) {
        (FieldType::List(item), Value::List(items)) => {
            Value::List(items.iter().map(|value| without_defaults(item, value)).collect())
        }
        (FieldType::Record(_) | FieldType::Variant(_), Value::Record(record)) => {
            let kept =
                record.iter().filter_map(|(key, inner)| match FieldSchema::find(members_of(field, value), key) {
                    Some((_, member)) => {
                        let defaults = Some(&field.default).filter(|default| default.get("kind") == value.get("kind"));
                        let default = defaults.and_then(|default| default.get(key)).unwrap_or(&member.default);
                        (inner != default).then(|| (key.clone(), without_defaults(member, inner)))
                    }
                    None => Some((key.clone(), inner.clone())),
                });
            Value::Record(kept.collect())
        }
        _ => value.to_plain(),
    }
}
