//! Files of sequences in checks, renames, merges and packs.

use serde_json::json;
use weft_engine::prelude::*;

use super::{DIAL, SEQUENCE};
use crate::support::{Folder, files, run};

#[test]
fn each_mistake_in_a_file_is_named_with_its_place() {
    for (track, expected) in [
        ("field: 'dial.nn'", "2:19: error: `dial` has no field `nn`; did you mean `n`?"),
        ("field: 'dial.v.z'", "`dial.v` has no part `z`"),
        ("field: 'dial.n', keys: [{ time: 0, value: 'x' }]", "2:54: error: expected a number"),
        ("field: 'dial.part', keys: [{ time: 0, value: 2 }]", "must be at most 1"),
        ("field: 'dial.n', keys: [{ time: -1 }]", "`time` must be at least 0"),
        ("field: 'dial.n', keys: [{ value: 1 }]", "this key needs a `time`"),
        ("field: 'dial.n', keys: [{ time: 2 }]", "never reached"),
        ("field: 'dial.n', keys: [{ time: 0, ease: 'sin_in' }]", "did you mean `sine_in`?"),
        ("field: 'dial.n', keys: [{ time: 0, ease: [2, 0, 0, 1] }]", "`x1` must be at most 1"),
        ("field: 'dial.tint', relative: true", "only a number or a vector can be relative"),
        ("field: 'dial.n', target: 'hro'", "did you mean `hero`?"),
        ("field: 'dial.n', target: { link: 'dial.n' }", "`dial.n` is no link"),
        ("kind: 'sound', keys: [{ time: 0, sound: 'assets/no.wav' }]", "there is no asset `assets/no.wav`"),
        ("kind: 'message', keys: [{ time: 0, message: 'Hi there' }]", "cannot name a message"),
        ("kind: 'hold_input', keys: [{ time: 0, except: ['jmp'] }]", "did you mean `jump`?"),
        ("kind: 'hold_input', keys: [{ time: 1 }]", "holds nothing"),
        ("field: 'game.dial.n'", "give a track `\"target\": \"game\"`, or call `game.tween`, with the field `dial.n`"),
        ("field: 'hero.dial.n'", "give a track `\"target\": \"hero\"` with the field `dial.n`"),
        ("field: 'dial.n', keys: [{ time: 0, to: 1 }]", "did you mean `value`?"),
        ("field: 'dial.n', keys: [{ time: 0, ease: 'ease_out' }]", "did you mean `out`?"),
        ("field: 'dial.n', keys: [{ time: 0, ease: 'bounce' }]", "did you mean `bounce_out`?"),
        ("field: 'dial.n', keys: [{ time: 0, ease: 'easeOutQuad' }]", "did you mean `quad_out`?"),
        ("field: 'dial.n', keys: [{ time: 0, ease: 'ease-in-out' }]", "did you mean `in_out`?"),
        ("kind: 'sound' }, { id: 't', kind: 'sound'", "another track of this file has the id `t`"),
    ] {
        let sequence = format!("{{ length: 1, tracks: [\n{{ id: 't', {track} }}] }}");
        let program = Engine::new(|_| {}).load(&files(&[DIAL, ("worlds/level.json", "{}"), (SEQUENCE, &sequence)]));
        let found: Vec<_> = program.diagnostics.iter().map(ToString::to_string).collect();
        assert!(
            found.len() == 1 && found[0].starts_with(SEQUENCE) && found[0].contains(expected),
            "{track}: {found:?}"
        );
    }
}

const CUTSCENE: &str = "{ tracks: [
    { id: 'a', target: { id: 'gate' }, field: 'dial.n', keys: [{ time: 0 }, { time: 1, value: 2 }] },
    { id: 'b', target: { link: 'dial.pal' }, kind: 'message', keys: [{ time: 1, message: 'wake' }] },
    { id: 'c', kind: 'sound', keys: [{ time: 1, sound: 'assets/ding.mid' }] },
    { id: 'd', kind: 'hold_input', keys: [{ time: 0, except: ['wave'] }] }] }";

