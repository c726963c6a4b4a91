//! What rules and scripts ask of gamepads, whose gamepads it reaches, and how rumbles mix. No test drives a motor.

use weft_engine::prelude::*;
use weft_engine::view::{LocalPlayers, RumbleMixer, RumblePulse};

use super::support::on_keys;
use crate::support::{Party, Play, files};

fn asked(play: &mut Play) -> Vec<Sound> {
    let outbox = play.run(2).runner.game.take_outbox();
    assert_eq!(outbox.diagnostics, []);
    outbox.sounds
}

#[test]
fn a_rule_shakes_the_seat_of_its_entity_or_of_the_other_party() {
    let rule =
        |on: &str, fields: &str| format!("rules: {{ list: [{{ on: '{on}', do: [{{ kind: 'rumble', {fields} }}] }}] }}");
    let seat_of = |components: &str| asked(&mut Play::world(&format!("{{ components: {{ {components} }} }}")));
    assert_eq!(seat_of(&rule("start", "")), [Sound::rumble(Some(0), 0.5, 0.2)]);
    assert_eq!(
        seat_of(&format!("seat: {{ number: 2 }}, {}", rule("start", "strength: 1, seconds: 3"))),
        [Sound::rumble(Some(2), 1.0, 3.0)]
    );
    assert_eq!(seat_of(&rule("start", "felt_by: 'everyone'")), [Sound::rumble(None, 0.5, 0.2)]);
    let spike = format!("{{ components: {{ collider: {{ sensor: true }}, {} }} }}", rule("touch", ""));
    let hero = "{ components: { collider: {}, body: {}, seat: { number: 1 } } }";
    assert_eq!(asked(&mut Play::world(&format!("{spike}, {hero}"))), [Sound::rumble(Some(1), 0.5, 0.2)]);
}

#[test]
fn a_script_shakes_its_own_seat_or_a_given_one_within_bounds() {
    let script = "fn on_start(msg) { rumble(0.25, 1); rumble(7, 99, 3); rumble(1, 1, -1); rumble(1, 1, 256); }";
    let mut play = Play::with_more(
        "{ components: { quake: {}, seat: { number: 1 } } }",
        &[("components/quake.json", "{}"), ("components/quake.rhai", script)],
    );
    assert_eq!(asked(&mut play), [Sound::rumble(Some(1), 0.25, 1.0), Sound::rumble(Some(3), 1.0, 10.0)]);
}

#[test]
fn a_projects_own_function_and_component_of_these_names_keep_working() {
    let script = "fn rumble(a, b) { log(a + b); } fn play_sound_at(a, b) { log(a * b); }
        fn on_start(msg) { rumble(this.vibration.hertz, 1); play_sound_at(2, 3); }";
    let files = files(&[
        ("worlds/level.json", "{ entities: [{ components: { vibration: { hertz: 4 } } }] }"),
        ("components/vibration.json", "{ fields: { hertz: { type: 'int' } } }"),
        ("components/vibration.rhai", script),
    ]);
    let mut game = Game::new(&Engine::new(|_| {}).load(&files), &Start::default()).unwrap();
    game.step();
    assert_eq!(game.render(&Default::default()).soundscape.rumble_strength, 1.0);
    let outbox = game.take_outbox();
    assert_eq!((outbox.log, outbox.sounds), (vec!["5".to_owned(), "6".to_owned()], vec![]));
}

#[test]
fn a_guest_is_sent_its_own_rumbles_and_everyones() {
    let shake = |seat: u8, fields: &str| {
        let rule = format!("{{ on: 'timeout', do: [{{ kind: 'rumble', {fields} }}] }}");
        format!(
            "{{ components: {{ seat: {{ number: {seat} }}, timer: {{ seconds: 1 }}, rules: {{ list: [{rule}] }} }} }}"
        )
    };
    let mut party = Party::in_world(&[shake(0, ""), shake(2, ""), shake(0, "felt_by: 'everyone'")].join(","), &[]);
    party.join().run(10).join().run(90);
    let [own, all] = [Some(2), None].map(|seat| Sound::rumble(seat, 0.5, 0.2));
    assert_eq!([1, 2].map(|member| party.game_mut(member).take_outbox().sounds), [vec![all.clone()], vec![own, all]]);
}

#[test]
fn a_gamepad_feels_the_seat_that_it_plays() {
    let (alone, pair) = (Play::world(""), Play::world("{ components: { seat: { number: 1 } } }"));
    let seats = |players: LocalPlayers, play: &Play, own| [0, 1].map(|pad| players.game_seat(play.game(), pad, own));
    assert_eq!(seats(LocalPlayers::Several, &pair, 0), [Some(0), Some(1)]);
    assert_eq!(seats(LocalPlayers::Several, &alone, 0), [Some(0), Some(0)]);
    assert_eq!(seats(LocalPlayers::One, &pair, 3), [Some(3), Some(3)]);
    assert_eq!(seats(LocalPlayers::SideBySide(1), &pair, 1), [None, Some(1)]);
}

#[test]
fn of_overlapping_rumbles_the_strongest_counts_until_it_ends() {
    let mut mixer = RumbleMixer::default();
    mixer.update(
        &[Sound::rumble(None, 0.25, 2.0), Sound::rumble(Some(1), 1.0, 0.5), Sound::rumble(None, f32::NAN, 9.0)],
        10.0,
    );
    let pulse = |strength, until| Some(RumblePulse { strength, until });
    assert_eq!([mixer.pulse(0, 1.0), mixer.pulse(1, 1.0)], [pulse(0.25, 12.0), pulse(1.0, 10.5)]);
    assert_eq!([mixer.pulse(1, 0.5), mixer.pulse(1, 0.0)], [pulse(0.5, 10.5), None]);
    mixer.update(&[], 10.5);
    assert_eq!(mixer.pulse(1, 1.0), pulse(0.25, 12.0));
    mixer.update(&[], 12.0);
    assert_eq!(mixer.pulse(1, 1.0), None);
}

#[test]
fn a_player_turns_rumble_off_and_that_outlives_a_new_game() {
    let keys = on_keys(&[
        ("up", "{ kind: 'set', field: 'vibration.enabled', value: false }"),
        ("down", "{ kind: 'new_game' }"),
    ]);
    let game = format!("{{ start: 'level', components: {{ vibration: {{ strength: 0.5 }}, {keys} }} }}");
    let mut play = Play::with_more("", &[("game.json", &game)]);
    let strength = |key| play.tap(key).game().render(&Default::default()).soundscape.rumble_strength;
    assert_eq!(["left", "up", "down"].map(strength), [0.5, 0.0, 0.0]);
}
