//! Hit stop, and the presses that it keeps.

use weft_engine::prelude::*;

use super::{DOT, FLOOR, HERO, at_scale, play, set};

const LISTENER: &str = "{ id: 'a', components: { ear: {} } }";

#[test]
fn a_rule_or_a_script_freezes_for_exactly_so_many_ticks_with_no_clock_set_up() {
    let by_rule = "rules: { list: [{ on: 'pressed', do: [{ kind: 'freeze', seconds: 0.1 }] }] }";
    let script =
        [("components/hit.json", "{}"), ("components/hit.rhai", "fn on_pressed() { freeze(0.1); freeze(0.05); }")];
    for game in [by_rule, "hit: {}"] {
        let mut play = play(game, &[DOT], &script);
        let xs = play.run(2).press("fire").trace(9, |play| play.position("dot").x.round());
        assert_eq!(xs, [3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 4.0, 5.0]);
    }
}

#[test]
fn a_freeze_ends_the_steps_of_a_fast_tick() {
    let hit =
        "{ components: { timer: { seconds: 0.05 }, rules: { list: [{ on: 'timeout', do: [{ kind: 'freeze' }] }] } } }";
    at_scale(8.0, &[DOT, hit]).run(4).assert_at("dot", [3.0, 0.0]);
}

#[test]
fn a_jump_that_is_pressed_and_released_in_a_freeze_happens_right_after_it() {
    let mut play = at_scale(1.0, &[FLOOR, HERO]);
    set(play.run(10), "game.clock.freeze", Value::Float(0.5));
    let standing = play.position("hero");
    play.run(2).tap("jump").run(26);
    assert_eq!(play.position("hero"), standing);
    assert!(play.run(1).position("hero").y < standing.y - 2.0);
}

#[test]
fn taps_in_a_freeze_become_one_press_that_is_held_for_a_step() {
    let poll = [
        ("components/poll.json", "{}"),
        ("components/poll.rhai", r#"fn on_tick() { if held("fire") { print(`held ${pressed("fire")}`); } }"#),
    ];
    let mut play = play("clock: { frozen: true }", &["{ id: 'a', components: { ear: {}, poll: {} } }"], &poll);
    assert!(play.tap("fire").tap("fire").run(100).log().is_empty());
    assert_eq!(set(&mut play, "game.clock.frozen", Value::Bool(false)).run(1).log(), ["a +fire", "held true"]);
    assert_eq!(play.run(5).log(), ["a -fire"]);
    assert_eq!(play.tap("fire").log(), ["a +fire", "held true", "a -fire"]);
}

#[test]
fn game_and_the_screen_hear_presses_at_once_and_not_again() {
    let hud = "{ id: 'hud', components: { screen: {}, ear: {} } }";
    let mut play = play("clock: { scale: 0 }, ear: {}", &[LISTENER, hud], &[]);
    assert_eq!(play.tap("fire").log(), ["game +fire", "hud +fire", "game -fire", "hud -fire"]);
    assert_eq!(set(&mut play, "game.clock.scale", Value::Float(1.0)).run(5).log(), ["a +fire", "a -fire"]);
}

#[test]
fn whatever_the_clock_does_each_press_is_followed_by_one_release() {
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut play = play("clock: {}, ear: {}", &[LISTENER], &[]);
        for _ in 0..80 {
            match random.u8(..5) {
                0 => play.press("fire"),
                1 => play.release("fire"),
                2 => set(&mut play, "game.clock.scale", Value::Float([0.0, 0.3, 1.0, 1.0, 4.0][random.usize(..5)])),
                _ => play.run(1),
            };
        }
        let log = set(play.release("fire"), "game.clock.scale", Value::Float(1.0)).run(3).log();
        for listener in ["a ", "game "] {
            let heard: Vec<_> = log.iter().filter_map(|line| line.strip_prefix(listener)).collect();
            assert!(!heard.is_empty() && heard.chunks(2).all(|pair| pair == ["+fire", "-fire"]), "{seed}: {log:?}");
        }
    }
}

#[test]
fn a_kept_click_is_where_it_was_made() {
    let aim = [("components/aim.json", "{}"), ("components/aim.rhai", "fn on_pressed() { print(pointer().x); }")];
    let mut play = play("clock: { freeze: 0.1 }", &["{ components: { aim: {} } }"], &aim);
    play.input(|change| change.pointer = Some(Vec2::new(50.0, 0.0))).tap("click");
    assert_eq!(play.input(|change| change.pointer = Some(Vec2::new(300.0, 0.0))).run(10).log(), ["50.0"]);
}

#[test]
fn the_key_that_clicks_resume_is_not_kept() {
    let resume = "{ components: { button: {}, rules: { list: [
        { on: 'clicked', do: [{ kind: 'set', field: 'game.clock.frozen', value: false }] }] } } }";
    let mut play = play("clock: { frozen: true }", &[LISTENER, DOT, resume], &[]);
    assert!(play.tap("down").tap("accept").run(4).log().is_empty());
    play.assert_at("dot", [5.0, 0.0]);
}
