//! Volume, filters, reverb and ducking by bus.

use weft_engine::prelude::*;

use super::support::*;
use crate::support::{Folder, Play, run};

const HUM: &str = "{ components: { sound_loop: { sound: 'assets/300.wav', range: 0 } } }";
const HISS: &str = "{ components: { sound_loop: { sound: 'assets/4000.wav', range: 0 } } }";
const TUNE: &str = "{ components: { music: { track: 'assets/500.wav' } } }";

fn bus(fields: &str) -> String {
    format!("{{ components: {{ sound_bus: {{ {fields} }} }} }}")
}

#[test]
fn a_bus_changes_only_its_own_sounds_and_the_players_volumes_apply_to_every_bus() {
    let heard = |more: &str| {
        let radio = "{ components: { sound_loop: { sound: 'assets/700.wav', range: 0, bus: 'radio' } } }";
        let samples = Hearing::new(&format!("{HUM}, {TUNE}, {radio}, {more}"), &[]).settled();
        [300, 500, 700].map(|hertz| share(&samples, hertz))
    };
    assert_near(heard(&bus("")), [1.0, 1.0, 1.0]);
    assert_near(heard(&bus("volume: 0.5")), [0.5, 1.0, 1.0]);
    assert_near(heard(&bus("volume: 0.5, enabled: false")), [1.0, 1.0, 1.0]);
    assert_near(heard(&bus("name: 'music', volume: 0")), [1.0, 0.0, 1.0]);
    assert_near(
        heard(&[bus("name: 'radio', volume: 0.5"), bus("name: 'radio', volume: 0.5")].join(",")),
        [1.0, 1.0, 0.25],
    );
    assert_near(heard(&bus("name: 'master', volume: 0.5")), [0.5, 0.5, 0.5]);
    assert_near(heard("{ components: { volume: { master: 0.5, effects: 0.5 } } }"), [0.25, 0.5, 0.25]);
}

#[test]
fn a_player_who_has_turned_the_volume_off_hears_not_one_sample() {
    let mut hearing = Hearing::new(&format!("{HUM}, {TUNE}, {{ components: {{ volume: {{ master: 0 }} }} }}"), &[]);
    assert_eq!(peak(&hearing.mono(0.2)), 0.0);
}

#[test]
fn the_filters_cut_the_highs_or_the_lows() {
    let heard = |fields: &str| {
        let samples = Hearing::new(&format!("{HUM}, {HISS}, {}", bus(fields)), &[]).settled();
        [300, 4000].map(|hertz| share(&samples, hertz))
    };
    let [low, high] = heard("");
    assert_near(heard("low_pass: 600"), [0.97 * low, 0.02]);
    assert_near(heard("high_pass: 2000"), [0.02, 0.97 * high]);
}

#[test]
fn reverb_has_a_tail_of_its_length_which_outlasts_the_world() {
    let tail = |fields: &str, action: &str| {
        let keys = on_keys(&[("fire", "{ kind: 'sound', sound: 'assets/300.wav', pitch: 4 }"), ("up", action)]);
        let mut hearing =
            Hearing::new(&format!("{{ components: {{ {keys} }} }}, {}", bus(fields)), &[("worlds/field.json", "{}")]);
        hearing.tap("fire").mono(0.3);
        let early = loudness(&hearing.tap("up").mono(0.2));
        hearing.mono(0.8);
        [early, loudness(&hearing.mono(0.2))]
    };
    assert_eq!(tail("", ""), [0.0, 0.0]);
    let ([short, short_end], [long, long_end]) =
        (tail("reverb: 0.5, reverb_seconds: 0.5", ""), tail("reverb: 0.5, reverb_seconds: 4", ""));
    assert!(short > 0.002 && short_end < short / 1000.0, "{short} {short_end}");
    assert!(long_end > long / 30.0 && long_end < long, "{long} {long_end}");
    assert_eq!(tail("reverb: 0.5, reverb_seconds: 4", "{ kind: 'goto', world: 'field' }"), [long, long_end]);
}

#[test]
fn music_dips_while_speech_sounds_and_comes_back() {
    let keys = on_keys(&[("fire", "{ kind: 'sound', sound: 'assets/line.sound.json' }")]);
    let mut hearing = Hearing::new(
        &format!("{TUNE}, {{ components: {{ {keys} }} }}, {}", bus("name: 'music', ducked_by: 'speech'")),
        &[("assets/line.sound.json", "{ files: ['assets/300.wav'], bus: 'speech' }")],
    );
    let before = share(&hearing.settled(), 500);
    let during = hearing.tap("fire").settled();
    let rising = hearing.mono(1.4);
    assert_near(
        [before, share(&during, 500), share(&during, 300), share(&hearing.mono(0.1), 500)],
        [1.0, 0.3, 1.0, 1.0],
    );
    assert_no_click(&rising[(RATE * 0.7) as usize..]);
}

#[test]
fn a_rule_changes_any_field_of_a_bus_with_no_click_and_a_load_takes_it_back() {
    for (field, value) in [("volume", 0.0), ("low_pass", 100.0), ("high_pass", 3000.0), ("reverb", 0.3)] {
        let set = format!("{{ kind: 'set', field: 'sound_bus.{field}', value: {value} }}");
        let keys = on_keys(&[("fire", &set), ("up", "{ kind: 'save' }"), ("down", "{ kind: 'load' }")]);
        let mut hearing = Hearing::new(&format!("{HUM}, {{ components: {{ sound_bus: {{}}, {keys} }} }}"), &[]);
        let before = hearing.tap("up").mono(0.25);
        let changed = hearing.tap("fire").mono(0.5);
        let back = hearing.tap("down").mono(2.0);
        assert!((share(&changed[19200..], 300) - 1.0).abs() > 0.03, "{field}");
        assert_near([share(&back[back.len() - 4800..], 300)], [1.0]);
        assert_no_click(&[before, changed, back].concat());
    }
}

