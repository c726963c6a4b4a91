//! Selecting, moving, copying and changing keys.

use egui::{Key, Modifiers, PointerButton, vec2};
use serde_json::json;

use super::{FILE, OPEN, in_first_row, is_level_untouched, keys_of, sheet, sheet_with};

const FIRST: &str = "Key chest transform.position at 0 s";
const SECOND: &str = "Key chest transform.position at 1 s";
const LID: &str = "Key lid transform.rotation at 1 s";

#[test]
fn a_drag_moves_a_key_to_a_step_and_one_undo_restores_every_byte() {
    let mut window = sheet();
    window.drag(in_first_row(&window, 1.0), in_first_row(&window, 1.51));
    assert_eq!(keys_of(&mut window, 0), json!([[0, [100, 100]], [1.5, [300, 100]]]));
    assert_eq!(window.key("Ctrl+Z Ctrl+S").folder.read(FILE), OPEN);
}

#[test]
fn a_drag_loses_no_key_that_it_passes_and_replaces_the_one_that_it_ends_on() {
    let mut window = sheet();
    let [start, other, end] = [0.0, 1.0, 1.5].map(|time| in_first_row(&window, time));
    window.begin_drag(start, other).point(end).frames(2).button(end, PointerButton::Primary, false).settle();
    assert_eq!(keys_of(&mut window, 0), json!([[1, [300, 100]], [1.5, [100, 100]]]));
    window.drag(end, other);
    assert_eq!(keys_of(&mut window, 0), json!([[1, [100, 100]]]));
}

#[test]
fn escape_cancels_a_drag_and_a_key_beyond_the_end_lengthens_the_sequence() {
    let mut window = sheet();
    let [from, to] = [1.0, 2.1].map(|time| in_first_row(&window, time));
    window.begin_drag(from, to).set_key(Key::Escape, true).set_key(Key::Escape, false);
    window.button(to, PointerButton::Primary, false).settle();
    assert_eq!(window.key("Ctrl+S").folder.read(FILE), OPEN);
    assert_eq!(window.drag(from, to).saved(FILE, "/length"), json!(2.1));
}

#[test]
fn a_box_and_shift_select_keys_and_delete_leaves_the_selected_entity_alone() {
    let mut window = sheet();
    let (from, to) = (window.center_of(SECOND) - vec2(30.0, 4.0), window.center_of(LID) + vec2(30.0, 4.0));
    assert!(window.drag(from, to).shows("2 keys"));
    assert!(window.hold(Modifiers::SHIFT).click(FIRST).hold(Modifiers::NONE).shows("3 keys"));
    window.key("Delete");
    assert_eq!((keys_of(&mut window, 0), keys_of(&mut window, 1)), (json!([]), json!([[2, 90]])));
    window.key("Delete Ctrl+D Ctrl+X H ArrowDown");
    assert!(is_level_untouched(&mut window));
    window.click("TreeItem:gate").key("Delete");
    assert_eq!(window.entity("gate", ""), json!(null));
}

#[test]
fn keys_are_pasted_and_duplicated_at_the_playhead() {
    let mut window = sheet();
    let text = window.click(FIRST).copy();
    window.fill("Playhead", "1.5").paste(&text).fill("Playhead", "2").click(SECOND).key("Ctrl+D");
    assert_eq!(keys_of(&mut window, 0), json!([[0, [100, 100]], [1, [300, 100]], [1.5, [100, 100]], [2, [300, 100]]]));
    assert!(window.paste("no keys").shows("The clipboard holds no keys"));

    let mut empty = sheet_with("{ tracks: [] }");
    empty.fill("Playhead", "0.5").paste(&text);
    assert_eq!(empty.saved(FILE, "/tracks/0/field"), "transform.position");
    assert_eq!(keys_of(&mut empty, 0), json!([[0.5, [100, 100]]]));
}

#[test]
fn the_form_sets_the_time_the_value_and_the_easing() {
    let mut window = sheet();
    window.click(LID).fill("key.value", "-20").fill("key.time", "0.25").click("Easing").click("Ease back out");
    assert_eq!(window.saved(FILE, "/tracks/1/keys/0"), json!({ "time": 0.25, "value": -20, "ease": "back_out" }));
    window.click("As at the start");
    assert_eq!(window.saved(FILE, "/tracks/1/keys/0"), json!({ "time": 0.25, "ease": "back_out" }));
}

#[test]
fn a_new_key_keeps_the_value_that_the_track_has_there_and_the_playhead_steps_between_keys() {
    let mut window = sheet();
    window.double_click_at(in_first_row(&window, 0.5));
    assert_eq!(keys_of(&mut window, 0), json!([[0, [100, 100]], [0.5, [200, 100]], [1, [300, 100]]]));
    assert!(window.key("Period Period").shows("sequence open at 1 s"));
    assert!(window.key("Comma").shows("sequence open at 0.5 s"));
    window.key("Escape End ArrowLeft K");
    let added = keys_of(&mut window, 1)[1].clone();
    assert!(added[0] == 1.95 && (added[1].as_f64().unwrap() - 85.5).abs() < 1e-3, "{added}");
}

#[test]
fn five_hundred_keys_move_together() {
    let keys = Vec::from_iter((0..500).map(|key| json!({ "time": f64::from(key) / 10.0, "value": key % 7 })));
    let mut window =
        sheet_with(&json!({ "tracks": [{ "id": "a", "field": "transform.rotation", "keys": keys }] }).to_string());
    window.click("Keys").key("Ctrl+A Shift+ArrowRight");
    let moved = keys_of(&mut window, 0);
    assert_eq!((&moved[0], &moved[499], &moved[500]), (&json!([0.5, 0]), &json!([50.4, 2]), &json!(null)));
}

#[test]
fn seeded_clicks_drags_and_keys_in_the_sheet_panic_nothing_and_undo_to_the_same_bytes() {
    let mut random = fastrand::Rng::with_seed(23);
    let mut window = sheet();
    let (center, size) = (window.center_of("Keys"), window.size_of("Keys"));
    let keys =
        ["K", "C", "Delete", "Ctrl+D", "Ctrl+A", "Period", "ArrowLeft", "Shift+ArrowRight", "Ctrl+Z", "Escape", "F"];
    for _ in 0..60 {
        let mut point = || center + vec2((random.f32() - 0.5) * size.x, random.f32() * 90.0 - size.y / 2.0 + 1.0);
        let (from, to) = (point(), point());
        window.drag(from, to).key(keys[random.usize(..keys.len())]);
    }
    window.key(&["Ctrl+Z"; 80].join(" "));
    assert_eq!(window.key("Ctrl+S").folder.read(FILE), OPEN);
}
