//! Aseprite's tags as animations. Weft plays a list of frames forward, so directions and repeats are unrolled.

use super::model::SourceAnimation;
use crate::error::ImportLimit;

/// Limit on the frames that all tags of one file play, with their repeats.
const MAX_TAG_FRAMES: usize = 100_000;

/// A named range of frames in Aseprite.
pub struct FrameTag<'a> {
    pub name: &'a str,
    /// The first and the last frame, which is not before the first.
    pub range: [usize; 2],
    pub reverse: bool,
    pub ping_pong: bool,
    /// How often the animation runs from one end to the other; 0 is forever.
    pub passes: usize,
}

/// Unrolls the tags of one file, within the limit on all their frames.
#[derive(Default)]
pub struct TagBudget {
    spent: usize,
}

impl TagBudget {
    /// The tag's animation, whose frames are the sprite's frame numbers.
    pub fn animation(&mut self, tag: &FrameTag<'_>) -> Result<SourceAnimation, ImportLimit> {
        let [first, last] = tag.range;
        self.spent = self.spent.saturating_add((last - first + 1).saturating_mul(tag.passes.max(1)));
        if self.spent > MAX_TAG_FRAMES {
            return Err(ImportLimit::TagFrames(MAX_TAG_FRAMES));
        }
        Ok(SourceAnimation { name: tag.name.into(), frames: tag.frames(), loops: tag.passes == 0 })
    }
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
