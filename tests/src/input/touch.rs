//! Fingers, and the stick and buttons on the screen.

use egui::TouchPhase::{Cancel, End, Move, Start};
use egui::{Event, Key, pos2, vec2};
use weft_engine::content::Playtest;
use weft_engine::prelude::Files;

use super::screen::{PlayerScreen, mouse};
use crate::support::repository;

const RUNNER: &str = "{ id: 'hero', components: { platformer: {}, shooter: {} } }";

fn on_phone(entities: &str, more: &[(&str, &str)]) -> PlayerScreen {
    let mut screen = PlayerScreen::world(entities, more);
    screen.size = vec2(844.0, 390.0);
    screen.view.expect_touch();
    screen.frames(3);
    screen
}

#[test]
fn only_the_actions_that_a_world_uses_get_controls() {
    let script = |code: &str| {
        on_phone(
            "{ components: { own: {} } }",
            &[
                ("components/own.json", "{}"),
                ("components/own.rhai", code),
                ("scripts/keys.rhai", "fn fires() { held(`fire`) }"),
            ],
        )
        .controls()
    };
    let rule = |rule: &str| on_phone(&format!("{{ components: {{ rules: {{ list: [{rule}] }} }} }}"), &[]).controls();
    assert_eq!(on_phone("", &[]).controls(), "pause");
    assert_eq!(on_phone("{ components: { platformer: {}, dash: {} } }", &[]).controls(), "stick jump dash pause");
    assert_eq!(
        on_phone("{ components: { topdown: {} } }, { components: { shooter: {}, platformer: { input: false } } }", &[])
            .controls(),
        "stick pause"
    );
    assert_eq!(script(r#"fn on_tick() { if held("jump") { log("fire"); } }"#), "jump pause");
    assert_eq!(script(r#"fn on_pressed(msg) { switch msg.action { "fire" => 1, "left" => 2 } }"#), "stick fire pause");
    assert_eq!(
        script(r#"const KEYS = ["jump", "dash"]; fn on_tick() { for key in KEYS { held(key); } }"#),
        "jump dash pause"
    );
    assert_eq!(script("fn on_tick() { keys::fires(); }"), "fire pause");
    assert_eq!(
        rule("{ on: 'pressed', if: [{ field: 'msg.action', value: 'accept' }], do: [{ kind: 'despawn' }] }"),
        "accept pause"
    );
    assert_eq!(
        rule(r#"{ on: 'tick', if: [{ held: 'fire' }, { expr: 'pressed("jump")' }], do: [{ kind: 'despawn' }] }"#),
        "jump fire pause"
    );
}

#[test]
fn the_sample_games_get_the_controls_that_they_need() {
    let files = Files::read(&repository().join("content")).unwrap();
    let controls = |world: &str| {
        let mut screen = PlayerScreen::of(&files, Playtest { world: Some(world.into()), ..Playtest::default() });
        screen.view.expect_touch();
        screen.controls()
    };
    let worlds = ["menu", "run/level", "breaker/field", "swarm/sky", "sandbox/hills", "hold/main"];
    let (jumps, fires) = ("stick jump pause", "stick jump fire pause");
    assert_eq!(worlds.map(controls), ["", fires, jumps, fires, jumps, "stick pause undo restart"]);
}

#[test]
fn two_thumbs_steer_and_press_and_one_slides_between_buttons() {
    let mut screen = on_phone(RUNNER, &[]);
    let [stick, jump, fire, pause] = ["stick", "jump", "fire", "pause"].map(|name| screen.control(name));
    assert_eq!(
        screen.touch(0, Start, stick).touch(0, Move, stick + vec2(200.0, 20.0)).touch(1, Start, jump).heard(),
        "+right +jump"
    );
    assert_eq!(screen.touch(1, Move, fire).touch(1, Move, pause).touch(1, End, pause).heard(), "-jump +fire -fire");
    assert_eq!(screen.touch(0, Move, stick + vec2(-40.0, -40.0)).heard(), "+left -right +up");
    screen.touch(0, Move, stick + vec2(-20.0, 0.0));
    assert!((0.3..0.7).contains(&screen.game().held_input(0).strength("left")));
    assert!(screen.game().held_input(0).fingers().is_empty());
    screen.touch(0, End, stick).assert_replays();
}

#[test]
fn nothing_sticks_when_a_finger_is_lost() {
    let mut screen = on_phone(RUNNER, &[]);
    let (stick, jump) = (screen.control("stick") + vec2(40.0, 0.0), screen.control("jump"));
    assert_eq!(screen.touch(0, Start, jump).touch(0, Cancel, jump).heard(), "+jump -jump");
    assert_eq!(screen.touch(1, Start, jump).touch(1, Start, stick).heard(), "+jump -jump +right");
    assert_eq!(screen.touch(2, Start, stick).touch(2, End, stick).heard(), "-right");
    screen.touch(3, Start, jump).touch(4, Start, pos2(400.0, 100.0)).heard();
    assert_eq!(screen.send([false, true].map(Event::WindowFocused)).heard(), "-jump -click");
    assert!(screen.game().held_input(0).fingers().is_empty());
}

#[test]
fn a_tap_clicks_and_fires_only_where_fire_has_no_button() {
    let free = pos2(422.0, 100.0);
    assert_eq!(on_phone(RUNNER, &[]).tap(free).heard(), "+click -click");
    let mut aiming = on_phone(&RUNNER.replace("shooter: {}", "shooter: { aim: 'pointer' }"), &[]);
    assert_eq!(
        (aiming.controls(), aiming.tap(free).heard()),
        ("stick jump pause".into(), "+fire +click -fire -click".into())
    );
    assert!((aiming.game().held_input(0).pointer().x - 320.0).abs() < 1.0);
}

#[test]
fn controls_hide_in_a_menu_which_a_tap_works_and_when_a_key_is_used() {
    let pauses = "{ components: { rules: { list: [{ on: 'pressed', if: [{ field: 'msg.action', value: 'pause' }], do: [{ kind: 'push', world: 'menu' }] }] } } }";
    let menu = "{ entities: [{ components: { screen: { anchor: 'center' }, button: { label: 'Go on' }, rules: { list: [{ on: 'clicked', do: [{ kind: 'pop' }] }] } } }] }";
    let mut screen = on_phone(&format!("{RUNNER}, {pauses}"), &[("worlds/menu.json", menu)]);
    let pause = screen.control("pause");
    assert_eq!(screen.touch(1, Start, pause).controls(), "");
    assert_eq!(screen.tap(pos2(422.0, 195.0)).controls(), "stick jump fire pause");
    assert_eq!(screen.touch(1, End, pause).key(Key::Space).controls(), "");
    assert_eq!(screen.tap(pos2(422.0, 50.0)).controls(), "stick jump fire pause");
}

#[test]
fn scripts_see_each_free_finger_come_and_go() {
    let script = "fn on_tick() { for finger in touches() { if finger.began || finger.ended {
        this.pad.seen += `${finger.number}${if finger.began { 'v' } else { '^' }}${finger.view_position.x.round()} `; } } }";
    let mut screen = PlayerScreen::world(
        "{ id: 'a', components: { pad: {} } }",
        &[("components/pad.json", "{ fields: { seen: { type: 'text' } } }"), ("components/pad.rhai", script)],
    );
    let at = |x| pos2(x, 200.0);
    screen.touch(0, Start, at(10.0)).touch(7, Start, at(20.0)).touch(7, Move, at(30.0)).touch(0, End, at(10.0)).touch(
        7,
        End,
        at(30.0),
    );
    assert_eq!(screen.text("a.pad.seen").replace(".0", ""), "0v10 1v20 0^10 1^30 ");
    screen.assert_replays();
}

#[test]
fn a_designer_chooses_places_and_turns_off_controls() {
    let with =
        |fields: &str| on_phone(&format!("{RUNNER}, {{ components: {{ touch_controls: {{ {fields} }} }} }}"), &[]);
    assert_eq!(with("except: ['fire'], stick: 'none'").controls(), "jump pause");
    let own = with("automatic: false, buttons: [{ action: 'dash', place: 'top_left' }], left_handed: true");
    assert!(
        own.view.touch_controls().len() == 2
            && own.control("stick").x > 700.0
            && own.control("dash").x > 700.0
            && own.control("dash").y < 80.0
    );
    let mut off = with("enabled: false");
    assert_eq!((off.controls(), off.tap(pos2(780.0, 330.0)).heard()), ("".into(), "+fire +click -fire -click".into()));
}

#[test]
fn controls_stay_on_any_screen_and_apart_and_under_an_upright_picture() {
    let actions = "{ start: 'level', actions: { a: [], b: [], c: [], d: [] } }";
    let buttons = "{ components: { touch_controls: { buttons: [{ action: 'a' }, { action: 'b' }, { action: 'c' }, { action: 'd' }] } } }";
    let mut screen = on_phone(&format!("{RUNNER}, {buttons}"), &[("game.json", actions)]);
    for size in [vec2(844.0, 390.0), vec2(390.0, 844.0), vec2(320.0, 568.0), vec2(568.0, 300.0), vec2(1180.0, 820.0)] {
        screen.size = size;
        let controls = screen.frames(2).view.touch_controls();
        for (index, (name, at)) in controls.iter().enumerate() {
            assert!(egui::Rect::from_min_size(pos2(0.0, 0.0), size).shrink(15.0).contains(*at), "{name} on {size}");
            assert!(controls[..index].iter().all(|(_, other)| other.distance(*at) > 55.0), "{name} on {size}");
        }
    }
    screen.size = vec2(0.0, 844.0);
    screen.frames(2).size = vec2(390.0, 844.0);
    assert!(screen.frames(2).control("stick").y - 58.0 > 422.0 + 110.0);
}

#[test]
fn the_mouse_can_stand_in_for_a_finger() {
    let mut screen = PlayerScreen::world(RUNNER, &[]);
    screen.view.simulates_touch = true;
    let jump = screen.frames(2).control("jump");
    assert_eq!(screen.send([mouse(jump, true)]).send([mouse(jump, false)]).heard(), "+jump -jump");
    screen.view.simulates_touch = false;
    assert_eq!((screen.controls(), screen.click(jump).heard()), ("".into(), "+fire +click -fire -click".into()));
}

#[test]
fn the_keep_can_be_steered_from_its_start() {
    let files = Files::read(&repository().join("content")).unwrap();
    let mut keep = PlayerScreen::of(&files, Playtest { world: Some("keep/courtyard".into()), ..Playtest::default() });
    keep.view.expect_touch();
    assert!(keep.frames(60).controls().starts_with("stick"));
}
