//! Straight movement without the rigid-body solver, for bullets and the like.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::ecs::With;
use weft_derive::Component;
use weft_sim::{Context, Registry};

use super::components::Collider;
use super::swept_moves::SweptMoves;

/// Moves in a straight line, through everything. Its sensor reports touches along its whole path, and its solid collider carries riders.
#[derive(Component, Clone, Copy)]
#[component(group = "Movement", requires(Transform))]
#[non_exhaustive]
pub struct Motion {
    /// How fast it moves, and which way. This turns with its parent.
    #[field(min = -1e7, max = 1e7, unit = "px/s")]
    pub velocity: Vec2,
    /// How fast it turns, clockwise.
    #[field(min = -1e7, max = 1e7, unit = "°/s")]
    pub spin: f32,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Motion>();
    registry.system("motion", advance).run_in_real_time().uses::<Motion>().uses::<Transform>();
}

fn advance(context: &mut Context<'_>) {
    let (dt, due) = (context.dt, context.due());
    due.each::<(&mut Transform, &Motion)>(context.world, |_, (transform, motion)| {
        transform.position += motion.velocity * dt;
        transform.rotation += motion.spin * dt;
    });
    // Most moving entities have no collider, so the swept moves are recorded in a separate pass.
    context.with_resource(|context, swept_moves: &mut SweptMoves| {
        let world = &*context.world;
        // `for_each` is faster than `for` over a query's pages.
        world.iter::<(&Transform, &Motion, With<Collider>)>().for_each(|(entity, (transform, motion, ()))| {
            if due.contains(entity) {
                swept_moves.add(entity, motion.velocity * dt, transform.position);
            }
        });
        // A parent with no collider may have colliders below it. Intersecting sets finds these without visiting every
        // mover.
        let parents = world.with_children().and(&world.holders_of::<Motion>()).without(&world.holders_of::<Collider>());
        for entity in parents.iter().filter_map(|index| world.entity_at(index)).filter(|&entity| due.contains(entity)) {
            if let Some((transform, motion)) = world.get::<Transform>(entity).zip(world.get::<Motion>(entity)) {
                swept_moves.add(entity, motion.velocity * dt, transform.position);
            }
        }
    });
}
