//! Input in the editor: Play's touch screen, typing, the view's setting, and renames.

use egui::{Event, PointerButton};
use serde_json::json;

use crate::support::{EditorWindow, Folder, run};

#[test]
fn play_simulates_a_touch_screen_with_the_mouse() {
    let world = "{ entities: [{ id: 'hero', components: { transform: { position: [99, 99] }, topdown: {} } }] }";
    let mut window = EditorWindow::open(&[("worlds/level.json", world)]);
    window.command("Simulate a touch screen").key("F5").frames(4);
    let corner = window.center_of("Game") + window.size_of("Game") * egui::vec2(-0.5, 0.5);
    let right_of_stick = corner + egui::vec2(120.0, -76.0);
    // Under the picture the stick stands higher.
    let is_steered = [0.0, 45.0, 90.0].into_iter().any(|lift| {
        let at = right_of_stick - egui::vec2(0.0, lift);
        let is_held =
            window.point(at).button(at, PointerButton::Primary, true).frames(3).game().held_input(0).held("right");
        window.button(at, PointerButton::Primary, false).frames(3);
        is_held
    });
    assert!(is_steered && !window.game().held_input(0).held("right"));
}

#[test]
fn typing_in_play_reaches_the_field_and_deletes_no_entity() {
    let world = "{ entities: [{ id: 'name', components: { transform: { position: [320, 180] }, text_field: {} } }] }";
    let mut window = EditorWindow::open(&[("worlds/level.json", world)]);
    window
        .click_world([320.0, 180.0])
        .key("F5")
        .frames(4)
        .event(Event::Text("Zoë!".into()))
        .key("Left Delete")
        .frames(4);
    assert_eq!(window.game().dump()["entities"][0]["components"]["text_field"]["value"], "Zoë");
}

#[test]
fn the_games_settings_let_the_view_fill_the_window() {
    let mut window = EditorWindow::open(&[]);
    window.command("Game settings").click("settings.fills_window").fill("settings.aspect.y", "2");
    assert_eq!(window.saved("game.json", "/aspect"), json!([1.33, 2]));
    assert_eq!(window.click("settings.fills_window").saved("game.json", "/aspect"), json!(null));
}

#[test]
fn actions_in_prompts_rows_and_touch_buttons_are_checked_and_follow_a_rename() {
    let world = |action: &str| {
        format!(
            "{{ entities: [{{ components: {{ text: {{ text: '{{key:{action}}}' }}, rebind: {{ action: '{action}' }},
            touch_controls: {{ buttons: [{{ action: '{action}' }}] }}, interactable: {{ prompt: '{{key}} {{key:{action}}}' }} }} }}] }}"
        )
    };
    let folder = Folder::new(&[
        ("game.json", "{ start: 'level', actions: { horn: ['H'] } }"),
        ("strings/en.ftl", "action-horn = Honk\ncontrol-h = Aitch\n"),
        ("worlds/level.json", &world("hron")),
    ]);
    let check = || run("weft", &["check", &folder.file("")]).2;
    assert_eq!(check().matches("there is no action `hron`").count(), 4, "{}", check());
    folder.write("worlds/level.json", world("horn"));
    assert!(!check().contains("warning:"), "{}", check());
    assert_eq!(run("weft", &["rename", &folder.file(""), "action", "horn", "bell"]).0, 0);
    assert_eq!(std::fs::read_to_string(folder.file("worlds/level.json")).unwrap().matches("bell").count(), 4);
    assert!(folder.read("strings/en.ftl").starts_with("action-bell = Honk"));
}
