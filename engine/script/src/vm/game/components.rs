//! Adds, replaces and removes whole components, and writes the members of an entity and of the message.

use std::sync::Arc;

use weft_data::schema::{Entity, Hint, Record, Schema, Value};
use weft_data::template::guard_typed;
use weft_sim::record_to_add;

use crate::value::ScriptValue;
use crate::vm::bytecode::{BuiltinMember, ResolvedMember};
use crate::vm::error::{Failure, ScriptError, ScriptResult};
use crate::vm::kind::NamedKind;
use crate::vm::types::ScriptCall;

/// Adding or removing a component looks at all that the entity has.
const STRUCTURE_COST: usize = 300;

impl<'w> ScriptCall<'_, 'w> {
    pub(crate) fn schema(&self, name: &str) -> ScriptResult<&'w Arc<Schema>> {
        self.content()?.schemas.get(name).ok_or_else(|| Failure::unknown(NamedKind::Component, name))
    }

    /// The fields of a component of an entity or a type.
    pub(crate) fn component_record(&self, component: &ScriptValue) -> Option<Record> {
        let world = self.world();
        match component {
            ScriptValue::Component(row) => {
                let schema = world.schema_of(row.get().component);
                let mut record = world.component(world.entity_at(row.get().index)?, &schema.name)?;
                for field in schema.fields.iter().filter(|field| field.hint == Some(Hint::Typed)) {
                    guard_typed(field, record.get_mut(&field.name)?);
                }
                Some(record)
            }
            ScriptValue::TypeComponent(part) => self.type_record(&part.0, world.schema_of(part.1)),
            _ => None,
        }
    }

    /// `entity.member = value`, where the member was `before`.
    pub(crate) fn set_entity_member(
        &mut self,
        entity: Entity,
        member: &ResolvedMember,
        before: &ScriptValue,
        value: &ScriptValue,
    ) -> ScriptResult<()> {
        if self.stored_value(before)? == self.stored_value(value)? {
            return Ok(());
        }
        if !matches!(member.builtin, None | Some(BuiltinMember::X | BuiltinMember::Y)) {
            return Err(Failure::ReadOnly(member.name.clone()).into());
        }
        let fields = self.stored_record(value)?;
        self.add_component(entity, &member.name, &fields, true)
    }

    /// `msg.name = value`, where the member was `before`.
    pub(crate) fn set_message_member(
        &mut self,
        name: &str,
        before: &ScriptValue,
        value: &ScriptValue,
    ) -> ScriptResult<()> {
        let value = self.stored_value(value)?;
        if self.stored_value(before)? != value {
            self.message_mut()?.data.set(name, value);
        }
        Ok(())
    }

    /// Adds a component and those that it requires, and writes `data` to its fields. If the entity has the component
    /// already, `resets` sets it to its defaults first.
    pub(crate) fn add_component(
        &mut self,
        entity: Entity,
        name: &str,
        data: &Record,
        resets: bool,
    ) -> ScriptResult<()> {
        self.check_writable(entity)?;
        self.spend(STRUCTURE_COST)?;
        let added = self.schema(name)?;
        if let Some(record) = record_to_add(self.world(), entity, added, resets).map_err(ScriptError::new)? {
            self.remove_component(entity, added.root_base())?;
            self.insert_component(entity, added, &record)?;
            let present: Vec<_> = self.world().schemas_of(entity).map(|schema| schema.name.clone()).collect();
            for required in self.content()?.schemas.missing_requirements(&present) {
                self.insert_component(entity, required, &required.defaults())?;
            }
        }
        let id = self.world().component_id(&added.name).ok_or_else(|| Failure::unknown(NamedKind::Component, name))?;
        for (field, value) in data.iter() {
            let field = self.with_member(field, |call, member| call.field_id(id, member).copied())?;
            let before = self.stored_field(entity, field)?;
            self.write_field(entity, field, before, value)?;
        }
        Ok(())
    }

    fn insert_component(&mut self, entity: Entity, schema: &Arc<Schema>, record: &Record) -> ScriptResult<()> {
        self.spend(super::convert::size(&Value::Record(record.clone())))?;
        self.context_mut()?.world.insert_component(entity, &schema.name, record);
        let name = schema.name.clone();
        self.on_rollback(move |world| {
            world.remove_component(entity, &name);
        })?;
        // What the handler has just created gets `start` as a whole.
        if !schema.starts_when_added || self.world().lineage(entity).any(|above| self.memory.created.contains(&above)) {
            return Ok(());
        }
        let (schema, current) = (schema.clone(), self.handler()?.message.clone());
        self.defer(move |context| context.start_component(entity, &schema, &current))
    }

    pub(crate) fn remove_component(&mut self, entity: Entity, name: &str) -> ScriptResult<()> {
        self.check_writable(entity)?;
        self.spend(STRUCTURE_COST)?;
        let name = &self.schema(name)?.name;
        let world = &mut *self.context_mut()?.world;
        let held = world.schemas_of(entity).find(|held| held.serves_as(name)).map(|held| held.name.clone());
        if let Some(held) = held
            && let Some(record) = world.stored_component(entity, &held)
        {
            world.remove_component(entity, &held);
            self.on_rollback(move |world| world.insert_component(entity, &held, &record))?;
        }
        Ok(())
    }
}
