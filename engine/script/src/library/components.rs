//! Script access to components: reading and writing fields, and `has`, `add` and `remove`.

use std::sync::Arc;

use rhai::{Dynamic, Module};
use weft_content::suggestion;
use weft_data::schema::{Entity, Name, Record, Schema, Value};

use crate::runtime::bind::{DynamicMembers, register_fn, register_indexers};
use crate::runtime::call::{HandlerCall, with_call};
use crate::runtime::convert::{from_script, record, to_script};
use crate::runtime::error::ScriptError;
use crate::runtime::handles::ComponentHandle;

impl DynamicMembers for ComponentHandle {
    fn get(&self, call: &mut HandlerCall, field: &str) -> Result<Dynamic, ScriptError> {
        Ok(to_script(&call.field(self.entity, &self.name, field)?, &call.world))
    }

    fn set(&self, call: &mut HandlerCall, field: &str, value: &Dynamic) -> Result<(), ScriptError> {
        call.set_field(self.entity, &self.name, field, &from_script(value, &call.world)?)
    }
}

pub(super) fn register(module: &mut Module) {
    module.set_custom_type::<ComponentHandle>("component");
    register_indexers::<ComponentHandle>(module);
    register_fn(module, "has", |entity: &mut Entity, name: &str| {
        with_call(|call| {
            Ok(call.program.schemas.get(name).is_some_and(|schema| call.world.has_component(*entity, &schema.name)))
        })
    });
    register_fn(module, "add", |entity: &mut Entity, name: &str| {
        with_call(|call| call.add_component(*entity, name, &Record::default(), true))
    });
    register_fn(module, "add", |entity: &mut Entity, name: &str, data: Dynamic| {
        with_call(|call| call.add_component(*entity, name, &record(&data, &call.world)?, true))
    });
    register_fn(module, "remove", |entity: &mut Entity, name: &str| {
        with_call(|call| call.remove_component(*entity, name))
    });
}

impl HandlerCall {
    pub(super) fn schema(&self, name: &str) -> Result<&Arc<Schema>, ScriptError> {
        let schemas = &self.program.schemas;
        schemas.get(name).ok_or_else(|| {
            ScriptError::unknown("component", name, suggestion(name, schemas.iter().map(|schema| &schema.name)))
        })
    }

    fn field(&self, entity: Entity, component: &str, field: &str) -> Result<Value, ScriptError> {
        self.world.field(entity, component, field).ok_or_else(|| self.missing_field_error(component, field))
    }

    fn missing_field_error(&self, component: &str, field: &str) -> ScriptError {
        match self.schema(component) {
            Ok(schema) if schema.field(field).is_none() => ScriptError::UnknownField {
                component: component.into(),
                field: field.into(),
                suggestion: suggestion(field, schema.fields.iter().map(|field| &field.name)),
            },
            _ => ScriptError::MissingComponent(component.into()),
        }
    }

    fn set_field(&mut self, entity: Entity, component: &Name, field: &str, value: &Value) -> Result<(), ScriptError> {
        let stored = self
            .world
            .stored_field(entity, component, field)
            .ok_or_else(|| self.missing_field_error(component, field))?;
        let before = self.world.without_gone_links(stored.clone());
        if before == *value {
            return Ok(());
        }
        if let Err(refusal) = self.check_writable(entity) {
            // A colour or record that was only read is written back in its script form, which is no change.
            let converted = self.schema(component)?.field(field).and_then(|(_, field)| field.convert(value));
            return if converted == Some(before) { Ok(()) } else { Err(refusal) };
        }
        if !self.world.set_field(entity, component, field, value) {
            return Err(ScriptError::InvalidFieldValue {
                component: component.clone(),
                field: field.into(),
                value: value.clone(),
            });
        }
        let (component, field) = (component.clone(), Name::from(field));
        self.on_rollback(move |world| {
            world.set_field(entity, &component, &field, &stored);
        });
        Ok(())
    }

    /// Adds a component and those that it requires, and writes `data` to its fields. If the entity has the component
    /// already, `resets` sets it to its defaults first.
    pub(super) fn add_component(
        &mut self,
        entity: Entity,
        name: &str,
        data: &Record,
        resets: bool,
    ) -> Result<(), ScriptError> {
        self.check_writable(entity)?;
        let added = self.schema(name)?.clone();
        let root_base = added.bases.last().unwrap_or(&added.name);
        let held = self.world.schemas_of(entity).find(|held| held.serves_as(root_base)).cloned();
        let values = held.as_ref().and_then(|held| self.world.stored_component(entity, &held.name)).unwrap_or_default();
        let replacement = match &held {
            _ if added.is_abstract => return Err(ScriptError::AbstractComponent(name.into())),
            Some(held) if held.name == added.name => resets.then(|| added.defaults()),
            Some(held) if held.serves_as(&added.name) => None,
            Some(held) if added.serves_as(&held.name) => Some(added.convert(&values)),
            Some(held) => {
                return Err(ScriptError::ConflictingComponents {
                    added: name.into(),
                    held: held.name.clone(),
                    base: root_base.clone(),
                });
            }
            None => Some(added.defaults()),
        };
        if let Some(record) = replacement {
            self.remove_component(entity, root_base)?;
            self.insert_component(entity, &added.name, &record);
            let program = self.program.clone();
            let present: Vec<_> = self.world.schemas_of(entity).map(|schema| schema.name.clone()).collect();
            for required in program.schemas.missing_requirements(&present) {
                self.insert_component(entity, &required.name, &required.defaults());
            }
        }
        for (field, value) in data.iter() {
            self.set_field(entity, &added.name, field, value)?;
        }
        Ok(())
    }

    fn insert_component(&mut self, entity: Entity, name: &Name, record: &Record) {
        self.world.insert_component(entity, name, record);
        let name = name.clone();
        self.on_rollback(move |world| {
            world.remove_component(entity, &name);
        });
    }

    pub(super) fn remove_component(&mut self, entity: Entity, name: &str) -> Result<(), ScriptError> {
        self.check_writable(entity)?;
        let name = self.schema(name)?.name.clone();
        let held = self.world.schemas_of(entity).find(|held| held.serves_as(&name)).map(|held| held.name.clone());
        if let Some(held) = held
            && let Some(record) = self.world.stored_component(entity, &held)
        {
            self.world.remove_component(entity, &held);
            self.on_rollback(move |world| world.insert_component(entity, &held, &record));
        }
        Ok(())
    }
}
