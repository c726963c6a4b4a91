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

#[test]
fn copies_and_instances_go_into_the_layout() {
    let knob = ("entities/knob.json", "{ components: { element: { size: [100, 30] } } }");
    let mut window = with_level(&column(true), &[knob]);
    assert_eq!(order(window.click_world([320.0, 140.0]).key("Ctrl+D"), "menu"), "a a2 b c");
    let copied = window.key("Ctrl+Z").click_world([320.0, 220.0]).copy();
    assert_eq!(order(window.click_world([320.0, 140.0]).paste(&copied), "menu"), "a c2 b c");
    window.key("Ctrl+Z");
    let (from, to) = (window.center_of("knob"), window.world([320.0, 192.0]));
    assert_eq!(order(window.drag(from, to), "menu"), "a b knob c");
    assert_eq!(order(window.key("Ctrl+Z"), "menu"), "a b c");
}

#[test]
fn a_drag_in_a_types_tab_reorders_its_instances() {
    let of_type = column(true).replace("id: 'menu', ", "").replace("screen: { anchor: 'center' }, ", "");
    let mut window = with_level("{ id: 'menu', type: 'tray' }", &[("entities/tray.json", &of_type)]);
    let middle = window.command("tray").key("Escape Ctrl+0").center_of("Viewport of tray");
    window.drag(middle + egui::vec2(0.0, 40.0), middle - egui::vec2(0.0, 50.0));
    assert_eq!(order(&mut window, "menu"), "c a b");
}

#[test]
fn no_drags_among_nested_layouts_lose_a_part_and_undoing_them_restores_the_file() {
    let part = "components: { sprite: { size: [60, 30] } }";
    let mut window = with_level(
        &format!(
            "{{ id: 'menu', components: {{ screen: {{ anchor: 'center' }}, layout: {{ gap: 10, padding: [10, 10] }} }}, children: {{
                a: {{ {part} }}, row: {{ components: {{ layout: {{ kind: 'row', padding: [8, 8] }} }}, children: {{ b: {{ {part} }} }} }} }} }},
            {{ parent: 'menu/row', {part} }}, {{ parent: 'menu', {part} }},
            {{ id: 'grid', parent: 'menu', components: {{ layout: {{ kind: 'grid', padding: [8, 8] }} }} }}, {{ parent: 'grid', {part} }}"
        ),
        &[],
    );
    let original = window.folder.read("worlds/level.json");
    let mut random = fastrand::Rng::with_seed(24);
    let mut versions = std::collections::BTreeSet::new();
    for _ in 0..25 {
        let [from, to] = [(); 2].map(|()| [250.0 + random.f32() * 140.0, 80.0 + random.f32() * 200.0]);
        let game = saved_game(window.key("Escape").drag_world(from, to));
        assert_eq!(game.world().holders_of::<weft_engine::prelude::Sprite>().count(), 5);
        versions.insert(window.folder.read("worlds/level.json"));
    }
    assert!(versions.len() > 5, "{}", versions.len());
    assert_eq!(window.key(&["Ctrl+Z"; 25].join(" ")).key("Ctrl+S").folder.read("worlds/level.json"), original);
}

#[test]
fn the_widest_view_moves_what_is_at_its_edge() {
    let game = ("game.json", "{ format: 1, start: 'level', view: [640, 360], aspect: [1.5, 2.4] }");
    let mut window = with_level(&column(true).replace("'center'", "'left'"), &[game]);
    assert!(!window.click_world([-60.0, 180.0]).shows("Placed by menu"));
    assert!(window.command("Preview the widest view").click_world([-60.0, 180.0]).shows("Placed by menu"));
}

#[test]
fn a_layout_with_children_of_both_kinds_keeps_their_order_as_it_moves() {
    let part = "components: { sprite: { size: [60, 30] } }";
    let row = format!("components: {{ layout: {{ kind: 'row' }} }}, children: {{ b: {{ {part} }} }}");
    let menu = "id: 'menu', components: { screen: { anchor: 'center' }, layout: {} }";
    for (start, id) in [
        (format!("{{ {menu} }}, {{ id: 'row', parent: 'menu', {row} }}"), "row"),
        (format!("{{ {menu}, children: {{ row: {{ {row} }} }} }}"), "menu/row"),
    ] {
        let others = format!("{{ id: 'c', parent: '{id}', {part} }}, {{ id: 'd', parent: 'menu', {part} }}");
        let mut window = with_level(&format!("{start}, {others}"), &[]);
        let game = saved_game(window.click("TreeItem:row").key("ArrowDown"));
        let world = game.world();
        let moved = world.id(world.children(world.find("menu").unwrap())[1]).unwrap();
        assert_eq!(children_in(&game, &moved), "b c");
    }
}
