//! Loads any of Tiled's files as JSON, and reads its values whether they are typed or, as in XML, all text.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use crate::output::{read_json, read_text};

/// Coordinates are held within this, so that no arithmetic on them overflows.
pub(super) const FARTHEST: f64 = 1e9;

pub(super) type Point = [f64; 2];

/// The content decides the format, since Tiled saves either under any ending.
pub(super) fn load(path: &Path) -> Result<Json, String> {
    let text = read_text(path)?;
    match text.trim_start().chars().next() {
        None => Err(format!("{} is empty", path.display())),
        Some('<') => {
            super::xml::to_json(&text).map_err(|cause| format!("{} is not valid XML: {cause}", path.display()))
        }
        Some(_) => read_json(path),
    }
}

/// The file that `file` means by `reference`.
pub(super) fn beside(file: &Path, reference: &str) -> PathBuf {
    let path = file.parent().unwrap_or(file).join(reference.replace('\\', "/"));
    path.canonicalize().unwrap_or(path)
}

pub(super) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

pub(super) fn as_float(value: &Json) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number: &f64| number.is_finite())
}

pub(super) fn as_int(value: &Json) -> Option<i64> {
    value.as_i64().or_else(|| value.as_str()?.trim().parse().ok()).or_else(|| Some(as_float(value)? as i64))
}

pub(super) fn as_flag(value: &Json) -> Option<bool> {
    value.as_bool().or_else(|| value.as_str()?.parse().ok()).or_else(|| Some(as_int(value)? != 0))
}

pub(super) trait Fields {
    fn field(&self, key: &str) -> &Json;

    fn has(&self, key: &str) -> bool {
        !self.field(key).is_null()
    }

    fn text(&self, key: &str) -> &str {
        self.field(key).as_str().unwrap_or_default()
    }

    fn list(&self, key: &str) -> &[Json] {
        self.field(key).as_array().map_or(&[], Vec::as_slice)
    }

    fn flag(&self, key: &str, default: bool) -> bool {
        as_flag(self.field(key)).unwrap_or(default)
    }

    fn number(&self, key: &str, default: f64) -> f64 {
        as_float(self.field(key)).map_or(default, |number| number.clamp(-FARTHEST, FARTHEST))
    }

    /// A size or an id; 0 if it is absent or out of range.
    fn natural(&self, key: &str) -> u32 {
        as_int(self.field(key)).and_then(|number| number.try_into().ok()).unwrap_or(0)
    }

    fn point(&self, keys: [&str; 2]) -> Point {
        keys.map(|key| self.number(key, 0.0))
    }

    fn naturals(&self, keys: [&str; 2]) -> [u32; 2] {
        keys.map(|key| self.natural(key))
    }

    /// Of an object or a tile. Tiled 1.9 alone wrote `class`.
    fn class(&self) -> &str {
        if self.text("class").is_empty() { self.text("type") } else { self.text("class") }
    }
}

impl Fields for Json {
    fn field(&self, key: &str) -> &Json {
        &self[key]
    }
}

/// A number as a person would write it: to four places, and whole ones without a point.
pub(super) fn tidy(number: f64) -> Json {
    let rounded = (number * 1e4).round() / 1e4;
    if rounded.fract() == 0.0 { json!(rounded as i64) } else { json!(rounded) }
}

pub(super) fn vector(point: Point) -> Json {
    json!(point.map(tidy))
}

/// Red, green, blue and alpha, from 0 to 1.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Color(pub [f64; 4]);

impl Color {
    pub const WHITE: Self = Self([1.0; 4]);

    /// Tiled writes alpha first, and sometimes no `#`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.trim_start_matches('#');
        let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        let alpha = match digits.len() {
            6 => 255,
            8 => alpha,
            _ => return None,
        };
        Some(Self([red, green, blue, alpha].map(|part| f64::from(part) / 255.0)))
    }

    /// With the tint and the opacity of a layer or an object.
    pub fn tinted_by(self, thing: &Json) -> Self {
        let mut tint = Self::parse(thing.text("tintcolor")).unwrap_or(Self::WHITE).0;
        tint[3] *= thing.number("opacity", 1.0).clamp(0.0, 1.0);
        self.times(Self(tint))
    }

    pub fn times(self, other: Self) -> Self {
        Self(std::array::from_fn(|part| self.0[part] * other.0[part]))
    }

    pub fn bytes(self) -> [u8; 4] {
        self.0.map(|part| (part * 255.0).round() as u8)
    }

    pub fn to_json(self) -> Json {
        let text = format!("#{:08x}", u32::from_be_bytes(self.bytes()));
        text.strip_suffix("ff").unwrap_or(&text).into()
    }
}
