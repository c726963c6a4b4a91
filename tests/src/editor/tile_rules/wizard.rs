//! The wizard that makes rules from a template.

use serde_json::{Value as Json, json};
use weft_engine::features::BoundRules;
use weft_engine::prelude::*;

use super::{ART, ART_SIZE, RULES_PATH, assert_no_problems, at, cave, cell_of, cells, click_tile, project};
use crate::support::EditorWindow;

const IMAGE: &str = "Tiles of the template";

/// The tiles that the rules give the last layer of `level`, from cell 0,0 on.
fn placed<const N: usize>(window: &mut EditorWindow, columns: i32) -> [String; N] {
    let entities = window.saved("worlds/level.json", "/entities");
    let program = Engine::new(|_| {}).load(&Files::open(window.folder.path()).unwrap());
    let game = Game::new(&program, &Start::in_world("level")).unwrap();
    let layer = game.world().find(entities.as_array().unwrap().last().unwrap()["id"].as_str().unwrap()).unwrap();
    let rules = BoundRules::of(game.world(), &program, layer).unwrap();
    let word = |x, y| rules.tiles_on(IVec2::new(x, y)).last().map_or(".".into(), |placed| placed.tile.to_string());
    std::array::from_fn(|y| Vec::from_iter((0..columns).map(|x| word(x, y as i32))).join(" "))
}

#[test]
fn from_nothing_one_step_makes_the_layers_and_the_files_and_the_brush_is_ready() {
    let mut window = EditorWindow::on(project(&[]));
    click_tile(window.command("New layer by rule"), IMAGE, [2, 1]).click("Make the layer");
    window.key("R").drag_world(at([0, 0]), at([2, 1]));
    assert_eq!(placed(&mut window, 4), ["2,1 3,1 4,1 .", "2,3 3,3 4,3 .", ". . . ."]);
    let source = window.saved("worlds/level.json", "/entities/0/components/tilemap");
    assert_eq!((&source["visible"], &source["tilesets"]), (&json!(false), &json!(["assets/art-values.tileset.json"])));
    let wall = json!({ "tags": ["wall"], "collision": "solid", "image": "assets/art-values-wall.png" });
    assert_eq!(window.saved("assets/art-values.tileset.json", "/tiles/0,0"), wall);
    assert_no_problems(&mut window);

    assert_eq!(window.key("Ctrl+Z Ctrl+Z").saved("worlds/level.json", "/entities"), json!([]));
    assert_eq!(window.folder.path().join("assets").read_dir().unwrap().count(), 3);
}

#[test]
fn slots_are_filled_by_clicks_and_empty_ones_take_mirrored_tiles() {
    let mut window = EditorWindow::on(project(&[]));
    window.command("New layer by rule").choose("Arrangement", "each slot");
    assert!(window.click("Make the layer").shows("There is no tile for the rules yet"));
    window.click("Mirror left and right").click("Mirror top and bottom");
    for (asked, tile) in [
        ("centre", [0, 0]),
        ("top side", [1, 0]),
        ("left side", [2, 0]),
        ("top left corner", [3, 0]),
        ("inner corner", [4, 0]),
    ] {
        assert!(window.shows(&format!("Click the tile for the {asked}")), "{asked}");
        click_tile(&mut window, IMAGE, tile);
    }
    click_tile(window.click("Slot for the lone tile"), IMAGE, [5, 0]).click("Make the layer");
    window.key("R").drag_world(at([0, 0]), at([3, 2])).drag_world(at([0, 0]), at([2, 3])).click_world(at([5, 0]));
    let expected = ["3,0 1,0 1,0 3,0x . 5,0", "2,0 0,0 0,0 2,0x . .", "2,0 0,0 4,0 3,0xy . .", "3,0y 1,0y 3,0xy . . ."];
    assert_eq!(placed(&mut window, 6), expected);
}

#[test]
fn a_drag_fills_a_box_of_slots_and_escape_leaves_nothing() {
    let mut window = EditorWindow::on(project(&[]));
    window.command("New layer by rule").choose("Arrangement", "each slot");
    window.drag(cell_of(&window, IMAGE, ART_SIZE, [1, 1]), cell_of(&window, IMAGE, ART_SIZE, [3, 3]));
    assert!(window.shows("9 rules") && window.shows("inner corner, open to the bottom right, or"));
    assert!(!window.key("Escape").shows(IMAGE) && !window.shows("unsaved"));
}

