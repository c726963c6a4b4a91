//! Typing, the wheel, fingers, the device and the view as recorded input: in files, under the clock, and from guests.

use weft_engine::content::{CaretMove, DeviceKind, InputBinding, ProjectFile, TextEdit, json};
use weft_engine::prelude::*;
use weft_engine::sim::{Recording, RecordingLevel};

use crate::support::{Party, Play};

/// A component that notes all that its seat types, turns and touches.
const LOG: [(&str, &str); 2] = [
    ("components/notes.json", "{ fields: { seen: { type: 'text' } } }"),
    (
        "components/notes.rhai",
        r#"fn on_tick() {
            this.notes.seen += typed_text();
            if wheel().y != 0 { this.notes.seen += `w${wheel().y.to_int()}`; }
            for finger in touches() { this.notes.seen += (if finger.began { "v" } else { "" }) + (if finger.ended { "^" } else { "" }); }
        }"#,
    ),
];

fn gesture(change: &mut InputChange, text: &str) {
    change.typed.push(TextEdit::Insert(text.into()));
    change.wheel.y = 1.0;
    change.touches = vec![(0, Some(Vec2::ONE)), (0, None)];
}

fn problems(play: &Play, inputs: &str) -> Vec<String> {
    let file = ProjectFile::new("playtests/a.json", format!("{{ inputs: [{inputs}] }}"));
    play.game().program().read_playtest(&file).1.iter().map(ToString::to_string).collect()
}

#[test]
fn a_playtest_types_into_a_field() {
    let play = Play::world("{ id: 'name', components: { text_field: {} } }");
    let text = r#"{ "inputs": [{ "tick": 2, "text": "Zoë 勇者!", "edit": "erase_back" }] }"#;
    let playtest = play.game().program().read_playtest(&ProjectFile::new("a.json", text)).0;
    let mut run = Recording::start(play.game().program(), playtest, RecordingLevel::Input).unwrap();
    run.seek(3);
    let world = run.game().world();
    assert_eq!(world.field(world.find("name").unwrap(), "text_field", "value"), Some("Zoë 勇者".into()));
}

#[test]
fn any_input_is_read_back_as_it_was_written() {
    let play = Play::with_more("", &[("game.json", "{ start: 'level', aspect: [1, 3] }")]);
    let (program, mut random) = (play.game().program(), fastrand::Rng::with_seed(3));
    let mut run = Recording::start(program, Default::default(), RecordingLevel::Input).unwrap();
    let mut seen = Vec::new();
    for _ in 0..300 {
        for _ in 0..random.usize(..3) {
            let point = Vec2::new(1.0 + random.f32() * 900.0, 1.0 + random.f32() * 900.0);
            let mut change = InputChange { seat: random.u8(..2), ..InputChange::default() };
            for _ in 0..random.usize(1..4) {
                match random.u8(..8) {
                    0 => change.typed.push(TextEdit::Insert(["\"\\\n", "勇", " "][random.usize(..3)].into())),
                    1 => change.typed.push(TextEdit::Compose(["", "ゆ"][random.usize(..2)].into())),
                    2 => change.typed.push(TextEdit::KEYS[random.usize(..TextEdit::KEYS.len())].1.clone()),
                    3 => change.wheel = point / -100.0,
                    4 => change.touches.push((random.u8(..3), random.bool().then_some(point))),
                    5 => change.control = InputBinding::buttons().nth(random.usize(..20)),
                    6 => {
                        change.device =
                            Some([DeviceKind::Keyboard, DeviceKind::Pad, DeviceKind::Touch][random.usize(..3)])
                    }
                    _ => change.view = Some(point),
                }
            }
            run.game_mut().input(&change);
        }
        seen.push([0, 1].map(|seat| run.game().held_input(seat).clone()));
        run.step();
    }
    let file = ProjectFile::new("a.json", json::print(&run.playtest().to_value()));
    let (playtest, diagnostics) = program.read_playtest(&file);
    assert_eq!(diagnostics, []);
    let mut game = play.game().clone();
    for (tick, expected) in (0..).zip(seen) {
        for (_, change) in playtest.inputs.iter().filter(|(at, _)| *at == tick) {
            game.input(change);
        }
        assert_eq!([0, 1].map(|seat| game.held_input(seat).clone()), expected);
        game.step();
    }
}

#[test]
fn bad_input_in_a_playtest_is_named_with_its_place() {
    let play = Play::world("");
    for (input, problem) in [
        ("{ edit: ['erase_bak'] }", "did you mean `erase_back`"),
        ("{ text: 3 }", "expected text"),
        ("{ touches: { '10': [1, 1] } }", "from 0 to 9"),
        ("{ control: 'Hyper' }", "there is no key `Hyper`"),
        ("{ device: 'pen' }", "pen"),
        ("{ view: [0, 5] }", "view"),
        ("{ wheel: 'up' }", "expected"),
    ] {
        let found = problems(&play, input);
        assert!(
            found.len() == 1 && found[0].starts_with("playtests/a.json:1:") && found[0].contains(problem),
            "{found:?}"
        );
    }
}

