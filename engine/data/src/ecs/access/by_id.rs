//! Components and fields by id, for code that looks its names up once and then runs each tick.
//! The ids follow the alphabet, so all worlds of one program agree on them.

use super::by_name::ColumnId;
use crate::ecs::World;
use crate::schema::{Entity, Value};

/// Identifies a component in all worlds of one program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ComponentId(usize);

/// Identifies a field of a component in all worlds of one program.
#[derive(Clone, Copy)]
pub struct FieldId {
    /// The component that has the field.
    pub component: ComponentId,
    /// The component whose column stores the field: a base, if the field is inherited.
    owner: usize,
    field: usize,
}

/// The value that a write replaced, for [`World::undo_write`].
pub struct FieldUndo(Entity, FieldId, Value);

impl World {
    /// The id of the component called `name`.
    pub fn component_id(&self, name: &str) -> Option<ComponentId> {
        self.named.get_index_of(name).map(ComponentId)
    }

    /// The fields with this name, in whichever component.
    pub fn fields_named(&self, name: &str) -> impl Iterator<Item = FieldId> {
        self.named.values().enumerate().filter_map(move |(id, named)| {
            let field = named.schema.fields.iter().position(|field| field.name == name)?;
            let owner = self.named.get_index_of(&self.owner(named, field).schema.name)?;
            Some(FieldId { component: ComponentId(id), owner, field })
        })
    }

    /// Whether the entity has the component.
    #[inline]
    pub fn has_component_id(&self, entity: Entity, component: ComponentId) -> bool {
        self.holds(entity, ColumnId(self.named[component.0].column))
    }

    /// A copy of a field of a component that the entity is known to hold. A dead link stays a dead handle.
    #[inline]
    pub fn read_field(&self, entity: Entity, id: FieldId) -> Option<Value> {
        let owner = &self.named[id.owner];
        (owner.access.get)(self.columns[owner.column].as_ref(), entity.index, id.field)
    }

    /// Writes a field of a component that the entity is known to hold, converted to its type, unless the value does not fit.
    pub fn write_field(&mut self, entity: Entity, id: FieldId, value: &Value) -> Option<FieldUndo> {
        let mut value = self.named[id.component.0].schema.fields[id.field].convert(value)?;
        value.visit_references(&mut |reference| self.bind(reference));
        let before = self.read_field(entity, id)?;
        self.store(entity, id, value).map(|()| FieldUndo(entity, id, before))
    }

    /// Restores the value that a write replaced.
    pub fn undo_write(&mut self, FieldUndo(entity, id, before): FieldUndo) {
        self.store(entity, id, before);
    }

    fn store(&mut self, entity: Entity, id: FieldId, value: Value) -> Option<()> {
        let owner = &self.named[id.owner];
        (owner.access.set)(self.columns[owner.column].as_mut(), entity.index, id.field, value)
    }
}