#[test]
fn a_terrain_becomes_the_first_group_of_existing_rules_for_a_value_that_had_none() {
    let art = "{ image: 'assets/art.png', tiles: { '7,0': { chance: 2 } }, terrains: { pool: { kind: 'edge', tiles: { '6,0': '', '7,0': '' } } } }";
    let mut window = cave(&[(ART, art)]);
    window.command("cave.tilerules").click("Add rules from a template").click("Add the rules");
    let group = window.saved(RULES_PATH, "/groups/0");
    assert_eq!((&group["name"], &group["rules"][0]["tiles"]), (&json!("water"), &json!(["6,0", "7,0", "7,0"])));

    window.click("Add rules from a template").fill_without_enter("Name of the value", "wall");
    assert!(window.click("Add the rules").shows(IMAGE), "the name is taken");
    window.fill_without_enter("Name of the value", "ice").click("Add the rules").command("level").key("B");
    assert!(window.shows("Value ice"));
    assert_no_problems(&mut window);
}

#[test]
fn a_second_world_gets_the_layers_of_the_first() {
    let mut window = cave(&[("worlds/den.json", "{ entities: [] }")]);
    window.command("den").command("New layer by rule").choose("As in another world…", "level").click("Viewport of den");
    let [source, layer] = [0, 1].map(|index| window.saved("worlds/den.json", &format!("/entities/{index}")));
    assert_eq!(layer["components"]["auto_tiles"], json!({ "rules": RULES_PATH, "source": source["id"] }));
    assert_eq!(source["components"]["tilemap"]["cells"].as_object().map(|runs| runs.len()), Some(1));
    assert_eq!(cells(&mut window, "look"), Json::Null);
}

#[test]
fn empty_rules_that_no_layer_uses_get_a_tileset_and_a_group() {
    let mut window = EditorWindow::on(project(&[(RULES_PATH, "{}")]));
    window.command("cave.tilerules").click("Add rules from a template").fill_without_enter("Name of the value", "moss");
    let rules = window.choose("Arrangement", "Blob, 7 by 7").click("Add the rules").saved(RULES_PATH, "");
    assert_eq!((&rules["tileset"], &rules["groups"][0]["name"]), (&json!(ART), &json!("moss")));
    assert_eq!(rules["groups"][0]["rules"].as_array().unwrap().len(), 47);
    assert!(window.shows("Try moss"));
}

#[test]
fn a_box_gives_thin_shapes_one_fixed_tile_and_the_layers_have_readable_ids() {
    let mut window = EditorWindow::on(project(&[]));
    window.command("New layer by rule").click("One way collision").click("Make the layer").key("R");
    window.drag_world(at([0, 0]), at([7, 0])).drag_world(at([0, 2]), at([0, 5])).click_world(at([2, 2]));
    let expected =
        ["0,0 1,0 1,0 1,0 1,0 1,0 1,0", ". . . . . . .", "0,0 . 0,0 . . . .", "0,1 . . . . . .", "0,1 . . . . . ."];
    assert_eq!(placed(&mut window, 7), expected);
    let rules = window.saved("assets/art.tilerules.json", "/groups/0/rules");
    assert!(rules.as_array().unwrap().iter().all(|rule| rule["tiles"].as_array().unwrap().len() == 1));
    assert_eq!(window.entity("wall_tiles", "/components/auto_tiles/source"), "ground");
    window.scroll_to("Roll the seed").click("Roll the seed");
    assert!(window.entity("wall_tiles", "/components/auto_tiles/seed").is_i64());
}

#[test]
fn the_empty_tiles_panel_makes_a_tileset_of_an_image() {
    let folder = project(&[]);
    std::fs::remove_file(folder.file(ART)).unwrap();
    let mut window = EditorWindow::on(folder);
    assert_eq!(window.key("B").choose("Choose an image for a tileset", "art").saved(ART, "/image"), "assets/art.png");
}
