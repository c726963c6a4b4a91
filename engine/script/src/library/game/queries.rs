//! Spatial queries: rays, boxes, circles and the nearest entity.

use weft_data::draw::Rect;
use weft_data::schema;

use crate::value::ScriptValue;
use crate::vm::ValueKind::*;
use crate::vm::{FunctionTable, NamedKind, ScriptCall, ScriptResult, ValueKind};

const TAG: (&str, ValueKind) = ("tag", Named(NamedKind::Tag));
const QUERY_COST: usize = 200;

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Queries");
    table
        .function(
            "raycast",
            &[("from", Vec2), ("to", Vec2), TAG],
            Any,
            "The first solid collider as `#{ entity, point, normal, distance }`, or `()`. With a tag, it is the first collider that has the tag, sensors included. It ignores colliders that contain `from`, and the solid tiles that `from` is buried in. Like `in_box` and `in_circle`, it sees the world as it was at the last physics step.",
            |call, args| {
                let tag = if args.has(2) { Some(&**args.text(2)?) } else { None };
                call.spend(QUERY_COST)?;
                let hit = call.context()?.raycast(args.point(0)?, args.point(1)?, tag);
                Ok(hit.map(|hit| {
                    ScriptValue::map([
                        ("entity", hit.entity.into()),
                        ("point", hit.point.into()),
                        ("normal", hit.normal.into()),
                        ("distance", hit.distance.into()),
                    ])
                }))
            },
        )
        .optional(1);
    table.function(
        "in_box",
        &[("center", Vec2), ("size", Vec2)],
        Entities,
        "The entities whose colliders overlap the box.",
        |call, args| {
            let found = call.context()?.in_box(Rect::centered(args.point(0)?, args.point(1)?));
            overlaps(call, found)
        },
    );
    table.function(
        "in_circle",
        &[("center", Vec2), ("radius", Number)],
        Entities,
        "The entities whose colliders overlap the circle.",
        |call, args| {
            let found = call.context()?.in_circle(args.point(0)?, args.finite(1)?);
            overlaps(call, found)
        },
    );
    table.function(
        "nearest",
        &[TAG],
        OptionalEntity,
        "The nearest other entity with the tag, or `()`.",
        |call, args| {
            let (world, this) = (call.world(), call.this()?);
            let origin = world.global_transform(this).position;
            let others: Vec<_> = world.tagged(args.text(0)?).filter(|entity| *entity != this).collect();
            let distances =
                others.iter().map(|&other| (world.global_transform(other).position.distance_squared(origin), other));
            let nearest = distances.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, entity)| entity);
            call.spend(20 + world.entity_count() / 64 + 6 * others.len())?;
            Ok(nearest)
        },
    );
}

fn overlaps(call: &mut ScriptCall<'_, '_>, found: Vec<schema::Entity>) -> ScriptResult {
    call.spend(QUERY_COST + 20 * found.len())?;
    Ok(found.into_iter().collect())
}
