//! Renaming an animation that animators pick by its name.

use serde_json::json;
use weft_engine::prelude::*;

use super::project;
use crate::support::{EditorWindow, Folder, Play, run};

const WORLD: &str = "{ entities: [{ id: 'hero', type: 'hero' },
    { components: { transform: { position: [0, 66] }, collider: { size: [4000, 100] } } }] }";

fn sheet(names: &[&str]) -> String {
    let animation = |(index, name)| format!("{name}: {{ frames: [{}, {}] }},", 2 * index, 2 * index + 1);
    let animations: String = names.iter().enumerate().map(animation).collect();
    format!("{{ image: 'assets/a.png', frame_size: [1, 1], animations: {{ {animations} }} }}")
}

/// A type `hero` with a sheet of `names`, and its subtype `ghost`, whose sheet has only `idle`.
fn game(names: &[&str], components: &str) -> Folder {
    let hero =
        format!("{{ components: {{ sprite: {{ image: 'assets/a.sheet.json' }}, animator: {{}}, {components} }} }}");
    let ghost = "{ extends: 'hero', components: { sprite: { image: 'assets/b.sheet.json' } } }";
    let (own, other) = (sheet(names), sheet(&["idle"]));
    let files = [
        ("assets/a.sheet.json", own.as_str()),
        ("assets/b.sheet.json", &other),
        ("entities/hero.json", &hero),
        ("entities/ghost.json", ghost),
        ("worlds/level.json", WORLD),
    ];
    project(&files, &[("assets/a.png", [16, 1])])
}

/// The hero's frame and mirroring in each tick, as it stands, goes both ways and jumps.
fn film(folder: &Folder) -> Vec<(f64, bool)> {
    let mut play = Play::with(&Engine::new(|_| {}), Files::read(folder.path()).unwrap());
    let shown = |play: &Play| (play.number("hero.sprite.frame"), play.is("hero.sprite.flip_x"));
    let mut film = play.trace(30, shown);
    for action in ["left", "jump", "right"] {
        film.extend(play.press(action).trace(25, shown));
        film.extend(play.release(action).trace(50, shown));
    }
    assert_eq!(play.faults(), [""; 0]);
    film
}

#[test]
fn the_game_plays_as_before_unless_a_warning_says_who_stops() {
    let (platformer, topdown) = ("platformer: {}", "topdown: {}");
    let cases: [(&[&str], _, _, _, _); 13] = [
        (&["idle"], "", "idle", "wobble", true),
        (&["idle", "run"], "", "run", "dart", true),
        (&["idle"], topdown, "idle", "wobble", true),
        (&["idle", "walk"], topdown, "idle", "wobble", true),
        (&["idle", "walk"], topdown, "walk", "stroll", true),
        (&["idle", "hurt"], "topdown: {}, knockback: {}", "idle", "wobble", true),
        (&["idle", "hurt"], "topdown: {}, knockback: {}", "hurt", "ouch", true),
        (&["idle", "walk_left"], topdown, "walk_left", "west", false),
        (&["idle", "run"], platformer, "idle", "wobble", true),
        (&["idle", "run"], platformer, "run", "walk", true),
        (&["idle", "run"], platformer, "run", "dart", false),
        (&["idle", "run", "jump"], platformer, "run", "dart", true),
        (&["idle", "run", "jump"], platformer, "jump", "hop", false),
    ];
    for (names, components, old, new, is_kept) in cases {
        let folder = game(names, components);
        let before = film(&folder);
        let old = format!("assets/a.sheet.json:{old}");
        let (status, _, warnings) = run("weft", &["rename", &folder.file(""), "animation", &old, new]);
        let outcome = (status, film(&folder) == before, !warnings.contains("hero stops playing"));
        assert_eq!(outcome, (0, is_kept, is_kept), "{old} of {names:?} with {components}: {warnings}");
    }
}

#[test]
fn the_dialog_names_the_types_and_a_subtype_with_another_sheet_keeps_its_picks() {
    let mut window = EditorWindow::on(game(&["idle", "jump"], "platformer: {}"));
    window.command("a.sheet").click("ListItem:jump").key("F2");
    assert!(!window.shows("stop playing"));
    assert!(window.key("Ctrl+A").type_text("hop").shows("hero will stop playing this animation"));
    assert!(!window.key("Ctrl+A").type_text("fall").shows("stop playing"));

    window.key("Escape").click("ListItem:idle").key("F2 Ctrl+A").type_text("wobble");
    assert!(window.shows("hero will play it as before") && !window.shows("stop playing"));
    let state = window.key("Enter").saved("entities/hero.json", "/components/animator/states/0");
    let conditions = json!([{ "field": "platformer.grounded", "value": true },
        { "field": "platformer.climbing", "value": false }, { "field": "platformer.move", "value": 0 }]);
    assert_eq!(state, json!({ "animation": "wobble", "if": conditions }));
    assert_eq!(
        window.folder.json("entities/ghost.json", "/components/animator"),
        json!({ "states": [], "face": false })
    );
    assert_eq!(window.folder.read("worlds/level.json"), WORLD);
}
