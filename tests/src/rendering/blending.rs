//! Blend modes.

use weft_engine::draw::Frame;
use weft_engine::gpu::Offscreen;
use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use super::scene::{assert_near, floor, middle, scene_files, shot, start};
use crate::engine::drawing::draw;

#[test]
fn each_blend_mode_follows_its_formula_and_fades_with_its_opacity() {
    let over_floor = |blend: &str, color: &str| {
        shot("", &(floor("#804020") + &*middle(&format!("sprite: {{ color: '{color}', blend: '{blend}' }}"))))
            .pixel(32, 32)
    };
    for (blend, opaque, half) in [
        ("normal", [128, 128, 255, 255], [128, 96, 144, 255]),
        ("add", [255, 192, 255, 255], [192, 128, 160, 255]),
        ("multiply", [64, 32, 32, 255], [96, 48, 32, 255]),
        ("screen", [192, 160, 255, 255], [160, 112, 144, 255]),
    ] {
        assert_near(over_floor(blend, "#8080ff"), opaque);
        assert_near(over_floor(blend, "#8080ff80"), half);
        assert_near(over_floor(blend, "#8080ff00"), [128, 64, 32, 255]);
    }
}

#[test]
fn tiles_and_particles_blend_too() {
    let tiles = "{ components: { tilemap: { tilesets: ['assets/set.tileset.json'], cells: { '0,0': '0,0' }, blend: 'add' } } },";
    let sparks = middle(
        "particles: { rate: 0, burst: 1, speed: [0, 0], size: [8, 8], color: '#00f', end_color: '#00f', blend: 'add' }",
    );
    let image = draw(start(scene_files("", &(floor("#0f0") + tiles + &*sparks))).run(2));
    assert_eq!([image.pixel(8, 8), image.pixel(32, 32)], [[255, 255, 0, 255], [0, 255, 255, 255]]);
}

#[test]
fn a_multiplied_sprite_over_nothing_shows_as_itself() {
    let play = start(scene_files("", &middle("sprite: { color: '#f80', blend: 'multiply' }")));
    let frame = Frame { background: Color::CLEAR, ..play.game().render(&RenderOptions::default()) };
    assert_eq!(Offscreen::new().unwrap().draw(&frame).unwrap().pixel(32, 32), [255, 136, 0, 255]);
}

#[test]
fn added_and_normal_sprites_in_any_layers_share_one_draw_call() {
    let sprites = (0..50).map(|number| {
        let blend = ["normal", "add"][number % 2];
        middle(&format!("sprite: {{ image: 'assets/a.png', blend: '{blend}', layer: {} }}", number % 7))
    });
    let play = start(scene_files("", &sprites.collect::<String>()));
    let mut device = Offscreen::new().unwrap();
    device.draw(&play.game().render(&RenderOptions::default())).unwrap();
    assert_eq!(device.draw_calls(), 1);
}
