//! Walking in any direction, seen from above.

use glam::Vec2;
use weft_derive::{Component, Field};
use weft_sim::{Context, Registry};

use super::authority::run_predicted;
use super::body::{Body, limit_speed};
use super::collider::Collider;
use super::medium::Immersion;
use super::platformer::count_down;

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
    /// The time from a standstill to top speed.
    #[field(default = 0.08, min = 0.0, unit = "s", advanced)]
    pub acceleration_time: f32,
    /// Which way it is steered; lengths over 1 count as 1.
    #[field(runtime)]
    pub r#move: Vec2,
    /// Whether it is being steered.
    #[field(runtime)]
    pub moving: bool,
    /// The way that it last walked.
    #[field(runtime)]
    pub facing: Facing,
    /// For this long it keeps its velocity and cannot be steered, as in a dash.
    #[field(runtime, min = 0.0, unit = "s", advanced)]
    pub coasting: f32,
    #[field(runtime, name = "_immersion")]
    pub(crate) immersion: Immersion,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Topdown>();
    registry
        .system("topdown", |context| run_predicted(context, |context, _| walk(context)))
        .run_in_real_time()
        .run_on_guests()
        .uses::<Topdown>()
        .uses::<Body>();
}

fn walk(context: &mut Context<'_>) {
    /// A floor on the speed that sets the acceleration, so that a slow character also recovers from a push.
    const MIN_REFERENCE_SPEED: f32 = 100.0;
    let mut inputs = context.inputs_of::<Topdown>(|walker| walker.input);
    let dt = context.dt;
    context.due().each::<(&mut Topdown, &mut Body)>(context.world, |entity, (walker, body)| {
        if let Some(input) = inputs.remove(&entity) {
            walker.r#move = Vec2::new(input.axis("left", "right"), input.axis("up", "down"));
        }
        let intent = limit_speed(walker.r#move, 1.0);
        walker.moving = intent != Vec2::ZERO;
        let immersion = std::mem::take(&mut walker.immersion);
        if walker.coasting > 0.0 {
            walker.coasting = count_down(walker.coasting, dt);
            body.velocity *= immersion.kept_coasting(dt);
            return;
        }
        // On an exact diagonal the facing stays, if it is one of the two directions.
        let directions =
            [(Facing::Down, intent.y), (Facing::Up, -intent.y), (Facing::Left, -intent.x), (Facing::Right, intent.x)];
        let best = directions.iter().map(|(_, share)| *share).fold(0.0, f32::max);
        let mut fitting = directions.iter().filter(|(_, share)| *share == best).map(|(facing, _)| *facing);
        if !fitting.clone().any(|facing| facing == walker.facing) {
            walker.facing = fitting.next_back().unwrap_or(walker.facing);
        }
        let change = walker.speed.max(MIN_REFERENCE_SPEED) * dt / walker.acceleration_time.max(1e-6);
        body.velocity = body.velocity.move_towards(immersion.steered(intent * walker.speed), change);
    });
}
