//! Maths for scripts: in degrees, and through `libm`, so that every platform gets the same bits.

use glam::Vec2;
use rhai::{Dynamic, Module};

use crate::runtime::bind::{GETTER_PREFIX, register_fn};
use crate::runtime::convert::number;
use crate::runtime::error::{RhaiResult, ScriptError};

pub(crate) type UnaryFn = fn(f64) -> f64;
pub(crate) type BinaryFn<T> = fn(T, T) -> T;

/// Computed in double precision, so that `sin(30)` is 0.5.
pub(crate) const UNARY: [(&str, UnaryFn); 15] = [
    ("sin", sin),
    ("cos", |degrees| sin(degrees + 90.0)),
    ("tan", |degrees| sin(degrees) / sin(degrees + 90.0)),
    ("asin", |ratio| libm::asin(ratio).to_degrees()),
    ("acos", |ratio| libm::acos(ratio).to_degrees()),
    ("atan", |ratio| libm::atan(ratio).to_degrees()),
    ("sqrt", libm::sqrt),
    ("exp", libm::exp),
    ("ln", libm::log),
    ("floor", libm::floor),
    ("ceil", libm::ceil),
    ("ceiling", libm::ceil),
    ("round", libm::round),
    ("fraction", f64::fract),
    ("to_float", |number| number),
];
pub(crate) const BINARY: [(&str, BinaryFn<f64>); 4] =
    [("atan2", atan2), ("atan", atan2), ("pow", libm::pow), ("hypot", libm::hypot)];

/// Exactly zero at each half turn, so that a right angle gives a clean axis.
fn sin(degrees: f64) -> f64 {
    if degrees % 180.0 == 0.0 { 0.0 } else { libm::sin((degrees % 360.0).to_radians()) }
}

fn atan2(y: f64, x: f64) -> f64 {
    libm::atan2(y, x).to_degrees()
}

pub(super) fn register(module: &mut Module) {
    for (name, unary) in UNARY {
        register_fn(module, name, move |x: Dynamic| -> RhaiResult<f32> { Ok(unary(number(&x)?.into()) as f32) });
    }
    for (name, binary) in BINARY {
        register_fn(module, name, move |x: Dynamic, y: Dynamic| -> RhaiResult<f32> {
            Ok(binary(number(&x)?.into(), number(&y)?.into()) as f32)
        });
    }
    register_fn(module, "**", libm::powf);
    register_fn(module, "**", |base: f32, exponent: i64| libm::powf(base, exponent as f32));
    register_fn(module, "**", |base: i64, exponent: f32| libm::powf(base as f32, exponent));
    module.set_native_fn("**=", |base: &mut f32, exponent: f32| {
        *base = libm::powf(*base, exponent);
        Ok(())
    });
    module.set_native_fn("**=", |base: &mut f32, exponent: i64| {
        *base = libm::powf(*base, exponent as f32);
        Ok(())
    });
    register_fn(module, "PI", || std::f32::consts::PI);
    register_fn(module, "to_int", |number: i64| number);
    register_fn(module, "to_int", |number: f32| -> RhaiResult<i64> {
        if number.is_finite() { Ok(number as i64) } else { Err(ScriptError::NotFiniteToInt.into()) }
    });
    register_fn(module, "parse_int", |text: &str| text.trim().parse().map_or(Dynamic::UNIT, Dynamic::from_int));
    register_fn(module, "parse_float", |text: &str| text.trim().parse().map_or(Dynamic::UNIT, Dynamic::from_float));
    register_fn(module, "clamp", |x: i64, low: i64, high: i64| x.max(low).min(high));
    register_fn(module, "clamp", |x: Dynamic, low: Dynamic, high: Dynamic| -> RhaiResult<f32> {
        Ok(number(&x)?.max(number(&low)?).min(number(&high)?))
    });
    register_fn(module, "lerp", |from: Dynamic, to: Dynamic, fraction: Dynamic| -> RhaiResult<f32> {
        Ok(number(&from)? + (number(&to)? - number(&from)?) * number(&fraction)?)
    });
    register_vectors(module);
}

fn register_vectors(module: &mut Module) {
    module.set_custom_type::<Vec2>("vec2");
    register_fn(module, "vec2", |x: Dynamic, y: Dynamic| -> RhaiResult<Vec2> {
        Ok(Vec2::new(number(&x)?, number(&y)?))
    });
    for (axis, name) in ["x", "y"].into_iter().enumerate() {
        module.set_getter_fn(name, move |vector: &mut Vec2| Ok(vector[axis]));
        module.set_setter_fn(name, move |vector: &mut Vec2, value: Dynamic| {
            vector[axis] = number(&value)?;
            Ok(())
        });
    }
    let arithmetic: [(&str, BinaryFn<Vec2>); 4] =
        [("+", |a, b| a + b), ("-", |a, b| a - b), ("*", |a, b| a * b), ("/", |a, b| a / b)];
    for (name, operate) in arithmetic {
        register_fn(module, name, operate);
    }
    for (name, operate) in &arithmetic[2..] {
        let operate = *operate;
        register_fn(module, name, move |vector: Vec2, factor: f32| operate(vector, Vec2::splat(factor)));
        register_fn(module, name, move |vector: Vec2, factor: i64| operate(vector, Vec2::splat(factor as f32)));
    }
    register_fn(module, "*", |factor: f32, vector: Vec2| vector * factor);
    register_fn(module, "*", |factor: i64, vector: Vec2| vector * factor as f32);
    register_fn(module, "-", |vector: Vec2| Vec2::ZERO - vector);
    register_fn(module, "==", |one: Vec2, other: Vec2| one == other);
    register_fn(module, "!=", |one: Vec2, other: Vec2| one != other);
    // Each is both `v.length` and `v.length()`.
    for prefix in ["", GETTER_PREFIX] {
        register_fn(module, &format!("{prefix}length"), |vector: &mut Vec2| vector.length());
        register_fn(module, &format!("{prefix}normalized"), |vector: &mut Vec2| vector.normalize_or_zero());
        register_fn(module, &format!("{prefix}angle"), |vector: &mut Vec2| {
            atan2(vector.y.into(), vector.x.into()) as f32
        });
    }
    register_fn(module, "rotated", |vector: Vec2, degrees: Dynamic| -> RhaiResult<Vec2> {
        let degrees = f64::from(number(&degrees)?);
        Ok(Vec2::new(sin(degrees + 90.0) as f32, sin(degrees) as f32).rotate(vector))
    });
    register_fn(module, "dot", Vec2::dot);
    register_fn(module, "distance", Vec2::distance);
    register_fn(module, "lerp", |from: Vec2, to: Vec2, fraction: Dynamic| -> RhaiResult<Vec2> {
        Ok(from.lerp(to, number(&fraction)?))
    });
    for name in ["to_string", "to_debug"] {
        register_fn(module, name, |vector: &mut Vec2| format!("vec2({}, {})", vector.x, vector.y));
    }
}
