//! Variants, random pitch and volume, and the cap on equal voices.

use std::collections::BTreeSet;

use weft_engine::audio::OfflineMixer;
use weft_engine::content::ProjectFile;
use weft_engine::prelude::*;

use super::support::*;
use crate::support::{Folder, Play, run};

const CUE: &str = "assets/step.sound.json";

fn with_cue(cue: &str) -> Hearing {
    let keys = on_keys(&[("fire", &format!("{{ kind: 'sound', sound: '{CUE}' }}"))]);
    Hearing::new(&format!("{{ components: {{ {keys} }} }}"), &[(CUE, cue)])
}

/// A twentieth of a second of each of so many plays, each of which ends the one before.
fn plays(fields: &str, count: usize) -> Vec<Vec<f32>> {
    let mut hearing = with_cue(&format!("{{ max_voices: 1, {fields} }}"));
    (0..count).map(|_| hearing.tap("fire").mono(0.1).split_off(2400)).collect()
}

#[test]
fn a_cue_plays_all_its_variants_and_never_one_twice_running() {
    let takes = plays("files: ['assets/300.wav', 'assets/500.wav', 'assets/700.wav', 'assets/300.wav']", 20);
    let heard = |take: &Vec<f32>| [300, 500, 700].into_iter().find(|hertz| share(take, *hertz) > 0.9).unwrap();
    let pitches = Vec::from_iter(takes.iter().map(heard));
    assert!(pitches.windows(2).all(|pair| pair[0] != pair[1]), "{pitches:?}");
    assert_eq!(BTreeSet::from_iter(pitches).len(), 3);
}

#[test]
fn pitch_and_volume_vary_within_their_bounds_and_alike_in_each_offline_run() {
    let fields = "files: ['assets/500.wav'], random_pitch: 3, volume: 2, random_volume: 0.5";
    let takes = plays(fields, 12);
    let pitches = BTreeSet::from_iter(takes.iter().map(|take| pitch(take)));
    assert!(pitches.len() > 5 && pitches.iter().all(|hertz| (420..=600).contains(hertz)), "{pitches:?}");
    let volumes = BTreeSet::from_iter(takes.iter().map(|take| (loudness(take) / LEVEL * 10.0).round() as u8));
    assert!(volumes.len() > 3 && volumes.iter().all(|tenths| (10..=20).contains(tenths)), "{volumes:?}");
    assert_eq!(takes, plays(fields, 12));
}

#[test]
fn a_cues_chance_leaves_the_games_random_numbers_alone() {
    let hash = |cue: &str| {
        let mut hearing = with_cue(cue);
        assert!(peak(&hearing.tap("fire").mono(0.1)) > 0.1);
        hearing.play.game().hash()
    };
    assert_eq!(
        hash("{ files: ['assets/300.wav', 'assets/500.wav'], random_pitch: 3 }"),
        hash("{ files: 'assets/300.wav' }")
    );
}

#[test]
fn one_voice_too_many_ends_the_oldest_with_no_click() {
    let mut hearing = with_cue("{ files: ['assets/300.wav'], max_voices: 2 }");
    // Each play starts a whole number of cycles after the last, so the voices add up.
    let takes = [(); 4].map(|()| hearing.tap("fire").mono(0.1));
    assert_near(takes.each_ref().map(|take| share(&take[2400..], 300)), [1.0, 2.0, 2.0, 2.0]);
    assert_no_click(&takes[2][100..]);
}

#[test]
fn a_hundred_coins_in_one_tick_neither_blast_nor_clip() {
    let play = Play::with(&Engine::new(|_| {}), project("", &[]));
    let heard = |coin: &dyn Fn(f32) -> Sound| {
        let mut mixer = OfflineMixer::new().unwrap();
        let coins = Vec::from_iter((0..100).map(|index| coin(index as f32 / 100.0)));
        mixer.play(play.game().program(), &play.game().render(&Default::default()).soundscape, &coins);
        peak(&mixer.record(0.2)) / PEAK
    };
    let coin = |volume, pitch| Sound::effect("assets/300.wav", volume, pitch);
    let placed = heard(&|share| coin(1.0, 1.0).at(&"level".into(), Vec2::new(320.0, 180.0 + share), 300.0));
    assert_near([heard(&|_| coin(1.0, 1.0)), heard(&|share| coin(1.0 - share, 1.0)), placed], [1.0; 3]);
    assert_near([heard(&|share| coin(1.0, 1.0 + share / 1000.0))], [2.0]);
}

