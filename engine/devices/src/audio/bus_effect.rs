//! What a bus does on the audio thread: kira's filters and reverb, then the volume and ducking. Each part is faded in when
//! it is wanted, and is skipped while it is not.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use kira::command::CommandReader;
use kira::effect::filter::{FilterBuilder, FilterHandle, FilterMode};
use kira::effect::reverb::{ReverbBuilder, ReverbHandle};
use kira::effect::{Effect, EffectBuilder};
use kira::info::Info;
use kira::{Frame, Mix, Tween};
use weft_data::draw::BusMix;

use super::voice::Glide;

pub(super) const MAX_BUSES: usize = 32;
/// A bus that is quieter than this, -40 dB, ducks no other.
const SOUNDING_LEVEL: f32 = 0.01;
/// A bus counts as sounding through gaps this short, such as those between words.
const HOLD_SECONDS: f32 = 0.15;
const DIP_SECONDS: f32 = 0.05;
/// The mean length of the reverb's delay lines.
const ECHO_SECONDS: f64 = 0.031;
/// kira's resonance for a filter with no bump at its cutoff.
const FLAT_RESONANCE: f64 = 0.31;
/// Keeps the state of a filter or a reverb from decaying into denormal numbers, which are very slow.
const OFFSET: Frame = Frame { left: 1e-18, right: 1e-18 };

/// For each bus, whether it sounds.
pub(super) type SoundingBuses = Arc<[AtomicBool; MAX_BUSES]>;

/// A [`BusMix`] in the form that can be sent to the audio thread.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct BusLevels {
    volume: f32,
    reverb: f32,
    reverb_seconds: f32,
    low_pass: f32,
    high_pass: f32,
    /// For each bus, the factor on this one while that sounds, and the seconds to come back.
    dips: [(f32, f32); MAX_BUSES],
}

impl BusLevels {
    pub fn new(mix: &BusMix, index_of: impl Fn(&str) -> Option<usize>) -> Self {
        let mut dips = [(1.0, 0.0); MAX_BUSES];
        for duck in &mix.ducks {
            if let Some(index) = index_of(&duck.by).filter(|index| duck.volume < dips[*index].0) {
                dips[index] = (duck.volume, duck.seconds);
            }
        }
        let BusMix { volume, reverb, reverb_seconds, low_pass, high_pass, .. } = *mix;
        Self { volume, reverb, reverb_seconds, low_pass, high_pass, dips }
    }

    /// The feedback with which the reverb falls by 60 dB in its time.
    fn feedback(&self) -> f64 {
        0.001_f64.powf(ECHO_SECONDS / f64::from(self.reverb_seconds.max(0.1)))
    }
}

fn tween() -> Tween {
    Tween { duration: Duration::from_millis(50), ..Tween::default() }
}

struct BusFilter {
    effect: Box<dyn Effect>,
    handle: FilterHandle,
    /// The cutoff at which the filter is off.
    open: f32,
    share: Glide,
}

impl BusFilter {
    fn new(mode: FilterMode, cutoff: f32, open: f32) -> Self {
        let (effect, handle) =
            FilterBuilder::new().mode(mode).cutoff(f64::from(cutoff)).resonance(FLAT_RESONANCE).build();
        Self { effect, handle, open, share: Glide::at(f32::from(cutoff != open)) }
    }

    fn set_cutoff(&mut self, cutoff: f32) {
        self.share.target = f32::from(cutoff != self.open);
        self.handle.set_cutoff(f64::from(cutoff), tween());
        self.effect.on_start_processing();
    }

    fn process(&mut self, frames: &mut [Frame], scratch: &mut Vec<Frame>, dt: f64, info: &Info<'_>) {
        if self.share.value == 0.0 && self.share.target == 0.0 {
            return;
        }
        scratch.clear();
        scratch.extend(frames.iter().map(|frame| *frame + OFFSET));
        self.effect.process(scratch, dt, info);
        for (frame, filtered) in frames.iter_mut().zip(scratch.iter()) {
            *frame += (*filtered - *frame) * self.share.advance(dt as f32);
        }
    }
}

/// The amount scales what goes into the reverb, so a tail rings on after the amount has gone to 0.
struct BusReverb {
    effect: Box<dyn Effect>,
    handle: ReverbHandle,
    amount: Glide,
    /// How much longer it runs with nothing going in and nothing coming out.
    seconds_left: f32,
}

impl BusReverb {
    fn new(levels: &BusLevels) -> Self {
        let (effect, handle) = ReverbBuilder::new().feedback(levels.feedback()).damping(0.3).mix(Mix::WET).build();
        Self { effect, handle, amount: Glide::at(levels.reverb), seconds_left: 0.0 }
    }

