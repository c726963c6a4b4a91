//! Paths, lines of sight, and steering the entity's `walker`.

use weft_features::Tilemap;
use weft_features::navigation::{
    NavAgent, Navigation, Navigator, WalkGoal, WalkPlan, Walker, can_see, ledge_ahead, line_of_sight, visible_cells,
    wall_ahead,
};

use crate::value::ScriptValue;
use crate::vm::ValueKind::*;
use crate::vm::error::Failure;
use crate::vm::{FunctionTable, ScriptArgs, ScriptCall, ScriptError, ScriptResult, ValueKind};

const ENDS: [(&str, ValueKind); 2] = [("from", Vec2), ("to", Vec2)];
const ENDS_AND_SIZE: &[(&str, ValueKind)] = &[ENDS[0], ENDS[1], ("size", Any)];
const POINT_AND_SPEED: &[(&str, ValueKind)] = &[("point", Vec2), ("speed", Number)];
const DIRECTION: (&str, ValueKind) = ("direction", Vec2);

const QUERY_COST: usize = 300;
/// For each point of a search.
const SEARCH_COST: usize = 12;
/// For each cell that `visible_cells` finds.
const CELL_COST: usize = 100;
const MAX_CELLS_IN_SIGHT: usize = 66_000;

pub(super) fn register(table: &mut FunctionTable) {
    register_paths(table);
    register_sight(table);
    register_walking(table);
}

fn register_paths(table: &mut FunctionTable) {
    table.topic("Navigation");
    table
        .function(
            "find_path",
            ENDS_AND_SIZE,
            Any,
            "An array of the corners of a short way around solid tiles and fixed colliders, ending with `to`, or `()` if there is none. The way is wide enough for `this`, or for a box of `size`, which is a number or a vector.",
            |call, args| {
                let path = query(call, &args, |navigator, from, to| navigator.find_path(from, to))?;
                call.spend(QUERY_COST * path.as_ref().map_or(0, Vec::len))?;
                Ok(path.map(|corners| corners.into_iter().collect::<ScriptValue>()))
            },
        )
        .optional(1);
    table
        .function(
            "path_step",
            ENDS_AND_SIZE,
            Any,
            "The point to go straight to on the way to `to`, or `()` if there is no way. Ask again in each tick. All who have one size and one goal share one search.",
            |call, args| query(call, &args, |navigator, from, to| navigator.next_corner(from, to).map(|(corner, _)| corner)),
        )
        .optional(1);
    table
        .function(
            "clear_until",
            ENDS_AND_SIZE,
            Vec2,
            "How far `this`, or a box of `size`, gets on a straight line: `to`, or the point at which a wall stops it.",
            |call, args| query(call, &args, |navigator, from, to| navigator.clear_until(from, to)),
        )
        .optional(1);
}

fn register_sight(table: &mut FunctionTable) {
    table.function(
        "line_of_sight",
        &ENDS,
        Bool,
        "Whether no solid tile or fixed collider stands between two points. A collider that one of them is in does not count.",
        |call, args| {
            let (this, from, to) = (call.this()?, args.point(0)?, args.point(1)?);
            call.spend(line_cost(from.distance(to)))?;
            Ok(line_of_sight(call.context_mut()?, Some(this), from, to))
        },
    );
    table
        .function(
            "can_see",
            &[("target", OptionalEntity), ("range", Number)],
            Bool,
            "Whether `this` has a line of sight to the entity, within `range` if that is above 0. It is false for `()`.",
            |call, args| {
                let (this, range) = (call.this()?, args.finite_or(1, 0.0)?);
                let Some(target) = args.optional_entity(0).filter(|target| call.world().contains(*target)) else {
                    return Ok(false);
                };
                let [from, to] = [this, target].map(|entity| call.world().global_transform(entity).position);
                call.spend(line_cost(from.distance(to)))?;
                Ok(can_see(call.context_mut()?, this, target, range))
            },
        )
        .optional(1);
    table.method(
        "visible_cells",
        &[("layer", Entity), ("from", Vec2), ("radius", Number)],
        Array,
        "The cells of a tile layer that are seen from a point, within `radius` pixels, as vectors of a column and a row. The walls that end the view are among them.",
        |call, args| {
            let (this, layer, from, radius) = (call.this()?, args.entity(0)?, args.point(1)?, args.finite(2)?);
            let tilemap = call.world().get::<Tilemap>(layer).ok_or_else(|| Failure::MissingComponent("tilemap".into()))?;
            let cell = tilemap.cell_size * call.world().global_transform(layer).scale.abs();
            let covered = (3.2 * radius * radius / cell.element_product()).min(MAX_CELLS_IN_SIGHT as f32);
            call.spend(QUERY_COST + CELL_COST * covered as usize)?;
            let cells = visible_cells(call.context_mut()?, Some(this), layer, from, radius, MAX_CELLS_IN_SIGHT)
                .ok_or_else(|| ScriptError::new(format!("a radius of {radius} spans more than {MAX_CELLS_IN_SIGHT} cells")))?;
            Ok(cells.into_iter().map(|cell| cell.as_vec2()).collect::<ScriptValue>())
        },
    );
}