#[test]
fn a_menu_muffles_the_music_below_it_and_the_bus_on_game_counts_once() {
    let game = "{ start: 'level', components: { sound_bus: { name: 'music', volume: 0.5 } } }";
    let pop = on_keys(&[("down", "{ kind: 'pop' }")]);
    let menu = format!(
        "{{ transparent: true, entities: [{{ components: {{ {pop} }} }}, {}] }}",
        bus("name: 'music', low_pass: 500")
    );
    let push = on_keys(&[("up", "{ kind: 'push', world: 'menu' }")]);
    let mut hearing = Hearing::new(
        &format!("{TUNE}, {{ components: {{ {push} }} }}"),
        &[("game.json", game), ("worlds/menu.json", &menu)],
    );
    assert_near(["left", "up", "down"].map(|key| share(&hearing.tap(key).settled(), 500)), [0.5, 0.35, 0.5]);
}

#[test]
fn extreme_settings_and_too_many_buses_keep_the_mix_finite() {
    let named = |index| {
        let cue = "{ files: 'assets/300.wav', volume: 4, random_pitch: 24, bus: 'bNUMBER' }";
        (format!("assets/{index}.sound.json"), cue.replace("NUMBER", &format!("{index}")))
    };
    let cues = Vec::from_iter((0..40).map(named));
    let plays = Vec::from_iter(cues.iter().map(|(path, _)| format!("{{ kind: 'sound', sound: '{path}', volume: 4 }}")));
    let wild = bus("name: 'master', volume: 4, reverb: 1, reverb_seconds: 20, low_pass: 19999, high_pass: 0.001");
    let mut hearing = Hearing::new(
        &format!("{wild}, {wild}, {wild}, {{ components: {{ {} }} }}", on_keys(&[("fire", &plays.join(","))])),
        &Vec::from_iter(cues.iter().map(|(path, cue)| (path.as_str(), cue.as_str()))),
    );
    let samples = hearing.tap("fire").mono(0.2);
    assert!(samples.iter().all(|sample| sample.abs() < 1.0) && loudness(&samples) > 0.05);
    assert!(hearing.faults.len() == 1 && hearing.faults[0].text.contains("at most 32 buses"), "{:?}", hearing.faults);
}

#[test]
fn a_bus_is_checked_and_follows_a_rename_also_in_a_saved_game() {
    let world = format!(
        "{{ entities: [{{ id: 'desk', components: {{ dj: {{}}, sound_bus: {{ name: 'speech' }} }} }}, {}, {}] }}",
        bus("name: 'music', ducked_by: 'speech'"),
        bus("name: 'efects'")
    );
    let folder = Folder::new(&[
        ("game.json", "{ start: 'level' }"),
        ("worlds/level.json", &world),
        ("assets/a.sound.json", "{ files: ['assets/a.wav'], bus: 'speech' }"),
        ("assets/b.sound.json", "{ files: ['assets/a.wav'], bus: 'speach' }"),
        ("components/dj.json", "{}"),
        (
            "components/dj.rhai",
            r#"fn on_start(msg) { this.sound_bus.ducked_by = "musik"; this.sound_bus.name = "speech"; }"#,
        ),
    ]);
    folder.write("assets/a.wav", tone(300, 0.1));
    let root = folder.file("");
    let (_, out, errors) = run("weft", &["check", &root]);
    for complaint in [
        "sets up the bus `speach`; did you mean `speech`?",
        "sets up the bus `musik`; did you mean `music`?",
        "plays on the bus `efects`; did you mean `effects`?",
    ] {
        assert!(format!("{out}{errors}").contains(complaint), "{out}{errors}");
    }
    assert_eq!(run("weft", &["rename", &root, "bus", "music", "tunes"]).0, 2);
    assert_eq!(run("weft", &["rename", &root, "bus", "speech", "master"]).0, 2);
    assert_eq!(run("weft", &["rename", &root, "bus", "speech", "talk"]).0, 0);
    assert_eq!(run("weft", &["rename", &root, "asset", "assets/a.wav", "assets/c.wav"]).0, 0);
    let texts = ["worlds/level.json", "assets/a.sound.json", "components/dj.rhai"].map(|path| folder.read(path));
    assert_eq!(texts.each_ref().map(|text| text.matches("talk").count()), [2, 1, 1]);
    assert!(texts[1].contains("assets/c.wav"));

    let desk = "{ id: 'desk', components: { sound_bus: {}, rules: { list: [{ on: 'start', do: [
        { kind: 'set', field: 'sound_bus.name', value: 'speech' }] }] } } }";
    let save = Play::world(desk).run(1).game().save();
    let renamed = Play::with_more(&desk.replace("speech", "talk"), &[("renames.json", &folder.read("renames.json"))]);
    let loaded = Game::load(renamed.game().program(), &save).unwrap();
    assert_eq!(loaded.world().field(loaded.world().find("desk").unwrap(), "sound_bus", "name"), Some("talk".into()));
}
