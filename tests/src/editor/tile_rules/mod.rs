//! Layers by rule in the window: painting values, the tab of rules, the wizard, and cells that travel.

mod copying;
mod ground;
mod painting;
mod tab;
mod values;
mod wizard;

use egui::{PointerButton, Pos2, vec2};
use serde_json::Value as Json;

use crate::support::{EditorWindow, Folder, run};

const RULES_PATH: &str = "assets/cave.tilerules.json";
const ART: &str = "assets/art.tileset.json";
const VALUES: &str = "assets/values.tileset.json";
/// The columns and rows of the art.
const ART_SIZE: [u8; 2] = [12, 7];

const RULES: &str = r#"{ "tileset": "assets/art.tileset.json", "groups": [
  // Summer only.
  { "id": "plants", "name": "Plants", "options": ["summer"], "rules": [
    { "id": "tuft", "must": { "0,1": "wall" }, "must_not": { "0,0": "*" }, "tiles": ["4,0"] }
  ] },
  { "id": "walls", "name": "Walls", "rules": [
    { "id": "top",  "tiles": "1,0",  "must": { "0,0": "wall" }, "must_not": { "0,-1": "wall" }, "chance": 1 }, // Odd, but mine.
    { "id": "rock", "must": { "0,0": "wall" }, "tiles": ["1,1"] }
  ] }
] }
"#;

/// A hidden source with two walls, one on the other, and the layer that follows it.
const LEVEL: &str = "{ entities: [
    { id: 'ground', components: { tilemap: { tilesets: ['assets/values.tileset.json'], visible: false, cells: { '0,8': '. . . . . . . . 0,0', '0,9': '. . . . . . . . 0,0' } } } },
    { id: 'look', components: { tilemap: {}, auto_tiles: { rules: 'assets/cave.tilerules.json', source: 'ground' } } },
    { id: 'sky', components: { tilemap: {} } },
] }";

/// A project with art, and with `files`.
fn project(files: &[(&str, &str)]) -> Folder {
    let own = [("worlds/level.json", "{ entities: [] }"), (ART, "{ image: 'assets/art.png' }")];
    let folder = Folder::new(&[&own, files].concat());
    image::RgbaImage::new(16 * u32::from(ART_SIZE[0]), 16 * u32::from(ART_SIZE[1]))
        .save(folder.file("assets/art.png"))
        .unwrap();
    image::RgbaImage::new(32, 16).save(folder.file("assets/values.png")).unwrap();
    folder
}

/// [`LEVEL`] with its rules and values, and with `files`.
fn cave(files: &[(&str, &str)]) -> EditorWindow {
    let values = "{ image: 'assets/values.png', tiles: { '0,0': { tags: ['wall'], collision: 'solid' }, '1,0': { tags: ['water'] } } }";
    let own = [("worlds/level.json", LEVEL), (RULES_PATH, RULES), (VALUES, values)];
    EditorWindow::on(project(&[&own, files].concat()))
}

/// The middle of a cell of a layer at the world's origin.
fn at(cell: [i8; 2]) -> [f32; 2] {
    cell.map(|part| f32::from(part) * 16.0 + 8.0)
}

/// The middle of a cell of the picture `name`, which has `count` columns and rows.
#[track_caller]
fn cell_of(window: &EditorWindow, name: &str, count: [u8; 2], [x, y]: [u8; 2]) -> Pos2 {
    let share = (vec2(x.into(), y.into()) + vec2(0.5, 0.5)) / vec2(count[0].into(), count[1].into());
    window.center_of(name) + (share - vec2(0.5, 0.5)) * window.size_of(name)
}

/// Clicks a tile in a picture of the art.
#[track_caller]
fn click_tile<'a>(window: &'a mut EditorWindow, name: &str, tile: [u8; 2]) -> &'a mut EditorWindow {
    window.click_at(cell_of(window, name, ART_SIZE, tile), PointerButton::Primary)
}

#[track_caller]
fn cells(window: &mut EditorWindow, layer: &str) -> Json {
    window.entity(layer, "/components/tilemap/cells")
}

#[track_caller]
fn assert_no_problems(window: &mut EditorWindow) {
    let (code, output, errors) = run("weft", &["check", "--strict", &window.key("Ctrl+S").folder.file("")]);
    assert_eq!(code, 0, "{output}{errors}");
}
