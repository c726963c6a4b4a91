//! Aseprite's tags as animations. Weft plays a list of frames forward, so directions and repeats are unrolled.

use super::model::SourceAnimation;
use crate::common::output::Import;
use crate::error::{ImportLimit, ImportResult};

/// Limit on the frames that all tags of one file play, with their repeats.
const MAX_TAG_FRAMES: usize = 100_000;

/// A named range of frames in Aseprite.
pub struct FrameTag<'a> {
    pub name: &'a str,
    /// The first and the last frame.
    pub range: [usize; 2],
    pub reverse: bool,
    pub ping_pong: bool,
    /// How often the animation runs from one end to the other; 0 is forever.
    pub passes: usize,
}

pub fn to_animations<'a>(
    tags: impl Iterator<Item = FrameTag<'a>>,
    frame_count: usize,
    import: &mut Import,
) -> ImportResult<Vec<SourceAnimation>> {
    let mut animations = Vec::new();
    let mut remaining = MAX_TAG_FRAMES;
    for tag in tags {
        let [first, last] = tag.range;
        if first > last || last >= frame_count {
            import.note(format!("the tag `{}` is left out, as there are no frames {first} to {last}", tag.name));
            continue;
        }
        let length = (last - first + 1).saturating_mul(tag.passes.max(1));
        remaining = remaining.checked_sub(length).ok_or(ImportLimit::TagFrames(MAX_TAG_FRAMES))?;
        animations.push(SourceAnimation { name: tag.name.into(), frames: tag.frames(), loops: tag.passes == 0 });
    }
    Ok(animations)
}

impl FrameTag<'_> {
    fn frames(&self) -> Vec<usize> {
        let mut pass: Vec<_> = (self.range[0]..=self.range[1]).collect();
        if self.reverse {
            pass.reverse();
        }
        if !self.ping_pong || pass.len() == 1 {
            return pass.repeat(self.passes.max(1));
        }
        // The frame at each turning point is shown once.
        let there_and_back = pass.iter().chain(pass[1..pass.len() - 1].iter().rev());
        let length = if self.passes == 0 { 2 * pass.len() - 2 } else { self.passes * (pass.len() - 1) + 1 };
        there_and_back.cycle().take(length).copied().collect()
    }
}
