//! Components by name, for content and tools. Those defined in JSON have a column for each field; those defined in
//! Rust are converted field by field, so a caller cannot tell them apart.

use std::sync::Arc;

use crate::ecs::storage::{ColumnAccess, NamedColumn, RecordColumn};
use crate::ecs::{BitSet, World};
use crate::schema::{Entity, Name, Record, Schema, Value};

/// Identifies a column within one world.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ColumnId(pub(in crate::ecs) usize);

impl World {
    /// Gives a column a name and a schema.
    pub fn define(&mut self, schema: Arc<Schema>, access: ColumnAccess) {
        let column = match access.0 {
            Some(rust) => self.ensure_column_of(rust.row_type, rust.new_column),
            None => {
                self.columns.push(Box::new(RecordColumn::new(&schema)));
                self.columns.len() - 1
            }
        };
        Arc::make_mut(&mut self.named).insert_sorted(schema.name.clone(), NamedColumn { schema, column, access });
    }

    /// Forgets a component's name. Remove the component from its entities first.
    pub fn undefine(&mut self, name: &str) {
        Arc::make_mut(&mut self.named).shift_remove(name);
    }

    /// The column of the component called `name`.
    pub fn column_id(&self, name: &str) -> Option<ColumnId> {
        self.named.get(name).map(|named| ColumnId(named.column))
    }

    /// Whether the entity has a row in the column.
    #[inline]
    pub fn holds(&self, entity: Entity, column: ColumnId) -> bool {
        self.columns[column.0].holds(entity.index) && self.contains(entity)
    }

    /// The indices of the entities that have a row in the column.
    pub fn holders_of_column(&self, column: ColumnId) -> BitSet {
        self.columns[column.0].holders()
    }

    /// A bit for each of the `usize::BITS` indices from `word * usize::BITS` on, which tells whether it has a row.
    #[inline]
    pub fn holders_in_word(&self, column: ColumnId, word: usize) -> usize {
        self.columns[column.0].holders_in_word(word)
    }

    /// Goes up whenever a component is inserted. While it stands still, no column gains a holder.
    #[inline]
    pub fn insertion_count(&self) -> u64 {
        self.insertion_count
    }

    /// The schema of the component called `name`.
    pub fn schema(&self, name: &str) -> Option<&Arc<Schema>> {
        self.named.get(name).map(|named| &named.schema)
    }

    /// The schemas of the entity's components, in alphabetical order. An extender stands in for its bases.
    pub fn schemas_of(&self, entity: Entity) -> impl Iterator<Item = &Arc<Schema>> {
        let held = self.named.values().filter(|named| self.holds(entity, ColumnId(named.column)));
        let mut schemas: Vec<_> = held.map(|named| &named.schema).collect();
        let bases: Vec<&Name> = schemas.iter().flat_map(|schema| &schema.bases).collect();
        schemas.retain(|schema| !bases.contains(&&schema.name));
        schemas.into_iter()
    }

    /// Whether the entity has the component called `name`.
    pub fn has_component(&self, entity: Entity, name: &str) -> bool {
        self.column_id(name).is_some_and(|column| self.holds(entity, column))
    }

    /// A copy of all the fields of one of the entity's components.
    pub fn component(&self, entity: Entity, name: &str) -> Option<Record> {
        let mut record = self.stored_component(entity, name)?;
        record.visit_references(&mut |reference| self.clear_if_gone(reference));
        Some(record)
    }

    /// Like [`World::component`], but a link to an entity that is gone stays a dead handle.
    pub fn stored_component(&self, entity: Entity, name: &str) -> Option<Record> {
        let named = self.held(entity, name)?;
        let fields = named.schema.fields.iter().enumerate();
        fields.map(|(index, field)| Some((field.name.clone(), self.stored(named, entity, index)?))).collect()
    }

    /// A copy of one field. A link to an entity that is gone reads as null.
    pub fn field(&self, entity: Entity, component: &str, field: &str) -> Option<Value> {
        let named = self.held(entity, component)?;
        self.read(named, entity, named.schema.field(field)?.0)
    }

