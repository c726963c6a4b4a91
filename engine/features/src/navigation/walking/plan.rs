//! Turns a wish to go somewhere into this tick's velocity and jump.

use glam::Vec2;
use weft_data::ecs::World;
use weft_data::schema::Entity;
use weft_sim::Context;

use super::footwork::Footwork;
use super::gait::{Gait, is_dynamic, own_speed};
use crate::movement::walker::{PathLeg, Walker};
use crate::navigation::agent::NavAgent;
use crate::navigation::navigator::Navigation;
use crate::physics::{Body, Physics, Space};
use crate::visual::Sprite;

/// A point that is this near is reached.
const ARRIVAL_PX: f32 = 0.25;
/// The most that a `platformer` or a `topdown` allows, in px/s.
const MAX_SPEED: f32 = 1e5;
/// A leg is kept for between this many ticks and twice as many, so that a crowd does not look its ways up all at once.
const LEG_TICKS: u32 = 8;
/// A leg is given up when its goal has moved this far.
const GOAL_DRIFT_PX: f32 = 48.0;

/// Where a walker wishes to go, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum WalkGoal {
    /// In a direction, as far as walls allow. With zero it stands still.
    Direction(Vec2),
    /// Straight to a point. Only physics stops it on the way.
    Straight(Vec2),
    /// To a point, around the walls. With no way there, it goes straight as far as it can.
    Around(Vec2),
}

/// One tick of walking.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct WalkPlan {
    /// How fast it moves, across and down the world.
    pub velocity: Vec2,
    /// Whether a `platformer` should jump, or hold its jump.
    pub jumps: bool,
    /// Whether a `platformer` should climb or swim, from -1 (up) to 1.
    pub climb: f32,
    /// Whether the entity is at its goal. One that cannot leave the ground need only be above or below it.
    pub has_arrived: bool,
    /// See [`Navigator::searched`](crate::navigation::Navigator::searched).
    pub searched: usize,
    leg: PathLeg,
}

impl WalkPlan {
    /// Plans a step. With a `speed` of 0 the entity goes at its own.
    pub fn new(context: &mut Context<'_>, entity: Entity, goal: WalkGoal, speed: f32) -> Self {
        let gravity = context.settings::<Physics>().gravity.y;
        let gait = Gait::of(context.world, entity, gravity);
        let speed = if speed > 0.0 { speed.min(MAX_SPEED) } else { own_speed(context.world, entity) };
        let from = context.world.global_transform(entity).position;
        let usable = |way: Vec2| if gait.is_on_foot() { way.with_y(0.0) } else { way };
        let mut plan = Self::default();
        let (step, end, is_last) = match goal {
            WalkGoal::Direction(direction) => {
                plan.velocity = usable(direction).normalize_or_zero() * speed;
                if plan.velocity != Vec2::ZERO && !is_dynamic(context.world, entity) {
                    let (agent, to) = (NavAgent::of(context.world, entity), from + plan.velocity * context.dt);
                    let reached = Navigation::with(context, &agent, |navigator| navigator.clear_until(from, to));
                    if reached != to {
                        plan.velocity = (reached - from) / context.dt;
                    }
                }
                return plan;
            }
            WalkGoal::Straight(point) => (point, point, true),
            WalkGoal::Around(point) => {
                let agent = NavAgent::of(context.world, entity);
                // What walks on the ground needs a fresh corner for each jump.
                let leg = context.world.get::<Walker>(entity).filter(|_| !gait.is_on_foot()).map(|walker| walker.leg);
                let stride = speed * context.dt;
                let (step, is_last) = Navigation::with(context, &agent, |navigator| {
                    if let Some(leg) = leg.filter(|leg| leg.still_leads(from, point, stride))
                        && navigator.is_clear(from, from.move_towards(leg.corner, stride))
                    {
                        plan.leg = PathLeg { ticks_left: leg.ticks_left - 1, ..leg };
                        return (leg.corner, false);
                    }
                    let corner = navigator.next_corner(from, point);
                    plan.searched = navigator.searched();
                    if let Some((corner, false)) = corner {
                        plan.leg = PathLeg::new(from, corner, point);
                    }
                    corner.unwrap_or_else(|| {
                        (if gait.is_on_foot() { point } else { navigator.clear_until(from, point) }, false)
                    })
                });
                (step, point, is_last)
            }
        };
        let way = usable(step - from);
        plan.has_arrived = is_last && way.length() <= ARRIVAL_PX;
        if way.is_finite() && (way.length() / context.dt).is_finite() {
            plan.velocity = (way / context.dt).clamp_length_max(speed);
        }
        if !matches!(goal, WalkGoal::Around(_)) {
            return plan;
        }
        // It stops at what stands on its goal, and does not shove that along.
        let space = context.resources().get::<Space>().filter(|_| is_last);
        if let Some(fraction) = space.and_then(|space| space.cast_toward(entity, plan.velocity * context.dt, end)) {
            plan.velocity *= fraction;
            plan.has_arrived = true;
        } else if gait.is_on_foot() {
            let footwork = Footwork::toward(context, entity, step - from, end - from, speed, gravity);
            (plan.jumps, plan.climb) = (footwork.jumps, footwork.climb);
            if footwork.stops {
                plan.velocity = Vec2::ZERO;
            }
        } else if gait == Gait::Floating {
            plan.velocity = sidestep(context, entity, from, way).unwrap_or(plan.velocity);
        }
        plan
    }

