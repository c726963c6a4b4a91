//! A tileset's tab, and the presets of terrains.

use std::collections::{BTreeMap, BTreeSet};

use egui::{PointerButton, vec2};
use serde_json::json;
use weft_engine::draw::{Terrain, TerrainKind};
use weft_engine::prelude::*;

use super::{cell, in_world, project};
use crate::support::EditorWindow;

const SET: &str = "assets/a.tileset.json";
const SIZE: [u8; 2] = [14, 9];

fn tab(more: &str) -> EditorWindow {
    let set = format!("{{ image: 'assets/a.png', {more} }}");
    let images = [("assets/a.png", SIZE.map(|count| u32::from(count) * 16)), ("assets/tree.png", [32, 48])];
    let mut window = EditorWindow::on(project(&[(SET, &set)], &images));
    window.key("B").click("Edit the tileset");
    window
}

fn slot(window: &EditorWindow, place: [u8; 2]) -> egui::Pos2 {
    cell(window, "Tiles of the set", SIZE, place)
}

#[test]
fn the_tab_sets_collision_animation_and_terrain() {
    let mut window = tab("");
    let [first, second] = [[0, 0], [1, 0]].map(|place| slot(&window, place));
    window.drag(first, second).choose("tile.collision", "slope").click("Animate the first through all");
    let frames = json!([{}, { "tile": "1,0" }]);
    assert_eq!(
        window.saved(SET, "/tiles"),
        json!({ "0,0": { "collision": "slope", "frames": frames }, "1,0": { "collision": "slope" } })
    );
    window.click_at(second, PointerButton::Primary).choose("tile.collision", "polygon").click("Add to tile.polygons");
    let middle = window.center_of("Close-up");
    window.drag(middle - vec2(63.0, 63.0), middle);
    assert_eq!(window.saved(SET, "/tiles/1,0/polygons/0"), json!([[8, 8], [16, 0], [16, 16], [0, 16]]));

    window.click("Terrains page").click("Add terrain").enter("pipe").drag(first, second);
    window.click("Add the selected tiles as a patch").click("Mark pipe");
    window.click_at(first + vec2(0.0, (second.x - first.x) / 3.0), PointerButton::Primary);
    assert_eq!(window.saved(SET, "/terrains/pipe/tiles"), json!({ "0,0": "e s", "1,0": "w" }));
    assert_eq!(
        window.click_at(second, PointerButton::Secondary).saved(SET, "/terrains/pipe/tiles"),
        json!({ "0,0": "e s" })
    );
    assert_eq!(window.click("Delete terrain pipe").saved(SET, "/terrains"), json!({}));
}

#[test]
fn the_tab_sets_one_way_polygons_and_the_fit() {
    let mut window = tab("");
    window.click_at(slot(&window, [0, 0]), PointerButton::Primary).choose("tile.collision", "one_way_polygon");
    let middle = window.click("Add to tile.polygons").center_of("Close-up");
    window.drag(middle - vec2(63.0, 63.0), middle);
    assert_eq!(window.saved(SET, "/tiles/0,0/polygons/0/0"), json!([8, 8]));
    assert_eq!(window.click("Image page").choose("tileset.fit", "contain").saved(SET, "/fit"), "contain");
}

#[test]
fn clicks_go_by_the_margin_and_the_spacing_and_reach_tiles_with_their_own_image() {
    let mut window = tab("");
    window.click("Image page").fill("tileset.margin", "16").fill("tileset.spacing", "16").click("Tiles page");
    assert!(window.click_at(slot(&window, [5, 3]), PointerButton::Primary).shows("Tile 2,1"));
    window.key("Ctrl+Z Ctrl+Z").click("Image page").choose("tileset.add a tile", "tree").click("Tiles page");
    let below = cell(&window, "Tiles of the set", [14, 10], [0, 9]);
    window.click_at(below, PointerButton::Primary).choose("tile.collision", "solid");
    assert_eq!(window.saved(SET, "/tiles/0,1023"), json!({ "image": "assets/tree.png", "collision": "solid" }));
}

#[test]
fn a_preset_changes_nothing_until_it_is_applied_and_needs_room() {
    let mut window = tab("terrains: { old: { kind: 'blob', tiles: { '9,8': 'n' } } }");
    let before = window.saved(SET, "");
    window.click("Terrains page").choose("From a preset", "Box, 3");
    window.click_at(slot(&window, [13, 8]), PointerButton::Primary);
    assert!(window.shows("Painted sample") && window.saved(SET, "") == before);
    assert!(!window.key("Escape").shows("Painted sample"));

    window.choose("From a preset", "Box, 3");
    window.click_at(slot(&window, [13, 8]), PointerButton::Primary);
    window
        .drag(slot(&window, [12, 7]), slot(&window, [10, 7]))
        .choose("Terrain of the preset", "old")
        .click("Apply the preset");
    let old = window.saved(SET, "/terrains/old");
    assert_eq!(
        (&old["kind"], &old["tiles"]["9,6"], &old["tiles"]["9,8"]),
        (&json!("edge"), &json!("e s"), &json!("n e"))
    );
    assert_eq!(window.key("Ctrl+Z").saved(SET, ""), before);

    window
        .click("Image page")
        .fill("tileset.tile_size.x", "32")
        .click("Terrains page")
        .choose("From a preset", "Blob, 12");
    assert!(window.shows("needs 12 by 4 tiles, and the image has 7 by 9"));
}

