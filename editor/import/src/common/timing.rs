//! Writes a sheet's animation from frames that each have a duration.

use std::collections::BTreeMap;

use serde_json::{Map, Value as Json, json};

/// The longest time that a sheet takes for one frame.
const MAX_DURATION_MS: u32 = 3_600_000;

/// An entry of a sheet's `animations`, from frame numbers with their durations in milliseconds. The commonest duration
/// gives the frame rate, and the other frames get a time of their own.
pub fn animation_json(frames: impl Iterator<Item = (usize, u32)>) -> Json {
    let (numbers, durations_ms): (Vec<_>, Vec<_>) =
        frames.map(|(number, duration)| (number, duration.clamp(1, MAX_DURATION_MS))).unzip();
    let mut counts = BTreeMap::<u32, usize>::new();
    for duration in &durations_ms {
        *counts.entry(*duration).or_default() += 1;
    }
    let usual = counts.into_iter().rev().max_by_key(|(_, count)| *count).map_or(100, |(duration, _)| duration);
    let fps = if 1000 % usual == 0 { json!(1000 / usual) } else { json!((1e7 / f64::from(usual)).round() / 1e4) };
    let mut animation = json!({ "frames": numbers, "fps": fps });
    let others = durations_ms.into_iter().enumerate().filter(|(_, duration)| *duration != usual);
    let seconds: Map<_, _> =
        others.map(|(index, duration)| (index.to_string(), json!(f64::from(duration) / 1000.0))).collect();
    if !seconds.is_empty() {
        animation["seconds"] = seconds.into();
    }
    animation
}
