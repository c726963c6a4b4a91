//! Lenient reading of other tools' JSON, whose keys come and go between versions, and writing of Weft's numbers.

use serde_json::{Value as Json, json};

use super::math::Point;

/// Numbers are clamped to this, which keeps arithmetic on them in range and every cell within a tilemap's reach.
const MAX_MAGNITUDE: f64 = 1e6;

/// Accessors for the members of an object. A member that is absent, or of another type, reads as empty or zero.
/// A number may be written as text.
pub trait JsonExt {
    fn has(&self, key: &str) -> bool;
    fn text(&self, key: &str) -> &str;
    fn list(&self, key: &str) -> &[Json];
    fn number_or(&self, key: &str, default: f64) -> f64;
    /// The first `N` numbers of the array under `key`.
    fn array<const N: usize>(&self, key: &str) -> [f64; N];

    /// The numbers under several keys.
    fn numbers<const N: usize>(&self, keys: [&str; N]) -> [f64; N] {
        keys.map(|key| self.number_or(key, 0.0))
    }

    /// The numbers under several keys, rounded down. Negative numbers read as 0.
    fn whole_numbers<const N: usize>(&self, keys: [&str; N]) -> [u32; N] {
        self.numbers(keys).map(|number| number as u32)
    }
}

impl JsonExt for Json {
    fn has(&self, key: &str) -> bool {
        !self[key].is_null()
    }

    fn text(&self, key: &str) -> &str {
        self[key].as_str().unwrap_or_default()
    }

    fn list(&self, key: &str) -> &[Json] {
        self[key].as_array().map_or(&[], Vec::as_slice)
    }

    fn number_or(&self, key: &str, default: f64) -> f64 {
        as_float(&self[key]).unwrap_or(default).clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE)
    }

    fn array<const N: usize>(&self, key: &str) -> [f64; N] {
        std::array::from_fn(|index| as_float(&self[key][index]).unwrap_or(0.0).clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE))
    }
}

/// A finite number, or a text that spells one.
pub fn as_float(value: &Json) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number: &f64| number.is_finite())
}

/// A number as a person would write it: to four decimals, and `8` rather than `8.0`.
pub fn rounded(number: f64) -> Json {
    let number = (number * 1e4).round() / 1e4;
    if number.fract() == 0.0 { json!(number as i64) } else { json!(number) }
}

/// The value of a `vec2` field.
pub fn vec2(point: Point) -> Json {
    json!(point.map(rounded))
}

/// The value of a list of `vec2`.
pub fn vec2_list(points: &[Point]) -> Json {
    points.iter().copied().map(vec2).collect()
}
