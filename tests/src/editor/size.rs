//! Worlds of many entities: their order, their names, and work that does not grow with those out of sight.

use egui::{Modifiers, PointerButton};
use serde_json::json;

use crate::support::{EditorWindow, Folder, partly_seen_world, run};

const LEVEL: &str = "worlds/level.json";
const COIN: (&str, &str) = ("entities/coin.json", "{ components: { sprite: {} } }");

fn place_coins(window: &mut EditorWindow, columns: impl IntoIterator<Item = u8>) {
    window.click("ListItem:coin");
    for column in columns {
        window.click_world([f32::from(column) * 64.0, 64.0]);
    }
    window.key("Escape");
}

fn column_of(window: &mut EditorWindow, pointer: &str) -> Vec<serde_json::Value> {
    let entities = window.saved(LEVEL, "/entities");
    entities.as_array().unwrap().iter().map(|entity| entity.pointer(pointer).cloned().unwrap_or_default()).collect()
}

#[test]
fn ten_coins_go_last_in_the_order_of_their_placing_and_each_has_a_name_of_its_own() {
    let mut window = EditorWindow::open(&[COIN, (LEVEL, "{ entities: [{ id: 'zebra' }, { id: 'ant' }] }")]);
    place_coins(&mut window, 0..10);
    let xs = column_of(&mut window, "/components/transform/position/0");
    assert_eq!(xs[2..], Vec::from_iter((0..10).map(|column| json!(column * 64))));
    let labels =
        ["zebra".into(), "ant".into(), "coin".into()].into_iter().chain((2..=10).map(|it| format!("coin {it}")));
    assert!(labels.map(|label: String| window.center_of(&format!("TreeItem:{label}")).y).is_sorted());

    window.click("TreeItem:coin 4").key("Delete");
    assert!(!column_of(&mut window, "/components/transform/position/0").contains(&json!(192)));
    assert!(!window.shows("coin 10"));
    window.key("Ctrl+Z");
    assert_eq!(column_of(&mut window, "/components/transform/position/0"), xs);
    assert!(window.fill("Filter entities", "coin 7").shows("coin 7") && !window.shows("coin 6"));
}

#[test]
fn namesakes_are_numbered_whether_a_type_a_name_or_an_id_gives_the_name() {
    let level = "{ entities: [{ type: 'coin' }, { id: 'coin' }, { id: 'x', name: 'Boss' }, { name: 'Boss' }, {}, {}] }";
    let window = EditorWindow::open(&[COIN, (LEVEL, level)]);
    let labels = ["coin 2", "coin", "Boss", "Boss 2", "entity", "entity 2"];
    assert!(labels.map(|label| window.center_of(&format!("TreeItem:{label}")).y).is_sorted());
}

#[test]
fn copies_stack_as_their_originals_do_even_where_a_child_lies_under_its_parent() {
    let level =
        "{ entities: [{ id: 'z', name: 'shadow', parent: 'a', type: 'coin' }, { id: 'm', name: 'rug', type: 'coin' },
        { id: 'a', name: 'body', type: 'coin' }, { id: 'k', name: 'hat', type: 'coin', order: 2 }] }";
    let mut window = EditorWindow::open(&[COIN, (LEVEL, level)]);
    let names = ["shadow", "rug", "body", "hat"].map(|name| json!(name));
    let copied = window.click("TreeItem:hat").key("Ctrl+A").copy();
    window.key("Ctrl+D").paste(&copied);
    assert_eq!(column_of(&mut window, "/name"), [&names[..], &names, &names].concat());
    let [ids, parents] = ["/id", "/parent"].map(|pointer| column_of(&mut window, pointer));
    assert_eq!([&parents[4], &parents[8]], [&ids[6], &ids[10]]);

    window.click("TreeItem:hat").hold(Modifiers::COMMAND).click("TreeItem:rug").hold(Modifiers::NONE).key("Ctrl+]");
    assert_eq!(column_of(&mut window, "/order")[..4], [json!(null), json!(3), json!(null), json!(5)]);
}

#[test]
fn two_designers_who_each_add_entities_merge_cleanly_and_keep_their_own_order() {
    let base = "{\n  \"entities\": [\n    { \"id\": \"floor\" },\n    { \"type\": \"coin\" } // the first\n  ]\n}\n";
    let folder = Folder::new(&[("base.json", base)]);
    for (name, columns) in [("ours.json", [1, 2]), ("theirs.json", [3, 4])] {
        let mut window = EditorWindow::open(&[COIN, (LEVEL, base)]);
        place_coins(&mut window, columns);
        folder.write(name, window.key("Ctrl+S").folder.read(LEVEL));
    }
    let [base, ours, theirs] = ["base.json", "ours.json", "theirs.json"].map(|name| folder.file(name));
    assert_eq!(run("weft", &["merge", &base, &ours, &theirs]).0, 0);
    let x_of = |index: usize| folder.json("ours.json", &format!("/entities/{index}/components/transform/position/0"));
    assert_eq!([2, 3, 4, 5, 6].map(x_of), [json!(192), json!(256), json!(64), json!(128), json!(null)]);
    assert_eq!(folder.read("ours.json").matches("// the first").count(), 1);
}

