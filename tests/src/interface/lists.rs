//! Lists that repeat a type.

use weft_engine::prelude::*;

use super::menu::{panel, with_data};
use crate::support::Play;

const QUESTS: &str = "quests: { type: 'list', of: { type: 'record', fields: { name: { type: 'text' }, done: { type: 'bool' } } }, default: [{ name: 'Rats' }, { name: 'Ring' }] }";
const ROW: &str = "{ components: { layout: { kind: 'row' } }, children: { tick: { components: { toggle: { field: 'list_item.value.done' } } } } }";

fn quests() -> Play {
    let mut play = with_data(
        QUESTS,
        &panel("layout: {}, item_list: { field: 'game.data.quests', type: 'row' }", &[]),
        &[("entities/row.json", ROW)],
    );
    play.run(2);
    play
}

fn names(play: &Play) -> Vec<String> {
    play.child_ids("menu").iter().map(|id| play.text(&format!("{id}/tick.list_item.value.name"))).collect()
}

#[test]
fn a_list_follows_its_field_and_keeps_its_children_through_a_save() {
    let mut play = quests();
    assert_eq!(names(&play), ["Rats", "Ring"]);
    let ids = play.child_ids("menu");
    assert_eq!(play.save_and_load().run(1).child_ids("menu"), ids);
    assert_eq!(names(play.edit("game.json", "data: {}", "data: { quests: [{ name: 'Bell' }] }").run(1)), ["Bell"]);
}

#[test]
fn a_widget_in_an_item_changes_the_list() {
    let mut play = quests();
    play.tap("down").tap("accept");
    assert_eq!([play.is("game.data.quests.0.done"), play.is("game.data.quests.1.done")], [false, true]);
}

#[test]
fn a_number_repeats_the_type_up_to_a_limit_that_is_named() {
    let menu = panel("item_list: { field: 'game.data.n', type: 'pip' }", &[]);
    let mut play = with_data("n: { type: 'int', default: 3 }", &menu, &[("entities/pip.json", "{}")]);
    assert_eq!(play.run(1).child_ids("menu").len(), 3);
    assert_eq!(
        play.edit("game.json", "data: {}", "data: { n: 1000000000000 }").run(1).get("menu.item_list.count"),
        Value::Int(10_000)
    );
    assert!(play.faults().concat().contains("only the first 10000"));
    assert_eq!(play.edit("game.json", "1000000000000", "-5").run(1).child_ids("menu").len(), 0);
}

#[test]
fn a_type_that_lists_itself_stops_with_a_message() {
    let list = "item_list: { field: 'game.data.n', type: 'pip' }";
    let pip = format!("{{ components: {{ {list} }} }}");
    let mut play = with_data("n: { type: 'int', default: 2 }", &panel(list, &[]), &[("entities/pip.json", &pip)]);
    assert!(play.run(2).faults().concat().contains("only 8 deep"));
    assert!(play.game().world().entity_count() < 600);
}

#[test]
fn the_first_item_is_selected_although_the_list_fills_after_the_menu_opens() {
    let menu = panel(
        "layout: {}",
        &[
            ("list", "layout: {}, item_list: { field: 'game.data.quests', type: 'row' }"),
            ("back", "button: { label: 'Back' }"),
        ],
    );
    let mut play = with_data(QUESTS, &menu, &[("entities/row.json", ROW)]);
    assert_eq!(play.run(3).selected_button(), format!("{}/tick", play.child_ids("menu/list")[0]));
}

#[test]
fn the_manuals_buy_button_counts_down_and_takes_its_item_out() {
    let manual = include_str!("../../../docs/interface.md");
    let rules = manual.split("these rules:\n\n```json").nth(1).unwrap().split("```").next().unwrap();
    let stock = "stock: { type: 'list', of: { type: 'record', fields: { count: { type: 'int' } } }, default: [{ count: 2 }, { count: 5 }] }";
    let ware = format!("{{ components: {{ button: {{ label: 'Buy' }}, {rules} }} }}");
    let mut play = with_data(
        stock,
        &panel("layout: {}, item_list: { field: 'game.data.stock', type: 'ware' }", &[]),
        &[("entities/ware.json", &ware)],
    );
    assert_eq!(play.run(2).tap("accept").number("game.data.stock.0.count"), 1.0);
    assert_eq!(play.tap("accept").run(2).number("game.data.stock.0.count"), 5.0);
    assert_eq!((play.child_ids("menu").len(), play.faults().len()), (1, 0));
}
