//! Maths for scripts: in degrees, and through `libm`, so that every platform gets the same bits.

use glam::Vec2;
use rhai::{Dynamic, Module};

use crate::call::{GETTER_PREFIX, Outcome, function};
use crate::convert::number;

pub(crate) type Unary = fn(f64) -> f64;
pub(crate) type Binary<T> = fn(T, T) -> T;

/// Worked out in double precision, so that `sin(30)` is 0.5.
pub(crate) const UNARY: [(&str, Unary); 15] = [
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
pub(crate) const BINARY: [(&str, Binary<f64>); 4] =
    [("atan2", atan2), ("atan", atan2), ("pow", libm::pow), ("hypot", libm::hypot)];

/// Exactly zero at each half turn, so that a right angle gives a clean axis.
fn sin(degrees: f64) -> f64 {
    if degrees % 180.0 == 0.0 { 0.0 } else { libm::sin((degrees % 360.0).to_radians()) }
}

fn atan2(y: f64, x: f64) -> f64 {
    libm::atan2(y, x).to_degrees()
}

pub(crate) fn register(module: &mut Module) {
    for (name, unary) in UNARY {
        function(module, name, move |x: Dynamic| -> Outcome<f32> { Ok(unary(number(&x)?.into()) as f32) });
    }
    for (name, binary) in BINARY {
        function(module, name, move |x: Dynamic, y: Dynamic| -> Outcome<f32> {
            Ok(binary(number(&x)?.into(), number(&y)?.into()) as f32)
        });
    }
    function(module, "**", libm::powf);
    function(module, "**", |base: f32, exponent: i64| libm::powf(base, exponent as f32));
    function(module, "**", |base: i64, exponent: f32| libm::powf(base as f32, exponent));
    module.set_native_fn("**=", |base: &mut f32, exponent: f32| {
        Ok(_ = std::mem::replace(base, libm::powf(*base, exponent)))
    });
    module.set_native_fn("**=", |base: &mut f32, exponent: i64| {
        Ok(_ = std::mem::replace(base, libm::powf(*base, exponent as f32)))
    });
    function(module, "PI", || std::f32::consts::PI);
    function(module, "to_int", |number: i64| number);
    function(module, "to_int", |number: f32| -> Outcome<i64> {
        if number.is_finite() { Ok(number as i64) } else { Err("this number is not finite".into()) }
    });
    function(module, "parse_int", |text: &str| text.trim().parse().map_or(Dynamic::UNIT, Dynamic::from_int));
    function(module, "parse_float", |text: &str| text.trim().parse().map_or(Dynamic::UNIT, Dynamic::from_float));
    function(module, "clamp", |x: i64, low: i64, high: i64| x.max(low).min(high));
    function(module, "clamp", |x: Dynamic, low: Dynamic, high: Dynamic| -> Outcome<f32> {
        Ok(number(&x)?.max(number(&low)?).min(number(&high)?))
    });
    function(module, "lerp", |from: Dynamic, to: Dynamic, part: Dynamic| -> Outcome<f32> {
        Ok(number(&from)? + (number(&to)? - number(&from)?) * number(&part)?)
    });
    vectors(module);
}

fn vectors(module: &mut Module) {
    module.set_custom_type::<Vec2>("vec2");
    function(module, "vec2", |x: Dynamic, y: Dynamic| -> Outcome<Vec2> { Ok(Vec2::new(number(&x)?, number(&y)?)) });
    for (axis, name) in ["x", "y"].into_iter().enumerate() {
        module.set_getter_fn(name, move |vector: &mut Vec2| Ok(vector[axis]));
        module.set_setter_fn(name, move |vector: &mut Vec2, part: Dynamic| {
            number(&part).map(|part| vector[axis] = part).map_err(Into::into)
        });
    }
    let arithmetic: [(&str, Binary<Vec2>); 4] =
        [("+", |a, b| a + b), ("-", |a, b| a - b), ("*", |a, b| a * b), ("/", |a, b| a / b)];
    for (name, operate) in arithmetic {
        function(module, name, operate);
    }
    for (name, operate) in &arithmetic[2..] {
        let operate = *operate;
        function(module, name, move |vector: Vec2, factor: f32| operate(vector, Vec2::splat(factor)));
        function(module, name, move |vector: Vec2, factor: i64| operate(vector, Vec2::splat(factor as f32)));
    }
    function(module, "*", |factor: f32, vector: Vec2| vector * factor);
    function(module, "*", |factor: i64, vector: Vec2| vector * factor as f32);
    function(module, "-", |vector: Vec2| Vec2::ZERO - vector);
    function(module, "==", |one: Vec2, other: Vec2| one == other);
    function(module, "!=", |one: Vec2, other: Vec2| one != other);
    // Each is both `v.length` and `v.length()`.
    for prefix in ["", GETTER_PREFIX] {
        function(module, &format!("{prefix}length"), |vector: &mut Vec2| vector.length());
        function(module, &format!("{prefix}normalized"), |vector: &mut Vec2| vector.normalize_or_zero());
        function(module, &format!("{prefix}angle"), |vector: &mut Vec2| atan2(vector.y.into(), vector.x.into()) as f32);
    }
    function(module, "rotated", |vector: Vec2, degrees: Dynamic| -> Outcome<Vec2> {
        let degrees = f64::from(number(&degrees)?);
        Ok(Vec2::new(sin(degrees + 90.0) as f32, sin(degrees) as f32).rotate(vector))
    });
    function(module, "dot", Vec2::dot);
    function(module, "distance", Vec2::distance);
    function(module, "lerp", |from: Vec2, to: Vec2, part: Dynamic| -> Outcome<Vec2> {
        Ok(from.lerp(to, number(&part)?))
    });
    for name in ["to_string", "to_debug"] {
        function(module, name, |vector: &mut Vec2| format!("vec2({}, {})", vector.x, vector.y));
    }
}
