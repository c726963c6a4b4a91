//! Short sounds, which are decoded once and shared by their voices.

use std::sync::Arc;

use kira::Frame;

use super::decoder::PacketDecoder;
use super::source::FrameSource;
use crate::audio::error::SoundDecodeError;

/// A longer sound would stall the frame that decodes it, so it is streamed.
const MAX_CLIP_SECONDS: u64 = 3;
/// The same limit, for very high sample rates.
const MAX_CLIP_FRAMES: u64 = 150_000;

#[derive(Clone)]
pub struct DecodedClip {
    /// Never empty.
    frames: Arc<[Frame]>,
    sample_rate: u32,
}

impl DecodedClip {
    /// Decodes a whole file, or gives `None` if it is too long for that.
    pub fn decode(bytes: &Arc<[u8]>) -> Result<Option<Self>, SoundDecodeError> {
        let mut decoder = PacketDecoder::open(bytes)?;
        let max_frames = MAX_CLIP_FRAMES.min(MAX_CLIP_SECONDS * u64::from(decoder.sample_rate));
        let mut frames = Vec::new();
        while decoder.decode_into(&mut frames)? {
            if decoder.frame_count.unwrap_or(0).max(frames.len() as u64) > max_frames {
                return Ok(None);
            }
        }
        if frames.is_empty() {
            return Err(SoundDecodeError::NoSamples);
        }
        Ok(Some(Self { frames: frames.into(), sample_rate: decoder.sample_rate }))
    }

    pub fn byte_count(&self) -> usize {
        size_of_val(&*self.frames)
    }
}

pub struct ClipSource {
    clip: DecodedClip,
    next: usize,
    repeats: bool,
}

impl ClipSource {
    /// `start` is the share of the clip that is skipped the first time.
    pub fn new(clip: &DecodedClip, repeats: bool, start: f32) -> Self {
        Self { clip: clip.clone(), next: (clip.frames.len() as f32 * start) as usize, repeats }
    }
}

impl FrameSource for ClipSource {
    fn sample_rate(&self) -> u32 {
        self.clip.sample_rate
    }

    fn next_frame(&mut self) -> Option<Frame> {
        if self.repeats && self.next >= self.clip.frames.len() {
            self.next = 0;
        }
        let frame = *self.clip.frames.get(self.next)?;
        self.next += 1;
        Some(frame)
    }
}
