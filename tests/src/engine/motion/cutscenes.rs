//! Sequences that hold the players' input, and that move cameras, characters and platforms.

use super::{SEQUENCE, assert_near, assert_resumes, on, play};
use crate::engine::physics::bodies::FLOOR;
use crate::support::Play;

const HOLD: &str = "{ id: 'h', kind: 'hold_input', keys: [{ time: 0, seconds: 1, except: ['down'] }] }";
const HERO: &str =
    "{ id: 'ada', components: { transform: { position: [0, -16] }, platformer: {}, camera: {}, keys: {} } }";
const KEYS: [(&str, &str); 2] = [
    ("components/keys.json", "{}"),
    (
        "components/keys.rhai",
        "fn on_pressed(msg) { print(`+${msg.action}`); } fn on_released(msg) { print(`-${msg.action}`); }",
    ),
];

/// A hero on a floor, and `director`, who plays `tracks` on `up` and does `then` on `down`.
fn stage(tracks: &str, then: &str, entities: &str) -> Play {
    let rules = [on("up", &format!("{{ kind: 'play_sequence', sequence: '{SEQUENCE}' }}")), on("down", then)].join(",");
    let director = format!("{{ id: 'director', components: {{ rules: {{ list: [{rules}] }} }} }}");
    let other = format!("{{ entities: [{FLOOR}, {HERO}] }}");
    let sequence = format!("{{ tracks: [{tracks}] }}");
    let more = [&KEYS[..], &[(SEQUENCE, sequence.as_str()), ("worlds/other.json", other.as_str())]].concat();
    let mut play = play(&format!("{FLOOR}, {HERO}, {director}, {entities}"), &more);
    play.run(10);
    play
}

fn is_steered(play: &mut Play) -> bool {
    let before = play.run(10).position("ada").x;
    play.press("right").run(8).release("right").position("ada").x > before + 1.0
}

#[test]
fn held_input_reaches_nothing_but_pause_and_the_exceptions_and_each_press_is_released() {
    let mut play = stage(HOLD, "", "");
    assert_eq!(play.press("left").run(1).press("up").run(2).release("up").log(), ["+left", "+up", "-left", "-up"]);
    assert_eq!(play.tap("jump").tap("pause").tap("down").log(), ["+pause", "-pause", "+down", "-down"]);
    assert!(!is_steered(play.release("left")));
    assert_resumes(&mut play, 40);
    assert!(is_steered(&mut play));
}

#[test]
fn a_hold_ends_with_its_sequence_its_entity_and_its_world() {
    for then in [
        "{ kind: 'stop_sequence' }",
        "{ kind: 'skip_sequence' }",
        "{ kind: 'despawn' }",
        "{ kind: 'restart' }",
        "{ kind: 'goto', world: 'other' }",
        "{ kind: 'push', world: 'other' }",
    ] {
        let mut play = stage(HOLD, then, "");
        assert!(!is_steered(play.tap("up")), "{then}");
        assert!(is_steered(play.tap("down")), "{then}");
    }
    let mut play = stage(HOLD, "", "");
    assert!(is_steered(play.tap("up").edit(SEQUENCE, "id: 'h',", "id: 'h', enabled: false,")));
    let mut play = stage(HOLD, "", "");
    assert!(is_steered(play.tap("up").edit("game.json", "start", "systems: { keyframes: { enabled: false } }, start")));
}

#[test]
fn a_hold_with_no_seconds_lasts_to_the_end() {
    let tracks = "{ id: 'h', kind: 'hold_input', keys: [{ time: 0 }] }, { id: 'm', kind: 'message', keys: [{ time: 3, message: 'a' }] }";
    let mut play = stage(tracks, "", "");
    assert!(!is_steered(play.tap("up").run(150)));
    assert!(is_steered(play.run(20)));
}

#[test]
fn a_button_works_while_input_is_held() {
    let button = "{ id: 'skip', components: { button: {}, dial: {}, rules: { list: [{ on: 'clicked', do: [{ kind: 'add', field: 'dial.n' }] }] } } }";
    assert_eq!(stage(HOLD, "", button).tap("up").tap("accept").number("skip.dial.n"), 1.0);
}

