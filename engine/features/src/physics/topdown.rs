//! Walking in any direction, seen from above.

use glam::Vec2;
use weft_derive::{Component, Field};
use weft_sim::{Context, Registry};

use super::{Body, Collider};

/// The nearest of the four ways.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is its name")]
#[non_exhaustive]
pub enum Facing {
    Down,
    Up,
    Left,
    Right,
}

/// Walks on `left`, `right`, `up` and `down`, slides along walls, and ignores gravity.
#[derive(Component, Clone, Debug)]
#[component(group = "Movement", requires(Body, Collider))]
#[non_exhaustive]
pub struct Topdown {
    /// The top speed, diagonals included.
    #[field(default = 120.0, min = 0.0, max = 1e5, unit = "px/s")]
    pub speed: f32,
    /// Whether the player steers it. When off, rules and scripts write `move`.
    #[field(default = true)]
    pub input: bool,
    /// From a standstill to top speed.
    #[field(default = 0.08, min = 0.0, unit = "s")]
    pub acceleration_time: f32,
    /// The wish to walk; lengths over 1 count as 1.
    #[field(runtime)]
    pub r#move: Vec2,
    /// Whether it wishes to walk.
    #[field(runtime)]
    pub moving: bool,
    /// The way that it last walked.
    #[field(runtime)]
    pub facing: Facing,
}

pub(super) fn plugin(registry: &mut Registry) {
    registry.component::<Topdown>();
    registry
        .system("topdown", |context| super::authority::own_moves(context, |context, _| walk(context)))
        .on_guests()
        .uses::<Topdown>()
        .uses::<Body>();
}

fn walk(context: &mut Context<'_>) {
    /// Lets a slow walker, too, recover from a push.
    const LEAST_PACE: f32 = 100.0;
    let (mut inputs, dt) = (context.inputs_of::<Topdown>(|walker| walker.input), context.dt);
    context.world.each::<(&mut Topdown, &mut Body)>(|entity, (walker, body)| {
        if let Some(input) = inputs.remove(&entity) {
            walker.r#move = Vec2::new(input.axis("left", "right"), input.axis("up", "down"));
        }
        let wish = super::body::limit_speed(walker.r#move, 1.0);
        walker.moving = wish != Vec2::ZERO;
        // On an exact diagonal it keeps the way that it faced, if that is one of the two.
        let ways = [(Facing::Down, wish.y), (Facing::Up, -wish.y), (Facing::Left, -wish.x), (Facing::Right, wish.x)];
        let best = ways.iter().map(|(_, share)| *share).fold(0.0, f32::max);
        let mut fitting = ways.iter().filter(|(_, share)| *share == best).map(|(way, _)| *way);
        if !fitting.clone().any(|way| way == walker.facing) {
            walker.facing = fitting.next_back().unwrap_or(walker.facing);
        }
        let change = walker.speed.max(LEAST_PACE) * dt / walker.acceleration_time.max(1e-6);
        body.velocity = body.velocity.move_towards(wish * walker.speed, change);
    });
}
