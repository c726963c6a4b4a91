//! Typing and the wheel, from a window's events to the game.

use egui::{Event, ImeEvent, Key, Modifiers, MouseWheelUnit, TouchPhase, pos2, vec2};

use super::screen::PlayerScreen;

const FIELD: &str = "{ id: 'name', components: { transform: { position: [320, 100] }, text_field: {} } },
    { id: 'ok', components: { transform: { position: [320, 200] }, button: { label: 'OK' } } }";

#[test]
fn keys_type_and_edit_in_a_field_and_press_no_actions_there() {
    let mut screen = PlayerScreen::world(FIELD, &[]);
    screen.type_text("wasd zx").key(Key::Backspace).key(Key::ArrowLeft).type_text("p").key(Key::Enter);
    assert_eq!((screen.text("name.text_field.value"), screen.heard()), ("wasd pz".into(), "".into()));
    screen.chord(Modifiers::CTRL, Key::Backspace).key(Key::Escape).key(Key::ArrowDown).type_text("x");
    assert_eq!(screen.text("name.text_field.value"), "wasd z");
    assert_eq!(screen.heard(), "+pause -pause +down -down +fire -fire");
    screen.assert_replays();
}

#[test]
fn a_held_editing_key_repeats() {
    let mut screen = PlayerScreen::world(FIELD, &[]);
    screen.type_text("abcde");
    for _ in 0..3 {
        screen.set_key(Key::Backspace, true, Modifiers::NONE);
    }
    assert_eq!(screen.text("name.text_field.value"), "ab");
}

#[test]
fn the_key_that_chose_a_field_does_not_go_on_typing_into_it() {
    let mut screen =
        PlayerScreen::world("{ id: 'name', components: { text_field: { edits_when_selected: false } } }", &[]);
    for _ in 0..3 {
        let down = Event::Key {
            key: Key::Space,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        screen.send([down, Event::Text(" ".into())]);
    }
    screen.set_key(Key::Space, false, Modifiers::NONE).type_text("a b");
    assert_eq!(screen.text("name.text_field.value"), "a b");
}

#[test]
fn a_field_cuts_copies_and_pastes() {
    let mut screen = PlayerScreen::world(FIELD, &[]);
    screen.type_text("abc").chord(Modifiers::SHIFT, Key::ArrowLeft).chord(Modifiers::COMMAND, Key::X);
    assert_eq!((screen.text("name.text_field.value"), screen.clipboard.as_str()), ("ab".into(), "c"));
    screen.key(Key::Home).chord(Modifiers::COMMAND, Key::V).chord(Modifiers::COMMAND, Key::A).send([Event::Copy]);
    assert_eq!((screen.text("name.text_field.value"), screen.clipboard.as_str()), ("cab".into(), "cab"));
}

#[test]
fn an_input_method_composes_at_the_field_and_only_for_a_keyboard() {
    let mut screen = PlayerScreen::world(FIELD, &[]);
    assert!(screen.output.ime.unwrap().rect.contains(pos2(320.0, 100.0)));
    screen.send([Event::Ime(ImeEvent::Preedit { text: "ゆう".into(), active_range_chars: None })]);
    assert!(screen.shown().contains(&"ゆう".into()) && screen.text("name.text_field.value").is_empty());
    screen.send([Event::Ime(ImeEvent::Commit("勇者".into()))]);
    assert_eq!(screen.text("name.text_field.value"), "勇者");
    assert!(screen.tap(pos2(10.0, 10.0)).output.ime.is_none());
    assert!(screen.key(Key::ArrowDown).output.ime.is_none());
    screen.assert_replays();
}

#[test]
fn keys_are_recorded_as_text_only_where_a_script_asks() {
    let script = [
        ("components/cheats.json", "{ fields: { code: { type: 'text' } } }"),
        ("components/cheats.rhai", "fn on_tick() { this.cheats.code += typed_text(); }"),
    ];
    assert!(!PlayerScreen::world("", &script).type_text("qq").playtest().contains("text"));
    let mut screen = PlayerScreen::world("{ id: 'a', components: { cheats: {} } }", &script);
    screen.type_text("qx");
    assert_eq!((screen.text("a.cheats.code"), screen.heard()), ("qx".into(), "+fire -fire".into()));
}

#[test]
fn tab_goes_down_a_menu_and_back() {
    let mut screen = PlayerScreen::world(FIELD, &[]);
    assert_eq!(screen.key(Key::Tab).text("ok.button.selected"), "true");
    assert_eq!(screen.chord(Modifiers::SHIFT, Key::Tab).text("name.button.selected"), "true");
    assert_eq!(PlayerScreen::world("", &[]).key(Key::Tab).heard(), "");
}

#[test]
fn the_wheel_reaches_scripts_and_each_whole_notch_presses_its_action() {
    let mut screen = PlayerScreen::world(
        "{ id: 'a', components: { dial: {} } }",
        &[
            ("game.json", "{ start: 'level', actions: { next: ['mouse:wheel_down'], last: ['mouse:wheel_up'] } }"),
            ("components/dial.json", "{ fields: { sum: { type: 'float' } } }"),
            ("components/dial.rhai", "fn on_tick() { this.dial.sum += wheel().y; }"),
        ],
    );
    let turn = |unit, y| {
        let (modifiers, source) = (Modifiers::NONE, egui::MouseWheelSource::Unknown);
        [Event::MouseWheel { unit, delta: vec2(0.0, y), modifiers, phase: TouchPhase::Move, source }]
    };
    screen.send([Event::PointerMoved(pos2(50.0, 50.0))]).send(turn(MouseWheelUnit::Line, -2.0));
    assert_eq!((screen.text("a.dial.sum"), screen.heard()), ("2".into(), "+next -next +next -next".into()));
    assert_eq!(screen.send(turn(MouseWheelUnit::Point, 30.0)).heard(), "");
    assert_eq!(screen.send(turn(MouseWheelUnit::Point, 30.0)).heard(), "+last -last");
    assert_eq!(screen.text("a.dial.sum"), "0.5");
    screen.assert_replays();
}
