//! Picking, dragging and resizing what layouts place.

use serde_json::json;

use super::{children_in, column, order, saved_game, with_level};
use crate::support::Play;

#[test]
fn a_drag_reorders_and_writes_no_position() {
    for is_inline in [true, false] {
        let mut window = with_level(&column(is_inline), &[]);
        assert_eq!(order(window.drag_world([320.0, 140.0], [320.0, 230.0]), "menu"), "b c a");
        assert!(window.shows("Placed by menu"));
        assert_eq!(order(window.drag_world([320.0, 180.0], [330.0, 130.0]), "menu"), "c b a");
        assert!(!window.folder.read("worlds/level.json").contains("position"));
        assert_eq!(order(window.key("Ctrl+Z Ctrl+Z"), "menu"), "a b c");
    }
}

#[test]
fn escape_cancels_a_reorder() {
    let mut window = with_level(&column(true), &[]);
    let (from, to) = (window.world([320.0, 140.0]), window.world([320.0, 230.0]));
    window.begin_drag(from, to).key("Escape").button(to, egui::PointerButton::Primary, false);
    assert_eq!(order(&mut window, "menu"), "a b c");
}

#[test]
fn arrow_keys_and_the_outline_reorder() {
    for is_inline in [true, false] {
        let mut window = with_level(&column(is_inline), &[]);
        assert_eq!(order(window.click_world([320.0, 140.0]).key("ArrowDown ArrowDown ArrowDown"), "menu"), "b c a");
        assert_eq!(order(window.key("ArrowUp"), "menu"), "b a c");
        let (from, to) = (window.center_of("TreeItem:c"), window.center_of("TreeItem:b") - egui::vec2(0.0, 6.0));
        assert_eq!(order(window.drag(from, to), "menu"), "c b a");
    }
}

#[test]
fn a_layout_with_no_background_is_picked_and_moved_from_its_anchor() {
    let mut window = with_level(&column(true).replace("'center'", "'top_left'"), &[]);
    window.key("S").drag_world([5.0, 45.0], [35.0, 65.0]);
    assert_eq!(window.position("menu"), json!([30, 20]));
}

#[test]
fn a_child_leaves_its_layout_for_where_it_is_dropped_and_comes_back() {
    let pointer = "{ id: 'arrow', components: { pointer: { at: 'menu/b' } } }";
    let component = ("components/pointer.json", "{ fields: { at: { type: 'entity' } } }");
    let sized = column(true).replace("b: { components: {", "b: { components: { element: { size: [100, 30] },");
    let mut window = with_level(&format!("{sized}, {pointer}"), &[component]);
    assert_eq!(order(window.drag_world([320.0, 180.0], [560.0, 60.0]), "menu"), "a c");
    let loose = window.saved("worlds/level.json", "/entities/2");
    assert_eq!(loose["components"]["screen"]["anchor"], json!("top_right"));
    assert_eq!(loose["components"]["transform"]["position"], json!([-30, 45]));
    assert_eq!(window.entity("arrow", "/components/pointer/at"), loose["id"]);

    assert_eq!(order(window.drag_world([560.0, 60.0], [320.0, 150.0]), "menu"), "b a c");
    assert_eq!(window.entity("arrow", "/components/pointer/at"), json!("menu/b"));
    assert_eq!(window.entity("menu", "/children/b/components/screen"), json!(null));
}

#[test]
fn a_resize_writes_the_size_of_an_element() {
    let mut window = with_level(&column(true), &[]);
    window.key("S").click_world([320.0, 180.0]).drag_world([320.0, 195.0], [320.0, 215.0]);
    assert_eq!(
        window.entity("menu", "/children/b/components"),
        json!({ "sprite": { "size": [100, 30] }, "element": { "size": [0, 50] } })
    );
    window.click("TreeItem:menu").drag_world([380.0, 180.0], [400.0, 180.0]);
    assert_eq!(window.entity("menu", "/components/element/size"), json!([160, 0]));
    assert_eq!(window.position("menu"), json!(null));
}

#[test]
fn the_order_of_inherited_children_is_changed_only_in_their_type() {
    let of_type = column(true).replace("id: 'menu', ", "");
    let mut window = with_level("{ id: 'menu', type: 'box' }", &[("entities/box.json", &of_type)]);
    window.double_click_at(window.world([320.0, 140.0])).key("ArrowDown");
    assert!(window.shows("comes from the type"));
    assert_eq!(order(&mut window, "menu"), "a b c");
}

#[test]
fn a_hidden_element_can_be_picked_while_it_is_selected() {
    let hidden = column(false).replace("layout:", "element: { visible: false }, layout:");
    let mut window = with_level(&hidden, &[]);
    assert!(!window.click_world([320.0, 140.0]).shows("Placed by menu"));
    assert!(window.click("TreeItem:menu").click_world([320.0, 140.0]).shows("Placed by menu"));
    assert_eq!(order(window.key("ArrowDown"), "menu"), "b a c");
    assert_eq!(window.entity("menu", "/components/element/visible"), json!(false));
}

#[test]
fn a_click_on_a_sample_selects_its_list() {
    let list = "{ id: 'list', components: { screen: { anchor: 'center' }, layout: {}, item_list: { type: 'slot' } } }";
    let mut window = with_level(list, &[("entities/slot.json", "{ components: { sprite: { size: [100, 30] } } }")]);
    assert!(window.click_world([280.0, 216.0]).shows("item_list section"));
    assert_eq!(children_in(&saved_game(&mut window), "list"), "");
}

#[test]
fn a_drag_in_the_paused_game_reorders_the_file_and_the_game() {
    let mut window = with_level(&column(true), &[]);
    window.key("F5").frames(3).key("F9").click("TreeItem:menu").click("Fold or unfold menu");
    let (from, to) = (window.center_of("TreeItem:a"), window.center_of("TreeItem:c") + egui::vec2(0.0, 6.0));
    window.drag(from, to);
    assert_eq!(children_in(window.game(), "menu"), "b c a");
    assert_eq!(order(window.key("F8"), "menu"), "b c a");
}

#[test]
fn a_reloaded_file_gives_children_the_order_of_a_fresh_start() {
    let mut play = Play::world(&column(false));
    play.run(1).edit("worlds/level.json", "{ id: 'a',", "{ id: 'new', parent: 'menu' }, { id: 'a',");
    assert_eq!(children_in(play.game(), "menu"), "new a b c");
    let mut play = Play::world(&column(true));
    play.run(1).edit("worlds/level.json", "b: {", "x: {").edit("worlds/level.json", "a: {", "b: {");
    assert_eq!(children_in(play.game(), "menu"), "b x c");
}
