//! Converts per-frame durations to a sheet's animation, which has one frame rate, by repeating the longer frames.

use serde_json::{Value as Json, json};

use crate::common::math::greatest_common_divisor;
use crate::common::output::Import;
use crate::common::sprite::{SourceAnimation, SourceFrame};

/// Roughly the most steps in one animation. A longer animation gets longer steps.
const MAX_STEPS: u64 = 10_000;
/// Unequal durations whose common divisor is shorter than this are rounded to multiples of it.
const MIN_STEP_MS: u32 = 10;

/// An entry of a sheet's `animations`. `sheet_index` maps an index in `frames` to that frame's index in the sheet.
pub(super) fn animation_json(
    animation: &SourceAnimation,
    frames: &[SourceFrame],
    sheet_index: impl Fn(usize) -> usize,
    import: &mut Import,
) -> Json {
    let durations_ms: Vec<_> = animation.frames.iter().map(|frame| frames[*frame].duration_ms.max(1)).collect();
    let step = step_ms(&durations_ms);
    if durations_ms.iter().any(|duration| duration % step != 0) {
        import.note(format!("animation `{}`: its durations are rounded to {step} ms", animation.name));
    }
    let mut steps = Vec::new();
    for (frame, duration) in animation.frames.iter().zip(durations_ms) {
        let repeats = ((duration + step / 2) / step).max(1) as usize;
        steps.extend(std::iter::repeat_n(sheet_index(*frame), repeats));
    }
    let fps = if 1000 % step == 0 { json!(1000 / step) } else { json!((1e7 / f64::from(step)).round() / 1e4) };
    json!({ "frames": steps, "fps": fps, "loop": animation.loops })
}

/// How long each entry in the list of frames lasts.
fn step_ms(durations_ms: &[u32]) -> u32 {
    let divisor = greatest_common_divisor(durations_ms).max(1);
    if durations_ms.iter().all(|duration| *duration == divisor) {
        return divisor;
    }
    let total: u64 = durations_ms.iter().copied().map(u64::from).sum();
    divisor.max(MIN_STEP_MS).max((total / MAX_STEPS) as u32)
}
