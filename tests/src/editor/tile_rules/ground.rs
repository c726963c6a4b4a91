//! A source and its layers by rule as one piece of ground, and the tiles by hand that travel with its values.

use egui::vec2;
use serde_json::{Value as Json, json};

use super::{ART, LEVEL, RULES_PATH, assert_no_problems, at, cave, cells};
use crate::support::EditorWindow;

const WORLD: &str = "worlds/level.json";

/// [`LEVEL`] with a second layer by rule, `moss`, and with a parent for some of the layers.
fn nested(parents: &[(&str, &str)]) -> EditorWindow {
    let moss = format!(
        "id: 'moss', components: {{ tilemap: {{}}, auto_tiles: {{ rules: '{RULES_PATH}', source: 'ground' }} }} }}, {{ id: 'sky'"
    );
    let mut level = LEVEL.replace("id: 'sky'", &moss);
    for (child, parent) in parents {
        level = level.replace(&format!("id: '{child}'"), &format!("id: '{child}', parent: '{parent}'"));
    }
    cave(&[(WORLD, &level)])
}

/// [`LEVEL`] with a tile by hand on the upper wall.
fn decorated() -> EditorWindow {
    let own = format!("tilemap: {{ tilesets: ['{ART}'], cells: {{ '0,8': '. . . . . . . . 3,2' }} }}, auto_tiles");
    cave(&[(WORLD, &LEVEL.replace("tilemap: {}, auto_tiles", &own)), ("worlds/den.json", "{ entities: [] }")])
}

fn ids(window: &mut EditorWindow) -> Vec<Json> {
    window.saved(WORLD, "/entities").as_array().unwrap().iter().map(|entity| entity["id"].clone()).collect()
}

#[test]
fn a_move_takes_each_layer_along_once_whatever_is_a_child_of_what() {
    let families: [&[_]; 5] = [
        &[],
        &[("look", "ground")],
        &[("ground", "look")],
        &[("ground", "moss"), ("look", "ground")],
        &[("moss", "sky"), ("sky", "look")],
    ];
    for parents in families {
        let mut window = nested(parents);
        window.click("TreeItem:ground").key("ArrowRight ArrowRight").command("look").key("ArrowDown");
        for id in ["ground", "look", "moss"] {
            let is_child = parents.iter().any(|(child, _)| *child == id);
            assert_eq!(window.position(id), if is_child { Json::Null } else { json!([2, 1]) }, "{id} of {parents:?}");
        }
    }
}

#[test]
fn a_drag_and_the_handles_move_turn_and_scale_the_source_too() {
    for parents in [&[][..], &[("look", "ground")]] {
        let mut window = nested(parents);
        window.click("TreeItem:moss").drag_world(at([8, 9]), at([10, 9]));
        assert_eq!([window.position("ground"), window.position("moss")], [json!([32, 0]), json!([32, 0])]);
        window.key("Ctrl+Z").drag_world([136.0, 160.0], [136.0, 192.0]);
        let pose = |window: &mut EditorWindow, id| window.entity(id, "/components/transform");
        assert_eq!(pose(&mut window, "ground")["scale"], json!([1, 2]));
        assert_eq!(pose(&mut window, "ground"), pose(&mut window, "moss"));
        let handle = window.key("Ctrl+Z").world([136.0, 128.0]) - vec2(0.0, 22.0);
        window.drag(handle, handle + vec2(60.0, 0.0));
        assert!(pose(&mut window, "ground")["rotation"].is_number());
        assert_eq!(pose(&mut window, "ground"), pose(&mut window, "moss"));
        assert_eq!(pose(&mut window, "look").is_null(), !parents.is_empty());
    }
}

#[test]
fn a_duplicate_or_a_paste_has_its_own_source_and_leaves_the_original_in_place() {
    for keys in ["Ctrl+D", "Ctrl+C Ctrl+V"] {
        let mut window = cave(&[]);
        let all = window.click("TreeItem:look").key(keys).saved(WORLD, "/entities");
        assert_eq!(all[4]["components"]["auto_tiles"]["source"], all[3]["id"], "{keys}");
        assert_eq!(all[3]["components"]["transform"], all[4]["components"]["transform"]);
        assert_eq!(window.position("ground"), Json::Null);
    }
}

