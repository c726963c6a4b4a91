//! Lenient reading of LDtk's JSON, whose keys come and go between versions, and small helpers for writing ours.

use std::collections::BTreeMap;

use serde_json::{Map, Value as Json, json};

/// Numbers are held to this, which keeps all arithmetic on them in range, and every cell within a layer's reach.
const FARTHEST: f64 = 1e6;

/// What is absent, or of another kind, reads as empty or zero.
pub(super) trait Lookup {
    fn list(&self, key: &str) -> &[Json];
    fn text(&self, key: &str) -> &str;
    fn number_or(&self, key: &str, default: f64) -> f64;
    /// The array of numbers under a key.
    fn array<const N: usize>(&self, key: &str) -> [f64; N];
    /// The numbers under several keys.
    fn numbers<const N: usize>(&self, keys: [&str; N]) -> [f64; N] {
        keys.map(|key| self.number_or(key, 0.0))
    }
}

impl Lookup for Json {
    fn list(&self, key: &str) -> &[Json] {
        self[key].as_array().map_or(&[], Vec::as_slice)
    }

    fn text(&self, key: &str) -> &str {
        self[key].as_str().unwrap_or_default()
    }

    fn number_or(&self, key: &str, default: f64) -> f64 {
        self[key].as_f64().unwrap_or(default).clamp(-FARTHEST, FARTHEST)
    }

    fn array<const N: usize>(&self, key: &str) -> [f64; N] {
        std::array::from_fn(|index| self[key][index].as_f64().unwrap_or(0.0).clamp(-FARTHEST, FARTHEST))
    }
}

/// A number as a person would write it: `8`, not `8.0` or `7.99999`.
pub(super) fn number(value: f64) -> Json {
    let value = (value * 1e4).round() / 1e4;
    if value.fract() == 0.0 { json!(value as i64) } else { json!(value) }
}

pub(super) fn vec2(value: [f64; 2]) -> Json {
    json!(value.map(number))
}

pub(super) fn per_axis(value: impl FnMut(usize) -> f64) -> [f64; 2] {
    std::array::from_fn(value)
}

/// The red, green and blue of `#rrggbb`.
pub(super) fn rgb(text: &str) -> [u8; 3] {
    let [_, red, green, blue] = u32::from_str_radix(text.trim_start_matches('#'), 16).unwrap_or(0).to_be_bytes();
    [red, green, blue]
}

pub(super) fn color([red, green, blue]: [u8; 3], opacity: f64) -> Json {
    match (opacity * 255.0).round() as u8 {
        u8::MAX => json!(format!("#{red:02x}{green:02x}{blue:02x}")),
        alpha => json!(format!("#{red:02x}{green:02x}{blue:02x}{alpha:02x}")),
    }
}

/// The fields of `components` that differ from those in `inherited`, so that the rest go on following it.
pub(super) fn overrides(components: &Json, inherited: &Json) -> Json {
    let changed = components.as_object().into_iter().flatten().filter_map(|(name, fields)| {
        let fields = fields.as_object()?.iter().filter(|(field, value)| inherited[name][field] != **value);
        let fields: Map<_, _> = fields.map(|(field, value)| (field.clone(), value.clone())).collect();
        (!fields.is_empty()).then(|| (name.clone(), Json::Object(fields)))
    });
    Json::Object(changed.collect())
}

/// Hands out names that differ in more than letter case.
#[derive(Default)]
pub(super) struct Names(BTreeMap<String, usize>);

impl Names {
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.0.contains_key(&name.to_lowercase()) {
            let uses = self.0.entry(wanted.to_lowercase()).or_default();
            *uses += 1;
            name = format!("{wanted}_{uses}");
        }
        self.0.insert(name.to_lowercase(), 1);
        name
    }
}
