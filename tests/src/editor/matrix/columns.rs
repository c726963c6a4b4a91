//! Which columns the matrix has, and where they stand.

use egui_kittest::kittest::Queryable;
use serde_json::json;

use super::{bestiary, coins};
use crate::support::{EditorWindow, Folder, repository};

#[test]
fn only_used_columns_and_the_projects_own_show_until_all_are_asked_for() {
    let mut window = bestiary();
    let columns =
        |window: &EditorWindow| ["loot", "health", "thief", "sprite"].map(|name| window.shows(&format!("pot {name}")));
    assert_eq!(columns(&window), [true, true, true, false]);
    assert_eq!(columns(window.fill("Filter rows", "pot")), [true, false, false, false]);
    assert!(window.click("Show unused columns").shows("pot sprite"));
    assert_eq!(columns(window.click("Show unused columns")), [true, false, false, false]);
    assert!(window.click("New component in the matrix").enter("glaze").shows("pot glaze"));
    assert!(window.click("RowHeader:pot").fill("Filter rows", "bat").shows("foes/bat glaze"));
}

#[test]
fn every_column_of_a_sample_game_fits_a_small_screen() {
    let mut window = EditorWindow::on(Folder::copy_of(&repository().join("content")));
    window.resize([1280.0, 700.0]);
    let is_in_sight = |window: &EditorWindow, name: &str| {
        let grid = egui::Rect::from_center_size(window.center_of("Matrix grid"), window.size_of("Matrix grid"));
        grid.contains(window.center_of(name))
    };
    window.choose("Folder of rows", "run/");
    assert!(
        ["ColumnHeader:transform", "ColumnHeader:prize", "RowHeader:run/snail"]
            .iter()
            .all(|name| is_in_sight(&window, name))
    );
    assert!(window.size_of("ColumnHeader:sprite").y > 4.0 * window.size_of("ColumnHeader:sprite").x);
    window.key("Ctrl+M");
    for game in ["keep/", "swarm/", "breaker/"] {
        let place = window.choose("Folder of rows", game).center_of("ColumnHeader:transform");
        window.click_at(place + egui::vec2(0.0, 70.0), egui::PointerButton::Secondary).key("Escape End");
        assert!(window.copy().ends_with("e\n"), "the cursor is in the matrix");
        assert_eq!(window.center_of("ColumnHeader:transform"), place, "{game} has nothing to scroll to");
    }
}

#[test]
fn the_plus_of_a_row_adds_a_component_that_no_row_has() {
    let mut window = bestiary();
    assert_eq!(window.choose("Add a component to pot", "platformer").value("pot platformer"), "own");
    assert_eq!([window.value("pot body"), window.value("foes/bat body")], ["own", "absent"]);
    assert_eq!(window.key("Space").value("pot platformer"), "absent", "the cursor is on the new cell");

    window.click("foes/bat loot").key("Shift+Down").type_text("+").enter("timer");
    assert_eq!([window.value("foes/bat timer"), window.value("foes/boss timer")], ["own", "inherited"]);
    assert!(!window.key("Ctrl+Z").saved("entities/foes/bat.json", "/components").to_string().contains("timer"));
}

#[test]
fn a_column_stays_under_the_pointer_as_its_cells_fill_and_clear() {
    let mut window = bestiary();
    let place = window.choose("Add a column", "platformer").center_of("pot platformer");
    assert_eq!(window.value("pot platformer"), "absent");
    assert_eq!(window.click("pot platformer").center_of("pot platformer"), place, "its requirements had columns");
    assert_eq!(window.key("Delete").value("pot platformer"), "absent");
    assert_eq!(window.center_of("pot platformer"), place);

    let place = window.center_of("foes/bat health");
    assert_eq!(window.click("foes/bat health").key("Delete").value("foes/boss health"), "absent");
    assert_eq!(window.center_of("foes/bat health"), place);
    assert!(!window.fill("Filter rows", "foes").shows("foes/bat health"), "a new filter tidies up");
}

#[test]
fn pinned_fields_stand_side_by_side_for_keys_clipboard_order_and_export() {
    let mut window = bestiary();
    window.click("ColumnHeader:loot").choose("Pin fields", "loot.coins");
    window.right_click("ColumnHeader:health").click("Pin a field").click("Pin health.current");
    assert!(!window.shows("pot loot.rarity"));
    window.click("foes/bat loot.coins").key("Right").enter("8").key("Up Left Shift+Right Shift+Down");
    assert_eq!(window.copy(), "30\t8\n30\t8\n");
    assert_eq!(coins(window.paste("6\t2\n7\t2\n")), ["6", "7", "10"]);
    assert_eq!(window.saved("entities/foes/boss.json", "/components"), json!({ "loot": { "coins": 7 } }));

    window.click("ColumnHeader:loot.coins").click("ColumnHeader:loot.coins").click("Export CSV").key("Enter");
    let csv = "\u{feff}type,loot.coins,health.current\npot,10,\nfoes/boss,7,2\nfoes/bat,6,2\n";
    assert_eq!(window.folder.read("matrix.csv"), csv);
    window.right_click("ColumnHeader:loot.coins").click("Unpin this field");
    assert!(!window.shows("pot loot.coins"));
    assert!(window.center_of("RowHeader:pot").y > window.center_of("RowHeader:foes/bat").y, "its order went with it");
}

