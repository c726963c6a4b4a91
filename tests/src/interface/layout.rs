//! Where layouts put their children.

use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use super::menu::panel;
use crate::support::Play;

const SMALL: &str = "sprite: { size: [20, 10] }";
const LARGE: &str = "sprite: { size: [40, 30] }";

#[test]
fn a_column_fits_its_children_with_gaps_and_padding_before_any_tick() {
    let play =
        Play::world(&panel("layout: { gap: 4, padding: [5, 7], align: 'start' }", &[("a", SMALL), ("b", LARGE)]));
    assert_eq!(play.place_of("menu"), [0.0, 0.0, 50.0, 58.0]);
    assert_eq!(play.place_of("menu/a"), [5.0, 7.0, 20.0, 10.0]);
    assert_eq!(play.place_of("menu/b"), [5.0, 21.0, 40.0, 30.0]);
}

#[test]
fn a_row_centres_its_children_and_a_spacer_takes_what_is_left() {
    let children = [("a", SMALL), ("spacer", "element: { grow: 1 }"), ("b", LARGE)];
    let play = Play::world(&panel("layout: { kind: 'row', gap: 0 }, element: { size: [200, 0] }", &children));
    assert_eq!(play.place_of("menu/a"), [0.0, 10.0, 20.0, 10.0]);
    assert_eq!(play.place_of("menu/b"), [160.0, 0.0, 40.0, 30.0]);
}

#[test]
fn a_grid_has_equal_columns_and_a_child_can_span_them() {
    let wide = "sprite: { size: [20, 10] }, element: { span: 2 }";
    let play = Play::world(&panel("layout: { kind: 'grid', gap: 2 }", &[("a", SMALL), ("b", LARGE), ("c", wide)]));
    assert_eq!(play.place_of("menu/a"), [0.0, 0.0, 40.0, 30.0]);
    assert_eq!(play.place_of("menu/b"), [42.0, 0.0, 40.0, 30.0]);
    assert_eq!(play.place_of("menu/c"), [0.0, 32.0, 82.0, 10.0]);
}

#[test]
fn what_is_hidden_floats_or_shows_nothing_takes_no_room() {
    let children = [
        ("hidden", "sprite: { size: [20, 10] }, element: { visible: false }"),
        ("off", "sprite: { size: [20, 10], visible: false }"),
        ("badge", "sprite: { size: [20, 10] }, element: { floats: true }"),
        ("logic", "timer: {}"),
        ("a", "sprite: { size: [20, 10] }, transform: { position: [99, 99] }"),
    ];
    let play = Play::world(&panel("layout: {}", &children));
    assert_eq!([play.place_of("menu"), play.place_of("menu/a")], [[0.0, 0.0, 20.0, 10.0]; 2]);
}

#[test]
fn a_box_lies_against_its_anchor_at_any_scale() {
    let play = Play::world(
        "{ id: 'hud', components: { screen: { anchor: 'bottom_right' }, transform: { scale: [2, 2] }, element: { margin: [4, 4] }, bar: { size: [50, 10] } } }",
    );
    let from_corner = play.box_of("hud");
    assert_eq!([from_corner.min, from_corner.max], [Vec2::new(-108.0, -28.0), Vec2::splat(-8.0)]);
}

#[test]
fn a_panel_on_the_screen_wraps_its_text_to_the_view_and_grows_to_hold_it() {
    let long = format!("text: {{ text: '{}' }}", "many words ".repeat(40));
    let play = Play::world(&panel("layout: { padding: [10, 10] }", &[("words", &long), ("below", SMALL)]));
    let (menu, words, below) = (play.box_of("menu"), play.box_of("menu/words"), play.box_of("menu/below"));
    assert_eq!(menu.size().x, 640.0);
    assert!(
        words.size().y >= 80.0 && below.min.y >= words.max.y && menu.max.y == below.max.y + 10.0,
        "{words:?} {below:?} {menu:?}"
    );
}