#[test]
fn a_character_walks_on_the_ground_faces_its_way_and_stands_at_the_end() {
    for keys in [
        "relative: true, keys: [{ time: 0, value: [0, 0] }, { time: 1, value: [-120, 0] }]",
        "keys: [{ time: 0 }, { time: 1, value: [-120, -16] }]",
    ] {
        let mut play = stage(&format!("{{ id: 'walk', target: 'hero', field: 'transform.position', {keys} }}"), "", "");
        play.tap("up").press("right");
        assert!(play.trace(28, |play| play.is("ada.platformer.grounded")).iter().all(|&is| is), "{keys}");
        play.assert_at("ada", [-60.0, -16.0]);
        assert_eq!(play.number("ada.platformer.facing"), -1.0);
        assert_resumes(play.release("right").run(1), 60);
        assert_near(play.position("ada").x.into(), -120.0);
    }
}

#[test]
fn a_character_is_lifted_stops_at_a_wall_and_falls_afterwards() {
    let wall = "{ components: { transform: { position: [100, -200] }, collider: { size: [20, 400] } } }";
    let fly = "{ id: 'fly', target: 'hero', field: 'transform.position', keys: [{ time: 0 }, { time: 0.5, value: [0, -100] }, { time: 1, value: [300, -100] }] }";
    let mut play = stage(fly, "", wall);
    play.tap("up").run(28).assert_at("ada", [0.0, -100.0]);
    play.run(30).assert_at("ada", [74.0, -100.0]);
    play.run(60).assert_at("ada", [74.0, -16.0]);
    assert_eq!(play.number("ada.body.gravity_scale"), 1.0);
}

#[test]
fn a_platform_carries_its_rider_with_a_body_or_without() {
    for body in ["", "body: { kind: 'kinematic' },", "body: { kind: 'static' },"] {
        let things = format!(
            "{{ id: 'lift', components: {{ {body} transform: {{ position: [300, -100] }}, collider: {{ size: [100, 20] }} }} }},
             {{ id: 'rider', components: {{ transform: {{ position: [300, -126.2] }}, platformer: {{ input: false }} }} }}"
        );
        let ride = "{ id: 'r', target: { id: 'lift' }, field: 'transform.position', relative: true,
            keys: [{ time: 0, value: [0, 0], ease: 'in_out' }, { time: 2, value: [200, -80] }] }";
        let mut play = stage(ride, "", &things);
        play.tap("up").run(150).assert_at("lift", [500.0, -180.0]);
        let seat = play.position("rider") - play.position("lift");
        assert!(seat.x.abs() < 2.0 && (seat.y + 26.0).abs() < 1.0, "{body} {seat}");
    }
}

#[test]
fn the_camera_pans_and_comes_back() {
    let pan = "{ id: 'pan', target: 'camera', field: 'camera.offset', keys: [{ time: 0 }, { time: 0.5, value: [400, 0] }, { time: 1 }] }";
    let mut play = stage(pan, "", "");
    let looks_at = |play: &Play| {
        weft_engine::features::viewpoint(play.game().world(), play.game().program().game.view, 0).center.x
    };
    assert_near(looks_at(play.tap("up").run(28)).into(), 400.0);
    assert_near(looks_at(play.run(40)).into(), 0.0);
}

#[test]
fn a_character_seen_from_above_walks_and_a_crate_is_lifted_exactly() {
    let things = "{ id: 'bo', components: { transform: { position: [200, -300] }, topdown: { input: false } } },
        { id: 'box', components: { transform: { position: [-200, -16] }, body: { damping: 2 }, collider: {} } }";
    let track = |id, by| {
        format!(
            "{{ id: '{id}', target: {{ id: '{id}' }}, field: 'transform.position', relative: true, keys: [{{ time: 0, value: [0, 0] }}, {{ time: 1, value: {by} }}] }}"
        )
    };
    let mut play = stage(&[track("bo", "[0, -90]"), track("box", "[0, -120]")].join(","), "", things);
    let height = play.run(60).position("box").y;
    play.tap("up").run(28);
    assert_eq!((play.is("bo.topdown.moving"), play.text("bo.topdown.facing")), (true, "up".into()));
    play.run(30).assert_at("box", [-200.0, height - 120.0]);
    play.run(90).assert_at("bo", [200.0, -390.0]);
    assert!(!play.is("bo.topdown.moving") && play.position("box").y > height - 1.0);
    assert_eq!(play.number("box.body.damping"), 2.0);
}
