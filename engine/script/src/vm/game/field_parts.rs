//! Changes a part of a field's list or record where it is stored, so that one item of a long list costs one write.

use std::hash::BuildHasher;

use weft_data::ecs::{FieldId, World};
use weft_data::schema::{Entity, FieldSchema, FieldType, Name, Value};

use crate::syntax::BinaryOp;
use crate::value::{ScriptRange, ScriptValue};
use crate::vm::budget::MAX_ITEMS;
use crate::vm::bytecode::TargetStep;
use crate::vm::error::{Failure, ScriptResult};
use crate::vm::types::{AccessKey, Callee, Operands, ScriptCall, ValueChange};

/// Copying a list that is shorter costs no more than the write itself.
const LONG_LIST: usize = 16;

/// One step into a stored value.
#[derive(Clone, Hash)]
pub(super) enum PartKey {
    Item(usize),
    Member(Name),
}

/// A part of a field: the whole of it, if `path` is empty.
#[derive(Clone, Hash)]
struct FieldPart {
    entity: Entity,
    field: FieldId,
    path: Vec<PartKey>,
}

/// What a write does to a part. Each has another as its undo.
enum PartEdit {
    Replace(Value),
    Push(Value),
    Pop,
}

impl ScriptCall<'_, '_> {
    /// `value` as `schema` stores it, or `None` if that is what `before` is. `field` and `path` are for an error.
    pub(super) fn fit(
        &self,
        schema: &FieldSchema,
        value: &Value,
        before: &Value,
        field: FieldId,
        path: &[PartKey],
    ) -> ScriptResult<Option<Value>> {
        let world = self.world();
        let mut value =
            schema.fit(value).map_err(|cause| Failure::Misfit { path: describe_path(world, field, path), cause })?;
        let is_same = match value {
            Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Vec2(_) => value == *before,
            _ => {
                value.visit_references(&mut |reference| world.bind(reference));
                is_unchanged(world, before, &value)
            }
        };
        Ok((!is_same).then_some(value))
    }

    /// Follows `steps` into a stored list or record, for as long as its schema says what each part must be.
    pub(super) fn change_part(
        &mut self,
        entity: Entity,
        field: FieldId,
        mut before: Value,
        mut steps: &[TargetStep],
        operands: Operands<'_>,
        change: &mut ValueChange<'_>,
    ) -> ScriptResult<()> {
        let mut part = FieldPart { entity, field, path: Vec::new() };
        let component = self.world().schema_of(part.field.component).clone();
        let mut schema = &component.fields[part.field.index()];
        while let Some((step, rest)) = steps.split_first()
            && let Some((key, inner)) = descend(&before, self.key(step.key, operands))
            && let Some(inner_schema) = inner_schema(schema, &key)
        {
            self.spend(8 + before.as_record().map_or(0, |record| record.len()))?;
            before = inner;
            schema = inner_schema;
            part.path.push(key);
            steps = rest;
        }

        let depth = part.path.len();
        if let (Value::List(items), [], Some(item_schema)) = (&before, steps, inner_schema(schema, &PartKey::Item(0))) {
            let (len, last) = (items.len(), items.last().cloned());
            match change {
                ValueChange::Apply(BinaryOp::Add, item) if item.item_count().is_none() => {
                    drop(before);
                    return self.push_stored(part, len, item_schema, item);
                }
                ValueChange::Call { callee, args, .. } if self.is_native(callee, "push") => {
                    drop(before);
                    return self.push_stored(part, len, item_schema, &args[1]);
                }
                ValueChange::Call { callee, result, .. } if self.is_native(callee, "pop") => {
                    drop(before);
                    let Some(last) = last else { return Ok(()) };
                    **result = self.load(last)?;
                    return self.edit_part(part, PartEdit::Pop);
                }
                _ => {}
            }
        }

        let mut value = self.load_copy(&before)?;
        self.change(&mut value, steps, operands, change)?;
        let is_untouched = match (&value, &before) {
            (_, Value::Entity(_)) => !steps.is_empty(),
            (ScriptValue::List(list), Value::List(before)) => std::ptr::eq(&**list, &**before),
            _ => false,
        };
        if is_untouched {
            return Ok(());
        }
        let value = self.stored_part(&value, depth)?;
        let fitted = self.fit(schema, &value, &before, part.field, &part.path)?;
        drop(before);
        fitted.map_or(Ok(()), |value| self.edit_part(part, PartEdit::Replace(value)))
    }

    fn is_native(&self, callee: &Callee, name: &str) -> bool {
        matches!(callee, Callee::Native(native) if self.program.library.at(*native).name == name)
    }

    fn push_stored(
        &mut self,
        list: FieldPart,
        len: usize,
        schema: &FieldSchema,
        item: &ScriptValue,
    ) -> ScriptResult<()> {
        if len >= MAX_ITEMS {
            return Err(Failure::TooManyItems(MAX_ITEMS).into());
        }
        let item = self.stored_part(item, list.path.len() + 1)?;
        let world = self.world();
        let mut item = schema.fit(&item).map_err(|cause| {
            let path = format!("{}[{len}]", describe_path(world, list.field, &list.path));
            Failure::Misfit { path, cause }
        })?;
        item.visit_references(&mut |reference| world.bind(reference));
        self.edit_part(list, PartEdit::Push(item))
    }

