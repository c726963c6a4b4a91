//! Which components and fields travel, to whom, and against what they are told. Host and guest must agree on it.

use crate::content::EntitySpec;
use crate::schema::{Component, FieldSchema, Record, Replication, Schema};
use crate::sim::is_setting;
use crate::systems::physics::{Body, Joint, Platformer, Topdown};

/// Whether a guest's physics would act on it. A guest has it only for what is lent to it; all else is scenery there.
pub(super) fn is_movement(schema: &Schema) -> bool {
    [Body::NAME, Platformer::NAME, Topdown::NAME].iter().any(|name| schema.serves_as(name))
}

/// Whether a guest takes it from its own content, and hears of no change to it.
/// Its settings are its own, whatever their `sync`.
pub(super) fn stays_as_authored(id: &str, schema: &Schema) -> bool {
    is_setting(id, schema) || schema.sync == Replication::None && !is_movement(schema) && !schema.serves_as(Joint::NAME)
}

/// Whether each machine works it out for itself.
pub(super) fn is_local(schema: &Schema, field: &FieldSchema) -> bool {
    field.local || is_movement(schema) && (field.runtime || field.name == "velocity")
}

/// What both ends know of a component without a word.
pub(super) fn baseline(authored: &EntitySpec, schema: &Schema) -> Record {
    authored.component(&schema.name).cloned().unwrap_or_else(|| schema.defaults())
}
