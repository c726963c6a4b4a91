//! What all sources of samples have in common.

use kira::Frame;

/// Gives stereo frames one by one, on the audio thread.
pub trait FrameSource: Send {
    /// Frames per second.
    fn sample_rate(&self) -> u32;

    /// `None` at the end.
    fn next_frame(&mut self) -> Option<Frame>;
}
