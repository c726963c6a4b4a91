//! Every entity answers `snapshot` with its components.

use weft_data::schema::{Entity, Value};
use weft_sim::{Context, Message, Registry};

pub(crate) fn plugin(registry: &mut Registry) {
    registry.on("snapshot", reply);
}

fn reply(context: &mut Context<'_>, entity: Entity, request: &mut Message) {
    let world = &*context.world;
    let components = world
        .schemas_of(entity)
        .filter_map(|schema| Some((schema.name.clone(), Value::Record(world.component(entity, &schema.name)?))));
    context.messages.reply(entity, request, components.collect());
}
