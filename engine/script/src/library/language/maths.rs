//! Maths in degrees, and through `libm`, so that every platform gets the same bits.

use crate::value::ScriptValue;
use crate::vm::ValueKind::*;
use crate::vm::error::Failure;
use crate::vm::{FunctionTable, ScriptError, ValueKind};

const X: (&str, ValueKind) = ("x", Number);
const INT: (&str, ValueKind) = ("x", Int);

type UnaryFn = fn(f64) -> f64;
type BinaryFn = fn(f64, f64) -> f64;

/// Computed in double precision, so that `sin(30)` is 0.5.
const UNARY: [(&str, &str, &str, UnaryFn); 15] = [
    ("sin", "degrees", "The sine.", sin),
    ("cos", "degrees", "The cosine.", |degrees| sin(degrees + 90.0)),
    ("tan", "degrees", "The tangent.", |degrees| sin(degrees) / sin(degrees + 90.0)),
    ("asin", "x", "The angle whose sine is `x`.", |ratio| libm::asin(ratio).to_degrees()),
    ("acos", "x", "The angle whose cosine is `x`.", |ratio| libm::acos(ratio).to_degrees()),
    ("atan", "x", "The angle whose tangent is `x`.", |ratio| libm::atan(ratio).to_degrees()),
    ("sqrt", "x", "The square root.", libm::sqrt),
    ("exp", "x", "The power of e.", libm::exp),
    ("ln", "x", "The natural logarithm.", libm::log),
    ("floor", "x", "Rounds down, to a float.", libm::floor),
    ("ceil", "x", "Rounds up, to a float.", libm::ceil),
    ("ceiling", "x", "The same as `ceil`.", libm::ceil),
    ("round", "x", "Rounds to the nearest whole number, as a float. A half goes away from zero.", libm::round),
    ("fraction", "x", "The part after the point.", f64::fract),
    ("to_float", "x", "The number as a float.", |number| number),
];
const BINARY: [(&str, [&str; 2], &str, BinaryFn); 4] = [
    ("atan2", ["y", "x"], "The angle of the point, from -180 to 180.", atan2),
    ("atan", ["y", "x"], "The same as `atan2`.", atan2),
    ("pow", ["base", "exponent"], "The power, as a float.", libm::pow),
    ("hypot", ["x", "y"], "The distance of the point from zero.", libm::hypot),
];

/// Exactly zero at each half turn, so that a right angle gives a clean axis.
pub(super) fn sin(degrees: f64) -> f64 {
    let degrees = if degrees.abs() < 360.0 { degrees } else { libm::fmod(degrees, 360.0) };
    if degrees == 0.0 || degrees.abs() == 180.0 { 0.0 } else { libm::sin(degrees.to_radians()) }
}

pub(super) fn atan2(y: f64, x: f64) -> f64 {
    libm::atan2(y, x).to_degrees()
}

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Maths");
    for (name, param, help, unary) in UNARY {
        table.function(name, &[(param, Number)], Number, help, move |call, args| {
            call.spend(3)?;
            Ok(unary(args.number(0)?.into()) as f32)
        });
    }
    for (name, params, help, binary) in BINARY {
        table.function(name, &params.map(|param| (param, Number)), Number, help, move |call, args| {
            call.spend(6)?;
            Ok(binary(args.number(0)?.into(), args.number(1)?.into()) as f32)
        });
    }
    table.function("PI", &[], Number, "The number π.", |_, _| Ok(std::f32::consts::PI));
    table.function(
        "to_int",
        &[X],
        Int,
        "The number as an int, without the part after the point.",
        |_, args| match *args.value(0) {
            ScriptValue::Float(number) if (i64::MIN as f32..i64::MAX as f32).contains(&number) => Ok(number as i64),
            ScriptValue::Int(number) => Ok(number),
            _ => Err(Failure::NotAnInt.into()),
        },
    );
    table.function("abs", &[INT], Int, "The number without its sign.", |_, args| {
        let right = args.int(0)?;
        Ok(right.checked_abs().ok_or(Failure::IntOverflow { op: "-", left: 0, right })?)
    });
    table.function("abs", &[X], Number, "The number without its sign.", |_, args| Ok(args.number(0)?.abs()));
    table.function("sign", &[X], Int, "-1, 0 or 1.", |_, args| {
        let ordering = args.number(0)?.partial_cmp(&0.0).ok_or_else(|| ScriptError::new("NaN has no sign"))?;
        Ok(ordering as i64)
    });
    let smaller = "The smaller number. It is an int if both are.";
    table.function("min", &[("a", Int), ("b", Int)], Int, smaller, |_, args| Ok(args.int(0)?.min(args.int(1)?)));
    table.function("min", &[("a", Number), ("b", Number)], Number, smaller, |_, args| {
        let (one, other) = (args.number(0)?, args.number(1)?);
        Ok(if one <= other { one } else { other })
    });
    let larger = "The larger number. It is an int if both are.";
    table.function("max", &[("a", Int), ("b", Int)], Int, larger, |_, args| Ok(args.int(0)?.max(args.int(1)?)));
    table.function("max", &[("a", Number), ("b", Number)], Number, larger, |_, args| {
        let (one, other) = (args.number(0)?, args.number(1)?);
        Ok(if one >= other { one } else { other })
    });
    let clamped = "The nearest number to `x` from `low` to `high`. It is an int if all three are.";
    table.function("clamp", &[INT, ("low", Int), ("high", Int)], Int, clamped, |_, args| {
        Ok(args.int(0)?.max(args.int(1)?).min(args.int(2)?))
    });
    table.function("clamp", &[X, ("low", Number), ("high", Number)], Number, clamped, |_, args| {
        Ok(args.number(0)?.max(args.number(1)?).min(args.number(2)?))
    });
    table.function(
        "lerp",
        &[("from", Number), ("to", Number), ("part", Number)],
        Number,
        "The number `part` of the way from one to the other.",
        |_, args| Ok(args.number(0)? + (args.number(1)? - args.number(0)?) * args.number(2)?),
    );
    table.method("is_zero", &[X], Bool, "Whether the number is 0.", |_, args| Ok(args.number(0)? == 0.0)).property();
    table.method("is_odd", &[INT], Bool, "Whether the int is odd.", |_, args| Ok(args.int(0)? % 2 != 0)).property();
    table.method("is_even", &[INT], Bool, "Whether the int is even.", |_, args| Ok(args.int(0)? % 2 == 0)).property();
}