fn project(sequence: &str) -> Folder {
    let level = format!(
        "{{ entities: [{{ id: 'gate', components: {{ dial: {{}} }} }}, {{ id: 'e', components: {{ dial: {{}}, own: {{}}, sequencer: {{ sequence: '{SEQUENCE}' }},
            rules: {{ list: [{{ on: 'wake', do: [{{ kind: 'tween', field: 'dial.n', to: 1 }}] }}] }} }} }}] }}"
    );
    let script = r#"fn on_start(msg) { this.tween("dial.n", #{ to: 1, then: "wake" }); this.skip_sequence("assets/s.sequence.json"); }"#;
    let folder = Folder::new(&[
        DIAL,
        ("game.json", "{ start: 'level', actions: { wave: ['V'] } }"),
        ("worlds/level.json", &level),
        ("worlds/other.json", "{ entities: [{ id: 'gate' }] }"),
        ("components/own.json", "{}"),
        ("components/own.rhai", script),
        (SEQUENCE, sequence),
    ]);
    folder.write("assets/ding.mid", b"MThd\0\0\0\x06\0\0\0\x01\0\x60MTrk\0\0\0\x04\0\xff\x2f\0");
    folder
}

#[test]
fn the_check_warns_of_a_target_that_is_missing_where_the_sequence_is_played() {
    let track = |id, target, field| format!("{{ id: '{id}', target: {target}, field: '{field}' }}");
    let tracks = [
        track("a", "{ id: 'gat' }", "dial.n"),
        track("b", "{ child: 'lid' }", "dial.n"),
        track("c", "{ actor: 'foe' }", "dial.n"),
        track("d", "{ id: 'gate' }", "sprite.color"),
        track("e", "'hero'", "sprite.color"),
    ];
    let (_, out, errors) =
        run("weft", &["check", &project(&format!("{{ tracks: [\n{}] }}", tracks.join(",\n"))).file("")]);
    let printed = format!("{out}{errors}");
    let found: Vec<_> =
        printed.lines().filter_map(|line| line.split_once("s.sequence.json:")).map(|(_, rest)| rest).collect();
    let expected = [
        "that world has no entity `gat`; did you mean `gate`?",
        "has no child `lid`",
        "none of its `sequencer.actors` has the role `foe`",
        "`gate` has no `sprite`",
    ];
    assert_eq!(found.len(), expected.len(), "{printed}");
    for (line, (found, cause)) in (2..).zip(found.iter().zip(expected)) {
        assert!(
            found.starts_with(&format!("{line}:"))
                && found.ends_with(&format!("`e` in the world `level` plays this, and {cause}")),
            "{found}"
        );
    }
}

#[test]
fn renames_follow_into_sequences_tweens_and_scripts() {
    const MOVED: &str = "assets/intro.sequence.json";
    let folder = project(CUTSCENE);
    for rename in [
        &["field", "dial.n", "turns"][..],
        &["field", "dial.pal", "friend"],
        &["component", "dial", "knob"],
        &["message", "wake", "rouse"],
        &["action", "wave", "greet"],
        &["asset", "assets/ding.mid", "assets/dong.mid"],
        &["id", "level.gate", "door"],
        &["asset", SEQUENCE, MOVED],
    ] {
        let (status, out, errors) = run("weft", &[&["rename", folder.file("").as_str()], rename].concat());
        assert_eq!(status, 0, "{rename:?}: {out}{errors}");
    }
    let at = |pointer: &str| folder.json(MOVED, &format!("/tracks/{pointer}"));
    assert_eq!(
        ["0/target/id", "0/field", "1/target/link", "1/keys/0/message", "2/keys/0/sound", "3/keys/0/except/0"].map(at),
        ["door", "knob.turns", "knob.friend", "rouse", "assets/dong.mid", "greet"].map(|name| json!(name))
    );
    assert_eq!(
        folder.read("components/own.rhai"),
        r#"fn on_start(msg) { this.tween("knob.turns", #{ to: 1, then: "rouse" }); this.skip_sequence("assets/intro.sequence.json"); }"#
    );
    assert_eq!(folder.json("worlds/level.json", "/entities/1/components/rules/list/0/do/0/field"), "knob.turns");
}

