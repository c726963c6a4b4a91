//! Effects, notes and music in each format, and the files that cannot be played.

use std::f32::consts::TAU;

use weft_engine::audio::{OfflineMixer, probe_sound};
use weft_engine::content::ProjectFile;
use weft_engine::prelude::*;

use super::support::{assert_pitch, loudness};
use crate::support::{Play, files};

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
    files.insert(ProjectFile::new("assets/tone.wav", wav()));
    files.insert(ProjectFile::new("assets/tune.mid", MIDI));
    let (mut play, mut recorder) = (Play::with(&Engine::new(|_| {}), files), OfflineMixer::new().unwrap());
    let sounds = play.run(1).runner.game.take_outbox().sounds;
    assert_eq!(recorder.play(play.game().program(), &play.game().render(&Default::default()).soundscape, &sounds), []);
    recorder.record(from);
    recorder.record(0.2)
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

/// A WAV file of 8,000 samples a second. `extension` ends its format chunk.
fn riff(codec: u16, channels: u16, bits: u16, block: u16, extension: &[u16], data: &[u8]) -> Vec<u8> {
    let chunk = |name: &[u8], body: &[u8]| [name, &(body.len() as u32).to_le_bytes(), body].concat();
    let format = [&[codec, channels, 8000, 0, 16000, 0, block, bits], extension].concat();
    let format = Vec::from_iter(format.into_iter().flat_map(u16::to_le_bytes));
    chunk(b"RIFF", &[&b"WAVE"[..], &chunk(b"fmt ", &format), &chunk(b"data", data)].concat())
}

/// An Ogg stream of the two headers of Opus, and one packet of silence.
fn opus() -> Vec<u8> {
    let page = |number: u8, flags: u8, position: u64, packet: &[u8]| {
        let head =
            [&b"OggS\0"[..], &[flags], &position.to_le_bytes(), &[1, 0, 0, 0, number, 0, 0, 0], &[0; 4]].concat();
        let mut page = [&head[..], &[1, packet.len() as u8], packet].concat();
        let shift = |sum: u32, _| if sum >> 31 == 1 { sum << 1 ^ 0x04c1_1db7 } else { sum << 1 };
        let checksum = page.iter().fold(0, |sum, byte| (0..8).fold(sum ^ u32::from(*byte) << 24, shift));
        page[22..26].copy_from_slice(&checksum.to_le_bytes());
        page
    };
    let (head, tags) = (b"OpusHead\x01\x01\0\0\x80\xbb\0\0\0\0\0", b"OpusTags\0\0\0\0\0\0\0\0");
    [page(0, 2, 0, head), page(1, 0, 0, tags), page(2, 4, 960, b"\xf8\xff\xfe")].concat()
}

#[test]
fn the_probe_refuses_just_the_sounds_that_the_mixer_cannot_play() {
    // Two megabytes of tag, as a cover picture makes it, is more than a decoder searches for the sound behind it.
    let tag = [&b"ID3\x03\0\0\x01\0\0\0"[..], &vec![0; 2 << 20]].concat();
    let mp3 = [&b"\xff\xfb\x90\xc0"[..], &[0; 413]].concat().repeat(20);
    let cases = [
        ("plain.wav", wav(), None),
        ("adpcm.wav", riff(0x11, 1, 4, 256, &[2, 505], &[0; 512]), None),
        ("cover.mp3", [tag, mp3].concat(), None),
        ("tune.mid", MIDI.to_vec(), None),
        ("surround.wav", riff(1, 6, 16, 12, &[], &[0; 1200]), Some("6 channels")),
        ("opus.ogg", opus(), Some("it is Opus")),
        ("cut.wav", wav()[..5000].to_vec(), Some("ends too early")),
        ("empty.flac", Vec::new(), Some("cannot be played")),
        ("cut.mid", MIDI[..20].to_vec(), Some("cannot be played")),
    ];
    for (name, bytes, cause) in cases {
        let (file, mut files) = (ProjectFile::new(&format!("assets/{name}"), bytes), files(&[]));
        files.insert(file.clone());
        let sound = Sound::effect(file.path(), 1.0, 1.0);
        let faults =
            OfflineMixer::new().unwrap().play(&Engine::new(|_| {}).load(&files), &Default::default(), &[sound]);
        let verdict = probe_sound(&file).err().map(|error| error.to_string());
        assert_eq!(
            (verdict.is_some(), faults.len()),
            (cause.is_some(), usize::from(cause.is_some())),
            "{name}: {verdict:?}"
        );
        assert!(verdict.zip(cause).is_none_or(|(verdict, cause)| verdict.contains(cause)), "{name}");
    }
}