#[test]
fn a_mix_that_is_too_loud_is_turned_down_and_not_clipped() {
    let loud = "{ components: { music: { track: 'assets/300.wav', volume: 4 }, volume: { master: 2 } } }";
    let mut hearing = Hearing::new(loud, &[]);
    assert!(peak(&hearing.mono(0.2)) < 0.995);
    let samples = hearing.mono(0.1);
    assert!(share(&samples, 300) > 3.7 && share(&samples, 900) < 0.02, "{}", share(&samples, 900));
}

#[test]
fn an_edit_of_a_cue_reaches_the_loop_that_plays_it() {
    let hum = format!("{{ components: {{ sound_loop: {{ sound: '{CUE}', range: 0 }} }} }}");
    let mut hearing = Hearing::new(&hum, &[(CUE, "{ files: ['assets/300.wav'], pitch: 2 }")]);
    assert_pitch(&hearing.settled(), 600);
    hearing.play.edit(CUE, "pitch: 2", "pitch: 3");
    assert_pitch(&hearing.settled(), 900);
}

#[test]
fn a_wrong_cue_is_told_with_its_place() {
    for (cue, expected) in [
        ("{}", "warning: this cue is silent"),
        ("{ files: ['assets/301.wav'] }", "1:11: error: there is no asset `assets/301.wav`"),
        ("{ files: ['assets/step.sound.json'] }", "does not fit here"),
        ("{ files: 'assets/300.wav', max_voices: 0 }", "`max_voices` must be at least 1"),
        ("{ files: 'assets/300.wav', random_pich: 1 }", "did you mean `random_pitch`?"),
        ("[]", "expected an object"),
    ] {
        let program = Engine::new(|_| {}).load(&project("", &[(CUE, cue)]));
        let told = Vec::from_iter(program.diagnostics.iter().map(ToString::to_string));
        assert!(told.len() == 1 && told[0].starts_with(CUE) && told[0].contains(expected), "{told:?}");
        OfflineMixer::new().unwrap().play(&program, &Default::default(), &[Sound::effect(CUE, 1.0, 1.0)]);
    }
}

#[test]
fn a_broken_recording_fails_the_check_once_its_cue_is_in_use() {
    let folder = Folder::new(&[
        ("game.json", "{ start: 'level' }"),
        ("worlds/level.json", "{}"),
        (CUE, "{ files: ['assets/a.wav'] }"),
        ("assets/a.wav", "no sound"),
    ]);
    assert_eq!(run("weft", &["check", &folder.file("")]).0, 0);
    folder.write("worlds/level.json", format!("{{ entities: [{{ components: {{ music: {{ track: '{CUE}' }} }} }}] }}"));
    let (status, out, errors) = run("weft", &["check", &folder.file("")]);
    assert!(status == 1 && format!("{out}{errors}").contains("worlds/level.json uses it"), "{out}{errors}");
}

#[test]
fn an_effect_that_is_long_unused_is_let_go_and_a_long_one_is_never_kept() {
    let mut files = project("", &[]);
    files.insert(ProjectFile::new("assets/long.wav", tone(500, 4.0)));
    let (program, mut mixer) = (Engine::new(|_| {}).load(&files), OfflineMixer::new().unwrap());
    let mut kept_after = |path: Option<&str>, seconds: f32| {
        let sounds = Vec::from_iter(path.map(|path| Sound::effect(path, 1.0, 1.0)));
        mixer.play(&program, &Default::default(), &sounds);
        let is_heard = peak(&mixer.record(seconds.min(1.0))) > 0.2;
        for _ in 1..seconds as u32 {
            mixer.play(&program, &Default::default(), &[]);
            mixer.record(1.0);
        }
        (is_heard, mixer.decoded_bytes())
    };
    assert_eq!(kept_after(Some("assets/long.wav"), 1.0), (true, 0));
    assert_eq!(kept_after(Some("assets/300.wav"), 10.0), (true, 128_000));
    assert_eq!(kept_after(None, 55.0), (false, 0));
    assert_eq!(kept_after(Some("assets/300.wav"), 1.0), (true, 128_000));
}
