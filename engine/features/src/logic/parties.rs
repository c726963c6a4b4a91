//! Who is meant: the other party of a message, and the recipients of one.

use weft_data::ecs::World;
use weft_data::schema::Entity;
use weft_sim::Message;

use crate::physics::Collider;

/// Whether the other party of a message has `tag`. The empty tag matches anything.
pub(crate) fn other_has_tag(world: &World, message: &Message, tag: &str) -> bool {
    if tag.is_empty() {
        return true;
    }
    let Some(other) = message.other() else { return false };
    // A solid limb counts as its body; a sensor, such as a sword or a field of view, only as itself.
    let is_limb = || world.get::<Collider>(other).is_some_and(|collider| !collider.sensor);
    let body = message.get::<Option<Entity>>("other_body").flatten();
    world.has_tag(other, tag) || body.is_some_and(|body| is_limb() && world.has_tag(body, tag))
}

/// The entity `to` and the entities tagged `to_tag`, each once; with neither given, `fallback`.
pub(crate) fn recipients(world: &World, to: Option<Entity>, to_tag: &str, fallback: Option<Entity>) -> Vec<Entity> {
    match (to, to_tag) {
        (None, "") => fallback.into_iter().collect(),
        _ => to.into_iter().chain(world.tagged(to_tag).filter(|&tagged| Some(tagged) != to)).collect(),
    }
}
