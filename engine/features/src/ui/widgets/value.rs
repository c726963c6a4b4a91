//! What the widgets that change a value share.

use weft_data::schema::{Component, Entity, Value};
use weft_sim::{Context, Message};

use crate::ui::fields::write_field;

/// Gives the widget `W` a new value, writes it to `field` unless that is empty, and sends `changed`.
pub(crate) fn set_value<W: Component>(context: &mut Context<'_>, entity: Entity, field: &str, value: Value) {
    if field.is_empty() || write_field(context, entity, field, value.clone()) {
        context.world.set_field(entity, W::NAME, "value", &value);
        context.messages.send(entity, Message::new("changed").with("value", value));
    }
}
