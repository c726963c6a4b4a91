//! Which button is selected.

use super::menu::{SPY, panel};
use crate::support::Play;

const BUTTON: &str = "button: { label: 'Go' }, spy: {}";

fn column() -> Play {
    Play::with_more(&panel("layout: {}", &[("a", BUTTON), ("b", BUTTON), ("c", BUTTON)]), &SPY)
}

#[test]
fn keys_go_down_a_column_and_around_and_the_pointer_selects_what_it_comes_to() {
    let mut play = column();
    assert_eq!(play.run(1).selected_button(), "menu/a");
    assert_eq!(
        ["down", "down", "down", "up", "left"].map(|key| play.tap(key).selected_button()),
        ["menu/b", "menu/c", "menu/a", "menu/c", "menu/c"]
    );
    assert_eq!(play.click_on("menu/b").tap("accept").log(), ["menu/b clicked"; 2]);
}

#[test]
fn a_held_direction_repeats_but_not_one_that_was_down_before_the_menu_showed() {
    let mut play = column();
    assert_eq!(play.run(1).press("down").run(20).selected_button(), "menu/b");
    assert_eq!(play.run(6).selected_button(), "menu/c");

    let mut play =
        Play::with_more(&panel("layout: {}, element: { visible: false }", &[("a", BUTTON), ("b", BUTTON)]), &SPY);
    play.press("down").run(5).edit("worlds/level.json", "visible: false", "visible: true");
    assert!(play.trace(60, Play::selected_button).iter().all(|id| id == "menu/a"));
}

#[test]
fn a_row_of_narrow_buttons_between_wide_ones_is_not_skipped() {
    let mut play = Play::world(
        "{ id: 'm', components: { screen: {}, layout: {}, element: { size: [600, 0] } }, children: {
            top: { components: { button: { label: 'Top' } } },
            row: { components: { layout: { kind: 'row' } }, children: { l: { components: { button: { label: 'L' } } }, r: { components: { button: { label: 'R' } } } } },
            bottom: { components: { button: { label: 'Bottom' } } } } }",
    );
    play.run(1);
    assert_eq!(
        ["left", "down", "left", "left", "down"].map(|key| play.tap(key).selected_button()),
        ["m/top", "m/row/r", "m/row/l", "m/row/l", "m/bottom"]
    );
}

#[test]
fn a_modal_panel_takes_all_input_while_it_shows() {
    let question = "{ id: 'ask', components: { screen: { anchor: 'center' }, layout: {}, element: { modal: true, visible: true } },
        children: { yes: { components: { button: { label: 'Yes' }, spy: {} } } } }";
    let mut play = Play::with_more(&[&*panel("layout: {}", &[("a", BUTTON)]), question].concat(), &SPY);
    assert_eq!(play.run(1).tap("up").click_on("menu/a").tap("accept").log(), ["ask/yes clicked"]);
    assert_eq!(
        play.edit("worlds/level.json", "visible: true", "visible: false").tap("accept").log(),
        ["menu/a clicked"]
    );
}

#[test]
fn keys_pass_a_button_for_the_pointer_by() {
    let mut play = Play::with_more(
        &panel("layout: {}", &[("map", "button: { label: 'Map', pointer_only: true }, spy: {}")]),
        &SPY,
    );
    assert_eq!(play.tap("down").tap("accept").selected_button(), "");
    assert_eq!(play.click_on("menu/map").tap("accept").log(), ["menu/map clicked"]);
}

#[test]
fn a_rule_can_give_the_focus() {
    let asks = "button: { label: 'B' }, rules: { list: [{ on: 'start', do: [{ kind: 'send', message: 'focus', to: './b' }] }] }";
    assert_eq!(
        Play::with_more(&panel("layout: {}", &[("a", BUTTON), ("b", asks)]), &SPY).run(2).selected_button(),
        "menu/b"
    );
}

#[test]
fn a_tooltip_shows_after_its_delay_for_the_pointer_and_for_keys() {
    let tip = "button: { label: 'B' }, tooltip: { text: 'Help', delay: 0.25 }";
    let mut play = Play::with_more(&panel("layout: {}", &[("a", BUTTON), ("b", tip)]), &SPY);
    let (over, shown) = (play.box_of("menu/b").center(), "menu/b.tooltip.shown");
    assert!(!play.move_pointer(over).run(15).is(shown) && play.run(1).is(shown));
    assert!(!play.move_pointer(over + 200.0).run(1).is(shown));
    assert!(!play.tap("up").run(20).is(shown) && play.tap("down").run(20).is(shown));
}
