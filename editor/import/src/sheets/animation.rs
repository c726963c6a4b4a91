//! Tags as animations. Weft plays a list of frames forward at one pace, so directions, repeats and durations are spelt out.

use serde_json::{Value as Json, json};

use super::Frame;
use crate::Import;

/// Of all the animations of one file, before frames are repeated to keep their durations.
const MOST_FRAMES: usize = 100_000;
/// Of one animation, after that.
const MOST_STEPS: u64 = 10_000;
/// Durations with no common measure of this many milliseconds are rounded to it.
const FINEST_STEP: u32 = 10;

pub(super) struct Animation {
    pub name: String,
    pub frames: Vec<usize>,
    pub loops: bool,
}

/// A named range of frames in Aseprite.
pub(super) struct Tag<'a> {
    pub name: &'a str,
    pub range: [usize; 2],
    pub reverse: bool,
    pub ping_pong: bool,
    /// How often it runs from one end to the other; 0 is without end.
    pub passes: usize,
}

pub(super) fn from_tags<'a>(
    tags: impl Iterator<Item = Tag<'a>>,
    frame_count: usize,
    import: &mut Import,
) -> Result<Vec<Animation>, String> {
    let (mut animations, mut room) = (Vec::new(), MOST_FRAMES);
    for tag in tags {
        let [first, last] = tag.range;
        if first > last || last >= frame_count {
            import.note(format!("the tag `{}` is left out, as there are no frames {first} to {last}", tag.name));
            continue;
        }
        let left = room.checked_sub((last - first + 1).saturating_mul(tag.passes.max(1)));
        room = left.ok_or_else(|| format!("its tags run through more than {MOST_FRAMES} frames"))?;
        animations.push(Animation { name: tag.name.into(), frames: tag.frames(), loops: tag.passes == 0 });
    }
    Ok(animations)
}

impl Tag<'_> {
    fn frames(&self) -> Vec<usize> {
        let mut pass: Vec<_> = (self.range[0]..=self.range[1]).collect();
        if self.reverse {
            pass.reverse();
        }
        if !self.ping_pong || pass.len() == 1 {
            return pass.repeat(self.passes.max(1));
        }
        // The frame at which it turns is shown once.
        let there_and_back = pass.iter().chain(pass[1..pass.len() - 1].iter().rev());
        let length = if self.passes == 0 { 2 * pass.len() - 2 } else { self.passes * (pass.len() - 1) + 1 };
        there_and_back.cycle().take(length).copied().collect()
    }
}

impl Animation {
    /// As a sheet has it. `place` says where a frame is in that sheet.
    pub fn to_json(&self, frames: &[Frame], place: impl Fn(usize) -> usize, import: &mut Import) -> Json {
        let durations: Vec<_> = self.frames.iter().map(|frame| frames[*frame].milliseconds.max(1)).collect();
        let step = step(&durations);
        if durations.iter().any(|duration| duration % step != 0) {
            import.note(format!("animation `{}`: its durations are rounded to {step} ms", self.name));
        }
        let repeats = durations.iter().map(|duration| ((duration + step / 2) / step).max(1) as usize);
        let steps =
            self.frames.iter().zip(repeats).flat_map(|(frame, times)| std::iter::repeat_n(place(*frame), times));
        let fps = if 1000 % step == 0 { json!(1000 / step) } else { json!((1e7 / f64::from(step)).round() / 1e4) };
        json!({ "frames": steps.collect::<Json>(), "fps": fps, "loop": self.loops })
    }
}

/// The milliseconds that each place in the list of frames lasts.
fn step(durations: &[u32]) -> u32 {
    let measure = durations.iter().copied().fold(0, greatest_common_divisor).max(1);
    if durations.iter().all(|duration| *duration == measure) {
        return measure;
    }
    let total: u64 = durations.iter().copied().map(u64::from).sum();
    measure.max(FINEST_STEP).max((total / MOST_STEPS) as u32)
}

fn greatest_common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