    fn set(&mut self, levels: &BusLevels) {
        self.amount.target = levels.reverb;
        if levels.reverb > 0.0 {
            self.handle.set_feedback(levels.feedback(), tween());
            self.effect.on_start_processing();
        }
    }

    fn process(&mut self, frames: &mut [Frame], scratch: &mut Vec<Frame>, dt: f64, info: &Info<'_>) {
        let is_fed = self.amount.value > 0.0 || self.amount.target > 0.0;
        if !is_fed && self.seconds_left <= 0.0 {
            return;
        }
        scratch.clear();
        scratch.extend(frames.iter().map(|frame| *frame * self.amount.advance(dt as f32) + OFFSET));
        self.effect.process(scratch, dt, info);
        for (frame, echo) in frames.iter_mut().zip(scratch.iter()) {
            *frame += *echo;
        }
        let is_ringing = is_fed || peak(scratch) > 1e-5;
        self.seconds_left = if is_ringing { HOLD_SECONDS } else { self.seconds_left - dt as f32 * frames.len() as f32 };
    }
}

fn peak(frames: &[Frame]) -> f32 {
    frames.iter().fold(0.0, |peak, frame| frame.left.abs().max(frame.right.abs()).max(peak))
}

pub(super) struct BusEffect {
    index: usize,
    sounding: SoundingBuses,
    levels: BusLevels,
    new_levels: CommandReader<BusLevels>,
    low_pass: BusFilter,
    high_pass: BusFilter,
    reverb: BusReverb,
    volume: Glide,
    /// The present factor of ducking, and how fast it comes back to 1.
    dip: f32,
    rise_per_second: f32,
    /// How much longer the bus counts as sounding.
    hold_seconds: f32,
    scratch: Vec<Frame>,
}

impl BusEffect {
    pub fn new(index: usize, sounding: SoundingBuses, levels: BusLevels, new_levels: CommandReader<BusLevels>) -> Self {
        Self {
            index,
            sounding,
            levels,
            new_levels,
            low_pass: BusFilter::new(FilterMode::LowPass, levels.low_pass, BusMix::MAX_HERTZ),
            high_pass: BusFilter::new(FilterMode::HighPass, levels.high_pass, 0.0),
            reverb: BusReverb::new(&levels),
            volume: Glide::at(levels.volume),
            dip: 1.0,
            rise_per_second: 1.0,
            hold_seconds: 0.0,
            scratch: Vec::new(),
        }
    }

    fn report_sounding(&mut self, frames: &[Frame], dt: f32) {
        let left = self.hold_seconds - dt * frames.len() as f32;
        self.hold_seconds = if peak(frames) > SOUNDING_LEVEL { HOLD_SECONDS } else { left.max(0.0) };
        self.sounding[self.index].store(self.hold_seconds > 0.0, Ordering::Relaxed);
    }

    fn duck(&mut self, frames: &mut [Frame], dt: f32) {
        let mut target = 1.0;
        for (&(factor, seconds), is_sounding) in self.levels.dips.iter().zip(self.sounding.iter()) {
            if factor < target && is_sounding.load(Ordering::Relaxed) {
                target = factor;
                self.rise_per_second = (1.0 - factor.min(self.dip)) / seconds.max(0.01);
            }
        }
        for frame in frames {
            self.dip = target.max(self.dip - dt / DIP_SECONDS).min(self.dip + dt * self.rise_per_second);
            *frame *= self.dip;
        }
    }
}

impl Effect for BusEffect {
    fn init(&mut self, sample_rate: u32, internal_buffer_size: usize) {
        self.scratch.reserve(internal_buffer_size);
        for effect in [&mut self.low_pass.effect, &mut self.high_pass.effect, &mut self.reverb.effect] {
            effect.init(sample_rate, internal_buffer_size);
        }
    }

    fn on_change_sample_rate(&mut self, sample_rate: u32) {
        for effect in [&mut self.low_pass.effect, &mut self.high_pass.effect, &mut self.reverb.effect] {
            effect.on_change_sample_rate(sample_rate);
        }
    }

    fn on_start_processing(&mut self) {
        if let Some(levels) = self.new_levels.read() {
            self.low_pass.set_cutoff(levels.low_pass);
            self.high_pass.set_cutoff(levels.high_pass);
            self.reverb.set(&levels);
            self.volume.target = levels.volume;
            self.levels = levels;
        }
    }

    fn process(&mut self, frames: &mut [Frame], dt: f64, info: &Info<'_>) {
        self.low_pass.process(frames, &mut self.scratch, dt, info);
        self.high_pass.process(frames, &mut self.scratch, dt, info);
        self.reverb.process(frames, &mut self.scratch, dt, info);
        for frame in frames.iter_mut() {
            *frame *= self.volume.advance(dt as f32);
        }
        self.report_sounding(frames, dt as f32);
        self.duck(frames, dt as f32);
    }
}
