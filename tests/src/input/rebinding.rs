//! Players choose their own controls.

use egui::{Key, Modifiers};
use weft_engine::content::{DeviceKind, InputBinding};
use weft_engine::features::ControlMap;
use weft_engine::prelude::*;

use super::screen::PlayerScreen;
use crate::support::Play;

/// F1 opens a menu that lists every action, and F2 closes it. F4 resets the controls.
fn with_options(entities: &str) -> PlayerScreen {
    let on = |action: &str, then: &str| {
        format!("{{ on: 'pressed', if: [{{ field: 'msg.action', value: '{action}' }}], do: [{then}] }}")
    };
    let keys = |rules: String| format!("{{ components: {{ rules: {{ list: [{rules}] }} }} }}");
    let options = "{ entities: [{ id: 'list', components: { screen: { anchor: 'center' }, layout: {},
        action_list: { except: ['open', 'close', 'reset'] }, item_list: { type: 'row' } } }] }";
    let rules = [
        on("open", "{ kind: 'push', world: 'options' }"),
        on("close", "{ kind: 'pop' }"),
        on("reset", "{ kind: 'send', message: 'reset_controls' }"),
    ];
    let game = format!(
        "{{ start: 'level', actions: {{ open: ['F1'], close: ['F2'], reset: ['F4'] }}, children: {{ keys: {} }} }}",
        keys(rules.join(","))
    );
    PlayerScreen::world(
        entities,
        &[
            ("game.json", &game),
            ("worlds/options.json", options),
            ("entities/row.json", "{ components: { rebind: {} } }"),
        ],
    )
}

fn rebind_row(screen: &mut PlayerScreen, row: usize, key: Key) {
    screen.key(Key::F1);
    for _ in 0..row {
        screen.key(Key::ArrowDown);
    }
    screen.key(Key::Enter).key(key).key(Key::F2).heard();
}

/// Gives a lone `rebind` with these fields a control, as a playtest would.
fn choose(play: &mut Play, action: &str, seat: i64, control: &str) {
    let world = play.runner.game.world_mut();
    let row = world.find("row").unwrap();
    world.set_field(row, "rebind", "action", &action.into());
    world.set_field(row, "rebind", "seat", &Value::Int(seat));
    play.run(1).tap("accept").run(25).input(|change| change.control = InputBinding::parse(control).ok()).run(1);
}

fn controls(play: &Play, action: &str, is_menu: bool) -> String {
    let map = ControlMap::of(&play.game().program().game, play.game().world(), || is_menu);
    Vec::from_iter(map.actions[action].iter().map(ToString::to_string)).join(" ")
}

const ROW: &str = "{ id: 'row', components: { rebind: {}, screen: { anchor: 'center' } } }";

#[test]
fn a_list_has_a_row_for_each_action_and_a_row_moves_the_built_in_walk_to_another_key() {
    let mut screen = with_options("{ id: 'hero', components: { topdown: {} } }");
    let rows = screen.key(Key::F1).shown().join("|");
    assert!(
        rows.starts_with("Left|Left, A|Right|Right, D|") && rows.ends_with("Pause|Esc, P|Accept|Enter, Space"),
        "{rows}"
    );
    assert!(screen.key(Key::ArrowDown).key(Key::Enter).shown().contains(&"Press a key…".into()));
    assert_eq!(screen.key(Key::N).shown()[2..4], ["Right", "N"]);
    screen.key(Key::F2).heard();
    assert_eq!(screen.key(Key::D).key(Key::ArrowRight).heard(), "");
    screen.set_key(Key::N, true, Modifiers::NONE).frames(10);
    assert!(screen.game().world().global_transform(screen.game().world().find("hero").unwrap()).position.x > 5.0);
    screen.set_key(Key::N, false, Modifiers::NONE).key(Key::F4).heard();
    assert_eq!(screen.key(Key::N).key(Key::D).heard(), "+right -right");
    screen.assert_replays();
}

#[test]
fn escape_or_waiting_cancels_and_the_chosen_key_presses_nothing() {
    let mut screen = PlayerScreen::world(ROW, &[]);
    screen.key(Key::Enter).heard();
    assert_eq!((screen.key(Key::Escape).heard(), screen.text("row.rebind.listening")), ("".into(), "false".into()));
    screen.key(Key::Enter).key(Key::F11);
    assert_eq!(screen.key(Key::Enter).frames(310).text("row.rebind.listening"), "false");
    assert_eq!(screen.shown(), ["Jump", "Space, Z"]);
    screen.key(Key::Enter).heard();
    screen.set_key(Key::Q, true, Modifiers::NONE).set_key(Key::Q, true, Modifiers::NONE).frames(20);
    assert_eq!((screen.heard(), screen.shown()), ("".into(), vec!["Jump".into(), "Q".into()]));
    assert_eq!(screen.set_key(Key::Q, false, Modifiers::NONE).key(Key::Q).heard(), "+jump -jump");
}

