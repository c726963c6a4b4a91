//! Components and fields by number, for code that looks its names up once and then runs each tick.
//! The numbers follow the alphabet, so all worlds of one program agree on them.

use super::{ColumnId, World};
use crate::schema::{Entity, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ComponentNumber(usize);

#[derive(Clone, Copy)]
pub(crate) struct FieldNumber {
    pub component: ComponentNumber,
    /// The component in whose column it lives.
    owner: usize,
    field: usize,
}

/// What a write has replaced.
pub(crate) struct Overwritten(Entity, FieldNumber, Value);

impl World {
    pub(crate) fn component_number(&self, name: &str) -> Option<ComponentNumber> {
        self.named.get_index_of(name).map(ComponentNumber)
    }

    /// The fields with this name, in whichever component.
    pub(crate) fn fields_called(&self, name: &str) -> impl Iterator<Item = FieldNumber> {
        self.named.values().enumerate().filter_map(move |(number, named)| {
            let field = named.schema.fields.iter().position(|field| field.name == name)?;
            let owner = self.named.get_index_of(&self.owner(named, field).schema.name)?;
            Some(FieldNumber { component: ComponentNumber(number), owner, field })
        })
    }

    #[inline]
    pub(crate) fn holds_numbered(&self, entity: Entity, component: ComponentNumber) -> bool {
        self.holds(entity, ColumnId(self.named[component.0].column))
    }

    /// A copy of a field of a component that the entity is known to hold. A link is as it was written, dead or alive.
    #[inline]
    pub(crate) fn read_numbered(&self, entity: Entity, number: FieldNumber) -> Option<Value> {
        let owner = &self.named[number.owner];
        (owner.storage.get)(self.columns[owner.column].as_ref(), entity.index, number.field)
    }

    /// Writes such a field, converted to its type, unless the value does not fit.
    pub(crate) fn write_numbered(&mut self, entity: Entity, number: FieldNumber, value: &Value) -> Option<Overwritten> {
        let mut value = self.named[number.component.0].schema.fields[number.field].convert(value)?;
        value.visit_references(&mut |reference| self.bind(reference));
        let before = self.read_numbered(entity, number)?;
        self.store(entity, number, value).map(|()| Overwritten(entity, number, before))
    }

    pub(crate) fn take_back(&mut self, Overwritten(entity, number, before): Overwritten) {
        self.store(entity, number, before);
    }

    fn store(&mut self, entity: Entity, number: FieldNumber, value: Value) -> Option<()> {
        let owner = &self.named[number.owner];
        (owner.storage.set)(self.columns[owner.column].as_mut(), entity.index, number.field, value)
    }
}