#[test]
fn the_outline_follows_folds_and_new_parents_and_a_problem_leads_to_its_line_and_entity() {
    let level = "{ entities: [{ id: 'kid', parent: 'box' }, { id: 'cart', children: { wheel: {} } }, { id: 'box' },
        { type: 'coin' }, { type: 'coin', colour: 1 }] }";
    let mut window = EditorWindow::open(&[COIN, (LEVEL, level)]);
    let rows = |window: &EditorWindow, labels: &[&str]| {
        let tops: Vec<_> = labels.iter().map(|label| window.center_of(&format!("TreeItem:{label}")).y).collect();
        assert!(tops.windows(2).all(|pair| pair[1] - pair[0] == tops[1] - tops[0] && pair[1] > pair[0]), "{tops:?}");
    };
    rows(&window, &["cart", "box", "kid", "coin", "coin 2"]);
    rows(window.click("Fold or unfold cart"), &["cart", "wheel", "box", "kid", "coin", "coin 2"]);
    window.drag(window.center_of("TreeItem:box"), window.center_of("TreeItem:coin"));
    rows(&window, &["cart", "wheel", "coin", "box", "kid", "coin 2"]);
    rows(window.click("Fold or unfold coin"), &["cart", "wheel", "coin", "coin 2"]);
    rows(window.key("Ctrl+Z F5"), &["cart", "box", "kid", "coin", "coin 2"]);
    window.key("F8").click("TreeItem:cart").key("Delete").click("Problems 1");
    let row = window.center_of("Problems 1") + egui::vec2(0.0, 26.0);
    assert!(window.point(row).frames(60).shows("worlds/level.json, line 2"));
    window.click_at(row, PointerButton::Primary).key("Delete");
    assert!(!window.shows("Problems 1"));
}

/// The allocations of the window's thread. Converting, listing or copying each entity would show in them.
fn allocations_of_each_operation(count: usize) -> [u64; 5] {
    let mut window = EditorWindow::on_files(&partly_seen_world(200, count));
    window.click("Instances as rows");
    let mut measure =
        |operation: &dyn Fn(&mut EditorWindow)| allocation_counter::measure(|| operation(&mut window)).count_total;
    let place = |window: &mut EditorWindow| _ = window.click("ListItem:crate").click_world([64.0, 200.0]).key("Escape");
    measure(&place);
    let placing = measure(&place);
    let dragging = measure(&|window| _ = window.drag_world([64.0, 200.0], [128.0, 256.0]));
    let deleting =
        measure(&|window| _ = window.click_at(window.world([50.0, 20.0]), PointerButton::Primary).key("Delete"));
    let undoing = measure(&|window| assert!(window.key("Ctrl+Z").shows("Undone: Delete crate")));
    measure(&|window| _ = window.key("F5").frames(10));
    [placing, dragging, deleting, undoing, measure(&|window| _ = window.frames(20))]
}

#[test]
fn entities_out_of_sight_add_nothing_to_the_allocations_of_an_operation() {
    let [small, large] = [6_000, 24_000].map(allocations_of_each_operation);
    assert!(large.iter().zip(small).all(|(large, small)| *large < small + 6_000), "{small:?} and {large:?}");
}

#[test]
fn the_matrix_keeps_its_rows_of_instances_in_order_as_they_come_and_go() {
    let level = "{ entities: [{ id: 'a', type: 'coin' }, { id: 'b', type: 'coin', children: { arm: {} } }, { id: 'c', type: 'coin' }] }";
    let mut window = EditorWindow::open(&[COIN, (LEVEL, level)]);
    let rows = |window: &EditorWindow, labels: &[&str]| {
        let tops: Vec<_> = labels.iter().map(|label| window.center_of(&format!("{label} sprite")).y).collect();
        assert!(tops.windows(2).all(|pair| pair[1] - pair[0] == tops[1] - tops[0] && pair[1] > pair[0]), "{tops:?}");
    };
    place_coins(window.click("Instances as rows"), [3]);
    rows(&window, &["a", "b", "arm", "c", "coin"]);
    rows(window.click("TreeItem:b").key("Delete"), &["a", "c", "coin"]);
    assert!(!window.shows("arm sprite"));
    rows(window.key("Ctrl+Z"), &["a", "b", "arm", "c", "coin"]);
    assert!(!window.key("Ctrl+Z").shows("coin sprite"));
}

#[test]
fn a_crash_loses_no_edit_of_a_world_and_none_of_its_comments() {
    let level = "{ entities: [\n  { id: 'a', type: 'coin' }, // first\n  { id: 'b', type: 'coin', order: 1.0 }, // second\n  { id: 'c' }\n] }";
    let mut window = EditorWindow::open(&[COIN, (LEVEL, level)]);
    window.click("TreeItem:a").key("Delete Ctrl+S Ctrl+Z").click("TreeItem:c").key("Delete");
    window.click("TreeItem:b").key("ArrowRight");
    place_coins(&mut window, [3]);
    let mut window = window.restart();
    window.click("Recover in the dialog");
    assert_eq!(
        column_of(&mut window, "/components/transform/position"),
        [json!(null), json!([1, 0]), json!([192, 64])]
    );
    let text = window.folder.read(LEVEL);
    assert!(["// first", "// second", "order: 1.0"].iter().all(|kept| text.contains(kept)), "{text}");
}
