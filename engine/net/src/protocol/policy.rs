//! Which components and fields are replicated, and which values they start from. Host and guest both follow these
//! rules.

use weft_content::EntitySpec;
use weft_data::schema::{Component, FieldSchema, Record, Replication, Schema};
use weft_features::physics::{Body, Joint, Platformer, Topdown};
use weft_features::{Sprite, Text};
use weft_sim::is_setting;

/// Whether a guest's physics would move an entity with this component. A guest gets such components only for the
/// entities that it predicts, so all others are static there.
pub(crate) fn is_movement(schema: &Schema) -> bool {
    [Body::NAME, Platformer::NAME, Topdown::NAME].iter().any(|name| schema.serves_as(name))
}

/// Whether a widget, a list or a `bind` may have copied other fields into this component, private ones among them. On a
/// screen that one seat sees, only that seat gets it.
pub(crate) fn shows_values(schema: &Schema) -> bool {
    schema.group == "Interface" || [Sprite::NAME, Text::NAME].iter().any(|name| schema.serves_as(name))
}

/// Whether a guest takes this component of the entity `id` from its own content, and gets no updates to it.
/// A guest's settings are its own, whatever their `sync`.
pub(crate) fn stays_as_authored(id: &str, schema: &Schema) -> bool {
    is_setting(id, schema) || schema.sync == Replication::None && !is_movement(schema) && !schema.serves_as(Joint::NAME)
}

/// Whether each machine computes this field for itself.
pub(crate) fn is_local(schema: &Schema, field: &FieldSchema) -> bool {
    field.local || is_movement(schema) && (field.runtime || field.name == "velocity")
}

/// A component's values in the content. Both ends have them, so they are the baseline of an entity that is sent in
/// full.
pub(crate) fn authored_values(authored: &EntitySpec, schema: &Schema) -> Record {
    authored.component(&schema.name).cloned().unwrap_or_else(|| schema.defaults())
}