    fn edit_part(&mut self, part: FieldPart, edit: PartEdit) -> ScriptResult<()> {
        self.check_writable(part.entity)?;
        let mut copied = Vec::new();
        let undo = part.edit(self.context_mut()?.world, edit, &mut |depth, count| copied.push((depth, count)));
        let undo = undo.ok_or_else(|| self.missing_component(part.field))?;
        // A list's first copy is free, since it may be owed to a snapshot, and a game must fail alike with and without
        // those. After that write, only the script itself can be sharing the list.
        for (depth, count) in copied {
            let key = foldhash::fast::FixedState::default().hash_one((part.entity, part.field, &part.path[..depth]));
            if !self.memory.written_lists.insert(key) {
                self.fuel -= 6 * count as i64;
            }
        }
        self.fuel -= 16;
        self.on_rollback(move |world| {
            part.edit(world, undo, &mut |_, _| {});
        })
    }
}

impl FieldPart {
    /// Returns the edit that undoes this one. `on_long_list` gets the depth of each long list that is written, and
    /// the number of items that were copied for that.
    fn edit(&self, world: &mut World, edit: PartEdit, on_long_list: &mut dyn FnMut(usize, usize)) -> Option<PartEdit> {
        let edit = |mut value: &mut Value| {
            for (depth, key) in self.path.iter().enumerate() {
                value = match (value, key) {
                    (Value::Record(record), PartKey::Member(name)) => record.get_mut(name)?,
                    (list, PartKey::Item(index)) => unshared_items(list, depth, on_long_list)?.get_mut(*index)?,
                    _ => return None,
                };
            }
            match edit {
                PartEdit::Replace(new) => Some(PartEdit::Replace(std::mem::replace(value, new))),
                PartEdit::Pop => unshared_items(value, self.path.len(), on_long_list)?.pop().map(PartEdit::Push),
                PartEdit::Push(item) => {
                    unshared_items(value, self.path.len(), on_long_list)?.push(item);
                    Some(PartEdit::Pop)
                }
            }
        };
        world.update_field(self.entity, self.field, edit).flatten()
    }
}

fn unshared_items<'v>(
    list: &'v mut Value,
    depth: usize,
    on_long_list: &mut dyn FnMut(usize, usize),
) -> Option<&'v mut Vec<Value>> {
    let Value::List(list) = list else { return None };
    let address = list.as_ptr();
    let items = list.items_mut();
    if items.len() > LONG_LIST {
        on_long_list(depth, if items.as_ptr() == address { 0 } else { items.len() });
    }
    Some(items)
}

/// The part of a stored list or record that a key means, if it exists.
fn descend(whole: &Value, key: AccessKey<'_>) -> Option<(PartKey, Value)> {
    let name: &str = match (whole, key) {
        (Value::List(items), AccessKey::Index(&ScriptValue::Int(index))) => {
            let index = ScriptRange::index(items.len(), index)?;
            return Some((PartKey::Item(index), items[index].clone()));
        }
        (_, AccessKey::Member(member)) => &member.name,
        (_, AccessKey::Index(ScriptValue::Text(name))) => name,
        _ => return None,
    };
    Some((PartKey::Member(name.into()), whole.get(name)?.clone()))
}

/// `None` for a variant, whose members depend on its `kind`, so that it is fitted as a whole.
fn inner_schema<'s>(schema: &'s FieldSchema, key: &PartKey) -> Option<&'s FieldSchema> {
    match (&schema.ty, key) {
        (FieldType::Any, _) => Some(schema),
        (FieldType::List(item), PartKey::Item(_)) => Some(item),
        (FieldType::Record(fields), PartKey::Member(name)) => FieldSchema::find(fields, name).map(|(_, field)| field),
        _ => None,
    }
}

/// Whether `new` is what a script reads `old` as. The work is bounded by the size of `new`.
fn is_unchanged(world: &World, old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Entity(entity), Value::Null) => !world.contains(*entity),
        (Value::List(old), Value::List(new)) => {
            old.len() == new.len() && old.iter().zip(new.iter()).all(|(old, new)| is_unchanged(world, old, new))
        }
        (Value::Record(old), Value::Record(new)) => {
            old.len() == new.len()
                && old.iter().zip(new.iter()).all(|(old, new)| old.0 == new.0 && is_unchanged(world, old.1, new.1))
        }
        _ => old == new,
    }
}

#[cold]
fn describe_path(world: &World, field: FieldId, path: &[PartKey]) -> String {
    let mut text = format!("{}.{}", world.schema_of(field.component).name, world.field_schema(field).name);
    for key in path {
        text += &match key {
            PartKey::Item(index) => format!("[{index}]"),
            PartKey::Member(name) => format!(".{name}"),
        };
    }
    text
}
