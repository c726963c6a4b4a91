//! What the light of a world falls on.

use super::scene::{BLACK, WHITE, assert_near, at, floor, shot};
use crate::engine::drawing::RED;

#[test]
fn the_ambient_light_tints_the_world_and_its_background() {
    assert_near(shot("ambient: '#ff8000'", &floor("#808080")).pixel(5, 5), [128, 64, 0, 255]);
    let background = "{ start: 'level', systems: { draw: { background: '#fff', ambient: '#404040' } } }";
    let play = crate::support::Play::new(&[("game.json", background), ("worlds/level.json", "{ entities: [] }")]);
    assert_near(crate::engine::drawing::draw(&play).pixel(0, 0), [64, 64, 64, 255]);
}

#[test]
fn the_screen_what_is_added_and_what_is_unlit_keep_their_colours_in_the_dark() {
    let entities = [
        floor("#fff"),
        "{ components: { screen: { anchor: 'center' }, sprite: { size: [4, 4] } } },".into(),
        at(8.0, 8.0, "sprite: { size: [4, 4], color: '#f00', blend: 'add' }"),
        "{ components: { transform: { position: [56, 8] }, unlit: {} },
           children: { eye: { components: { sprite: { size: [4, 4], color: '#f00' } } } } },"
            .into(),
        at(8.0, 56.0, "sprite: { size: [4, 4] }, unlit: { enabled: false }"),
    ];
    let image = shot("ambient: '#000'", &entities.concat());
    let seen = [(20, 20), (32, 32), (8, 8), (56, 8), (8, 56)].map(|(x, y)| image.pixel(x, y));
    assert_eq!(seen, [BLACK, WHITE, RED, RED, BLACK]);
}

#[test]
fn lights_add_up_in_their_colours_and_cones() {
    let lights = [
        floor("#fff"),
        at(32.0, 32.0, "light: { color: '#f00', radius: 24 }"),
        at(32.0, 32.0, "light: { color: '#00f', radius: 24, cone: 90, direction: 0 }"),
    ];
    let image = shot("ambient: '#000'", &lights.concat());
    assert!(matches!(
        [image.pixel(38, 32), image.pixel(25, 32)],
        [[200..=255, 0, 200..=255, 255], [200..=255, 0, 0, 255]]
    ));
    assert_eq!(image.pixel(57, 32), BLACK);
}

#[test]
fn each_of_many_lights_has_its_own_shadows() {
    let dim = at(8.0, 8.0, "light: { radius: 6, shadows: true, brightness: 0.01 }").repeat(70);
    let wall = at(40.0, 32.0, "collider: { size: [4, 16] }");
    let torch = at(28.0, 32.0, "light: { radius: 60, shadows: true, color: '#fff' }");
    let image = shot("ambient: '#000'", &[floor("#fff"), dim, wall, torch].concat());
    assert!(image.pixel(6, 32)[0] > 150 && image.pixel(50, 32) == BLACK);
}