#[test]
fn what_happens_while_the_clock_stands_still_is_seen_once_in_the_next_step() {
    let game = ("game.json", "{ start: 'level', components: { clock: { scale: 0.1 } } }");
    let mut play = Play::with_more("{ id: 'a', components: { notes: {} } }", &[LOG[0], LOG[1], game]);
    play.run(12).input(|change| gesture(change, "a")).run(1).input(|change| gesture(change, "b")).run(30);
    assert_eq!(play.text("a.notes.seen"), "abw2v^v^");
}

#[test]
fn a_hold_keeps_gestures_from_scripts_but_not_from_a_field() {
    let mut play = Play::with_more("{ id: 'a', components: { notes: {}, text_field: {} } }", &LOG);
    let world = play.run(2).runner.game.world_mut();
    let holder = world.spawn();
    world.insert(holder, weft_engine::components::InputHold::default());
    play.input(|change| gesture(change, "a")).run(1);
    assert_eq!([play.text("a.notes.seen"), play.text("a.text_field.value")], ["", "a"]);
}

#[test]
fn an_entity_of_every_seat_gets_the_gestures_of_all() {
    let mut play = Play::with_more("{ id: 'a', components: { notes: {}, seat: { everyone: true } } }", &LOG);
    play.input(|change| gesture(change, "a")).input(|change| {
        gesture(change, "b");
        change.seat = 1;
    });
    assert_eq!(play.run(3).text("a.notes.seen"), "abw2v^v^");
}

#[test]
fn the_device_and_the_view_outlast_a_restart_a_new_game_and_a_load() {
    let script = r#"fn on_pressed(msg) { switch msg.action { "left" => restart_world(), "right" => new_game(), "up" => save("a"), "down" => load("a") } }"#;
    let mut play = Play::with_more(
        "{ components: { own: {} } }",
        &[
            ("game.json", "{ start: 'level', aspect: [1, 3] }"),
            ("components/own.json", "{}"),
            ("components/own.rhai", script),
        ],
    );
    play.tap("up")
        .input(|change| (change.device, change.view) = (Some(DeviceKind::Touch), Some(Vec2::new(800.0, 360.0))));
    for action in ["left", "right", "down"] {
        assert_eq!(play.tap(action).log(), [""; 0]);
        assert_eq!((play.game().held_input(0).device(), play.game().view(0).x), (DeviceKind::Touch, 800.0));
    }
}

#[test]
fn a_guests_gestures_device_and_view_reach_the_host_within_bounds() {
    let entities = "{ id: 'a', components: { notes: {}, seat: { number: 1 }, text_field: { max_length: 1000 } } }";
    let mut party = Party::in_world(entities, &[LOG[0], LOG[1], ("game.json", "{ start: 'level', aspect: [1, 2.5] }")]);
    party.network.set_quality(2, 0.2);
    let mut change =
        InputChange { device: Some(DeviceKind::Pad), view: Some(Vec2::splat(1e9)), ..InputChange::default() };
    gesture(&mut change, "Zoë 勇者!");
    change.wheel.y = 1e9;
    change.typed.push(TextEdit::Erase(CaretMove::Back));
    party.join().run(60).game_mut(1).input(&change);
    let field = |party: &Party, component, name| {
        let world = party.game(0).world();
        world.field(world.find("a").unwrap(), component, name).unwrap().to_string()
    };
    party.run(60);
    assert_eq!([field(&party, "notes", "seen"), field(&party, "text_field", "value")], ["Zoë 勇者!w100v^", "Zoë 勇者"]);
    let host = party.game(0);
    assert_eq!(
        (host.held_input(1).device(), host.view(1), host.view(0).x),
        (DeviceKind::Pad, Vec2::new(900.0, 640.0), 640.0)
    );
    party
        .game_mut(1)
        .input(&InputChange { typed: vec![TextEdit::Insert("x".repeat(50_000).into())], ..InputChange::default() });
    assert_eq!(field(party.run(400), "notes", "seen").matches('x').count(), 1024);
}

#[test]
fn a_guest_cannot_have_the_hosts_controls_changed() {
    let mut party = Party::in_world("{ id: 'row', components: { rebind: {}, seat: { everyone: true } } }", &[]);
    party.join().run(30).hold(1, "accept", 1.0).run(30);
    assert!(party.game(0).held_input(1).held("accept") && !weft_engine::features::is_rebinding(party.game(0).world()));
    assert!(weft_engine::features::is_rebinding(party.hold(0, "accept", 1.0).run(2).game(0).world()));
}
