//! Follows a path on foot. The path leads through the air, so a walker jumps or climbs where it rises, and crosses a gap
//! only where there is ground beyond.

use glam::Vec2;
use weft_data::schema::Entity;
use weft_sim::Context;

use super::probes::{ledge_ahead, outline_of};
use crate::movement::walker::Walker;
use crate::navigation::agent::NavAgent;
use crate::navigation::navigator::Navigation;
use crate::physics::{Body, Collider, Platformer};

/// How far down ground is looked for.
const MAX_DROP: f32 = 2000.0;
/// The places along a jump at which ground is looked for.
const LANDINGS: u8 = 12;

#[derive(Clone, Copy, Default)]
pub(super) struct Footwork {
    /// It jumps, or holds its jump.
    pub jumps: bool,
    /// It must not go on sideways.
    pub stops: bool,
    /// From -1 (up) to 1, for a ladder, water or a one-way platform.
    pub climb: f32,
}

impl Footwork {
    /// `step` and `end` are the path's next corner and its goal, from the entity.
    pub fn toward(context: &mut Context<'_>, entity: Entity, step: Vec2, end: Vec2, speed: f32, gravity: f32) -> Self {
        let character = context.world.get::<Platformer>(entity).cloned();
        let may_jump = context.world.get::<Walker>(entity).is_some_and(|walker| walker.jumps);
        let jump_height = character.as_ref().filter(|_| may_jump).map_or(0.0, |character| character.jump_height);
        let area = outline_of(context, entity);
        let (half, side, rise) = (area.size() / 2.0, Vec2::X * step.x.signum(), -step.y);
        let has_ground = |context: &Context<'_>, ahead: f32, above: f32, below: f32| {
            let at = area.center().with_y(area.max.y) + side * ahead;
            context.raycast(at - Vec2::Y * above, at + Vec2::Y * below, None).is_some()
        };

        if character.as_ref().is_some_and(|character| character.climbing || character.swimming) {
            /// It is level with a point that is this near.
            const LEVEL_PX: f32 = 0.5;
            return Self { climb: if rise.abs() > LEVEL_PX { step.y.signum() } else { 0.0 }, ..Self::default() };
        }
        // Where the path goes straight up or down, it reaches for a ladder, if one is there.
        let is_upright = rise.abs() > half.y + 2.0 && step.x.abs() < half.x + 8.0;
        let going = Self { climb: if is_upright { step.y.signum() } else { 0.0 }, ..Self::default() };
        if character.as_ref().is_some_and(|character| !character.grounded) {
            // It holds a jump only while it needs the height, and does not sail past the last ground.
            let is_over_gap = !has_ground(context, half.x + speed * context.dt, half.y, jump_height.max(half.y) * 2.0);
            let is_holding = character.is_some_and(|character| character.jump);
            let stops =
                is_over_gap && !is_holding && end.y <= half.y && has_ground(context, 0.0, half.y, jump_height * 2.0);
            return Self { jumps: rise > 0.0 || is_over_gap, stops, ..going };
        }

        let is_at_wall = character.as_ref().is_some_and(|character| character.at_wall);
        if 0.0 < rise && rise <= jump_height && (is_upright || is_at_wall && is_at_fixed_wall(context, entity, side)) {
            return Self { jumps: true, ..going };
        }
        let ground = character.filter(|character| character.drop_through).and_then(|character| character.ground);
        let can_drop = ground.and_then(|ground| context.world.get::<Collider>(ground)).is_some_and(|own| own.one_way);
        if going.climb > 0.0 && can_drop && has_ground(context, 0.0, -half.y, MAX_DROP) {
            return Self { jumps: true, ..going };
        }
        if step.x == 0.0 || !ledge_ahead(context, entity, side) {
            return going;
        }
        // It drops any way toward a lower goal, and else only as far as it could jump back up.
        let depth = if end.y > half.y { MAX_DROP } else { jump_height };
        if end.y > -half.y && has_ground(context, 2.0 * half.x, half.y, depth) {
            return going;
        }
        let gravity = gravity * context.world.get::<Body>(entity).map_or(1.0, |body| body.gravity_scale);
        let reach = if gravity > 0.0 { 0.9 * speed * 2.0 * (2.0 * jump_height / gravity).sqrt() } else { 0.0 };
        let mut landings = (1..=LANDINGS).map(|index| half.x + reach * f32::from(index) / f32::from(LANDINGS));
        let jumps = reach > 0.0 && landings.any(|ahead| has_ground(context, ahead, jump_height, jump_height));
        Self { jumps, stops: !jumps, ..going }
    }
}

/// Another character in the way is no reason to jump.
fn is_at_fixed_wall(context: &mut Context<'_>, entity: Entity, side: Vec2) -> bool {
    let (agent, from) = (NavAgent::of(context.world, entity), context.world.global_transform(entity).position);
    let ahead = from + side * 2.0;
    Navigation::with(context, &agent, |navigator| navigator.clear_until(from, ahead)) != ahead
}