#[test]
fn a_menu_keeps_its_own_keys_whatever_the_player_has_chosen() {
    let mut screen = with_options("");
    rebind_row(&mut screen, 6, Key::Enter);
    rebind_row(&mut screen, 3, Key::B);
    assert_eq!(screen.key(Key::ArrowDown).key(Key::Enter).key(Key::Escape).heard(), "+pause -pause +pause -pause");
    assert_eq!(
        screen.key(Key::F1).key(Key::ArrowDown).key(Key::B).key(Key::Enter).shown()[4..6],
        ["Up", "Press a key…"]
    );
}

#[test]
fn a_clash_takes_the_control_from_the_other_action_and_leaves_that_one_another() {
    let mut play = Play::world(ROW);
    choose(&mut play, "jump", 0, "A");
    assert_eq!(controls(&play, "left", false), "pad:dpad_left pad:left_stick_left Left");
    choose(&mut play, "fire", 0, "A");
    assert_eq!(["jump", "fire"].map(|action| controls(&play, action, false)), ["pad:south X", "pad:west A"]);
    choose(&mut play, "fire", 0, "pad:start");
    assert_eq!(controls(&play, "pause", false), "Escape P pad:west");
    choose(&mut play, "fire", 0, "Space");
    assert_eq!(controls(&play, "accept", false), "Enter Space pad:south");
    choose(&mut play, "fire", 1, "Space");
    let map = ControlMap::of(&play.game().program().game, play.game().world(), || false);
    assert_eq!(
        (&map.seats[0]["fire"][..], controls(&play, "fire", false).as_str()),
        (&[InputBinding::Key("Space")][..], "pad:start O")
    );
}

#[test]
fn after_any_rebinding_the_player_can_pause_and_work_a_menu() {
    const CONTROLS: [&str; 12] = [
        "Enter",
        "Space",
        "Up",
        "Down",
        "P",
        "Q",
        "mouse:left",
        "pad:south",
        "pad:start",
        "pad:dpad_down",
        "pad:north",
        "Escape",
    ];
    let mut play = Play::with_more(ROW, &[("game.json", "{ start: 'level', actions: { horn: [] } }")]);
    let (authored, mut random) = (play.game().program().game.actions.clone(), fastrand::Rng::with_seed(7));
    for _ in 0..80 {
        let action = authored.get_index(random.usize(..authored.len())).unwrap().0;
        choose(&mut play, action, random.i64(0..2), CONTROLS[random.usize(..CONTROLS.len())]);
        let pause = controls(&play, "pause", false);
        assert!(pause.contains("Escape") && pause.contains("pad:"), "{pause}");
        let map = ControlMap::of(&play.game().program().game, play.game().world(), || true);
        for action in ["left", "right", "up", "down", "accept", "pause", "click"] {
            for control in &authored[action] {
                let drives = |controls: &Vec<InputBinding>| controls.contains(control);
                assert!(map.actions.values().map(drives).eq(authored.values().map(drives)), "{control}");
            }
        }
    }
}

#[test]
fn changes_outlast_a_load_and_a_new_game_and_an_update_of_other_controls_comes_through() {
    let again = "{ components: { rules: { list: [{ on: 'pressed', if: [{ field: 'msg.action', value: 'fire' }], do: [{ kind: 'new_game' }] }] } } }";
    let mut play =
        Play::with_more(&format!("{ROW}, {again}"), &[("game.json", "{ start: 'level', actions: { horn: ['H'] } }")]);
    let save = play.run(1).game().save();
    choose(&mut play, "jump", 0, "K");
    play.tap("fire").edit("game.json", "['H']", "['G'], jump: ['V', 'pad:north']").run(1);
    assert_eq!(["jump", "horn"].map(|action| controls(&play, action, false)), ["pad:north K", "G"]);
    let mut loaded = Game::load(play.game().program(), &save).unwrap();
    loaded.adopt_settings(play.game().settings());
    play.runner.game = loaded;
    assert_eq!(controls(play.run(1), "jump", false), "pad:north K");
}