fn register_walking(table: &mut FunctionTable) {
    table.topic("Walking");
    table
        .function(
            "walk",
            &[DIRECTION, ("speed", Number)],
            Unit,
            "Steers the `walker` of `this` in a direction for this tick; with `vec2(0, 0)` it stands. With no speed, or 0, it goes at that of its `platformer` or `topdown`, or else at 60 px/s. Only the first such call in a tick counts.",
            |call, args| steer(call, &args, WalkGoal::Direction).map(drop),
        )
        .optional(1);
    table
        .function(
            "walk_to",
            POINT_AND_SPEED,
            Bool,
            "Like `walk`, but toward a point and around the walls. The result is whether it is there.",
            |call, args| steer(call, &args, WalkGoal::Around),
        )
        .optional(1);
    table
        .function(
            "walk_straight_to",
            POINT_AND_SPEED,
            Bool,
            "Like `walk_to`, but in a straight line. An entity with no dynamic body passes through walls.",
            |call, args| steer(call, &args, WalkGoal::Straight),
        )
        .optional(1);
    table.function(
        "wall_ahead",
        &[DIRECTION],
        Bool,
        "Whether something stops `this` from going on in the direction.",
        |call, args| {
            let this = call.this()?;
            call.spend(QUERY_COST)?;
            Ok(wall_ahead(call.context_mut()?, this, args.point(0)?))
        },
    );
    table.function(
        "ledge_ahead",
        &[DIRECTION],
        Bool,
        "Whether `this` stands on ground that ends in the direction. It is false for a `topdown`, and with no gravity.",
        |call, args| {
            call.spend(QUERY_COST)?;
            Ok(ledge_ahead(call.context()?, call.this()?, args.point(0)?))
        },
    );
}

/// Runs a query whose arguments are two points and perhaps a size.
fn query<R>(
    call: &mut ScriptCall<'_, '_>,
    args: &ScriptArgs<'_>,
    ask: impl FnOnce(&mut Navigator<'_>, glam::Vec2, glam::Vec2) -> R,
) -> ScriptResult<R> {
    let (from, to) = (args.point(0)?, args.point(1)?);
    let mut agent = NavAgent::of(call.world(), call.this()?);
    if args.has(2) {
        let size = args.vec2(2).or_else(|_| args.number(2).map(glam::Vec2::splat))?;
        if !size.to_array().iter().all(|side| (0.0..=NavAgent::MAX_SIDE).contains(side)) {
            return Err(ScriptError::new(format!(
                "a size goes from 0 to {} px, and this one is {size}",
                NavAgent::MAX_SIDE
            )));
        }
        agent = agent.resized(size);
    }
    call.spend(line_cost(from.distance(to)))?;
    let (answer, searched) =
        Navigation::with(call.context_mut()?, &agent, |navigator| (ask(navigator, from, to), navigator.searched()));
    pay_for_search(call, [to, agent.size], searched)?;
    Ok(answer)
}

fn steer(call: &mut ScriptCall<'_, '_>, args: &ScriptArgs<'_>, goal: fn(glam::Vec2) -> WalkGoal) -> ScriptResult<bool> {
    let (this, vector, speed) = (call.this()?, args.point(0)?, args.finite_or(1, 0.0)?);
    if !call.world().has::<Walker>(this) {
        return Err(Failure::MissingComponent("walker".into()).into());
    }
    call.spend(QUERY_COST)?;
    let plan = WalkPlan::new(call.context_mut()?, this, goal(vector), speed);
    pay_for_search(call, [vector, glam::Vec2::NEG_ONE], plan.searched)?;
    call.defer(move |context| plan.apply(context.world, this))?;
    Ok(plan.has_arrived)
}

fn line_cost(length: f32) -> usize {
    QUERY_COST + (length.min(1e5) / 8.0) as usize
}

/// The count may not depend on what is cached, so each call of a handler pays for a search as if it were new. Queries
/// in a row with one goal and size pay for it once.
fn pay_for_search(call: &mut ScriptCall<'_, '_>, search: [glam::Vec2; 2], points: usize) -> ScriptResult<()> {
    let paid = call.memory.paid_search.filter(|(last, _)| *last == search).map_or(0, |(_, paid)| paid);
    call.memory.paid_search = Some((search, paid.max(points)));
    call.spend(SEARCH_COST * points.saturating_sub(paid))
}
