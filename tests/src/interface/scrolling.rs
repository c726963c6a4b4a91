//! Layouts that are smaller than what they hold.

use weft_engine::prelude::*;

use super::menu::SPY;
use crate::support::Play;

const OFFSET: &str = "m/list.scroll.offset";

/// Twenty buttons of 30 px between a heading and a last button, which the view cannot hold.
fn long_menu() -> Play {
    let rows = (0..20).map(|index| format!("r{index}: {{ components: {{ button: {{ label: 'Row' }}, spy: {{}} }} }},"));
    let menu = format!(
        "{{ id: 'm', components: {{ screen: {{}}, layout: {{ gap: 0 }} }}, children: {{
            head: {{ components: {{ sprite: {{ size: [100, 30] }} }} }},
            list: {{ components: {{ layout: {{ gap: 0 }}, scroll: {{}} }}, children: {{ {} }} }},
            back: {{ components: {{ button: {{ label: 'Back' }}, spy: {{}} }} }} }} }}",
        String::from_iter(rows)
    );
    let mut play = Play::with_more(&menu, &SPY);
    play.run(1);
    play
}

#[test]
fn only_the_list_shrinks_to_fit_the_view() {
    let play = long_menu();
    assert_eq!(["m/head", "m/list", "m/back"].map(|id| play.box_of(id).size().y), [30.0, 300.0, 30.0]);
}

#[test]
fn keys_visit_each_row_in_sight_before_they_leave_the_list() {
    let mut play = long_menu();
    for index in 1..20 {
        let row = play.tap("down").selected_button();
        assert_eq!(row, format!("m/list/r{index}"));
        assert!(play.box_of(&row).max.y <= 330.0);
    }
    assert_eq!(
        ["down", "up", "down", "down"].map(|key| play.tap(key).selected_button()),
        ["m/back", "m/list/r19", "m/back", "m/list/r0"]
    );
    assert_eq!(play.number(OFFSET), 0.0);
}

#[test]
fn the_wheel_scrolls_to_the_end_and_a_row_out_of_sight_cannot_be_clicked() {
    let mut play = long_menu();
    assert_eq!(play.click_on("m/back").log(), ["m/back clicked"]);
    assert_eq!(play.input(|change| change.wheel = Vec2::Y * 2.0).run(1).number(OFFSET), 80.0);
    assert_eq!(play.input(|change| change.wheel = Vec2::Y * 1e30).run(1).number(OFFSET), 300.0);
    assert_eq!(play.move_pointer(Vec2::new(50.0, 15.0)).tap("click").log(), [""; 0]);
}

#[test]
fn a_drag_scrolls_and_glides_and_clicks_nothing_but_a_tap_does() {
    let mut play = long_menu();
    assert_eq!(play.drag_between(Vec2::new(50.0, 200.0), Vec2::new(50.0, 180.0)).number(OFFSET), 20.0);
    let rest = play.run(200).number(OFFSET);
    assert!(rest > 20.0 && rest == play.run(1).number(OFFSET), "{rest}");
    assert_eq!(play.log(), [""; 0]);
    assert_eq!(play.click_on("m/list/r8").log(), ["m/list/r8 clicked"]);
}

#[test]
fn the_bar_can_be_dragged() {
    let mut play = long_menu();
    let x = play.box_of("m/list").max.x - 2.0;
    assert_eq!(play.drag_between(Vec2::new(x, 60.0), Vec2::new(x, 135.0)).number(OFFSET), 150.0);
}

#[test]
fn keys_scroll_a_text_that_has_no_buttons() {
    let credits = format!(
        "{{ id: 'm', components: {{ screen: {{}}, scroll: {{}} }}, children: {{ t: {{ components: {{ text: {{ text: '{}' }} }} }} }} }}",
        "a\\n".repeat(60)
    );
    assert_eq!(Play::world(&credits).press("down").run(12).number("m.scroll.offset").round(), 60.0);
}
