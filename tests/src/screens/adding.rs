//! The editor gives an existing project the screens.

use weft_engine::prelude::*;

use super::player::at_title;
use crate::support::{EditorWindow, run};

const ADD: &str = "Add the ready-made screens";
const LEVEL: (&str, &str) = ("worlds/level.json", "{ entities: [{ components: { text: { text: '{@menu-back}' } } }] }");
const STRINGS: (&str, &str) = ("strings/en.ftl", "menu-back = Return");

#[test]
fn the_screens_come_beside_what_a_project_has() {
    let game = ("game.json", "{ start: 'level', components: { theme: { radius: 0, padding: [9, 9] } } }");
    let own = ("worlds/screens/pause.json", "{ entities: [] }");
    let mut window = EditorWindow::open(&[game, LEVEL, STRINGS, own]);
    assert!(window.command(ADD).shows("since this project has another of that name"));
    let theme = window.key("Escape").saved("game.json", "/components/theme");
    assert_eq!(
        (theme, window.folder.read(own.0)),
        (serde_json::json!({ "radius": 0, "padding": [9, 9] }), own.1.into())
    );
    let strings = window.folder.read(STRINGS.0);
    assert!(strings.starts_with("menu-back = Return\n\n") && strings.matches("menu-back ").count() == 1, "{strings}");
    assert_eq!(run("weft", &["check", &window.folder.file("")]).1, "0 errors, 0 warnings\n");
    let mut play = at_title(Files::read(window.folder.path()).unwrap(), Saves::default());
    assert_eq!(play.pick("new_game").tap("pause").pick("restart").pick("yes").screens(), "level");
}

#[test]
fn one_undo_takes_them_back() {
    let mut window = EditorWindow::open(&[LEVEL, STRINGS]);
    assert_eq!(
        window.command(ADD).key("Escape").saved("game.json", "/components/screens/pause_screen"),
        "screens/pause"
    );
    assert!(window.key("Ctrl+Z").saved("game.json", "").get("components").is_none());
    assert_eq!(window.folder.read(STRINGS.0), STRINGS.1);
    assert!(!window.folder.path().join("worlds/screens/title.json").exists());
}