/// Applies a preset at the tile 1,2 and paints `rows` of cells with it. Returns the terrain, and the mask in each cell.
fn painted(preset: &str, rows: &[[i32; 3]]) -> (Terrain, BTreeMap<[i32; 2], u8>) {
    let mut window = tab("");
    window.click("Terrains page").choose("From a preset", preset);
    window.click_at(slot(&window, [1, 2]), PointerButton::Primary);
    window.click("Apply the preset").enter("rock").command("level").click("Terrain rock");
    for [y, from, to] in rows {
        window.drag_world(in_world([*from, *y]), in_world([*to, *y]));
    }
    let program = Engine::new(|_| {}).load(&Files::read(window.key("Ctrl+S").folder.path()).unwrap());
    let terrain = program.tileset(SET).unwrap().terrains["rock"].clone();
    let layer = program.worlds["level"].entities.values().next().unwrap().component("tilemap").unwrap();
    let cells = Tilemap::from_record(layer).cells;
    let masks = cells.iter().map(|(cell, tile)| (cell.to_array(), terrain.tiles[&tile.plain()])).collect();
    (terrain, masks)
}

/// Whether a tile and its neighbour to the right or below agree on the side and the two corners that they share.
fn joins(one: u8, other: u8, is_below: bool) -> bool {
    let pairs = if is_below { [(5, 7), (4, 0), (3, 1)] } else { [(1, 7), (2, 6), (3, 5)] };
    pairs.iter().all(|(own, theirs)| one >> own & 1 == other >> theirs & 1)
}

#[test]
fn each_preset_paints_tiles_that_join_up() {
    const BOX: &[[i32; 3]] = &[[1, 1, 4], [2, 1, 4], [3, 1, 4]];
    const RAGGED: &[[i32; 3]] =
        &[[1, 1, 5], [2, 1, 8], [3, 1, 2], [3, 4, 5], [4, 1, 5], [5, 2, 6], [6, 3, 3], [7, 3, 3], [6, 11, 11]];
    // The last column says that the arrangement is itself a picture, whose tiles join up as they lie.
    for (preset, kinds_of_tile, rows, is_picture) in [
        ("Box, 3", 9, BOX, true),
        ("box first", 16, RAGGED, true),
        ("column first", 16, RAGGED, true),
        ("numbered", 16, RAGGED, false),
        ("Corners, 4", 15, RAGGED, true),
        ("Blob, 12", 47, RAGGED, false),
        ("Blob, 7", 47, RAGGED, true),
        ("Blob, 8", 47, RAGGED, true),
    ] {
        let (terrain, masks) = painted(preset, rows);
        assert_eq!(BTreeSet::from_iter(terrain.tiles.values()).len(), kinds_of_tile, "{preset}");
        let stroked: BTreeSet<_> = rows.iter().flat_map(|[y, from, to]| (*from..=*to).map(|x| [x, *y])).collect();
        for (cell, mask) in &masks {
            let has = |way: IVec2| stroked.contains(&(IVec2::from(*cell) + way).to_array());
            let around = |way: IVec2| [IVec2::ZERO, way * IVec2::X, way * IVec2::Y, way].map(has);
            let wanted = Terrain::mask_where(|way| match terrain.kind {
                TerrainKind::Corner => around(way).contains(&true),
                _ => !around(way).contains(&false),
            });
            assert_eq!(*mask, wanted & terrain.kind.direction_mask(), "{preset} at {cell:?}");
        }
        assert!(stroked.iter().all(|cell| masks.contains_key(cell)), "{preset}");

        let laid: BTreeMap<_, _> = terrain.tiles.iter().map(|(tile, mask)| (tile.place().to_array(), *mask)).collect();
        assert!(laid.contains_key(&[1, 2]) && laid.keys().all(|[x, y]| *x >= 1 && *y >= 2), "{preset}");
        for (&[x, y], mask) in laid.iter().filter(|_| is_picture) {
            for (next, is_below) in [([x + 1, y], false), ([x, y + 1], true)] {
                assert!(laid.get(&next).is_none_or(|other| joins(*mask, *other, is_below)), "{preset} at {x},{y}");
            }
        }
    }
}

#[test]
fn a_new_terrain_is_the_brush_and_history_names_each_change() {
    let mut window = tab("");
    window.click_at(slot(&window, [1, 0]), PointerButton::Primary).choose("tile.collision", "solid");
    window.click("Terrains page").choose("From a preset", "Box, 3").click("Apply the preset").enter("lawn");
    window.command("level").key("B").click_world(in_world([1, 1])).command("Show the history");
    for line in ["a tile 1,0: collision none to solid", "a: add terrain lawn", "Paint tiles"] {
        assert!(window.shows(line), "{line}");
    }
}
