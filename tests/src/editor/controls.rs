//! What a running game gets of the window's keys, mouse and focus.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};

use crate::support::EditorWindow;

const EAR: &str = r#"fn on_pressed(msg) {
        if msg.action == "click" { this.ear.heard += if pointer_view().x < 320.0 { "west " } else { "east " }; }
        if msg.action == "right" { this.ear.heard += "down "; }
    }
    fn on_released(msg) { if msg.action == "right" { this.ear.heard += "up "; } }"#;

fn playing() -> EditorWindow {
    let mut window = EditorWindow::open(&[
        ("components/ear.json", "{ fields: { heard: { type: 'text' } } }"),
        ("components/ear.rhai", EAR),
        ("worlds/level.json", "{ entities: [{ id: 'ear', components: { ear: {} } }] }"),
    ]);
    window.key("F5");
    window
}

/// All the events arrive in one frame.
fn heard_after(window: &mut EditorWindow, events: impl IntoIterator<Item = Event>) -> String {
    window.harness.input_mut().events.extend(events);
    window.frames(8).game().dump()["entities"][0]["components"]["ear"]["heard"].as_str().unwrap().trim().into()
}

fn click(pos: Pos2) -> [Event; 2] {
    let button = PointerButton::Primary;
    let modifiers = Modifiers::NONE;
    [true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers })
}

#[test]
fn each_click_or_tap_acts_where_it_is() {
    let mut window = playing();
    let [west, east] = [-100.0, 100.0].map(|x| window.center_of("Game") + vec2(x, 0.0));
    window.point(west).settle();
    assert_eq!(heard_after(&mut window, click(east).into_iter().chain([Event::PointerGone])), "east");
    assert_eq!(heard_after(&mut window, click(west).into_iter().chain([Event::PointerMoved(east)])), "east west");
    let burst = [click(east), click(west)].concat().into_iter().chain([Event::PointerMoved(Pos2::ZERO)]);
    assert_eq!(heard_after(&mut window, burst), "east west east west");
}

#[test]
fn keys_are_let_go_if_the_focus_left_and_came_back_between_two_frames() {
    let mut window = playing();
    window.set_key(Key::ArrowRight, true).settle();
    assert_eq!(heard_after(&mut window, [false, true].map(Event::WindowFocused)), "down up");
}

#[test]
fn a_key_that_is_released_while_another_tab_hides_the_game_does_not_stick() {
    let mut window = playing();
    let tab = |world| format!("\u{e0e8}  {world}");
    window
        .key("Ctrl+N")
        .enter("cave")
        .key("Ctrl+S")
        .click(&tab("level"))
        .set_key(Key::ArrowRight, true)
        .click(&tab("cave"));
    assert_eq!(heard_after(&mut window, []), "down");
    window.set_key(Key::ArrowRight, false).click(&tab("level"));
    assert_eq!(heard_after(&mut window, []), "down up");
}

#[test]
#[cfg(target_os = "linux")]
fn playing_again_starts_no_more_gamepad_threads() {
    use weft_engine::content::Playtest;
    use weft_engine::sim::{Recording, RecordingLevel};
    use weft_engine::view::GameView;

    const PLAYS: usize = 100;
    let program = crate::support::Play::world("").game().program().clone();
    let gamepad_threads = || {
        let names = std::fs::read_dir("/proc/self/task").unwrap().flatten().map(|task| task.path().join("comm"));
        names.filter(|name| std::fs::read_to_string(name).is_ok_and(|name| name.starts_with("gilrs"))).count()
    };
    let before = gamepad_threads();
    for _ in 0..PLAYS {
        GameView::new(Recording::start(&program, Playtest::default(), RecordingLevel::Nothing).unwrap());
    }
    // Tests on other threads may start a few meanwhile.
    assert!(gamepad_threads() < before + PLAYS);
}
