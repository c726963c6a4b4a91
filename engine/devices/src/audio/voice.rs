//! One playing sound: a source at a pitch, with a loudness for each channel and a fade.

use std::convert::Infallible;
use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use kira::command::{CommandReader, CommandWriter, command_writer_and_reader};
use kira::info::Info;
use kira::sound::{Sound, SoundData};
use kira::{Frame, interpolate_frame};

use super::sources::FrameSource;

/// The shortest fade that does not click.
const MIN_FADE_SECONDS: f32 = 0.015;
/// The time constant with which a level follows its target.
const GLIDE_SECONDS: f32 = 0.015;
/// Bounds the work of a file whose header claims an absurd sample rate.
const MAX_SOURCE_FRAMES_PER_FRAME: f64 = 96.0;

/// A number that follows its target smoothly, since a jump would click.
#[derive(Clone, Copy)]
pub(super) struct Glide {
    pub value: f32,
    pub target: f32,
}

impl Glide {
    pub fn at(value: f32) -> Self {
        Self { value, target: value }
    }

    /// The value after one sample of `dt` seconds.
    #[inline]
    pub fn advance(&mut self, dt: f32) -> f32 {
        let gap = self.target - self.value;
        self.value = if gap.abs() < 1e-4 { self.target } else { self.value + gap * dt / GLIDE_SECONDS };
        self.value
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct VoiceLevels {
    /// The factors on the left and the right channel.
    pub gains: [f32; 2],
    pub pitch: f32,
}

impl VoiceLevels {
    pub fn scaled(self, volume: f32, pitch: f32) -> Self {
        Self { gains: self.gains.map(|gain| gain * volume), pitch: self.pitch * pitch }
    }

    /// A plugin may give any numbers.
    fn bounded(self) -> Self {
        let within = |value: f32, min: f32, max: f32| if value.is_nan() { min } else { value.clamp(min, max) };
        Self { gains: self.gains.map(|gain| within(gain, 0.0, 32.0)), pitch: within(self.pitch, 0.05, 20.0) }
    }
}

/// The main thread's end of a voice. Dropping it fades the voice out.
pub(super) struct VoiceHandle {
    pub fade_out_seconds: f32,
    levels: CommandWriter<VoiceLevels>,
    stop: CommandWriter<f32>,
    has_finished: Arc<AtomicBool>,
}

impl VoiceHandle {
    pub fn set_levels(&mut self, levels: VoiceLevels) {
        self.levels.write(levels.bounded());
    }

    pub fn has_finished(&self) -> bool {
        self.has_finished.load(Ordering::Relaxed)
    }
}

impl Drop for VoiceHandle {
    fn drop(&mut self) {
        self.stop.write(self.fade_out_seconds);
    }
}

/// The audio thread's end of a voice.
pub(super) struct MixerVoice {
    /// `None` once it has ended.
    source: Option<Box<dyn FrameSource>>,
    sample_rate: f64,
    /// The latest frames of the source. The output lies between the middle two, at the fraction `phase`.
    history: [Frame; 4],
    phase: f64,
    gains: [Glide; 2],
    pitch: Glide,
    /// From 0 for silent to 1.
    fade: f32,
    fade_per_second: f32,
    levels: CommandReader<VoiceLevels>,
    stop: CommandReader<f32>,
    has_finished: Arc<AtomicBool>,
}

impl MixerVoice {
    /// With `fade_in_seconds` of `None` it starts at full loudness, as an effect must.
    pub fn new(source: Box<dyn FrameSource>, levels: VoiceLevels, fade_in_seconds: Option<f32>) -> (Self, VoiceHandle) {
        let (levels_writer, levels_reader) = command_writer_and_reader();
        let (stop_writer, stop_reader) = command_writer_and_reader();
        let has_finished = Arc::new(AtomicBool::new(false));
        let levels = levels.bounded();
        let voice = Self {
            sample_rate: source.sample_rate().into(),
            source: Some(source),
            history: [Frame::ZERO; 4],
            phase: 0.0,
            gains: levels.gains.map(Glide::at),
            pitch: Glide::at(levels.pitch),
            fade: if fade_in_seconds.is_some() { 0.0 } else { 1.0 },
            fade_per_second: fade_in_seconds.map_or(0.0, |seconds| 1.0 / seconds.max(MIN_FADE_SECONDS)),
            levels: levels_reader,
            stop: stop_reader,
            has_finished: has_finished.clone(),
        };
        (voice, VoiceHandle { fade_out_seconds: 0.0, levels: levels_writer, stop: stop_writer, has_finished })
    }

    fn resample(&mut self, dt: f64) -> Frame {
        let pitch = f64::from(self.pitch.advance(dt as f32));
        self.phase += (dt * self.sample_rate * pitch).min(MAX_SOURCE_FRAMES_PER_FRAME);
        while self.phase >= 1.0 {
            self.phase -= 1.0;
            let next = self.source.as_mut().and_then(|source| source.next_frame());
            if next.is_none() {
                self.source = None;
            }
            self.history = [self.history[1], self.history[2], self.history[3], next.unwrap_or(Frame::ZERO)];
        }
        let [previous, current, next, after_next] = self.history;
        interpolate_frame(previous, current, next, after_next, self.phase as f32)
    }
}

impl Sound for MixerVoice {
    fn on_start_processing(&mut self) {
        if let Some(levels) = self.levels.read() {
            [self.gains[0].target, self.gains[1].target] = levels.gains;
            self.pitch.target = levels.pitch;
        }
        if let Some(seconds) = self.stop.read() {
            self.fade_per_second = -1.0 / seconds.max(MIN_FADE_SECONDS);
        }
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info<'_>) {
        if self.finished() {
            return out.fill(Frame::ZERO);
        }
        for frame in out {
            let sample = self.resample(dt);
            self.fade = (self.fade + self.fade_per_second * dt as f32).clamp(0.0, 1.0);
            // On this curve two voices that cross-fade keep their joint loudness.
            let fade = if self.fade < 1.0 { (self.fade * FRAC_PI_2).sin() } else { 1.0 };
            let [left, right] = &mut self.gains;
            *frame = Frame::new(sample.left * left.advance(dt as f32), sample.right * right.advance(dt as f32)) * fade;
        }
        let has_faded = self.fade == 0.0 && self.fade_per_second < 0.0;
        if has_faded || self.source.is_none() && self.history == [Frame::ZERO; 4] {
            // kira holds a finished sound until its track starts another, which must not keep the samples alive.
            self.source = None;
            self.has_finished.store(true, Ordering::Relaxed);
        }
    }

    fn finished(&self) -> bool {
        self.has_finished.load(Ordering::Relaxed)
    }
}

impl SoundData for MixerVoice {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}

/// The factor that keeps many copies of one sound from being more than twice as loud as the loudest of them.
pub(super) fn crowd_factor(all_gains: impl Iterator<Item = [f32; 2]>) -> f32 {
    let each = all_gains.map(|[left, right]| left.max(right));
    let (sum, loudest) = each.fold((0.0, 0.0_f32), |(sum, loudest), gain| (sum + gain, loudest.max(gain)));
    if sum > 2.0 * loudest { 2.0 * loudest / sum } else { 1.0 }
}
