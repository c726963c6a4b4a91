//! A game with a mixer, test tones, and measures of what is heard.

use std::f32::consts::TAU;

use weft_engine::audio::OfflineMixer;
use weft_engine::content::ProjectFile;
use weft_engine::prelude::*;

use crate::support::{Play, files};

pub const RATE: f32 = OfflineMixer::SAMPLE_RATE as f32;
/// The amplitude of each test tone, and its loudness.
pub const PEAK: f32 = 0.25;
pub const LEVEL: f32 = PEAK * std::f32::consts::FRAC_1_SQRT_2;

/// A mono WAV file of a sine, at 16,000 samples a second.
pub fn tone(hertz: u32, seconds: f32) -> Vec<u8> {
    let sample = |at: u32| (((at * hertz % 16000) as f32 / 16000.0 * TAU).sin() * PEAK * 32768.0) as i16;
    let data = Vec::from_iter((0..(seconds * 16000.0) as u32).flat_map(|at| sample(at).to_le_bytes()));
    let format = b"WAVEfmt \x10\0\0\0\x01\0\x01\0\x80\x3e\0\0\0\x7d\0\0\x02\0\x10\0data";
    let size = data.len() as u32;
    [&b"RIFF"[..], &(size + 36).to_le_bytes(), format, &size.to_le_bytes(), &data].concat()
}

/// A project with these entities in its world, and a second each of `assets/300.wav`, 500, 700 and 4000.
pub fn project(entities: &str, more: &[(&str, &str)]) -> Files {
    let mut files = files(&[&[("worlds/level.json", format!("{{ entities: [{entities}] }}").as_str())], more].concat());
    for hertz in [300, 500, 700, 4000] {
        files.insert(ProjectFile::new(&format!("assets/{hertz}.wav"), tone(hertz, 1.0)));
    }
    files
}

/// The component `rules`, with a list of actions for each input action.
pub fn on_keys(keys: &[(&str, &str)]) -> String {
    let rule = |(key, actions): &(&str, &str)| {
        format!("{{ on: 'pressed', if: [{{ field: 'msg.action', value: '{key}' }}], do: [{actions}] }}")
    };
    format!("rules: {{ list: [{}] }}", Vec::from_iter(keys.iter().map(rule)).join(", "))
}

pub struct Hearing {
    pub play: Play,
    pub mixer: OfflineMixer,
    pub faults: Vec<Diagnostic>,
}

impl Hearing {
    pub fn new(entities: &str, more: &[(&str, &str)]) -> Self {
        Self::of(project(entities, more))
    }

    pub fn of(files: Files) -> Self {
        Self { play: Play::with(&Engine::new(|_| {}), files), mixer: OfflineMixer::new().unwrap(), faults: Vec::new() }
    }

    /// Presses an action for one tick. Its sounds start with the next frame.
    pub fn tap(&mut self, action: &str) -> &mut Self {
        self.play.tap(action);
        self
    }

    /// Plays on, with a frame for each tick.
    pub fn stereo(&mut self, seconds: f32) -> Vec<[f32; 2]> {
        let frame = |_| {
            let outbox = self.play.run(1).runner.game.take_outbox();
            assert_eq!(outbox.diagnostics, []);
            let game = self.play.game();
            let soundscape = game.render(&Default::default()).soundscape;
            self.faults.extend(self.mixer.play(game.program(), &soundscape, &outbox.sounds));
            self.mixer.record_stereo(1.0 / 60.0)
        };
        (0..(seconds * 60.0).round() as usize).flat_map(frame).collect()
    }

    pub fn mono(&mut self, seconds: f32) -> Vec<f32> {
        self.stereo(seconds).iter().map(|[left, right]| (left + right) / 2.0).collect()
    }

    /// A tenth of a second, once fades have ended.
    pub fn settled(&mut self) -> Vec<f32> {
        self.mono(0.3);
        self.mono(0.1)
    }

    /// The loudness of each channel once fades have ended, as a share of a tone's.
    pub fn sides(&mut self) -> [f32; 2] {
        self.mono(0.3);
        sides(&self.stereo(0.1))
    }
}

pub fn sides(frames: &[[f32; 2]]) -> [f32; 2] {
    [0, 1].map(|side| loudness(&Vec::from_iter(frames.iter().map(|frame| frame[side]))) / LEVEL)
}

pub fn loudness(samples: &[f32]) -> f32 {
    (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
}

pub fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

/// The amplitude at a frequency, as a share of a tone's.
pub fn share(samples: &[f32], hertz: u16) -> f32 {
    let turned = |(at, sample): (usize, &f32)| {
        Vec2::from_angle((at as f64 * f64::from(hertz) / f64::from(RATE)).fract() as f32 * TAU) * *sample
    };
    samples.iter().enumerate().map(turned).sum::<Vec2>().length() * 2.0 / samples.len() as f32 / PEAK
}

/// The strongest frequency from 200 to 1,000 Hz, in steps of 10.
pub fn pitch(samples: &[f32]) -> u16 {
    (200..1000).step_by(10).max_by_key(|hertz| (share(samples, *hertz) * 1e6) as u32).unwrap()
}

#[track_caller]
pub fn assert_pitch(samples: &[f32], hertz: u16) {
    assert!(loudness(samples) > 0.01, "it is silent");
    assert_eq!(pitch(samples), hertz);
}

#[track_caller]
pub fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N]) {
    assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.03), "{found:?}");
}

/// The second difference of a tone of 700 Hz is 0.002, and a jump of a twentieth of its peak makes six times that.
#[track_caller]
pub fn assert_no_click(samples: &[f32]) {
    let bends = Vec::from_iter(samples.windows(3).map(|three| three[0] - 2.0 * three[1] + three[2]));
    assert!(peak(samples) > 0.05, "it is silent");
    assert!(peak(&bends) < 0.004, "a click of {}", peak(&bends));
}
