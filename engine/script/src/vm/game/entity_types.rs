//! Reads the values of an entity type, as `entity_type("ogre").health.current` does.

use std::sync::Arc;

use weft_content::Blueprint;
use weft_data::ecs::ComponentId;
use weft_data::schema::{Record, Schema};

use crate::value::ScriptValue;
use crate::vm::bytecode::ResolvedMember;
use crate::vm::error::{Failure, ScriptResult};
use crate::vm::kind::NamedKind;
use crate::vm::types::ScriptCall;

impl ScriptCall<'_, '_> {
    /// A component that the type lacks is `()`, as on an entity.
    pub(crate) fn type_member(&mut self, blueprint: &Arc<Blueprint>, member: &ResolvedMember) -> ScriptResult {
        self.spend(20)?;
        Ok(match (member.component, member.name.as_str()) {
            (Some(id), _) => {
                let is_held = self.type_record(blueprint, self.world().schema_of(id)).is_some();
                is_held.then(|| ScriptValue::TypeComponent(blueprint.clone(), id)).into()
            }
            (None, "type") => blueprint.type_name.as_ref().into(),
            (None, "name") => blueprint.name.as_ref().into(),
            (None, name) => return Err(Failure::unknown(NamedKind::Component, name)),
        })
    }

    pub(crate) fn type_field(
        &mut self,
        blueprint: &Blueprint,
        id: ComponentId,
        member: &ResolvedMember,
    ) -> ScriptResult {
        self.spend(20)?;
        let field = self.field_id(id, member)?;
        let record = self.type_record(blueprint, self.world().schema_of(id)).unwrap_or_default();
        self.load(record.at(field.index()).cloned().unwrap_or_default())
    }

    /// The fields that an instance of the type gets for a component: as written, from an extender, or as a requirement.
    pub(crate) fn type_record(&self, blueprint: &Blueprint, wanted: &Schema) -> Option<Record> {
        if let Some(record) = blueprint.components.get(&wanted.name) {
            return Some(record.clone());
        }
        let schemas = &self.content().ok()?.schemas;
        let serves = |name: &str| schemas.get(name).is_some_and(|held| held.serves_as(&wanted.name));
        let record = match blueprint.components.iter().find(|(name, _)| serves(name)) {
            Some((_, record)) => record.clone(),
            None => {
                let required = schemas.missing_requirements(blueprint.components.keys());
                required.into_iter().find(|required| required.serves_as(&wanted.name))?.defaults()
            }
        };
        Some(record.prefix(wanted.fields.len()))
    }
}
