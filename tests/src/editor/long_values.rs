//! Lists and records that are too large to show whole.

use egui_kittest::kittest::{By, Queryable};

use crate::support::EditorWindow;

const SCHEMA: &str = "{ fields: {
    flat: { type: 'list', of: { type: 'int' }, runtime: true },
    rows: { type: 'list', of: { type: 'list', of: { type: 'int' } }, runtime: true },
    free: { type: 'any', runtime: true } } }";
const SCRIPT: &str = "fn on_start(msg) {
    let flat = [];
    for n in 0..65536 { flat.push(n); }
    let rows = [];
    for y in 0..128 { rows.push(flat.extract(y * 128, 128)); }
    this.cave.flat = flat;
    this.cave.rows = rows;
    this.cave.free = #{ rows: rows };
    this.send(\"dug\", #{ rows: rows });
}
fn on_dug(msg) {}";

fn paused_cave() -> EditorWindow {
    let mut window = EditorWindow::open(&[
        ("components/cave.json", SCHEMA),
        ("components/cave.rhai", SCRIPT),
        ("worlds/level.json", "{ entities: [{ id: 'a', components: { cave: {} } }] }"),
    ]);
    window.key("F5").frames(5).key("F9").click("TreeItem:a");
    window
}

fn widget_count(window: &EditorWindow) -> usize {
    window.harness.query_all(By::new().predicate(|_| true)).count()
}

#[test]
fn a_long_list_is_folded_behind_its_count_and_opens_a_page_at_a_time() {
    let mut window = paused_cave();
    assert!(widget_count(&window) < 500 && !window.shows("cave.flat.0"));
    window.click("65536 items of cave.flat").click("Next page of cave.flat");
    assert!(window.shows("cave.flat.32") && window.shows("cave.flat.63") && !window.shows("cave.flat.64"));
    window.fill("First shown of cave.flat", "65535").fill("cave.flat.65535", "7");
    assert_eq!(window.value("cave.flat.65535"), "7");

    window.click("65536 items of cave.flat").click("128 items of cave.rows");
    assert!(!window.shows("cave.rows.1.0"));
    assert_eq!(window.click("128 items of cave.rows.1").value("cave.rows.1.2"), "130");
    assert!(widget_count(&window) < 1500);
}

#[test]
fn a_large_free_value_opens_level_by_level_and_can_be_edited() {
    let mut window = paused_cave();
    window.click("1 named value of cave.free").click("128 items of cave.free.rows");
    assert_eq!(window.click("128 items of cave.free.rows.1").value("cave.free.rows.1.2"), "130");
    assert_eq!(window.fill("cave.free.rows.1.2", "7").value("cave.free.rows.1.2"), "7");
    assert_eq!(window.value("cave.free.rows.1.3"), "131");
    assert!(widget_count(&window) < 1500);
}

#[test]
fn a_list_that_grows_long_by_hand_shows_its_new_item_and_the_matrix_shows_its_count() {
    let list = |count| format!("{{ components: {{ trek: {{ steps: {:?} }} }} }}", vec![1; count]);
    let mut window = EditorWindow::open(&[
        ("components/trek.json", "{ fields: { steps: { type: 'list', of: { type: 'int' } } } }"),
        ("entities/far.json", &list(5000)),
        ("entities/near.json", &list(32)),
    ]);
    assert!(window.click("ColumnHeader:trek").click("near trek.steps").shows("trek.steps.31"));
    assert!(window.click("Add to trek.steps").shows("trek.steps.32"));
    assert_eq!(window.value("far trek.steps"), "5000 items");
    assert!(window.double_click("far trek.steps").shows("too long for a cell"));
}

#[test]
fn a_message_with_a_large_value_is_logged_with_its_count() {
    let mut window = paused_cave();
    window.click("Messages").wait_for("dug from a");
    let is_count =
        |shape: &egui::Shape| matches!(shape, egui::Shape::Text(text) if text.galley.text() == "rows 128 items");
    assert!(window.harness.output().shapes.iter().any(|clipped| is_count(&clipped.shape)));
}
