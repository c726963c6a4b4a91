//! Adding ready pieces.

use serde_json::json;
use weft_engine::prelude::*;

use super::{column, order, saved_game, with_level};
use crate::support::EditorWindow;

const HURT_HERO: &str = "{ id: 'hero', tags: ['player'], components: { sprite: {}, health: { current: 3, max: 3 },
    rules: { list: [{ on: 'start', do: [{ kind: 'set', field: 'health.current', value: 2 }] }] } } }";

fn hearts(window: &mut EditorWindow) -> Option<Value> {
    let world = window.frames(10).game().world();
    world.field(world.find("game/hearts")?, "icon_row", "value")
}

#[test]
fn hearts_follow_the_heros_health_after_three_steps() {
    let mut window = with_level(HURT_HERO, &[]);
    window.click("Interface menu").click("Add hearts").key("F5");
    assert_eq!(hearts(&mut window), Some(Value::Float(2.0)));
    let screen = window.key("F8").saved("game.json", "/children/hearts/components/screen");
    assert_eq!(screen, json!({ "anchor": "top_left", "in_menus": false }));
    assert_eq!(window.key("Ctrl+Z").saved("game.json", "/children"), json!(null));
}

#[test]
fn a_hero_with_no_health_gets_it_in_a_fourth_step() {
    let hero = ("entities/hero.json", "{ tags: ['player'], components: { sprite: {} } }");
    let mut window = with_level("{ id: 'hero', type: 'hero' }", &[hero]);
    assert!(window.click("Interface menu").click("Add hearts").shows("The hero has no health"));
    window.key("Enter F5");
    assert_eq!(hearts(&mut window), Some(Value::Float(3.0)));
    assert_eq!(window.key("F8").saved("entities/hero.json", "/components/health/max"), json!(3));
}

#[test]
fn each_piece_loads_with_no_problem_takes_room_and_is_one_undo_step() {
    let pieces = [
        "hearts",
        "a bar",
        "a text",
        "a heading",
        "a picture",
        "a button",
        "a slider",
        "a toggle",
        "a choice",
        "a text field",
        "a panel",
        "a column",
        "a row",
        "a grid",
        "a scrolled list",
        "an inventory",
        "a spacer",
    ];
    let mut window = with_level(&format!("{HURT_HERO}, {}", column(true)), &[]);
    for piece in pieces {
        window.click("TreeItem:menu").command(&format!("Add {piece}"));
        let game = saved_game(&mut window);
        let added = *game.world().children(game.world().find("menu").unwrap()).get(3).expect(piece);
        assert!(game.render(&Default::default()).arrangement.get(added).is_some_and(|it| it.is_placed), "{piece}");
        assert_eq!(order(window.key("Ctrl+Z"), "menu"), "a b c", "{piece}");
    }
    assert!(!window.folder.path().join("components/bag.json").exists());
}

#[test]
fn a_piece_goes_after_the_selected_child() {
    for is_inline in [true, false] {
        let mut window = with_level(&column(is_inline), &[]);
        window.click_world([320.0, 140.0]).command("Add a button").command("Add a slider");
        let game = saved_game(&mut window);
        let world = game.world();
        let children = world.children(world.find("menu").unwrap());
        let labels = Vec::from_iter(children.iter().map(|child| world.field(*child, "button", "label")));
        assert_eq!(labels, [None, Some("Button".into()), Some("Slider".into()), None, None]);
    }
}

#[test]
fn pieces_on_the_screen_take_free_anchors_and_leave_the_keys_to_the_hero() {
    let mut window = with_level(HURT_HERO, &[]);
    window.command("Add hearts").command("Add a bar").command("Add a button");
    assert_eq!(window.saved("game.json", "/children/bar/components/screen/anchor"), json!("top_right"));
    assert_eq!(window.saved("worlds/level.json", "/entities/1/name"), json!("button"));
    assert_eq!(window.saved("worlds/level.json", "/entities/1/components/button/pointer_only"), json!(true));
}

#[test]
fn a_bar_on_an_enemy_shows_its_own_health_above_it() {
    let bat = "{ id: 'bat', components: { sprite: { size: [20, 20] }, health: { current: 7 } } }";
    let mut window = with_level(&format!("{HURT_HERO}, {bat}"), &[]);
    window.click("TreeItem:bat").command("Add a bar").key("F5").frames(10);
    let world = window.game().world();
    let bar = world.find("bat/bar").unwrap();
    assert_eq!(world.field(bar, "bar", "value"), Some(Value::Float(7.0)));
    assert_eq!(world.get::<Transform>(bar).unwrap().position, Vec2::new(0.0, -19.0));
}

#[test]
fn an_inventory_brings_its_field_and_its_slot_under_free_names_once() {
    let mut window = with_level("", &[("components/bag.json", "{ fields: { weight: { type: 'int' } } }")]);
    window.command("Add an inventory").key("Escape").command("Add an inventory");
    for index in 0..2 {
        let list = window.saved("worlds/level.json", &format!("/entities/{index}/components/item_list"));
        assert_eq!(list, json!({ "field": "game.bag_2.items", "type": "bag_slot" }));
    }
    assert_eq!(window.key("F5").frames(5).game().world().holders_of::<weft_engine::features::Button>().count(), 16);
}

#[test]
fn wrapping_keeps_the_place_in_a_layout_or_on_the_screen() {
    let mut window = with_level(&column(true), &[]);
    window.click_world([320.0, 180.0]).command("Wrap in a row");
    assert_eq!([order(&mut window, "menu"), order(&mut window, "menu/row")], ["a row c", "b"]);

    let mut window = with_level(HURT_HERO, &[]);
    window.command("Add hearts").command("Wrap in a column").command("Add a text");
    assert_eq!(order(&mut window, "game/column"), "hearts text");
    assert_eq!(window.saved("game.json", "/children/column/components/screen/in_menus"), json!(false));
    assert_eq!(window.saved("game.json", "/children/column/children/hearts/components/screen"), json!(null));
}

#[test]
fn a_level_leads_to_the_hud_of_game_and_can_delete_from_it() {
    let mut window = with_level(&HURT_HERO.replace("sprite: {},", ""), &[]);
    assert_eq!(window.command("Add hearts").key("Delete").saved("game.json", "/children"), json!(null));
    let hearts = window.key("Ctrl+Z Escape").world([40.0, 22.0]);
    window.double_click_at(hearts);
    assert!(window.shows("Viewport of game") && window.shows("icon_row section"));
}