#[test]
fn changes_that_name_what_does_not_exist_do_no_harm() {
    let mut play = Play::world(ROW);
    let change = |action: &str, seat: i64, controls: &[&str]| {
        let controls = Value::List(controls.iter().map(|name| Value::from(*name)).collect());
        Value::Record(Record::from([
            ("action", action.into()),
            ("device", "keys".into()),
            ("seat", Value::Int(seat)),
            ("controls", controls),
        ]))
    };
    let changes = [
        change("gone", 0, &["K"]),
        change("jump", 0, &["Hyper"]),
        change("fire", 7, &["K"]),
        change("left", 0, &["?", "K"]),
    ];
    let world = play.runner.game.world_mut();
    let record = Record::from([("changes", Value::List(changes.into_iter().collect()))]);
    world.insert_component(world.find("game").unwrap(), "controls", &record);
    let keys = ["jump", "fire", "left"].map(|action| controls(play.run(1), action, false));
    assert_eq!(keys, ["pad:south Space Z", "X mouse:left pad:west", "pad:dpad_left pad:left_stick_left K"]);
}

#[test]
fn a_text_shows_the_present_control_of_its_seats_device() {
    let mut screen = PlayerScreen::world(
        &format!(
            "{{ components: {{ text: {{ text: '{{key:jump}} {{key:click}}' }} }} }},
            {{ components: {{ text: {{ text: '{{key:jump}}' }}, seat: {{ number: 1 }} }} }}, {ROW}"
        ),
        &[],
    );
    assert_eq!(screen.shown()[..2], ["Space Left click", "U"]);
    assert_eq!(screen.key(Key::Enter).key(Key::ShiftRight).shown()[0], "Right Shift Left click");
    for (device, shown) in [(DeviceKind::Pad, "A Left click"), (DeviceKind::Touch, "Jump Tap")] {
        screen.view.run.game_mut().input(&InputChange { device: Some(device), ..InputChange::default() });
        assert_eq!(screen.shown()[..2], [shown, "U"]);
    }
}

#[test]
fn an_interactables_prompt_names_its_key_and_its_action_gets_a_touch_button() {
    let mut screen = PlayerScreen::world(
        "{ components: { transform: { position: [99, 99] }, topdown: {} } }, { components: { transform: { position: [139, 99] }, interactable: { prompt: 'Press {key}' } } }",
        &[],
    );
    assert_eq!(screen.shown()[0], "Press Enter");
    screen.view.expect_touch();
    assert_eq!([screen.controls(), screen.shown().remove(0)], ["stick accept pause", "Press Accept"]);
}

#[test]
fn a_projects_own_controls_component_and_device_function_stay_its_own() {
    let mut play = Play::with(
        &Engine::new(|_| {}),
        crate::support::files(&[
            ("worlds/level.json", "{ entities: [{ components: { own: {} } }] }"),
            ("components/own.json", "{}"),
            (
                "components/own.rhai",
                "fn device() { 1 } fn wheel() { 2 } fn touches() { 3 } fn on_start() { log(`${device() + wheel() + touches()}`); }",
            ),
        ]),
    );
    assert_eq!(play.run(1).log(), ["6"]);
    let files = crate::support::files(&[
        ("game.json", "{ start: 'level', components: { controls: { changes: 3 } } }"),
        ("components/controls.json", "{ fields: { changes: { type: 'int' } } }"),
        ("worlds/level.json", "{ entities: [] }"),
    ]);
    let program = Engine::new(|_| {}).load(&files);
    let game = Game::new(&program, &Start::default()).unwrap();
    assert!(!program.has_errors());
    assert_eq!(ControlMap::of(&program.game, game.world(), || false), ControlMap::authored(&program.game));
}

#[test]
fn a_translation_names_actions_and_controls() {
    let strings = ("strings/en.ftl", "action-jump = Leap\ncontrol-space = Space bar\n");
    assert_eq!(PlayerScreen::world(ROW, &[strings]).shown(), ["Leap", "Space bar, Z"]);
}

#[test]
fn on_a_touch_screen_a_text_names_the_label_of_the_button_even_if_that_names_itself() {
    let buttons = "[{ action: 'jump', label: 'Use' }, { action: 'fire', label: '({key:fire})' }]";
    let world = format!(
        "{{ components: {{ text: {{ text: '{{key:jump}} {{key:fire}}' }}, touch_controls: {{ buttons: {buttons} }} }} }}"
    );
    let mut screen = PlayerScreen::world(&world, &[]);
    screen.view.run.game_mut().input(&InputChange { device: Some(DeviceKind::Touch), ..InputChange::default() });
    assert_eq!(screen.shown()[0], "Use (Fire)");
}
