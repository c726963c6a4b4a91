//! The posed viewport and inspector, and edits that become keys.

use serde_json::json;
use weft_engine::prelude::Transform;

use super::{FILE, OPEN, in_first_row, is_level_untouched, keys_of, sheet};
use crate::support::{EditorWindow, partly_seen_world};

#[test]
fn scrubbing_poses_the_viewport_and_the_inspector_and_changes_no_document() {
    let mut window = sheet();
    let on_ruler = egui::pos2(in_first_row(&window, 0.5).x, window.center_of("Ruler").y);
    window.drag(window.center_of("Ruler"), on_ruler);
    assert!(window.shows("Previewing the sequence open at 0.5 s"));
    assert!(!window.click_world([100.0, 100.0]).shows("transform.position.x"), "it is not picked where it rests");
    assert_eq!(window.click_world([200.0, 100.0]).value("transform.position.x"), "200");
    assert_eq!(window.click("End preview").value("transform.position.x"), "100");
    assert!(!window.click_world([200.0, 100.0]).shows("transform.position.x"));
    assert!(is_level_untouched(&mut window) && window.folder.read(FILE) == OPEN);
}

#[test]
fn the_pose_goes_with_the_panel_and_with_play() {
    let mut window = sheet();
    window.fill("Playhead", "1").click("Record keys").command("Show the matrix");
    assert_eq!(window.value("transform.position.x"), "100");
    assert!(window.command("Show the dope sheet").shows("Previewing"), "it no longer records");
    window.key("F5 F8");
    assert!(!window.shows("Previewing") && window.value("transform.position.x") == "100");
}

#[test]
fn recording_makes_tracks_from_the_inspector_and_the_viewport_and_leaves_the_world_alone() {
    let mut window = sheet();
    window.fill("Playhead", "1.5").click("Record keys");
    assert!(window.shows("Recording into the sequence open at 1.5 s"));
    window.click("TreeItem:gate").fill("transform.rotation", "45").fill("transform.rotation", "90");
    window.drag_world([300.0, 200.0], [396.0, 200.0]);
    assert_eq!(keys_of(&mut window, 2), json!([[0, 0], [1.5, 90]]));
    let moved = keys_of(&mut window, 3);
    assert!(
        moved[0] == json!([0, [300, 200]]) && moved[1][0] == 1.5 && moved[1][1][0].as_f64() > Some(380.0),
        "{moved}"
    );
    assert_eq!(
        (window.saved(FILE, "/tracks/3/target"), window.saved(FILE, "/tracks/4")),
        (json!({ "id": "gate" }), json!(null))
    );
    assert!(is_level_untouched(&mut window));
    assert_eq!(window.key("Ctrl+Z Ctrl+Z Ctrl+Z Ctrl+S").folder.read(FILE), OPEN);
}

#[test]
fn without_recording_an_animated_field_gets_a_key_and_any_other_is_edited_as_ever() {
    let mut window = sheet();
    window.fill("Playhead", "0.5").fill("transform.position.y", "40");
    assert!(window.shows("Keyed transform.position at 0.5 s") && window.value("transform.position.y") == "40");
    window.click_world([200.0, 40.0]).key("ArrowDown");
    assert_eq!(keys_of(&mut window, 0), json!([[0, [100, 100]], [0.5, [200, 41]], [1, [300, 100]]]));
    assert!(is_level_untouched(&mut window));
    window.fill("transform.rotation", "10");
    assert_eq!(window.entity("chest", "/components/transform"), json!({ "position": [100, 100], "rotation": 10 }));
}

#[test]
fn a_drag_keys_the_animated_axis_and_never_writes_its_pose_to_the_world() {
    let mut window = super::sheet_with(
        "{ tracks: [{ id: 'x', field: 'transform.position.x', keys: [{ time: 0, value: 100 }, { time: 1, value: 208 }] }] }",
    );
    window.fill("Playhead", "1").click_world([208.0, 100.0]).key("S").drag_world([208.0, 100.0], [240.0, 150.0]);
    assert_eq!(keys_of(&mut window, 0), json!([[0, 100], [1, 240]]));
    assert_eq!(window.position("chest"), json!([100, 150]));
}

#[test]
fn the_key_button_makes_a_track_and_adds_and_removes_keys() {
    let mut window = sheet();
    window.fill("Playhead", "0.5").click("Key transform.position").click("Key transform.rotation");
    assert_eq!(keys_of(&mut window, 0), json!([[0, [100, 100]], [0.5, [200, 100]], [1, [300, 100]]]));
    assert_eq!(keys_of(&mut window, 2), json!([[0, 0], [0.5, 0]]));
    window.click("Key transform.position");
    assert_eq!(keys_of(&mut window, 0), json!([[0, [100, 100]], [1, [300, 100]]]));
}

#[test]
fn a_key_that_is_changed_during_play_reaches_the_running_game() {
    let mut window = sheet();
    window.key("F5 F9").click("Key chest transform.position at 1 s").fill("key.value.y", "20").key("F9").frames(90);
    let world = window.game().world();
    assert_eq!(world.get::<Transform>(world.find("chest").unwrap()).unwrap().position.to_array(), [300.0, 20.0]);
}

#[test]
fn a_preview_at_rest_does_not_repaint() {
    let mut window = sheet();
    window.fill("Playhead", "0.5").click("Record keys").point(egui::pos2(1000.0, 2.0)).frames(120);
    assert!(!window.harness.ctx.has_requested_repaint(), "{:?}", window.harness.ctx.repaint_causes());
}

#[test]
fn entities_out_of_sight_add_nothing_to_the_allocations_of_recording_and_scrubbing() {
    let allocations = |count: usize| {
        let mut window = EditorWindow::on_files(&partly_seen_world(100, count));
        window.click_world([50.0, 20.0]).click("Animate it in the dope sheet").click("Record keys");
        window.fill("Playhead", "1").fill("transform.position.y", "60");
        let measured = allocation_counter::measure(|| {
            window.fill("Playhead", "0.5").fill("transform.position.y", "90").key("Ctrl+Z");
        });
        assert_eq!(window.value("transform.position.y"), "40");
        measured.count_total
    };
    let (small, large) = (allocations(2_000), allocations(12_000));
    assert!(large < small + 5_000, "{small} and {large}");
}
