//! Carries out each walker's wish, and keeps the player's keys away from it.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::ecs::World;
use weft_data::schema::Entity;
use weft_sim::Context;

use super::gait::Gait;
use crate::movement::walker::Walker;
use crate::physics::{Body, Physics, Platformer, SweptMoves, Topdown};

/// How quickly a plain body gets over a push, in px/s².
const RECOVERY: f32 = 1200.0;

pub(in crate::navigation) fn update(context: &mut Context<'_>) {
    let due = context.world.iter::<&Walker>().filter(|(entity, _)| context.dt_of(*entity) > 0.0);
    let walkers: Vec<_> = due.map(|(entity, walker)| (entity, walker.clone())).collect();
    if walkers.is_empty() {
        return;
    }
    let gravity = context.settings::<Physics>().gravity.y;
    context.with_resource(|context, swept_moves: &mut SweptMoves| {
        for (entity, mut walker) in walkers {
            let world = &mut *context.world;
            if !walker.steered {
                (walker.wish, walker.wishes_to_jump, walker.climb) = (Vec2::ZERO, false, 0.0);
                walker.leg.ticks_left = 0;
            }
            take_controls(world, entity, &mut walker);
            // One that nothing steers any more is stopped once, and then left to rules and scripts.
            if !context.is_replica && (walker.steered || walker.was_steered) {
                match Gait::of(world, entity, gravity) {
                    Gait::Bodiless => shift(world, entity, walker.wish * context.dt, swept_moves),
                    gait => drive(world, entity, gait, &walker, context.dt),
                }
            }
            (walker.velocity, walker.was_steered, walker.steered) = (walker.wish, walker.steered, false);
            world.insert(entity, walker);
        }
    });
}

/// Switches a character's `input` off, and raises its top speed for as long as the wish is faster.
fn take_controls(world: &mut World, entity: Entity, walker: &mut Walker) {
    let is_hero = world.has_tag(entity, crate::HERO_TAG);
    let (input, speed) = if world.has::<Topdown>(entity) {
        let Some(character) = world.get_mut::<Topdown>(entity) else { return };
        (&mut character.input, &mut character.speed)
    } else {
        let Some(character) = world.get_mut::<Platformer>(entity) else { return };
        (&mut character.input, &mut character.speed)
    };
    if walker.steered || !is_hero {
        walker.has_taken_input |= std::mem::take(input);
    } else {
        *input |= std::mem::take(&mut walker.has_taken_input);
    }
    if std::mem::take(&mut walker.is_hurried) {
        *speed = walker.own_speed;
    }
    if walker.wish.length() > *speed + 0.01 {
        walker.is_hurried = true;
        walker.own_speed = std::mem::replace(speed, walker.wish.length());
    }
}

/// Steers a body. It starts, turns and stops at once, so that it keeps to a narrow way and overruns no ledge. Only
/// what it has from a push or a knock fades at its usual rate.
fn drive(world: &mut World, entity: Entity, gait: Gait, walker: &Walker, dt: f32) {
    let Some(velocity) = world.get::<Body>(entity).map(|body| body.velocity) else { return };
    let mut carried = if gait.is_on_foot() { velocity.with_x(0.0) } else { Vec2::ZERO };
    let share_of = |speed: f32| if speed > 0.0 { walker.wish / speed } else { Vec2::ZERO };
    if gait == Gait::Topdown
        && let Some(character) = world.get_mut::<Topdown>(entity)
    {
        character.r#move = share_of(character.speed);
    } else if gait == Gait::Platformer
        && let Some(character) = world.get_mut::<Platformer>(entity)
    {
        character.r#move = share_of(character.speed).x.clamp(-1.0, 1.0);
        // A jump begins only on the ground, and is let go for a tick before the next.
        character.jump = walker.wishes_to_jump && character.grounded != character.jump;
        character.climb = walker.climb;
        if character.climbing {
            return;
        }
        carried.x = character.ground_velocity.x;
    }
    if is_carried_away(world, entity) {
        return;
    }
    let Some(body) = world.get_mut::<Body>(entity) else { return };
    let own = velocity - carried;
    let is_pushed =
        own.length() > 1.0 && (own.length() > walker.velocity.length() + 1.0 || own.dot(walker.velocity) < 0.0);
    let is_character = matches!(gait, Gait::Platformer | Gait::Topdown);
    if !is_pushed {
        body.velocity = carried + walker.wish;
    } else if !is_character {
        body.velocity =
            carried + if walker.steered { own.move_towards(walker.wish, RECOVERY * dt) } else { Vec2::ZERO };
    }
    if !is_character {
        body.fixed_rotation = true;
    }
}

/// Whether a throw or a medium has a say in a character's velocity, which its own mover then works out.
fn is_carried_away(world: &World, entity: Entity) -> bool {
    let of_platformer = world.get::<Platformer>(entity).map(|mover| (mover.coasting, mover.immersion.share));
    let of_topdown = world.get::<Topdown>(entity).map(|mover| (mover.coasting, mover.immersion.share));
    of_platformer.or(of_topdown).is_some_and(|(coasting, immersed)| coasting > 0.0 || immersed > 0.0)
}

fn shift(world: &mut World, entity: Entity, shift: Vec2, swept_moves: &mut SweptMoves) {
    let frame = Transform { position: Vec2::ZERO, ..world.parent_transform(entity) };
    if shift != Vec2::ZERO
        && let Some(transform) = world.get_mut::<Transform>(entity)
    {
        transform.position += frame.unapply(shift);
        swept_moves.add(entity, frame.unapply(shift), transform.position);
    }
}
