//! Which layer and which tileset the brush has, and when a layer is made.

use egui::PointerButton;
use serde_json::{Value as Json, json};

use super::{in_world, project};
use crate::support::EditorWindow;

const SET: &str = "{ image: 'assets/a.png' }";

/// Two games and a world of each. Only `level` has layers.
fn two_games(entities: &str) -> EditorWindow {
    let world = format!("{{ entities: [{entities}] }}");
    let files = [
        ("assets/arena/sand.tileset.json", SET),
        ("assets/keep/castle.tileset.json", SET),
        ("assets/keep/crypt.tileset.json", SET),
        ("worlds/keep/hall.json", "{}"),
        ("worlds/keep/crypt.json", "{}"),
        ("worlds/level.json", &world),
    ];
    EditorWindow::on(project(&files, &[("assets/a.png", [16, 16])]))
}

fn layer(id: &str, tileset: &str) -> String {
    format!("{{ id: '{id}', components: {{ tilemap: {{ tilesets: [{tileset}] }} }} }}")
}

fn tilemap(window: &mut EditorWindow, world: &str, index: usize) -> Json {
    window.saved(&format!("worlds/{world}.json"), &format!("/entities/{index}/components/tilemap"))
}

#[test]
fn only_a_stroke_that_paints_makes_a_layer_and_one_undo_takes_both_back() {
    let mut window = two_games("");
    window.key("B").click_world(in_world([1, 1])).click("Tile palette");
    window.key("E").click_world(in_world([1, 1])).key("M").click_world(in_world([1, 1])).key("U N R B");
    window.click_at(window.world(in_world([1, 1])), PointerButton::Secondary);
    let (from, to) = (window.world(in_world([0, 1])), window.world(in_world([2, 1])));
    window.begin_drag(from, to).key("Escape").button(to, PointerButton::Primary, false);
    assert_eq!(window.saved("worlds/level.json", "/entities"), json!([]));

    assert_eq!(tilemap(window.key("R").drag(from, to), "level", 0)["cells"], json!({ "0,1": "0,0 0,0 0,0" }));
    assert_eq!(window.key("Ctrl+Z").saved("worlds/level.json", "/entities"), json!([]));
    window.key("B").click_world(in_world([0, 0])).click_world(in_world([1, 0]));
    assert_eq!(tilemap(&mut window, "level", 0)["cells"], json!({ "0,0": "0,0 0,0" }));
    assert_eq!(window.saved("worlds/level.json", "/entities/1"), Json::Null);
}

#[test]
fn the_brush_keeps_its_layer_through_other_selections_and_other_worlds() {
    let castle = "'assets/keep/castle.tileset.json'";
    let mut window = two_games(&format!("{}, {}, {{ id: 'chest' }}", layer("floor", castle), layer("roof", castle)));
    window.key("B").choose("Tile layer", "floor").click("Tile palette").command("chest");
    window.command("keep/hall").key("B").command("level").command("a.png").key("B").click("Tile palette");
    window.click("Viewport of level");
    assert!(tilemap(&mut window, "level", 0)["cells"].is_object());
    assert_eq!(tilemap(&mut window, "level", 1)["cells"], Json::Null);
}

#[test]
fn the_palette_starts_with_the_worlds_tileset_or_else_the_nearest() {
    let mut window =
        two_games(&format!("{}, {}", layer("floor", "'assets/keep/crypt.tileset.json'"), layer("roof", "")));
    window.key("B").click("Tile palette").click("Viewport of level");
    assert_eq!(tilemap(&mut window, "level", 1)["tilesets"], json!(["assets/keep/crypt.tileset.json"]));

    // The tile in hand is of another game, so it is put down.
    window.choose("Tileset", "sand").click("Tile palette").command("keep/hall").key("B").click("Viewport of keep/hall");
    assert!(window.shows("Choose a tile"));
    for (world, tileset) in [("keep/hall", "castle"), ("keep/crypt", "crypt")] {
        window.command(world).key("B").click("Tile palette").click(&format!("Viewport of {world}"));
        assert_eq!(tilemap(&mut window, world, 0)["tilesets"], json!([format!("assets/keep/{tileset}.tileset.json")]));
    }
}