#[test]
fn layers_go_with_their_source_and_a_hidden_source_with_its_last_layer() {
    let mut window = nested(&[]);
    assert!(window.click("TreeItem:ground").key("Delete").shows("Deleted 2 entities too"));
    assert_eq!(ids(&mut window), ["sky"]);
    assert_eq!(
        ids(window.key("Ctrl+Z").click("TreeItem:sky").click("TreeItem:moss").key("Delete")),
        ["ground", "look", "sky"]
    );
    assert_eq!(ids(window.click("TreeItem:look").key("Delete")), ["sky"]);
}

#[test]
fn tiles_by_hand_move_with_the_values_and_the_box_follows_undo_and_redo() {
    let mut window = decorated();
    window.key("M Ctrl+A").drag_world(at([8, 8]), at([1, 2]));
    assert_eq!(cells(&mut window, "look"), json!({ "0,2": ". 3,2" }));
    assert_eq!(cells(window.key("Ctrl+Z Ctrl+Y Ctrl+D"), "look"), json!({ "0,2": ". 3,2 3,2" }));
    window.key("Ctrl+Z Ctrl+Z").drag_world(at([8, 8]), at([0, 0]));
    assert_eq!(cells(&mut window, "look"), json!({ "0,0": "3,2" }));
    assert_eq!(cells(&mut window, "ground"), json!({ "0,0": "0,0", "0,1": "0,0" }));
}

#[test]
fn tiles_by_hand_are_cut_pasted_and_kept_with_the_values() {
    let mut window = decorated();
    window.key("M Ctrl+A").click("Keep the stamp").enter("post").key("Ctrl+X");
    assert!(cells(&mut window, "look").as_object().is_none_or(|runs| runs.is_empty()));
    window.click("Stamp post").key("Y").click_world(at([0, 0]));
    assert_eq!(cells(&mut window, "look"), json!({ "0,1": "3,2y" }));
    window.command("den");
    window.point(window.center_of("Viewport of den")).key("Ctrl+V");
    assert!(window.saved("worlds/den.json", "/entities/1/components/tilemap/cells").to_string().contains("3,2"));

    window.command("art.tileset").click(&format!("Rename asset {ART}")).enter("assets/new.tileset.json");
    let kept = window.saved("assets/stamps/post.stamp.json", "/by_hand/look/tilemap/tilesets");
    assert_eq!(kept, json!(["assets/new.tileset.json"]));
    assert_no_problems(&mut window);
}

#[test]
fn another_world_gets_the_ids_the_components_and_the_seed() {
    let level = LEVEL
        .replace("id: 'ground', components: {", "id: 'ground', components: { diggable: {},")
        .replace("source: 'ground'", "source: 'ground', seed: 7, size: [9, 9]");
    for (den, id) in [("", "ground"), ("{ id: 'ground' }", "ground_2")] {
        let den = format!("{{ entities: [{den}] }}");
        let mut window = cave(&[(WORLD, &level), ("worlds/den.json", &den), ("components/diggable.json", "{}")]);
        window.command("den").command("New layer by rule").choose("As in another world…", "level");
        let all = window.saved("worlds/den.json", "/entities");
        let [.., source, layer] = &all.as_array().unwrap()[..] else { panic!("{all}") };
        assert_eq!([&source["id"], &layer["id"]], [id, "look"]);
        assert_eq!(source["components"]["diggable"], json!({}));
        assert_eq!(layer["components"]["auto_tiles"], json!({ "rules": RULES_PATH, "source": id, "seed": 7 }));
    }
}

#[test]
fn a_drag_in_the_paused_game_takes_the_source_along() {
    let mut window = cave(&[]);
    window.key("F5").frames(5).key("F9").click("TreeItem:look");
    let scale = (window.size_of("Game") / vec2(640.0, 360.0)).min_elem();
    let from = window.center_of("Game") + vec2(136.0 - 320.0, 152.0 - 180.0) * scale;
    let moved = window.drag(from, from + vec2(64.0, 0.0) * scale).position("look");
    assert!(moved.is_array());
    assert_eq!(window.position("ground"), moved);
}

#[test]
fn a_type_gets_layers_as_in_a_world() {
    let mut window = cave(&[("entities/raft.json", "{ components: { transform: {} } }")]);
    window
        .command("raft")
        .command("Edit its type")
        .command("New layer by rule")
        .choose("As in another world…", "level");
    let children = window.saved("entities/raft.json", "/children");
    assert!(children["look"]["components"]["auto_tiles"]["source"].as_str().unwrap().ends_with("ground"), "{children}");
    assert_no_problems(&mut window);
}
