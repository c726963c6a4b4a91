//! The world's gravity, and the extent and axes of an entity.

use weft_data::draw::Rect;
use weft_features::Sprite;
use weft_features::physics::{Collider, Physics};

use crate::value::ScriptValue;
use crate::vm::ValueKind::*;
use crate::vm::{FunctionTable, ScriptArgs, ScriptCall, ScriptResult, ValueKind};

const ENTITY: (&str, ValueKind) = ("entity", Entity);

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Physics");
    table.function("gravity", &[], Vec2, "The gravity of the running world.", |call, _| {
        call.spend(20)?;
        Ok(call.context()?.settings::<Physics>().gravity)
    });
    table.method(
        "collider_bounds",
        &[ENTITY],
        Any,
        "The upright box around the entity's collider, in the world, as `#{ min, max, center, size }`, or `()` if it has no collider.",
        collider_bounds,
    );
    table.method(
        "sprite_box",
        &[ENTITY],
        Any,
        "The `#{ size, offset }` of the entity's picture, which as the fields of a `collider` cover it. With no sprite, it is an empty map.",
        |call, args| {
            call.spend(50)?;
            let (world, entity) = (call.world(), args.entity(0)?);
            let Some(sprite) = world.get::<Sprite>(entity) else { return Ok(ScriptValue::map([])) };
            let area = sprite.area(world, call.content()?, entity);
            Ok(ScriptValue::map([("size", area.size().into()), ("offset", area.center().into())]))
        },
    );
    table.method(
        "world_direction",
        &[ENTITY, ("direction", Vec2)],
        Vec2,
        "A direction in the entity's axes, turned and mirrored as the entity is in the world.",
        |call, args| {
            call.spend(20)?;
            let frame = call.world().global_transform(args.entity(0)?);
            Ok(frame.turn(args.point(1)? * frame.scale.signum()))
        },
    );
}

fn collider_bounds(call: &mut ScriptCall<'_, '_>, args: ScriptArgs<'_>) -> ScriptResult {
    let (world, entity) = (call.world(), args.entity(0)?);
    let outline = world.get::<Collider>(entity).map(Collider::outline).unwrap_or_default();
    let frame = world.global_transform(entity);
    call.spend(50 + 2 * outline.len())?;
    if outline.is_empty() {
        return Ok(ScriptValue::Unit);
    }
    let bounds = Rect::around(outline.into_iter().map(|point| frame.apply(point)));
    Ok(ScriptValue::map([
        ("min", bounds.min.into()),
        ("max", bounds.max.into()),
        ("center", bounds.center().into()),
        ("size", bounds.size().into()),
    ]))
}
