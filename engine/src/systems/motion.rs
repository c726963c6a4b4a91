//! Straight movement without the rigid-body solver, for bullets and the like.

use glam::Vec2;
use weft_derive::Component;

use crate::sim::{Context, Registry, Transform};

/// Moves in a straight line, through everything. Its sensor still reports touches along its whole path.
#[derive(Component, Clone, Copy)]
#[component(group = "Movement", requires(Transform))]
#[non_exhaustive]
pub struct Motion {
    /// In its parent's axes.
    #[field(min = -1e7, max = 1e7, unit = "px/s")]
    pub velocity: Vec2,
    /// Clockwise.
    #[field(min = -1e7, max = 1e7, unit = "°/s")]
    pub spin: f32,
}

pub(super) fn plugin(registry: &mut Registry) {
    registry.component::<Motion>();
    registry.system("motion", advance).uses::<Motion>().uses::<Transform>();
}

fn advance(context: &mut Context<'_>) {
    let dt = context.dt;
    context.world.each::<(&mut Transform, &Motion)>(|_, (transform, motion)| {
        transform.position += motion.velocity * dt;
        transform.rotation += motion.spin * dt;
    });
}
