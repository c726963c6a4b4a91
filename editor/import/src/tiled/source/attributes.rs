//! Reads numbers and flags that are typed in Tiled's JSON but text in its XML.

use serde_json::Value as Json;

use crate::common::color::ImportColor;
use crate::common::json::{JsonExt, as_float};
use crate::common::math::Point;
use crate::tiled::notes::plain_text;

/// Numbers are clamped to this, so that no arithmetic on them overflows.
pub const MAX_COORDINATE: f64 = 1e9;

/// A number that has no fraction and fits in 64 bits, however it is spelt.
pub fn as_whole(value: &Json) -> Option<i64> {
    let from_float = || as_float(value).filter(|number| number.fract() == 0.0 && number.abs() < i64::MAX as f64);
    value.as_i64().or_else(|| value.as_str()?.trim().parse().ok()).or_else(|| Some(from_float()? as i64))
}

pub fn as_flag(value: &Json) -> Option<bool> {
    value
        .as_bool()
        .or_else(|| value.as_str()?.trim().to_lowercase().parse().ok())
        .or_else(|| Some(as_float(value)? != 0.0))
}

/// A colour in any of the hexadecimal forms that Tiled reads: `#rgb`, `#rrggbb`, `#aarrggbb`, or three or four digits
/// for each channel.
pub fn as_color(value: &Json) -> Option<ImportColor> {
    let digits = value.as_str()?.trim().trim_start_matches('#');
    if !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return None;
    }
    let channel_digits = digits.len() / 3;
    let channel = |index: usize| &digits[index * channel_digits..][..channel_digits.min(2)];
    match digits.len() {
        3 => ImportColor::parse_argb(&[0, 0, 1, 1, 2, 2].map(channel).concat()),
        9 | 12 => ImportColor::parse_argb(&[0, 1, 2].map(channel).concat()),
        _ => ImportColor::parse_argb(digits),
    }
}

/// Whether a map says that a Tiled before `version` saved it. The version of its format is no later than the program's.
pub fn is_saved_before(map: &Json, version: [u32; 3]) -> bool {
    let parse = |text: &str| {
        let parts = text.split('.').map(|part| part.trim().parse().ok()).collect::<Option<Vec<u32>>>()?;
        // Some builds have a date for a version.
        (parts[0] < 2000).then(|| [0, 1, 2].map(|index| parts.get(index).copied().unwrap_or(0)))
    };
    match parse(map.text("tiledversion")) {
        Some(program) => program < version,
        // Tiled 1.10 and all later ones may write the format 1.10.
        None => parse(&plain_text(&map["version"])).is_some_and(|format| format < version.min([1, 10, 0])),
    }
}

/// Accessors that also parse text. They take a default or clamp with no note, since `audit` has noted each such value.
pub trait TiledAttributes {
    fn flag(&self, key: &str, default: bool) -> bool;
    fn float_or(&self, key: &str, default: f64) -> f64;
    /// A size or an id; 0 if it is absent.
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
        as_float(&self[key]).map_or(0, |number| number as u32)
    }

    fn class(&self) -> &str {
        if self.text("class").is_empty() { self.text("type") } else { self.text("class") }
    }
}
