//! Things that hurt to touch.

use weft_data::ecs::World;
use weft_data::schema::{Entity, Name};
use weft_derive::Component;
use weft_sim::{Context, Message, Registry};

use crate::Health;
use crate::condition::other_has_tag;
use crate::physics::{Collider, whole_of};

/// Sends `damage` once for each touch, and again when the victim's recovery ends while they still touch.
/// It never hurts its own ancestors. A sensor that is spawned or switched on, such as a blast, also hurts what is fixed.
#[derive(Component, Clone)]
#[component(group = "Logic", requires(Collider))]
pub struct Damager {
    /// The `amount` of the message.
    #[field(default = 1.0, min = 0.0)]
    pub amount: f32,
    /// It hurts only entities with this tag; with none, anything.
    #[field(hint = Tag)]
    pub to_tag: Name,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry
        .component::<Damager>()
        .on("touch", hurt)
        .on("touching", hurt_again)
        .by_tag(|world, _, audience| audience.add_holders::<Damager>(world, |damager| &damager.to_tag));
}

/// Tiles pass the hurt to their layer, and a limb with no health of its own to its body.
fn victim(world: &World, touch: &Message) -> Option<Entity> {
    let is_solid = world.get::<Collider>(touch.other()?).is_some_and(|collider| !collider.sensor);
    let other = whole_of(world, touch.other()?);
    let is_limb = is_solid && !world.has::<Health>(other);
    Some(touch.get("other_body").flatten().filter(|&body| is_limb && world.has::<Health>(body)).unwrap_or(other))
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
