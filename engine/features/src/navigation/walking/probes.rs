//! What lies just ahead of a walker.

use glam::Vec2;
use weft_data::draw::Rect;
use weft_data::schema::Entity;
use weft_sim::Context;

use super::gait::{Gait, is_dynamic};
use crate::navigation::agent::NavAgent;
use crate::navigation::navigator::Navigation;
use crate::physics::{Collider, Physics, Platformer, Space};
use crate::visual::Sprite;

/// How near a wall must be to count, and how near the ground to be stood on.
const PROBE_PX: f32 = 1.5;

/// Whether something stops the entity from going on in a direction. For a dynamic body that is anything solid, and for
/// any other entity a wall.
pub fn wall_ahead(context: &mut Context<'_>, entity: Entity, direction: Vec2) -> bool {
    let gait = Gait::of(context.world, entity, context.settings::<Physics>().gravity.y);
    let direction = if gait.is_on_foot() { direction.with_y(0.0) } else { direction };
    let Some(direction) = direction.try_normalize() else { return false };
    if let Some(character) = context.world.get::<Platformer>(entity).filter(|_| gait == Gait::Platformer)
        && character.facing * direction.x > 0.0
    {
        return character.at_wall;
    }
    if is_dynamic(context.world, entity)
        && let Some(is_blocked) =
            context.resources().get::<Space>().and_then(|space| space.is_blocked(entity, direction * PROBE_PX))
    {
        return is_blocked;
    }
    let agent = NavAgent::of(context.world, entity);
    let overhang = (outline_of(context, entity).size() - agent.size).max(Vec2::ZERO) / 2.0;
    let from = context.world.global_transform(entity).position;
    let to = from + direction * (PROBE_PX + overhang.dot(direction.abs()));
    Navigation::with(context, &agent, |navigator| navigator.clear_until(from, to)) != to
}

/// Whether the entity stands on ground that ends in a direction. Seen from above, or with no gravity, none does.
pub fn ledge_ahead(context: &Context<'_>, entity: Entity, direction: Vec2) -> bool {
    let gravity = context.settings::<Physics>().gravity.y;
    let gait = Gait::of(context.world, entity, gravity);
    if direction.x == 0.0 || gait == Gait::Topdown || gravity <= 0.0 {
        return false;
    }
    if let Some(character) = context.world.get::<Platformer>(entity).filter(|_| gait == Gait::Platformer)
        && character.facing * direction.x > 0.0
    {
        return character.at_ledge;
    }
    let area = outline_of(context, entity);
    let (center, half) = (area.center(), area.size() / 2.0);
    let has_ground = |ahead: f32, depth: f32| {
        let from = center + Vec2::X * ahead * direction.x.signum();
        context.raycast(from, from.with_y(area.max.y + depth), None).is_some()
    };
    let is_standing = [0.0, -0.9 * half.x].into_iter().any(|ahead| has_ground(ahead, PROBE_PX));
    // On a slope the ground ahead is lower, by up to the entity's width.
    let drop = if gait.is_on_foot() { 2.0 * half.x } else { 0.0 };
    is_standing && !has_ground(half.x + PROBE_PX, drop + 2.0 * PROBE_PX)
}

/// The box around the entity's collider in the world, or else around its picture.
pub(super) fn outline_of(context: &Context<'_>, entity: Entity) -> Rect {
    let world = &*context.world;
    let pose = world.global_transform(entity);
    match world.get::<Sprite>(entity).filter(|_| !world.has::<Collider>(entity) && !is_dynamic(world, entity)) {
        Some(sprite) => sprite.area(world, context.content(), entity).placed(pose.affine()),
        None => {
            let agent = NavAgent::of(world, entity);
            Rect::centered(pose.position + agent.offset, agent.size)
        }
    }
}
