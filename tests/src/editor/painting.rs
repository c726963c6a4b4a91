//! The tile tools, the map of worlds, and imports into the window.

use egui::{Modifiers, PointerButton, vec2};
use serde_json::{Value as Json, json};

use crate::engine::drawing::png;
use crate::support::{EditorWindow, Folder};

const SET: &str = "assets/a.tileset.json";
/// The side of a slot in the palette, where the panel is wide enough.
const SLOT: f32 = 48.0;

/// A sheet of four by four tiles, each with a terrain's sides as the bits of its number.
fn easel() -> EditorWindow {
    let sides = |number: usize| {
        ["n", "e", "s", "w"]
            .iter()
            .enumerate()
            .filter(|(bit, _)| number >> bit & 1 == 1)
            .map(|(_, side)| *side)
            .collect::<Vec<_>>()
    };
    let tiles: serde_json::Map<_, _> =
        (0..16).map(|number| (format!("{},{}", number % 4, number / 4), sides(number).join(" ").into())).collect();
    let set = json!({ "image": "assets/a.png", "terrains": { "pipe": { "kind": "edge", "tiles": tiles } } });
    let folder = Folder::new(&[("worlds/level.json", "{ entities: [] }"), (SET, &set.to_string())]);
    folder.write("assets/a.png", png(64, &[[9, 99, 9, 255]; 64 * 64]));
    let mut window = EditorWindow::on(folder);
    window.key("B");
    window
}

fn slot(window: &EditorWindow, sheet: &str, [x, y]: [i8; 2]) -> egui::Pos2 {
    window.center_of(sheet) + vec2(f32::from(x) - 1.5, f32::from(y) - 1.5) * SLOT
}

fn take(window: &mut EditorWindow, from: [i8; 2], to: [i8; 2]) -> &mut EditorWindow {
    window.drag(slot(window, "Tile palette", from), slot(window, "Tile palette", to) + vec2(9.0, 9.0))
}

fn at(cell: [i8; 2]) -> [f32; 2] {
    cell.map(|part| f32::from(part) * 16.0 + 8.0)
}

fn cells(window: &mut EditorWindow) -> Json {
    window.saved("worlds/level.json", "/entities/0/components/tilemap/cells")
}

#[test]
fn a_stroke_has_no_gaps_and_is_one_undo_step() {
    let mut window = easel();
    assert_eq!(
        cells(take(&mut window, [1, 0], [1, 0]).drag_world(at([0, 1]), at([4, 1]))),
        json!({ "0,1": "1,0 1,0 1,0 1,0 1,0" })
    );
    assert_eq!(cells(window.key("E").click_world(at([1, 1]))), json!({ "0,1": "1,0 . 1,0 1,0 1,0" }));
    assert_eq!(cells(window.key("Ctrl+Z Ctrl+Z")), Json::Null);
}

#[test]
fn a_stamp_is_flipped_turned_and_picked_up_again() {
    let mut window = easel();
    take(&mut window, [0, 0], [1, 0]).key("X").click_world(at([0, 0])).key("X Z").click_world(at([3, 0]));
    window.hold(Modifiers::ALT).click_world(at([0, 0])).hold(Modifiers::NONE).click_world(at([0, 1]));
    assert_eq!(cells(&mut window), json!({ "0,0": "1,0x 0,0x . 0,0dx", "0,1": "1,0x . . 1,0dx" }));
}

#[test]
fn rectangle_line_fill_and_move() {
    let mut window = easel();
    take(&mut window, [0, 0], [0, 0]).key("R").drag_world(at([0, 0]), at([2, 2]));
    take(&mut window, [1, 0], [1, 0]).key("N").drag_world(at([0, 0]), at([2, 2]));
    take(&mut window, [2, 0], [2, 0]).key("U").click_world(at([2, 0]));
    assert_eq!(cells(&mut window), json!({ "0,0": "1,0 2,0 2,0", "0,1": "0,0 1,0 2,0", "0,2": "0,0 0,0 1,0" }));
    window
        .key("M")
        .drag_world(at([0, 1]), at([2, 2]))
        .key("Delete")
        .drag_world(at([0, 0]), at([1, 0]))
        .drag_world(at([0, 0]), at([1, 3]));
    assert_eq!(cells(&mut window), json!({ "0,0": ". . 2,0", "0,3": ". 1,0 2,0" }));
}

#[test]
fn with_cells_selected_the_clipboard_acts_on_the_cells_and_never_on_the_layer() {
    let mut window = easel();
    take(&mut window, [1, 0], [1, 0]).drag_world(at([0, 0]), at([4, 0]));
    take(&mut window, [2, 0], [2, 0]).click_world(at([2, 0]));
    assert!(window.key("M").event(egui::Event::Cut).settle().shows("Select cells first"));
    let copied = window.drag_world(at([1, 0]), at([2, 0])).copy();
    assert_eq!(cells(window.event(egui::Event::Cut).settle()), json!({ "0,0": "1,0 . . 1,0 1,0" }));
    let pos = window.world(at([1, 2]));
    assert_eq!(cells(window.point(pos).paste(&copied).key("Ctrl+D"))["0,2"], ". 1,0 2,0 1,0 2,0");
    assert_eq!(window.saved("worlds/level.json", "/entities").as_array().unwrap().len(), 1);
    assert_eq!(cells(window.key("Ctrl+Z Ctrl+Z Ctrl+Z")), json!({ "0,0": "1,0 1,0 2,0 1,0 1,0" }));
    assert_eq!(cells(window.key("Ctrl+A Delete")).as_object().map_or(0, |runs| runs.len()), 0);

    window.key("Ctrl+N").enter("cave").point(pos).paste(&copied);
    let layer = window.saved("worlds/cave.json", "/entities/0/components/tilemap");
    assert!(layer["tilesets"] == json!([SET]) && layer["cells"].to_string().contains("1,0 2,0"), "{layer}");
}