#[test]
fn the_players_text_size_enlarges_what_is_laid_out() {
    let height = |size: f32| {
        let game = format!("{{ start: 'level', components: {{ display: {{ text_size: {size} }} }} }}");
        let menu = panel("layout: {}", &[("a", "text: { text: 'A' }"), ("b", "button: { label: 'B' }")]);
        let play = Play::with_more(&menu, &[("game.json", &game)]);
        ["menu/a", "menu/b"].map(|id| play.box_of(id).size().y)
    };
    assert_eq!([height(1.0), height(2.0)], [[20.0, 30.0], [40.0, 50.0]]);
}

#[test]
fn a_reload_lays_out_anew_and_no_layout_is_in_a_save() {
    let mut play = Play::world(&panel("layout: { gap: 4 }", &[("a", SMALL), ("b", SMALL)]));
    assert_eq!(play.run(2).place_of("menu/b")[1], 14.0);
    assert_eq!(play.edit("worlds/level.json", "gap: 4", "gap: 9").place_of("menu/b")[1], 19.0);
    assert_eq!(play.get("menu/b.transform.position"), Value::Vec2(Vec2::ZERO));
}

#[test]
fn any_tree_gives_finite_boxes_and_the_same_as_a_fresh_game() {
    let mut random = fastrand::Rng::with_seed(24);
    for _ in 0..40 {
        let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
        let mut entities = String::from("{ id: 'e0', components: { screen: {}, layout: {} } },");
        for index in 1..50 {
            let parent = pick(&["0", "1", "1", "2", "4"])
                .parse::<usize>()
                .map(|back| if back == 0 { 0 } else { index - back.min(index) })
                .unwrap();
            let kind = pick(&[
                "layout: {}",
                "layout: { kind: 'row', wraps: true }",
                "layout: { kind: 'grid', columns: 256 }",
                "scroll: {}",
                "text: { text: 'a b c' }",
                "slider: {}",
                "choice: {}",
                "text_field: {}",
                "icon_row: { max: 1e30 }",
                "bar: {}",
                SMALL,
            ]);
            let element = pick(&[
                "",
                "size: [1e5, 0]",
                "grow: 1000",
                "min_size: [50, 50], max_size: [1, 1]",
                "span: 256",
                "margin: [1e5, 1e5]",
                "modal: true",
            ]);
            entities += &*format!(
                "{{ id: 'e{index}', parent: 'e{parent}', components: {{ {kind}, element: {{ {element} }} }} }},"
            );
        }
        let mut play = Play::world(&entities);
        play.game().render(&RenderOptions::default());
        for action in ["down", "right", "accept", "click", "up"] {
            play.move_pointer(Vec2::new(random.f32() * 640.0, random.f32() * 360.0)).tap(action);
        }
        let boxes = |play: &Play| {
            Vec::from_iter(play.game().render(&RenderOptions::default()).arrangement.iter().map(|(_, found)| *found))
        };
        let cached = boxes(&play);
        assert!(
            cached
                .iter()
                .all(|found| found.size.is_finite() && found.center.is_finite() && found.size.min_element() >= 0.0)
        );
        assert_eq!(cached, boxes(play.save_and_load()));
    }
}

#[test]
fn layouts_of_any_depth_overflow_no_stack() {
    let chain = (1..2000)
        .map(|index| format!("{{ id: 'e{index}', parent: 'e{}', components: {{ layout: {{}} }} }},", index - 1));
    let play =
        Play::world(&String::from_iter(["{ id: 'e0', components: { layout: {} } },".into()].into_iter().chain(chain)));
    assert_eq!(play.game().render(&RenderOptions::default()).arrangement.iter().count(), 33);
}

#[test]
fn a_very_long_word_breaks_before_it_pushes_its_neighbour_out_of_the_view() {
    let name = format!("text: {{ text: '{}' }}", "W".repeat(60));
    let play = Play::world(&panel("layout: { kind: 'row' }", &[("name", &name), ("gold", SMALL)]));
    assert_eq!(play.box_of("menu/gold").max.x, 640.0);
}
