//! Each `pressed` has one `released`, whatever comes between them.

use weft_engine::prelude::*;

use crate::support::Play;

const EAR: &str = r#"fn on_pressed(msg) { if msg.action == "fire" { log(`${this.id} down`); } }
    fn on_released(msg) { if msg.action == "fire" { log(`${this.id} up`); } }"#;
const GUIDE: &str = r#"fn on_pressed(msg) {
        switch msg.action {
            "push" => push_world("menu"), "pop" => pop_world(), "goto" => goto_world("cave"),
            "restart" => restart_world(), "fresh" => new_game(), "save" => save("slot"), "load" => load("slot"),
        }
    }
    fn on_released(msg) {
        if msg.action == "retry" { log("restart"); restart_world(); }
        if msg.action == "back" { log("load"); load("slot"); }
    }"#;

fn play() -> Play {
    Play::new(&[
        (
            "game.json",
            "{ start: 'level', components: { ear: {}, guide: {} },
               actions: { push: [], pop: [], goto: [], restart: [], fresh: [], save: [], load: [], retry: [], back: [] } }",
        ),
        ("components/ear.json", "{}"),
        ("components/ear.rhai", EAR),
        ("components/guide.json", "{}"),
        ("components/guide.rhai", GUIDE),
        (
            "worlds/level.json",
            "{ entities: [{ id: 'hero', components: { ear: {}, traveller: {} } },
                { id: 'second', components: { ear: {}, seat: { number: 1 } } }] }",
        ),
        ("worlds/menu.json", "{ entities: [{ id: 'menu', components: { ear: {} } }] }"),
        ("worlds/cave.json", "{}"),
    ])
}

/// `+action` presses, `-action` releases and a bare one taps. Each takes a tick.
fn perform<'a>(play: &'a mut Play, steps: &str) -> &'a mut Play {
    for step in steps.split(' ') {
        match step.split_at(1) {
            ("+", action) => play.press(action),
            ("-", action) => play.release(action),
            _ => play.press(step).release(step),
        };
        play.run(1);
    }
    play.run(3)
}

#[track_caller]
fn check(steps: &str, heard: &str) {
    assert_eq!(perform(&mut play(), steps).log().join(", "), heard);
}

#[test]
fn a_tap_within_one_tick_is_heard_whole() {
    check("fire", "game down, hero down, game up, hero up");
}

#[test]
fn a_world_hears_a_release_that_it_missed_when_it_runs_again() {
    check("+fire push -fire pop", "game down, hero down, game up, hero up");
    check("+fire push push -fire pop pop", "game down, hero down, game up, hero up");
    check("+fire push pop", "game down, hero down");
    check("+fire push -fire +fire pop -fire", "game down, hero down, game up, game down, menu down, game up, hero up");
}

#[test]
fn a_missed_release_comes_before_the_next_press() {
    let mut play = play();
    perform(&mut play, "+fire push -fire").press("pop").run(1).log();
    assert_eq!(play.press("fire").run(1).log(), ["hero up", "game down", "hero down"]);
}

#[test]
fn a_world_hears_no_release_of_a_press_that_it_never_heard() {
    check("push +fire pop -fire", "game down, menu down, game up");
    check("+fire restart -fire", "game down, hero down, game up");
    check("+fire fresh -fire", "game down, hero down");
}

#[test]
fn a_traveller_hears_the_release_in_the_next_world_and_again_when_a_restart_puts_it_back() {
    check("+fire goto -fire", "game down, hero down, game up, hero up");
    check("+fire goto -fire restart", "game down, hero down, game up, hero up, hero up");
    check("+fire goto -fire save load restart", "game down, hero down, game up, hero up, hero up");
}

#[test]
fn a_loaded_game_hears_the_releases_that_it_waited_for_when_it_was_saved() {
    check("+fire save -fire load", "game down, hero down, game up, hero up, game up, hero up");
    check("+fire push -fire save load pop", "game down, hero down, game up, hero up");
    check("save +fire load -fire", "game down, hero down");
}

#[test]
fn a_release_that_restarts_or_loads_does_not_do_so_without_end() {
    check("+retry goto -retry", "restart");
    check("+back save -back", "load, load");
}

#[test]
fn a_seat_that_leaves_lets_go() {
    let mut play = play();
    play.input(|change| (change.seat, change.press) = (1, vec!["fire".into()])).run(1);
    play.input(|change| *change = InputChange::presence(1, false)).run(3);
    assert_eq!(play.log(), ["second down", "second up"]);
}

#[test]
fn a_click_on_a_shared_menu_is_not_moved_by_a_key_or_by_another_seats_pointer() {
    let button = |id: &str, y: u32| {
        format!(
            "{{ id: '{id}', components: {{ transform: {{ position: [100, {y}] }}, screen: {{}}, button: {{}}, teller: {{}},
                seat: {{ everyone: true }} }} }}"
        )
    };
    let mut play = Play::with_more(
        &[button("upper", 50), button("lower", 150)].join(","),
        &[("components/teller.json", "{}"), ("components/teller.rhai", "fn on_clicked(msg) { log(this.id); }")],
    );
    play.input(|change| change.pointer = Some([100.0, 50.0].into())).press("up");
    play.input(|change| {
        (change.seat, change.pointer, change.press) = (1, Some([100.0, 150.0].into()), vec!["click".into()])
    });
    assert_eq!(play.run(1).log(), ["lower"]);
}