#[test]
fn two_versions_merge_by_track_and_by_the_time_of_a_key() {
    let folder = project(CUTSCENE);
    let ours = CUTSCENE
        .replace("value: 2 }", "value: 3 }, { time: 2, value: 0 }")
        .replace("tracks: [", "tracks: [{ id: 'x', kind: 'sound' },");
    let theirs = CUTSCENE
        .replace("value: 2 }", "value: 2, ease: 'out' }, { time: 1.5, value: 9 }")
        .replace("tracks: [", "tracks: [{ id: 'y', kind: 'sound' },");
    folder.write("ours.json", ours);
    folder.write("theirs.json", theirs);
    let (status, _, errors) =
        run("weft", &["merge", &folder.file(SEQUENCE), &folder.file("ours.json"), &folder.file("theirs.json")]);
    assert_eq!(status, 0, "{errors}");
    let tracks = folder.json("ours.json", "/tracks");
    assert_eq!(tracks.as_array().unwrap().len(), 6);
    let keys = json!([{ "time": 0 }, { "time": 1, "value": 3, "ease": "out" }, { "time": 1.5, "value": 9 }, { "time": 2, "value": 0 }]);
    assert_eq!(tracks[2]["keys"], keys);
}

#[test]
fn a_sequence_and_its_sounds_are_among_the_files_of_the_game() {
    let program = Engine::new(|_| {}).load(&Files::read(project(CUTSCENE).path()).unwrap());
    assert_eq!(program.diagnostics, []);
    assert!([SEQUENCE, "assets/ding.mid"].iter().all(|path| program.game_files().get(path).is_some()));
}

#[test]
fn the_check_warns_once_of_what_can_never_play_or_end() {
    let ruled =
        |actions: &str| format!("{{ components: {{ rules: {{ list: [{{ on: 'start', do: [{actions}] }}] }} }} }}");
    let wait = format!("{{ kind: 'play_sequence', sequence: '{SEQUENCE}', wait: true }}");
    let entities = [
        ruled("{ kind: 'play_sequence' }"),
        ruled(&wait),
        format!("{{ components: {{ sequencer: {{ sequence: '{SEQUENCE}', then: 'heal' }} }} }}"),
        format!("{{ components: {{ sequencer: {{ sequence: '{SEQUENCE}', then: 'heal', skip_with: 'jump' }} }} }}"),
        ruled(&format!("{{ kind: 'skip_sequence' }}, {wait}")),
    ];
    let sequence =
        "{ loop: 'loop', tracks: [{ id: 'z', target: 'camera', field: 'camera.zoom', keys: [{ time: 1, value: 2 }] },
        { id: 'h', kind: 'hold_input', keys: [{ time: 0, except: ['jmup'] }] }] }";
    let world = format!("{{ entities: [\n{}] }}", entities.join(",\n"));
    let (_, out, errors) =
        run("weft", &["check", &Folder::new(&[("worlds/level.json", &world), (SEQUENCE, sequence)]).file("")]);
    let printed = format!("{out}{errors}");
    let places = |text: &str| -> Vec<_> {
        let lines = printed.lines().filter(|line| line.contains(text));
        lines.filter_map(|line| line.split(':').nth(1)).collect()
    };
    assert_eq!(places("this plays nothing"), ["2"], "{printed}");
    assert_eq!(places("its end never comes"), ["3", "4"], "{printed}");
    assert_eq!(places("that world has no camera"), ["1"], "{printed}");
    assert_eq!(places("did you mean `jump`?"), ["2"], "{printed}");
}
