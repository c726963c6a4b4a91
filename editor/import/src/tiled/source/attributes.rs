//! Reads numbers and flags that are typed in Tiled's JSON but text in its XML.

use serde_json::Value as Json;

use crate::common::json::JsonExt;
use crate::common::math::Point;

/// Numbers are clamped to this, so that no arithmetic on them overflows.
pub const MAX_COORDINATE: f64 = 1e9;

pub fn as_float(value: &Json) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number: &f64| number.is_finite())
}

pub fn as_int(value: &Json) -> Option<i64> {
    value.as_i64().or_else(|| value.as_str()?.trim().parse().ok()).or_else(|| Some(as_float(value)? as i64))
}

pub fn as_flag(value: &Json) -> Option<bool> {
    value.as_bool().or_else(|| value.as_str()?.parse().ok()).or_else(|| Some(as_int(value)? != 0))
}

/// Accessors that also parse text. Use these for Tiled's numbers, since those of [`JsonExt`] read text as zero.
pub trait TiledAttributes {
    fn flag(&self, key: &str, default: bool) -> bool;
    fn float_or(&self, key: &str, default: f64) -> f64;
    /// A size or an id; 0 if it is absent or out of range.
    fn uint(&self, key: &str) -> u32;
    /// The class of an object or a tile. Tiled 1.9 wrote `class`, and all other versions write `type`.
    fn class(&self) -> &str;

    fn point(&self, keys: [&str; 2]) -> Point {
        keys.map(|key| self.float_or(key, 0.0))
    }

    fn uints(&self, keys: [&str; 2]) -> [u32; 2] {
        keys.map(|key| self.uint(key))
    }
}

impl TiledAttributes for Json {
    fn flag(&self, key: &str, default: bool) -> bool {
        as_flag(&self[key]).unwrap_or(default)
    }

    fn float_or(&self, key: &str, default: f64) -> f64 {
        as_float(&self[key]).map_or(default, |number| number.clamp(-MAX_COORDINATE, MAX_COORDINATE))
    }

    fn uint(&self, key: &str) -> u32 {
        as_int(&self[key]).and_then(|number| number.try_into().ok()).unwrap_or(0)
    }

    fn class(&self) -> &str {
        if self.text("class").is_empty() { self.text("type") } else { self.text("class") }
    }
}
