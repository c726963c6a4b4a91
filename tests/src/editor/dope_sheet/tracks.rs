//! Making and opening sequences, and their tracks.

use serde_json::json;

use super::{FILE, keys_of, sheet, sheet_with};
use crate::support::{EditorWindow, run};

#[test]
fn one_click_makes_a_sequence_that_the_entity_plays_and_one_undo_takes_both_back() {
    let level = "{ entities: [{ name: 'old gate', components: { sprite: {} } }] }";
    let mut window = EditorWindow::open(&[("worlds/level.json", level)]);
    window.click("TreeItem:old gate").click("Animate it in the dope sheet");
    let path = "assets/sequences/old_gate.sequence.json";
    assert_eq!(window.saved("worlds/level.json", "/entities/0/components/sequencer/sequence"), path);
    assert!(window.shows("Previewing the sequence old_gate at 0 s"));
    assert_eq!(run("weft", &["check", window.folder.path().to_str().unwrap(), "--strict"]).0, 0);
    assert_eq!(window.key("Ctrl+Z Ctrl+S").folder.read("worlds/level.json"), level);
    assert!(!window.folder.path().join(path).exists() && !window.shows("Previewing"));
}

#[test]
fn a_sequence_opened_from_its_file_is_previewed_on_what_plays_it() {
    let mut window = EditorWindow::open(&[("entities/chest.json", super::CHEST), (FILE, super::OPEN)]);
    window.command("Show the dope sheet").choose("Open a sequence", "open");
    assert!(window.shows("Viewport of chest") && window.shows("Previewing the sequence open"));
    window.fill("Playhead", "2").click("Track lid transform.rotation");
    assert_eq!(window.value("transform.rotation"), "90 °");
}

#[test]
fn tracks_are_added_for_children_other_entities_messages_and_held_input() {
    let mut window = sheet_with("{ length: 2, tracks: [] }");
    window.choose("Add track", "lid sprite.color").fill("Playhead", "0.5").choose("Add track", "gate position.y");
    window.choose("Add track", "gate: messages").fill("key.message", "open").choose("Add track", "Held input");
    let mut tracks = window.saved(FILE, "/tracks");
    for track in tracks.as_array_mut().unwrap() {
        assert!(track.as_object_mut().unwrap().remove("id").is_some());
    }
    let wanted = json!([
        { "target": { "child": "lid" }, "field": "sprite.color", "keys": [{ "time": 0, "value": "#ffffff" }] },
        { "target": { "id": "gate" }, "field": "transform.position.y", "keys": [{ "time": 0, "value": 200 }, { "time": 0.5, "value": 200 }] },
        { "kind": "message", "target": { "id": "gate" }, "keys": [{ "time": 0.5, "message": "open" }] },
        { "kind": "hold_input", "keys": [{ "time": 0.5, "seconds": 1.5 }] },
    ]);
    assert_eq!(tracks, wanted);
}

#[test]
fn a_track_that_lacks_its_target_or_field_says_why_and_can_be_mended_or_deleted() {
    let mut window = sheet_with(
        "{ tracks: [{ id: 'a', target: { child: 'lock' }, field: 'transform.rotation', keys: [{ time: 0, value: 5 }] },
                    { id: 'b', field: 'camera.zoom', keys: [] }, { id: 'c', field: 'sprite.colour', keys: [] }] }",
    );
    assert!(window.click("Track chest camera.zoom").shows("chest has no camera.zoom"));
    assert!(window.click("Track chest sprite.colour").shows("has no field colour"));
    window.choose("Field of the track", "sprite.color");
    assert!(window.click("Track its child lock transform.rotation").shows("chest has no child called lock"));
    assert!(!window.choose("Target of the track", "gate").shows("has no child"));
    window.click("Track chest camera.zoom").key("Delete");
    let tracks = window.saved(FILE, "/tracks");
    assert_eq!(
        (&tracks[0]["target"], &tracks[1]["field"], &tracks[2]),
        (&json!({ "id": "gate" }), &json!("sprite.color"), &json!(null))
    );
}

#[test]
fn a_track_made_relative_looks_as_it_did_and_records_offsets() {
    let mut window = sheet();
    window.click("Track chest transform.position").click("Relative").fill("Playhead", "0.5");
    assert_eq!(window.value("transform.position.x"), "200");
    window.fill("transform.position.y", "90");
    assert_eq!(keys_of(&mut window, 0), json!([[0, [0, 0]], [0.5, [100, -10]], [1, [200, 0]]]));
}

#[test]
fn the_length_and_the_loop_mode_are_set_and_playing_stops_or_goes_round() {
    let mut window = sheet();
    window.fill("Length of the sequence", "0.5").key("Space").frames(40);
    assert!(window.shows("sequence open at 0.5 s"));
    window.choose("Loop mode", "Loop").key("Space").frames(40).key("Space");
    assert!(!window.shows("sequence open at 0.5 s") && window.shows("sequence open at 0."));
    assert_eq!((window.saved(FILE, "/length"), window.saved(FILE, "/loop")), (json!(0.5), json!("loop")));
}

#[test]
fn a_track_of_the_camera_names_no_entity_and_a_new_track_is_scrolled_to() {
    let level = super::LEVEL.replace("sprite: { size", "camera: { zoom: 2 }, sprite: { size");
    let tracks = Vec::from_iter((0..60).map(|id| json!({ "id": format!("t{id}"), "kind": "message" })));
    let sequence = json!({ "tracks": tracks }).to_string();
    let files = [("worlds/level.json", level.as_str()), ("entities/chest.json", super::CHEST), (FILE, &sequence)];
    let mut window = EditorWindow::open(&files);
    window.click("TreeItem:chest").click("Animate it in the dope sheet").choose("Add track", "the camera zoom");
    assert!(window.shows("Track the camera camera.zoom"));
    assert_eq!((window.saved(FILE, "/tracks/60/target"), keys_of(&mut window, 60)), (json!("camera"), json!([[0, 2]])));
}
