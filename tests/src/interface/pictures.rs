//! How layouts and widgets are drawn.

use crate::engine::drawing::{BLUE, RED, draw};
use crate::rendering::scene::{BLACK, count, scene_files, shot, start};

#[test]
fn a_layout_cuts_off_its_children_and_their_outlines() {
    let image = shot(
        "",
        "{ components: { screen: {}, layout: { clips: true, align: 'start' }, element: { size: [20, 10] } },
           children: { a: { components: { sprite: { color: '#f00' }, element: { size: [50, 50] }, outline: { color: '#00f' } } } } }",
    );
    assert_eq!([count(&image, RED), count(&image, BLACK)], [200, 64 * 64 - 200]);
}

#[test]
fn a_child_lies_on_its_parents_background_even_if_its_file_has_it_first() {
    let image = shot(
        "",
        "{ parent: 'p', components: { sprite: { color: '#00f', size: [10, 10] } } },
         { id: 'p', components: { screen: {}, sprite: { color: '#f00' }, layout: { padding: [5, 5] } } }",
    );
    assert_eq!([count(&image, BLUE), count(&image, RED), usize::from(image.pixel(5, 5) == BLUE)], [100, 300, 1]);
}

#[test]
fn a_layout_in_the_world_shows_a_child_whose_own_position_is_far_away() {
    let mut play = start(scene_files(
        "",
        "{ components: { transform: { position: [32, 32] }, layout: {} },
           children: { a: { components: { transform: { position: [9000, 0] }, sprite: { color: '#f00', size: [10, 10] } } } } }",
    ));
    assert_eq!([0; 3].map(|_| count(&draw(play.run(1)), RED)), [100; 3]);
}

#[test]
fn a_bar_is_as_full_as_its_field_and_a_row_shows_half_icons() {
    let hero = "{ components: { topdown: {}, health: { current: 3, max: 4 } } },";
    let bar =
        "{ components: { screen: {}, bar: { size: [40, 4], color: '#f00' }, theme: { radius: 0, track: '#00f' } } }";
    let image = shot("", &[hero, bar].concat());
    assert_eq!([count(&image, RED), count(&image, BLUE)], [120, 40]);

    let icons =
        "{ components: { screen: {}, icon_row: { image: 'assets/tile.png', per_icon: 2, shows_empty: false } } }";
    assert_eq!(count(&shot("", &[hero, icons].concat()), RED), 256 + 128);
}

#[test]
fn a_button_takes_the_look_of_its_state_from_the_nearest_theme() {
    let theme = "theme: { radius: 0, border_width: 0, normal: { fill: '#00f' }, selected: { fill: '#f00' }, pressed: { fill: '#000' } }";
    let button = "{ components: { button: { size: [20, 10] }, layout: { padding: [1, 1] } } }";
    let mut play = start(scene_files(
        "",
        &format!(
            "{{ components: {{ screen: {{}}, layout: {{}}, {theme} }}, children: {{ a: {button}, b: {button} }} }}"
        ),
    ));
    let colors = |image| [count(&image, RED), count(&image, BLUE)];
    assert_eq!(colors(draw(play.run(1))), [200, 200]);
    assert_eq!(colors(draw(play.press("accept").run(1))), [0, 200]);
}

#[test]
fn an_element_hides_and_lifts_all_below_it() {
    let square = |color: &str, element: &str| {
        format!(
            "{{ components: {{ screen: {{ anchor: 'center' }}, element: {{ {element} }} }}, children: {{ a: {{ components: {{ sprite: {{ color: '{color}' }} }} }} }} }},"
        )
    };
    assert_eq!(shot("", &[square("#f00", "layer: 1"), square("#00f", "")].concat()).pixel(32, 32), RED);
    assert_eq!(
        shot("", &[square("#f00", "layer: 1, visible: false"), square("#00f", "")].concat()).pixel(32, 32),
        BLUE
    );
}