    /// Like [`World::field`], but a link to an entity that is gone stays a dead handle.
    pub fn stored_field(&self, entity: Entity, component: &str, field: &str) -> Option<Value> {
        let named = self.held(entity, component)?;
        self.stored(named, entity, named.schema.field(field)?.0)
    }

    /// A copy of one field by its index.
    pub fn field_at(&self, entity: Entity, component: &str, field: usize) -> Option<Value> {
        self.read(self.held(entity, component)?, entity, field)
    }

    /// Writes one field, converted to its type. Returns false if there is no such field or the value does not fit.
    pub fn set_field(&mut self, entity: Entity, component: &str, field: &str, value: &Value) -> bool {
        let mut write = || {
            let named = self.held(entity, component)?;
            let (index, field) = named.schema.field(field)?;
            let owner = self.owner(named, index);
            let (column, access) = (owner.column, owner.access);
            let mut value = field.convert(value)?;
            value.visit_references(&mut |reference| self.bind(reference));
            access.set(self.columns[column].as_mut(), entity.index, index, value)
        };
        write().is_some()
    }

    /// Adds or replaces a component, given a whole record in its schema's order.
    pub fn insert_component(&mut self, entity: Entity, name: &str, record: &Record) {
        if !self.contains(entity) {
            return;
        }
        let Some(named) = self.named.get(name) else { return };
        self.insertion_count += 1;
        let mut bound = record.clone();
        bound.visit_references(&mut |reference| self.bind(reference));
        for part in std::iter::once(named).chain(named.schema.bases.iter().filter_map(|base| self.named.get(base))) {
            let fields = bound.prefix(part.schema.fields.len());
            part.access.insert(self.columns[part.column].as_mut(), entity.index, &fields);
        }
    }

    /// Takes the component called `name` away, and tells whether the entity had it.
    pub fn remove_component(&mut self, entity: Entity, name: &str) -> bool {
        let Some(schema) = self.schemas_of(entity).find(|schema| schema.serves_as(name)).cloned() else { return false };
        for part in std::iter::once(&schema.name).chain(&schema.bases).filter_map(|part| self.named.get(part)) {
            self.columns[part.column].discard(entity.index);
        }
        true
    }

    /// Turns a link by id into a handle of this world, which is a dead one if no entity has the id.
    pub fn bind(&self, reference: &mut Value) {
        if let Value::Link(id) = reference {
            *reference = Value::Entity(self.find(id).unwrap_or(Entity::GONE));
        }
    }

    /// Turns a handle into a link by id, which keeps its meaning outside this world.
    pub fn unbind(&self, reference: &mut Value) {
        if let Value::Entity(entity) = reference {
            *reference = Value::Link(self.id(*entity).unwrap_or_default());
        }
    }

    fn held(&self, entity: Entity, name: &str) -> Option<&NamedColumn> {
        self.named.get(name).filter(|named| self.holds(entity, ColumnId(named.column)))
    }

    /// An inherited field lives in its base's column, where the base's systems look for it.
    pub(super) fn owner<'a>(&'a self, named: &'a NamedColumn, field: usize) -> &'a NamedColumn {
        let mut bases = named.schema.bases.iter().rev().filter_map(|base| self.named.get(base));
        bases.find(|base| field < base.schema.fields.len()).unwrap_or(named)
    }

    fn stored(&self, named: &NamedColumn, entity: Entity, field: usize) -> Option<Value> {
        let named = self.owner(named, field);
        named.access.get(self.columns[named.column].as_ref(), entity.index, field)
    }

    fn read(&self, named: &NamedColumn, entity: Entity, field: usize) -> Option<Value> {
        self.stored(named, entity, field).map(|value| self.without_gone_links(value))
    }

    /// Turns each link to an entity that is gone into null.
    pub fn without_gone_links(&self, mut value: Value) -> Value {
        value.visit_references(&mut |reference| self.clear_if_gone(reference));
        value
    }

    fn clear_if_gone(&self, reference: &mut Value) {
        if matches!(reference, Value::Entity(target) if !self.contains(*target)) {
            *reference = Value::Null;
        }
    }
}