#[test]
fn random_variants_come_from_the_stamp() {
    let mut window = easel();
    take(&mut window, [0, 0], [1, 0]).key("D R").drag_world(at([0, 0]), at([15, 5]));
    let text = cells(&mut window).to_string();
    assert!(text.contains("0,0 0,0") && text.contains("1,0 1,0") && !text.contains("2,0"), "{text}");
}

#[test]
fn a_terrain_fits_its_tiles_around_each_stroke() {
    let mut window = easel();
    window.click("Terrain pipe").drag_world(at([0, 0]), at([2, 0])).click_world(at([1, 1]));
    assert_eq!(cells(&mut window), json!({ "0,0": "2,0 2,3 0,2", "0,1": ". 1,0" }));
    window.click_at(window.world(at([2, 0])), PointerButton::Secondary);
    assert_eq!(cells(&mut window), json!({ "0,0": "2,0 0,3", "0,1": ". 1,0" }));
}

#[test]
fn an_isometric_layer_is_painted_by_its_diamonds() {
    let mut window = easel();
    take(&mut window, [0, 0], [0, 0])
        .click("New tile layer")
        .choose("tilemap.orientation", "isometric")
        .click_world([8.0, 48.0]);
    assert_eq!(cells(&mut window), json!({ "0,2": ". . . 0,0" }));
}

#[test]
fn worlds_are_put_on_a_map_moved_there_and_opened_from_beside_each_other() {
    let mut window = EditorWindow::open(&[("worlds/cave.json", "{ map: { position: [-640, 0] } }")]);
    window.command("Show the map of worlds").click("Put on the map");
    assert_eq!(window.saved("worlds/level.json", "/map"), json!({ "name": "map", "position": [0, 0] }));
    let from = window.center_of("Map of worlds") - vec2(100.0, 0.0);
    window.drag(from, from + vec2(0.0, 30.0));
    assert!(window.saved("worlds/cave.json", "/map/position/1").as_i64().is_some_and(|y| y > 0 && y % 16 == 0));
    window.double_click_at(window.world([-100.0, 200.0]));
    assert!(window.shows("Viewport of cave"));
}

#[test]
fn an_import_reports_is_one_undo_step_and_brings_back_nothing_that_was_deleted() {
    let mut window = EditorWindow::open(&[]);
    window.folder.write("pit.tmx", crate::importing::MAP);
    let path = window.folder.file("pit.tmx");
    window.command("Import a map").enter(&path).wait_for("a placeholder stands in").key("Enter");
    assert!(window.shows("Viewport of pit") && window.shows("unsaved"));
    window.key("Ctrl+A Delete").command("Import a map").enter(&path).wait_for("Nothing has changed");
    assert_eq!(window.key("Enter").saved("worlds/pit.json", "/entities/0/components/tilemap"), Json::Null);
    window.key("Ctrl+Z Ctrl+Z Ctrl+S");
    assert!(
        ["worlds/pit.json", "imports/pit.tmx.import.json"].iter().all(|path| !window.folder.path().join(path).exists())
    );
}

#[test]
fn a_stroke_allocates_about_as_much_on_a_large_layer_as_on_a_small_one() {
    let [small, large] = [128, 512].map(|side: i32| {
        let row = "0,0 ".repeat(side as usize);
        let rows: String = (-side / 2..side / 2).map(|y| format!("'{},{y}': '{row}',\n", -side / 2)).collect();
        let tilemap = format!("tilemap: {{ tilesets: ['assets/a.tileset.json'], cells: {{\n{rows}}} }}");
        let world = format!("{{ entities: [{{ id: 'a', components: {{ {tilemap} }} }}] }}");
        let folder =
            Folder::new(&[("worlds/level.json", &world), ("assets/a.tileset.json", "{ image: 'assets/a.png' }")]);
        image::RgbaImage::new(32, 16).save(folder.file("assets/a.png")).unwrap();
        let mut window = EditorWindow::on(folder);
        let second_tile = window.key("B").center_of("Tile palette") + egui::vec2(10.0, 0.0);
        window.click_at(second_tile, egui::PointerButton::Primary);
        let path = Vec::from_iter((0..6u8).map(|cell| window.world([f32::from(cell) * 16.0 + 8.0, 8.0])));
        window.point(path[0]).button(path[0], egui::PointerButton::Primary, true).point(path[1]);
        let used = allocation_counter::measure(|| {
            for position in &path[2..] {
                window.point(*position);
            }
        });
        window.button(path[5], egui::PointerButton::Primary, false);
        assert_eq!(window.key("Ctrl+S").folder.read("worlds/level.json").matches("1,0 ").count(), 6);
        used.count_total
    });
    assert!(large < small * 3 / 2, "{large} allocations against {small}");
}
