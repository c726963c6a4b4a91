//! Keys and clicks that arrive in one frame, as they do when frames are slow.

use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use serde_json::json;

use crate::support::EditorWindow;

const FILES: [(&str, &str); 2] = [
    ("entities/bat.json", "{ components: { health: { current: 3 }, sprite: {} } }"),
    ("worlds/level.json", "{ entities: [{ id: 'a', type: 'bat' }] }"),
];

fn press(key: Key, modifiers: Modifiers, text: Option<char>) -> Vec<Event> {
    let event = |pressed| Event::Key { key, physical_key: Some(key), pressed, repeat: false, modifiers };
    let mut events = vec![Event::ModifiersChanged(modifiers), event(true)];
    events.extend(text.map(|letter| Event::Text(letter.into())));
    events.extend([event(false), Event::ModifiersChanged(Modifiers::NONE)]);
    events
}

/// What a keyboard sends for words such as `Ctrl+T ghost Enter`. A word that starts with a capital is a key's name.
fn keys(words: &str) -> Vec<Event> {
    let mut events = Vec::new();
    for word in words.split(' ') {
        if word.starts_with(char::is_uppercase) {
            let (modifiers, name) =
                word.strip_prefix("Ctrl+").map_or((Modifiers::NONE, word), |name| (Modifiers::COMMAND, name));
            events.extend(press(Key::from_name(name).unwrap(), modifiers, None));
        } else {
            for letter in word.chars() {
                events.extend(press(Key::from_name(&letter.to_string()).unwrap(), Modifiers::NONE, Some(letter)));
            }
        }
    }
    events
}

fn click(pos: Pos2) -> Vec<Event> {
    let button =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
    vec![Event::PointerMoved(pos), button(true), button(false)]
}

#[test]
fn names_typed_straight_after_a_shortcut_reach_their_dialogs_and_run_no_shortcuts() {
    let mut window = EditorWindow::open(&FILES);
    // H, L, G and S would hide, lock, and switch the grid and the snapping.
    window
        .click("TreeItem:a")
        .at_once(keys("Ctrl+T ghouls Enter Ctrl+T slug Enter Ctrl+N halls Enter Ctrl+S"))
        .settle();
    for path in ["entities/ghouls.json", "entities/slug.json", "worlds/halls.json"] {
        assert!(window.folder.path().join(path).exists(), "{path}");
    }
    window.at_once(keys("Ctrl+K level Enter Ctrl+A Right Ctrl+S")).settle();
    assert_eq!(window.folder.json(FILES[1].0, "/entities/0/components/transform/position"), json!([1, 0]));
}

#[test]
fn a_rename_box_a_list_and_a_field_take_what_is_typed_with_the_click_that_opens_them() {
    let mut window = EditorWindow::open(&FILES);
    window.at_once([click(window.center_of("TreeItem:a")), keys("F2 goliath Enter")].concat()).settle();
    assert_eq!(window.entity("a", "/name"), "goliath");
    window.at_once([click(window.center_of("health.current")), keys("Ctrl+A 17 Enter")].concat()).settle();
    assert_eq!(window.entity("a", "/components/health/current"), 17);
    window.at_once([click(window.center_of("Add component")), keys("lifetime Enter Ctrl+S")].concat()).settle();
    assert_eq!(window.folder.json(FILES[1].0, "/entities/0/components/lifetime"), json!({}));
}

#[test]
fn copying_pasting_and_undoing_in_one_frame_keep_their_order() {
    let mut window = EditorWindow::open(&FILES);
    window.click("TreeItem:a").at_once(keys("Ctrl+C Ctrl+V Ctrl+V Ctrl+V Ctrl+Z Ctrl+S")).settle();
    assert_eq!(window.folder.json(FILES[1].0, "/entities").as_array().unwrap().len(), 3);
}

#[test]
fn any_steps_leave_the_same_files_whether_they_come_at_once_or_slowly() {
    const STEPS: [&str; 9] = [
        "Ctrl+T slug Enter Escape",
        "Ctrl+T flash Escape",
        "Ctrl+N halls Enter Escape",
        "Ctrl+K level Enter Ctrl+A",
        "Ctrl+K bat Enter Ctrl+D",
        "F2 ghost Enter Escape",
        "Down Right",
        "Ctrl+Z",
        "Ctrl+Y",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..3 {
        let steps = Vec::from_iter((0..8).map(|_| random.choice(STEPS).unwrap())).join(" ") + " Ctrl+S";
        let [mut fast, mut slow] = [(); 2].map(|()| EditorWindow::open(&FILES));
        fast.at_once(keys(&steps)).settle();
        for word in steps.split(' ') {
            slow.at_once(keys(word)).frames(8);
        }
        let [fast, slow] = [fast, slow].map(|window| {
            let root = window.folder.path();
            let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().flatten();
            let paths = entries.map(|entry| entry.path().strip_prefix(root).unwrap().display().to_string());
            let paths = paths.filter(|path| path.ends_with(".json") && path != "game.json" && path != "renames.json");
            Vec::from_iter(paths.map(|path| (window.folder.read(&path), path)))
        });
        assert_eq!(fast, slow, "{steps}");
    }
}
