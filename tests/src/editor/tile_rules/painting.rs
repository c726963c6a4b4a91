//! Which layer the tile tools change on a layer by rule, and its rows in the inspector.

use egui::{Modifiers, PointerButton, vec2};
use serde_json::{Value as Json, json};
use weft_engine::prelude::{IVec2, Tilemap};

use super::{ART, LEVEL, VALUES, assert_no_problems, at, cave, cells, click_tile};

#[test]
fn the_brush_is_ready_with_the_first_value_and_every_tool_works_on_the_source() {
    let mut window = cave(&[]);
    window.key("B").drag_world(at([0, 0]), at([2, 0]));
    assert!(window.shows("Value wall"));
    window.click("Value water").key("R").drag_world(at([0, 1]), at([2, 2])).key("E").click_world(at([1, 0]));
    window
        .hold(Modifiers::ALT)
        .click_world(at([0, 0]))
        .hold(Modifiers::NONE)
        .key("X N")
        .drag_world(at([0, 3]), at([2, 3]));
    window
        .click("Value water")
        .key("U")
        .click_world(at([1, 3]))
        .key("M")
        .drag_world(at([0, 2]), at([2, 2]))
        .key("Delete");
    window.drag_world(at([0, 3]), at([2, 3])).drag_world(at([0, 3]), at([1, 4]));
    let painted = cells(&mut window, "ground");
    let rows = ["0,0", "0,1", "0,2", "0,3", "0,4"].map(|row| painted[row].as_str().unwrap_or_default());
    assert_eq!(rows, ["0,0 . 0,0", "1,0 1,0 1,0", "", "", ". 1,0 1,0 1,0"]);
    assert_eq!([cells(&mut window, "look"), cells(&mut window, "sky")], [Json::Null, Json::Null]);
}

#[test]
fn a_tile_goes_over_the_result_even_while_the_source_is_selected_and_the_eraser_follows_the_brush() {
    let mut window = cave(&[]);
    click_tile(window.key("B").choose("Tile layer", "ground"), "Tile palette", [3, 2]).click_world(at([8, 8]));
    assert_eq!(cells(&mut window, "look"), json!({ "0,8": ". . . . . . . . 3,2" }));
    assert_eq!(window.entity("look", "/components/tilemap/tilesets"), json!([ART]));
    assert_eq!(window.entity("ground", "/components/tilemap/tilesets"), json!([VALUES]));

    let before = cells(&mut window, "ground");
    assert_eq!(cells(window.key("E").click_world(at([8, 8])), "ground"), before);
    assert!(cells(&mut window, "look").as_object().is_none_or(|runs| runs.is_empty()));
    assert_eq!(cells(window.key("T").click_world(at([8, 8])), "ground"), json!({ "0,9": ". . . . . . . . 0,0" }));
    // Each side of the switch keeps what it had, and a plain layer takes no value.
    window.click("Paint by hand").key("B").click_world(at([0, 0])).click("Paint values");
    window.choose("Tile layer", "sky").click_world(at([0, 0]));
    assert_eq!(
        [cells(&mut window, "look"), cells(&mut window, "sky")],
        [json!({ "0,0": "3,2" }), json!({ "0,0": "3,2" })]
    );
}

#[test]
fn by_hand_the_picker_takes_the_tiles_of_the_rules() {
    let mut window = cave(&[]);
    window.key("B T I").drag_world(at([8, 8]), at([8, 9])).click_world(at([0, 0]));
    assert_eq!(cells(&mut window, "look"), json!({ "0,0": "1,0", "0,1": "1,1" }));
}

#[test]
fn a_value_is_added_in_one_step_and_a_name_that_is_taken_is_refused() {
    let mut window = cave(&[]);
    window.key("B").click("Add a value").enter("water");
    assert!(window.shows("water") && window.shows("Name of the value"));
    window.key("Ctrl+A").type_text("лава").click("Sensor collision").click("Add the value").click_world(at([0, 0]));
    assert_eq!(cells(&mut window, "ground")["0,0"], "0,1023");
    let expected = json!({ "tags": ["лава"], "collision": "sensor", "image": "assets/values-лава.png" });
    assert_eq!(window.saved(VALUES, "/tiles/0,1023"), expected);
    assert_no_problems(&mut window);
    // The value in hand is gone after the undo, so the brush takes the first again.
    assert_eq!(cells(window.key("Ctrl+Z Ctrl+Z").click_world(at([0, 0])), "ground")["0,0"], "0,0");
    assert!(!window.folder.path().join("assets/values-лава.png").exists());
}

#[test]
fn a_click_on_a_rules_tile_selects_its_layer_and_one_beside_it_does_not() {
    let mut window = cave(&[]);
    assert!(!window.click_world(at([9, 9])).shows("auto_tiles section"));
    assert!(window.click_world(at([8, 9])).shows("auto_tiles section"));
}

#[test]
fn a_fill_stays_inside_the_edge() {
    let mut window =
        cave(&[("worlds/level.json", &LEVEL.replace("source: 'ground'", "source: 'ground', size: [3, 2]"))]);
    let painted = cells(window.key("U").click_world(at([1, 1])), "ground");
    assert_eq!(
        [&painted["0,0"], &painted["0,1"], &painted["0,2"]],
        [&json!("0,0 0,0 0,0"), &json!("0,0 0,0 0,0"), &Json::Null]
    );
}

#[test]
fn a_stroke_in_the_paused_game_reaches_the_game_and_the_file() {
    let mut window = cave(&[]);
    window.key("B F5").frames(5).key("F9").click("Value water");
    let scale = (window.size_of("Game") / vec2(640.0, 360.0)).min_elem();
    window.click_at(window.center_of("Game") + vec2(8.0 - 320.0, 40.0 - 180.0) * scale, PointerButton::Primary);
    let world = window.game().world();
    let running = world.get::<Tilemap>(world.find("ground").unwrap()).unwrap().cells.get(IVec2::new(0, 2));
    assert_eq!(running, "1,0".parse().ok());
    assert_eq!(cells(&mut window, "ground")["0,2"], "1,0");
}

#[test]
fn options_are_ticked_and_kept_cells_are_counted_and_dropped() {
    let kept = "source: 'ground', kept: [{ cell: [1, 1] }, { cell: [2, 1] }]";
    let mut window = cave(&[("worlds/level.json", &LEVEL.replace("source: 'ground'", kept))]);
    assert!(window.command("look").click("Option summer").shows("2 cells"));
    let layer = window.click("Drop the kept cells").entity("look", "/components/auto_tiles");
    assert_eq!((&layer["options"], &layer["kept"]), (&json!(["summer"]), &Json::Null));
    assert!(window.click("Edit the rules").shows("Preview of the rules"));
}

#[test]
fn a_tile_is_made_upright_in_its_tileset() {
    let mut window = cave(&[]);
    click_tile(window.command("art.tileset"), "Tiles of the set", [2, 1]).choose("tile.sorting", "upright");
    assert!(window.fill("tile.rows_to_foot", "2").shows("stands with the tile 2 rows below it"));
    assert_eq!(window.saved(ART, "/tiles/2,1"), json!({ "sorting": "upright", "rows_to_foot": 2 }));
}