    /// Leaves the plan with the entity's `walker`, unless something has steered that in this tick.
    pub fn apply(self, world: &mut World, entity: Entity) {
        let Some(walker) = world.get_mut::<Walker>(entity).filter(|walker| !walker.steered) else { return };
        (walker.steered, walker.wish, walker.wishes_to_jump) = (true, self.velocity, self.jumps);
        (walker.climb, walker.leg) = (self.climb, self.leg);
        let goes_left = self.velocity.x < 0.0;
        // A way that is nearly straight up or down leaves the picture as it is.
        if walker.mirrors
            && self.velocity.x.abs() > (0.1 * self.velocity.y.abs()).max(1.0)
            && !world.has_component(entity, "animator")
            && world.get::<Sprite>(entity).is_some_and(|sprite| sprite.flip_x != goes_left)
            && let Some(sprite) = world.get_mut::<Sprite>(entity)
        {
            sprite.flip_x = goes_left;
        }
    }
}

impl PathLeg {
    fn new(from: Vec2, corner: Vec2, goal: Vec2) -> Self {
        let stagger = (from.x + 3.0 * from.y).abs() as u32 % LEG_TICKS;
        Self { corner, goal, ticks_left: (LEG_TICKS + stagger).into() }
    }

    /// Whether a walker at `from` may take another stride along the leg.
    fn still_leads(&self, from: Vec2, goal: Vec2, stride: f32) -> bool {
        self.ticks_left > 0 && goal.distance(self.goal) < GOAL_DRIFT_PX && from.distance(self.corner) > stride
    }
}

/// A velocity that frees a plain body which has been pushed just behind a corner, and has caught on it. A character needs
/// none, since it keeps a gap.
fn sidestep(context: &mut Context<'_>, entity: Entity, from: Vec2, way: Vec2) -> Option<Vec2> {
    const SIDESTEP_PX: f32 = 0.4;
    let wished = context.world.get::<Walker>(entity)?.velocity;
    if context.world.get::<Body>(entity)?.velocity.dot(wished) >= wished.length_squared() / 2.0 {
        return None;
    }
    let ahead = way.try_normalize()?;
    let agent = NavAgent::of(context.world, entity);
    let shifts = [-SIDESTEP_PX, SIDESTEP_PX].map(|side| ahead.perp() * side);
    let [left, right] = Navigation::with(context, &agent, |navigator| {
        shifts.map(|shift| navigator.is_clear(from + shift, from + shift + ahead))
    });
    (left != right).then(|| shifts[usize::from(right)] / context.dt)
}
