//! Components and fields by id, for code that looks its names up once and then runs each tick.
//! The ids follow the alphabet, so all worlds of one program agree on them, however each came by its columns.

use std::sync::Arc;

use super::by_name::ColumnId;
use crate::ecs::World;
use crate::schema::{Entity, FieldSchema, Scalar, Schema, Schemas, Value, WordSized};

/// Identifies a component in all worlds of one program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ComponentId(u32);

/// Identifies a field of a component in all worlds of one program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FieldId {
    /// The component that has the field.
    pub component: ComponentId,
    /// The component whose column stores the field: a base, if the field is inherited.
    owner: ComponentId,
    field: u32,
    is_scalar: bool,
}

/// One component of the entity at an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ComponentRow {
    /// The entity's index.
    pub index: u32,
    /// The component.
    pub component: ComponentId,
}

impl WordSized for ComponentRow {
    #[inline(always)]
    fn to_word(self) -> u64 {
        [self.index, self.component.0].to_word()
    }

    #[inline(always)]
    fn from_word(bits: u64) -> Self {
        let [index, component] = WordSized::from_word(bits);
        Self { index, component: ComponentId(component) }
    }
}

impl ComponentId {
    /// The id of the component with this current or former name, in the worlds that define exactly `schemas`.
    pub fn of(schemas: &Schemas, name: &str) -> Option<Self> {
        let name = &schemas.get(name)?.name;
        Some(Self(schemas.iter().filter(|other| other.name < *name).count() as u32))
    }

    /// A number below the count of the program's components, for tables with an entry for each.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl FieldId {
    /// The id of a field, by current or former names, in the worlds that define exactly `schemas`.
    pub fn of(schemas: &Schemas, component: &str, field: &str) -> Option<Self> {
        let schema = schemas.get(component)?;
        let (index, field) = schema.field(field)?;
        let mut bases = schema.bases.iter().rev().filter_map(|base| schemas.get(base));
        let owner = bases.find(|base| index < base.fields.len()).unwrap_or(schema);
        Some(Self {
            component: ComponentId::of(schemas, component)?,
            owner: ComponentId::of(schemas, &owner.name)?,
            field: index as u32,
            is_scalar: field.ty.zero().as_scalar().is_some(),
        })
    }

    /// Whether the field holds a bool, an int, a float or a vector.
    pub fn is_scalar(self) -> bool {
        self.is_scalar
    }

    /// The field's position in its component's schema.
    #[inline]
    pub fn index(self) -> usize {
        self.field as usize
    }
}

impl World {
    /// The schema of a component.
    #[inline]
    pub fn schema_of(&self, component: ComponentId) -> &Arc<Schema> {
        &self.named[component.index()].schema
    }

    /// The schema of a field.
    #[inline]
    pub fn field_schema(&self, id: FieldId) -> &FieldSchema {
        &self.schema_of(id.component).fields[id.index()]
    }

    /// Whether the field is stored in a Rust type, so that each read of a list converts all its items.
    pub fn is_rust_field(&self, id: FieldId) -> bool {
        self.named[id.owner.index()].access.0.is_some()
    }

    /// Whether the entity is alive and has the component.
    #[inline]
    pub fn has_component_id(&self, entity: Entity, component: ComponentId) -> bool {
        self.holds(entity, ColumnId(self.named[component.index()].column))
    }

    /// [`World::has_component_id`] for an entity that is known to be alive.
    #[inline(always)]
    pub fn has_row(&self, row: ComponentRow) -> bool {
        self.columns[self.named[row.component.index()].column].holds(row.index)
    }

    /// A copy of a field of an entity that is known to be alive. A dead link stays a dead handle.
    /// An inherited field is found on any entity that has the base.
    #[inline]
    pub fn read_field(&self, entity: Entity, id: FieldId) -> Option<Value> {
        let owner = &self.named[id.owner.index()];
        owner.access.get(self.columns[owner.column].as_ref(), entity.index, id.index())
    }

    /// [`World::read_field`] for a bool, int, float or vector field of the entity at an index. `None` for any other
    /// field, and if the entity lacks the component.
    #[inline(always)]
    pub fn read_scalar(&self, index: u32, id: &FieldId) -> Option<Scalar> {
        let owner = &self.named[id.owner.index()];
        let row = ComponentRow { index, component: id.component };
        if !id.is_scalar || id.owner != id.component && !self.has_row(row) {
            return None;
        }
        owner.access.get_scalar(self.columns[owner.column].as_ref(), index, id.index())
    }

    /// [`World::store_field`] for a field that [`World::read_scalar`] reads.
    #[inline(always)]
    pub fn store_scalar(&mut self, index: u32, id: &FieldId, value: Scalar) -> Option<()> {
        let owner = &self.named[id.owner.index()];
        owner.access.set_scalar(self.columns[owner.column].as_mut(), index, id.index(), value)
    }

    /// Writes a field of an entity that is known to be alive. The value must be [fitted](FieldSchema::fit) and
    /// [bound](World::bind) already. Returns `None` if the entity lacks the component.
    #[inline]
    pub fn store_field(&mut self, entity: Entity, id: FieldId, value: Value) -> Option<()> {
        let owner = &self.named[id.owner.index()];
        owner.access.set(self.columns[owner.column].as_mut(), entity.index, id.index(), value)
    }

    /// Like [`World::store_field`], for a change to a part of the value. A list or record of a JSON component is
    /// changed in place, so it is copied only if a snapshot or a reader still shares it.
    #[inline]
    pub fn update_field<R>(&mut self, entity: Entity, id: FieldId, change: impl FnOnce(&mut Value) -> R) -> Option<R> {
        let column = &mut self.columns[self.named[id.owner.index()].column];
        if let Some(value) = column.records_mut().and_then(|records| records.boxed_field_mut(entity.index, id.index()))
        {
            return Some(change(value));
        }
        let mut value = self.read_field(entity, id)?;
        let result = change(&mut value);
        self.store_field(entity, id, value).map(|()| result)
    }

    /// The id of a field, by its component's current name.
    pub fn field_id(&self, component: &str, field: &str) -> Option<FieldId> {
        let named = self.named.get(component)?;
        let (index, field) = named.schema.field(field)?;
        Some(FieldId {
            component: self.component_id(component)?,
            owner: self.component_id(&self.owner(named, index).schema.name)?,
            field: index as u32,
            is_scalar: field.ty.zero().as_scalar().is_some(),
        })
    }

    /// The id of the component called `name`.
    pub fn component_id(&self, name: &str) -> Option<ComponentId> {
        self.named.get_index_of(name).map(|index| ComponentId(index as u32))
    }
}
