//! Which components and fields travel, to whom, and against what they are told. Host and guest must agree on it.

use weft_content::EntitySpec;
use weft_data::schema::{Component, FieldSchema, Record, Replication, Schema};
use weft_features::physics::{Body, Joint, Platformer, Topdown};
use weft_sim::is_setting;

/// Whether a guest's physics would act on it. A guest has it only for what is lent to it; all else is scenery there.
pub(crate) fn is_movement(schema: &Schema) -> bool {
    [Body::NAME, Platformer::NAME, Topdown::NAME].iter().any(|name| schema.serves_as(name))
}

/// Whether a guest takes it from its own content, and hears of no change to it.
/// Its settings are its own, whatever their `sync`.
pub(crate) fn stays_as_authored(id: &str, schema: &Schema) -> bool {
    is_setting(id, schema) || schema.sync == Replication::None && !is_movement(schema) && !schema.serves_as(Joint::NAME)
}

/// Whether each machine works it out for itself.
pub(crate) fn is_local(schema: &Schema, field: &FieldSchema) -> bool {
    field.local || is_movement(schema) && (field.runtime || field.name == "velocity")
}

/// What both ends know of a component without a word.
pub(crate) fn baseline(authored: &EntitySpec, schema: &Schema) -> Record {
    authored.component(&schema.name).cloned().unwrap_or_else(|| schema.defaults())
}
