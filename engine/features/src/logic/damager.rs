//! Sends `damage` for the touches of a `damager`. The component is in `physics`, which also reads it.

use weft_data::ecs::World;
use weft_data::schema::Entity;
use weft_sim::{Context, Message, Registry};

use super::health::Health;
use super::parties::other_has_tag;
use crate::physics::{Collider, Damager, layer_or_self};

pub(crate) fn plugin(registry: &mut Registry) {
    registry
        .component::<Damager>()
        .on("touch", hurt)
        .on("touching", hurt_again)
        .narrow_audience(|world, _, audience| audience.add_holders::<Damager>(world, |damager| &damager.to_tag));
}

/// The entity that takes the damage: for tiles their layer, and for a solid limb with no health its body.
fn victim(world: &World, touch: &Message) -> Option<Entity> {
    let is_solid = world.get::<Collider>(touch.other()?).is_some_and(|collider| !collider.sensor);
    let other = layer_or_self(world, touch.other()?);
    let is_limb = is_solid && !world.has::<Health>(other);
    match touch.get("other_body").flatten() {
        Some(body) if is_limb && world.has::<Health>(body) => Some(body),
        _ => Some(other),
    }
}

fn hurt(context: &mut Context<'_>, entity: Entity, touch: &mut Message) {
    let world = &*context.world;
    if let Some((damager, victim)) = world.get::<Damager>(entity).zip(victim(world, touch))
        && other_has_tag(world, touch, &damager.to_tag)
        && !world.lineage(entity).any(|above| above == victim)
    {
        context.messages.send(victim, Message::new("damage").from(entity).with("amount", damager.amount));
    }
}

fn hurt_again(context: &mut Context<'_>, entity: Entity, touching: &mut Message) {
    if victim(context.world, touching)
        .and_then(|victim| context.world.get::<Health>(victim))
        .is_some_and(|health| health.has_just_recovered)
    {
        hurt(context, entity, touching);
    }
}
