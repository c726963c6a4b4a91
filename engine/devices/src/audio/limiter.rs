//! Turns the whole mix down for a moment where it would clip, and leaves it alone otherwise.

use kira::Frame;
use kira::effect::Effect;
use kira::info::Info;

/// It leaves room for what the gain recovers while a peak is in the delay.
const CEILING: f32 = 0.98;
/// The sound is delayed by this much, so that the gain can be down before a peak comes out.
const LOOKAHEAD_FRAMES: usize = 64;
/// The gain's relative growth in a second, after a peak.
const RECOVERY_RATE: f32 = 4.0;

pub(super) struct PeakLimiter {
    delayed: [Frame; LOOKAHEAD_FRAMES],
    next: usize,
    gain: f32,
    target: f32,
    /// How far the gain falls in each frame, until it is at the target.
    slope: f32,
}

impl PeakLimiter {
    pub fn new() -> Self {
        Self { delayed: [Frame::ZERO; LOOKAHEAD_FRAMES], next: 0, gain: 1.0, target: 1.0, slope: 0.0 }
    }
}

impl Effect for PeakLimiter {
    fn process(&mut self, input: &mut [Frame], dt: f64, _: &Info<'_>) {
        for frame in input {
            self.target = (self.target * (1.0 + RECOVERY_RATE * dt as f32)).min(1.0);
            let peak = frame.left.abs().max(frame.right.abs());
            if peak * self.target > CEILING {
                self.target = (CEILING / peak).max(1e-6);
                self.slope = self.slope.max((self.gain - self.target) / LOOKAHEAD_FRAMES as f32);
            }
            self.gain -= self.slope;
            if self.gain <= self.target {
                (self.gain, self.slope) = (self.target, 0.0);
            }
            *frame = std::mem::replace(&mut self.delayed[self.next], *frame) * self.gain;
            self.next = (self.next + 1) % LOOKAHEAD_FRAMES;
        }
    }
}
