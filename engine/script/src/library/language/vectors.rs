//! Vectors. Their operators and their `x` and `y` are the VM's.

use super::maths::{atan2, sin};
use crate::vm::ValueKind::*;
use crate::vm::{FunctionTable, ValueKind};

const V: (&str, ValueKind) = ("v", Vec2);
const OTHER: (&str, ValueKind) = ("other", Vec2);

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Vectors");
    table.function(
        "vec2",
        &[("x", Number), ("y", Number)],
        Vec2,
        "A vector, with `.x`, `.y` and `+ - * /`.",
        |_, args| Ok(glam::Vec2::new(args.number(0)?, args.number(1)?)),
    );
    table.method("length", &[V], Number, "The vector's length.", |_, args| Ok(args.vec2(0)?.length())).property();
    table
        .method("normalized", &[V], Vec2, "The vector with length 1. A zero vector stays zero.", |_, args| {
            Ok(args.vec2(0)?.normalize_or_zero())
        })
        .property();
    table
        .method("angle", &[V], Number, "The vector's direction in degrees, from -180 to 180.", |call, args| {
            let vector = args.vec2(0)?;
            call.spend(6)?;
            Ok(atan2(vector.y.into(), vector.x.into()) as f32)
        })
        .property();
    table.method("rotated", &[V, ("degrees", Number)], Vec2, "The vector, turned.", |call, args| {
        let degrees = f64::from(args.number(1)?);
        call.spend(6)?;
        Ok(glam::Vec2::new(sin(degrees + 90.0) as f32, sin(degrees) as f32).rotate(args.vec2(0)?))
    });
    table.method("dot", &[V, OTHER], Number, "The dot product.", |_, args| Ok(args.vec2(0)?.dot(args.vec2(1)?)));
    table.method("distance", &[V, OTHER], Number, "The distance between two points.", |_, args| {
        Ok(args.vec2(0)?.distance(args.vec2(1)?))
    });
    table.function(
        "lerp",
        &[("from", Vec2), ("to", Vec2), ("part", Number)],
        Vec2,
        "The point `part` of the way from one to the other.",
        |_, args| Ok(args.vec2(0)?.lerp(args.vec2(1)?, args.number(2)?)),
    );
}
