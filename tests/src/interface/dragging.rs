//! Drag and drop between lists and fields.

use weft_engine::content::DeviceKind;
use weft_engine::prelude::*;

use super::menu::{panel, with_data};
use crate::support::Play;

const FIELDS: &str = "bag: { type: 'list', of: { type: 'text' }, default: ['axe', 'bow', 'cup'] }, chest: { type: 'list', of: { type: 'text' } },
    hand: { type: 'text' }, gold: { type: 'int' }";

fn inventory(effect: &str, hand: &str) -> Play {
    let slot = format!(
        "{{ components: {{ sprite: {{ size: [30, 30] }}, draggable: {{}}, drop_target: {{ effect: '{effect}' }} }} }}"
    );
    let menu = format!(
        "{{ id: 'm', components: {{ screen: {{}}, layout: {{}} }}, children: {{
            bag: {{ components: {{ layout: {{ kind: 'row' }}, item_list: {{ field: 'game.data.bag', type: 'slot' }} }} }},
            chest: {{ components: {{ layout: {{ kind: 'row' }}, element: {{ min_size: [100, 30] }}, item_list: {{ field: 'game.data.chest', type: 'slot' }}, drop_target: {{}} }} }},
            hand: {{ components: {{ sprite: {{ size: [30, 30] }}, {hand} }} }} }} }}"
    );
    let mut play = with_data(FIELDS, &menu, &[("entities/slot.json", &slot)]);
    play.run(2);
    play
}

fn drag(play: &mut Play, from: usize, to: &str) {
    let slots = play.child_ids("m/bag");
    let to = to.parse().map_or(to, |index: usize| &slots[index]);
    let (from, to) = (play.box_of(&slots[from]).center(), play.box_of(to).center());
    play.drag_between(from, to);
}

fn items(play: &Play, field: &str) -> String {
    Vec::from_iter(play.get(&format!("game.data.{field}")).as_list().unwrap().iter().map(Value::to_string)).join(" ")
}

#[test]
fn items_swap_or_move_within_a_list() {
    for (effect, from, to, wanted) in [
        ("swap", 0, "2", "cup bow axe"),
        ("move", 0, "2", "bow cup axe"),
        ("move", 2, "0", "cup axe bow"),
        ("swap", 1, "1", "axe bow cup"),
    ] {
        let mut play = inventory(effect, "");
        drag(&mut play, from, to);
        assert_eq!(items(&play, "bag"), wanted);
    }
}

#[test]
fn an_item_moves_to_another_list_and_to_a_field() {
    let mut play = inventory("swap", "drop_target: { field: 'game.data.hand', effect: 'move' }");
    drag(&mut play, 1, "m/chest");
    drag(&mut play, 0, "m/hand");
    assert_eq!([items(&play, "bag"), items(&play, "chest"), play.text("game.data.hand")], ["cup", "bow", "axe"]);
}

#[test]
fn a_move_onto_a_full_field_loses_nothing() {
    let mut play = inventory("swap", "drop_target: { field: 'game.data.hand', effect: 'move' }");
    drag(&mut play, 0, "m/hand");
    drag(&mut play, 1, "m/hand");
    assert_eq!([items(&play, "bag"), play.text("game.data.hand")], ["bow axe", "cup"]);
}

#[test]
fn a_drop_that_does_not_fit_or_is_refused_changes_nothing() {
    let refusing =
        "drop_target: { field: 'game.data.hand' }, rules: { list: [{ on: 'dropped', do: [{ kind: 'cancel' }] }] }";
    for (hand, fault_count) in [
        ("drop_target: { field: 'game.data.gold' }", 1),
        ("drop_target: { field: 'game.data.hand', accepts: 'weapon' }", 0),
        (refusing, 0),
    ] {
        let mut play = inventory("swap", hand);
        drag(&mut play, 0, "m/hand");
        assert_eq!(
            (&*items(&play, "bag"), &*play.text("game.data.hand"), play.faults().len()),
            ("axe bow cup", "", fault_count)
        );
    }
}

#[test]
fn keys_carry_an_item_also_through_a_save() {
    let mut play = inventory("swap", "");
    play.tap("accept").tap("right").save_and_load().tap("right").tap("accept");
    assert_eq!(items(&play, "bag"), "cup bow axe");
    assert_eq!(play.selected_button(), play.child_ids("m/bag")[2]);
}

#[test]
fn a_piece_that_stays_is_left_where_it_is_let_go() {
    let mut play = Play::world(
        "{ id: 'piece', components: { transform: { position: [100, 100] }, sprite: {}, draggable: { stays: true } } }",
    );
    play.run(1).drag_between(Vec2::new(105.0, 95.0), Vec2::new(205.0, 145.0)).assert_at("piece", [200.0, 150.0]);
}

#[test]
fn a_record_that_moves_to_an_empty_one_leaves_its_list() {
    let item = "{ type: 'record', fields: { id: { type: 'text' }, count: { type: 'int', default: 1 } } }";
    let fields = format!("bag: {{ type: 'list', of: {item}, default: [{{ id: 'axe' }}] }}, hand: {item}");
    let children = [
        ("bag", "layout: {}, item_list: { field: 'game.data.bag', type: 'slot' }"),
        ("hand", "sprite: {}, drop_target: { field: 'game.data.hand', effect: 'move' }"),
    ];
    let mut play = with_data(
        &fields,
        &panel("layout: {}", &children),
        &[("entities/slot.json", "{ components: { sprite: {}, draggable: {} } }")],
    );
    play.run(2).tap("accept").tap("down").tap("accept");
    assert_eq!([items(&play, "bag"), play.text("game.data.hand.id")], ["", "axe"]);
}

#[test]
fn pause_puts_back_what_keys_carry() {
    let mut play = inventory("swap", "");
    assert_eq!(items(play.tap("accept").tap("right").tap("pause").tap("right"), "bag"), "axe bow cup");
    assert_eq!(play.selected_button(), play.child_ids("m/bag")[1]);
}

#[test]
fn a_finger_scrolls_draggable_rows_unless_it_rests_first_and_a_drag_scrolls_at_the_edge() {
    let start = || {
        let menu = panel("scroll: {}, item_list: { field: 'game.data.n', type: 'slot' }", &[]);
        let mut play = with_data(
            "n: { type: 'int', default: 30 }",
            &menu,
            &[("entities/slot.json", "{ components: { sprite: {}, draggable: {} } }")],
        );
        play.run(2).hold_device(DeviceKind::Touch).move_pointer(Vec2::new(26.0, 130.0)).press("click").run(1);
        play
    };
    assert_eq!(start().move_pointer(Vec2::new(26.0, 100.0)).run(1).number("menu.scroll.offset"), 30.0);
    let mut play = start();
    assert_eq!(play.run(20).move_pointer(Vec2::new(26.0, 100.0)).run(1).number("menu.scroll.offset"), 0.0);
    assert_eq!(play.move_pointer(Vec2::new(26.0, 355.0)).run(10).number("menu.scroll.offset").round(), 50.0);
}