#[test]
fn a_pinned_field_stays_in_sight_while_the_other_columns_scroll() {
    let mut window = bestiary();
    window.resize([1280.0, 700.0]).choose("Pin fields", "loot.coins").click("Show unused columns");
    let place = window.center_of("pot loot.coins");
    assert_eq!(coins(window.click("pot loot.coins").enter("12")), ["30", "30", "12"]);
    assert!(window.key("Left").shows("pot thief") && !window.shows("pot transform"));
    assert!(window.center_of("pot thief").x < place.x - 30.0);
    assert!(window.key("Home").shows("pot transform"));
    assert_eq!(window.center_of("pot loot.coins"), place);
}

#[test]
fn a_hidden_column_is_left_out_of_everything_until_it_is_shown_again() {
    let mut window = bestiary();
    window.right_click("ColumnHeader:loot.coins").click("Hide this column");
    window.right_click("ColumnHeader:health").click("Hide this column");
    assert!(!window.shows("pot loot.coins") && !window.shows("pot health"));
    assert_eq!(window.click("pot loot").key("Shift+Right").copy(), "true\tcommon\n");
    window.click("ColumnHeader:loot").click("Export CSV").key("Enter");
    assert!(window.folder.read("matrix.csv").starts_with("\u{feff}type,loot.rarity\n"));
    assert!(window.choose("Hidden columns", "coins").shows("pot loot.coins") && !window.shows("pot health"));
    assert!(window.choose("Hidden columns", "all").shows("pot health"));
}

#[test]
fn rows_can_be_limited_to_those_with_a_component() {
    let mut window = bestiary();
    let rows = |window: &EditorWindow| ["foes/bat loot", "foes/boss loot", "pot loot"].map(|cell| window.shows(cell));
    assert_eq!(rows(window.right_click("ColumnHeader:health").click("Only rows with health")), [true, true, false]);
    assert_eq!(rows(window.choose("Filter by component", "thief")), [false; 3]);
    assert_eq!(rows(window.click("Clear the filters")), [true; 3]);
}

/// The opacity of the shade behind a row's coins.
fn shade(window: &EditorWindow, row: &str) -> u8 {
    let cell = format!("{row} loot.coins");
    let inside = egui::Rect::from_center_size(window.center_of(&cell), window.size_of(&cell)).shrink(2.0);
    let shade = window.harness.output().shapes.iter().find_map(|clipped| match &clipped.shape {
        egui::Shape::Rect(shape) if shape.rect == inside => Some(shape.fill.a()),
        _ => None,
    });
    shade.unwrap_or(0)
}

fn shades(window: &EditorWindow) -> [u8; 3] {
    ["foes/bat", "foes/boss", "pot"].map(|row| shade(window, row))
}

#[test]
fn numbers_are_shaded_by_their_size_among_the_rows_that_are_shown() {
    let mut window = bestiary();
    assert_eq!(shades(&window), [0; 3]);
    assert_eq!(shades(window.click("Shade numbers by size")), [255, 255, 26]);
    assert_eq!(shades(window.click("foes/boss loot.coins").enter("50")), [140, 255, 26]);
    assert_eq!(shades(window.click("pot loot.coins").key("Shift+Up Shift+Up").enter("4")), [0; 3]);
}

#[test]
fn the_shades_and_columns_of_instances_follow_their_edits() {
    let mut window = bestiary();
    window.click("Instances as rows").click("Shade numbers by size");
    assert_eq!(["b1", "b2"].map(|row| shade(&window, row)), [26, 255]);
    window.click("b1 loot.coins").enter("90");
    assert_eq!(["b1", "b2"].map(|row| shade(&window, row)), [255, 26]);
    assert_eq!(window.click("RowHeader:b1").choose("Add component", "timer").value("b1 timer"), "own");
}

#[test]
fn a_large_matrix_makes_only_the_cells_in_sight() {
    let kind = |number: usize| {
        (format!("entities/t{number}.json"), format!("{{ components: {{ c{}: {{}} }} }}", number % 200))
    };
    let component = |number| (format!("components/c{number}.json"), "{}".to_owned());
    let files: Vec<_> = (0..2000).map(kind).chain((0..200).map(component)).collect();
    let mut window = EditorWindow::open(&Vec::from_iter(files.iter().map(|(path, text)| (&**path, &**text))));
    window.resize([1280.0, 700.0]).click("t0 c0").key("Ctrl+Down End");
    let cells = window.harness.query_all_by_role(egui::accesskit::Role::Cell).count();
    assert!(cells < 45 * 10 && window.shows("t999 c99"), "{cells}");
}
