//! Tweens and sequences that a menu, a change of world, another sequence or an update comes into.

use weft_engine::prelude::*;

use super::{SEQUENCE, assert_near, assert_resumes, on, play};
use crate::support::Play;

const PAN: &str = "{ tracks: [
    { id: 'pan', target: 'camera', field: 'camera.offset', keys: [{ time: 0 }, { time: 1, value: [60, 0] }, { time: 2 }] },
    { id: 'dim', target: 'game', field: 'dial.n', keys: [{ time: 0 }, { time: 1, value: 60 }, { time: 2 }] },
    { id: 'say', target: 'camera', kind: 'message', keys: [{ time: 1.5, message: 'a' }] }] }";
const PART: &str = "{ tracks: [
    { id: 'x', target: 'camera', field: 'camera.offset.x', keys: [{ time: 0 }, { time: 1, value: 90 }, { time: 2 }] }] }";
const PLAY: &str = "{ kind: 'play_sequence', sequence: 'assets/s.sequence.json' }";

fn rules(list: &[String]) -> String {
    format!("rules: {{ list: [{}] }}", list.join(","))
}

/// The traveller `ada` with the camera, and `director`, who does `first` on `up` and `second` on `down`. `other` does
/// `third` on `left`, and `game` plays on `right`. `pause` opens a menu, and `fire` closes it.
fn stage(first: &str, second: &str, third: &str) -> Play {
    let ada = "{ id: 'ada', components: { traveller: {}, camera: { offset: [5, 0] }, ear: {} } }";
    let own = rules(&[on("up", first), on("down", second), on("pause", "{ kind: 'push', world: 'menu' }")]);
    let entities = format!(
        "{ada}, {{ id: 'director', components: {{ ear: {{}}, {own} }} }}, {{ id: 'other', components: {{ {} }} }}",
        rules(&[on("left", third)])
    );
    let game = format!(
        "{{ start: 'level', components: {{ dial: {{}}, curtain: {{ cover: 0 }}, sequencer: {{ skip_with: 'jump' }}, {} }} }}",
        rules(&[on("right", PLAY)])
    );
    let count = on("up", "{ kind: 'tween', field: 'game.dial.count', to: 9, seconds: 0.1 }");
    let menu = format!("{{ entities: [{{ components: {{ {} }} }}] }}", rules(&[on("fire", "{ kind: 'pop' }"), count]));
    let next = format!("{{ entities: [{ada}] }}");
    let more = [
        (SEQUENCE, PAN),
        ("assets/part.sequence.json", PART),
        ("game.json", game.as_str()),
        ("worlds/menu.json", menu.as_str()),
        ("worlds/next.json", next.as_str()),
    ];
    play(&entities, &more)
}

fn pan(play: &Play) -> f64 {
    play.number("ada.camera.offset.x")
}

#[test]
fn a_tween_of_the_game_waits_under_a_menu_and_the_menus_own_runs() {
    let mut play = stage("{ kind: 'tween', field: 'game.dial.n', to: 60, seconds: 1, then: 'done' }", "", "");
    let paused_at = play.tap("up").run(20).tap("pause").number("game.dial.n");
    assert_resumes(play.tap("up"), 90);
    assert_eq!((play.number("game.dial.n"), play.number("game.dial.count")), (paused_at, 9.0));
    assert_eq!((play.tap("fire").run(40).log(), play.number("game.dial.n")), (vec!["done".into()], 60.0));
}

#[test]
fn a_curtain_goes_on_under_a_menu_and_its_end_is_told_afterwards() {
    let mut play = stage("{ kind: 'tween', field: 'game.curtain.cover', to: 1, then: 'done' }", "", "");
    assert_eq!(play.tap("up").tap("pause").run(60).number("game.curtain.cover"), 1.0);
    assert_eq!(play.tap("fire").run(9).log(), ["done"]);
}

#[test]
fn a_sequence_of_the_game_waits_under_a_menu_and_is_not_skipped_there() {
    let mut play = stage("", "", "");
    let paused_at = play.tap("right").run(30).tap("pause").number("game.dial.n");
    assert_resumes(play.tap("jump"), 200);
    assert_eq!(play.number("game.dial.n"), paused_at);
    assert!(pan(play.tap("fire").run(20)) > 50.0);
    assert_eq!((play.run(80).log(), pan(&play), play.number("game.dial.n")), (vec!["a".into()], 5.0, 0.0));
}

#[test]
fn a_cutscene_that_is_cut_short_brings_back_what_outlasts_it() {
    for end in [
        "{ kind: 'goto', world: 'next' }",
        "{ kind: 'restart' }",
        "{ kind: 'despawn' }",
        "{ kind: 'despawn' }, { kind: 'goto', world: 'next' }",
    ] {
        for looping in ["once", "ping_pong"] {
            let mut play = stage(PLAY, end, "");
            play.edit(SEQUENCE, "{ tracks", &format!("{{ loop: '{looping}', tracks"));
            assert_near(pan(play.tap("up").run(58)), 60.0);
            assert_resumes(play.tap("down"), 3);
            assert_eq!((pan(&play), play.number("game.dial.n")), (5.0, 0.0), "{looping} {end}");
            assert!(play.log().is_empty());
        }
    }
}

#[test]
fn a_pan_that_cuts_into_another_sets_out_from_there_and_comes_back_to_the_first_start() {
    let part = PLAY.replace("s.sequence", "part.sequence");
    for (first, later) in [(PLAY, PLAY), (PLAY, part.as_str()), (part.as_str(), PLAY)] {
        let mut play = stage(first, "", later);
        assert!(pan(play.tap("up").run(58).tap("left")) > 55.0);
        assert_resumes(&mut play, 130);
        assert_eq!((pan(&play), play.number("game.dial.n")), (5.0, 0.0), "{first} {later}");
    }
}

#[test]
fn an_update_that_changes_or_removes_a_track_in_the_middle_of_a_pan_still_brings_it_back() {
    for (old, new) in [
        ("id: 'pan'", "id: 'view'"),
        ("id: 'pan'", "id: 'pan', enabled: false"),
        ("id: 'pan', target: 'camera', field: 'camera.offset'", "id: 'v', target: 'game', field: 'dial.v'"),
        ("'camera.offset'", "'camera.dead_zone'"),
    ] {
        let mut play = stage(PLAY, "", "");
        let save = play.tap("up").run(58).game().save();
        let mut loaded = play.edit(SEQUENCE, old, new).clone();
        loaded.runner.game = Game::load(&Engine::new(|_| {}).load(&play.files), &save).unwrap();
        assert_eq!([pan(play.run(70)), pan(loaded.run(70))], [5.0; 2], "{new}");
    }
}

#[test]
fn a_track_for_the_camera_is_reported_in_a_world_with_none() {
    let entity = format!("{{ components: {{ sequencer: {{ sequence: '{SEQUENCE}' }} }} }}");
    let faults = play(&entity, &[(SEQUENCE, PART)]).run(2).faults();
    assert!(faults.len() == 1 && faults[0].contains("this world has no camera"), "{faults:?}");
}
