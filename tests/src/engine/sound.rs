//! What is heard, rendered into memory.

use std::f32::consts::TAU;

use weft_engine::prelude::*;
use weft_engine::tooling::{File, Recorder};

use crate::support::{Play, files};

const RATE: f32 = Recorder::SAMPLE_RATE as f32;
/// One track that holds the A at 440 Hz for two beats.
const MIDI: &[u8] = b"MThd\0\0\0\x06\0\0\0\x01\0\x30MTrk\0\0\0\x0f\0\xc0\x49\0\x90\x45\x64\x60\x80\x45\0\0\xff\x2f\0";

/// A second of 300 Hz.
fn wav() -> Vec<u8> {
    let samples =
        (0..8000_u16).flat_map(|at| (((f32::from(at) * 300.0 / 8000.0 * TAU).sin() * 16000.0) as i16).to_le_bytes());
    b"RIFF\xa4\x3e\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0data\x80\x3e\0\0"
        .iter()
        .copied()
        .chain(samples)
        .collect()
}

/// A fifth of a second, from so many seconds on.
fn heard(components: &str, script: &str, from: f32) -> Vec<f32> {
    let mut files = files(&[
        ("worlds/level.json", &format!("{{ entities: [{{ components: {{ band: {{}}, {components} }} }}] }}")),
        ("components/band.json", "{}"),
        ("components/band.rhai", &format!("fn on_start(msg) {{ {script} }}")),
    ]);
    files.insert(File::new("assets/tone.wav", wav()));
    files.insert(File::new("assets/tune.mid", MIDI));
    let (mut play, mut recorder) = (Play::with(&Engine::new(|_| {}), files), Recorder::new().unwrap());
    let sounds = play.run(1).runner.game.take_outbox().sounds;
    assert_eq!(recorder.play(play.game().program(), &play.game().render(&Default::default()).soundscape, &sounds), []);
    recorder.record(from);
    recorder.record(0.2)
}

fn loudness(samples: &[f32]) -> f32 {
    (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
}

#[track_caller]
fn assert_pitch(samples: &[f32], hertz: u16) {
    let power = |hertz: &u16| {
        let turned = samples
            .iter()
            .enumerate()
            .map(|(at, sample)| Vec2::from_angle((at as f32 * f32::from(*hertz) / RATE).fract() * TAU) * *sample);
        turned.sum::<Vec2>().length() as u32
    };
    assert!(loudness(samples) > 0.01, "it is silent");
    assert_eq!((200..1000).step_by(10).max_by_key(power), Some(hertz));
}

#[test]
fn an_effect_has_its_pitch_and_can_be_sped_up() {
    assert_pitch(&heard("", "play_sound(\"assets/tone.wav\");", 0.05), 300);
    assert_pitch(&heard("", "play_sound(\"assets/tone.wav\", 1, 2);", 0.05), 600);
}

#[test]
fn a_scripts_note_has_its_pitch_and_ends() {
    assert_pitch(&heard("", "play_note(73, 69, 0.5);", 0.1), 440);
    assert_pitch(&heard("", "play_note(80, 81, 0.5);", 0.1), 880);
    assert!(loudness(&heard("", "play_note(73, 69, 0.5);", 3.0)) < 1e-3);
}

#[test]
fn music_loops_and_midi_needs_no_sound_font() {
    assert_pitch(&heard("music: { track: 'assets/tone.wav' }", "", 2.5), 300);
    assert_pitch(&heard("music: { track: 'assets/tune.mid' }", "", 3.4), 440);
    assert_eq!(loudness(&heard("music: { track: 'assets/tone.wav', repeat: false }", "", 2.5)), 0.0);
}

#[test]
fn each_group_has_its_own_volume() {
    let effect =
        |volume: &str| loudness(&heard(&format!("volume: {{ {volume} }}"), "play_sound(\"assets/tone.wav\");", 0.3));
    assert!((effect("effects: 0.5") / effect("") - 0.5).abs() < 0.02);
    assert_eq!(effect("music: 0"), effect(""));
    assert!(loudness(&heard("volume: { music: 0 }, music: { track: 'assets/tone.wav' }", "", 0.5)) < 1e-3);
}
