//! What must not tremble or crack as the camera moves.

use weft_engine::draw::Image;
use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use super::scene::{at, count, row, scene_files, start};
use crate::engine::drawing::{BLUE, RED, draw_with};
use crate::support::Play;

/// Each run of pixels of one colour in a row, but for the first and the last.
fn inner_runs(image: &Image, y: u32) -> Vec<([u8; 4], usize)> {
    let pixels = row(image, y, 0..image.size.x);
    let runs = Vec::from_iter(pixels.chunk_by(PartialEq::eq).map(|run| (run[0], run.len())));
    runs[1..runs.len() - 1].to_vec()
}

/// The frames of so many ticks, each drawn a part of the way through its tick.
fn frames(play: &mut Play, ticks: usize) -> Vec<Image> {
    let mut frame = |_| {
        let poses = play.game().poses();
        play.run(1);
        draw_with(play, &RenderOptions { interpolation: Some((&poses, 0.4)), ..Default::default() })
    };
    (0..ticks).map(&mut frame).collect()
}

#[test]
fn still_sprites_keep_their_sizes_and_distances_as_the_camera_glides() {
    for (origin, zoom, more) in [(0.0, 1.0, ""), (0.0, 1.37, ""), (50_000.0, 2.0, ""), (0.0, 1.0, "parallax: {}")] {
        let sprite = |x: f32, color: &str| {
            at(origin + x, 0.0, &format!("sprite: {{ color: '{color}', size: [3.3, 8] }}, {more}"))
        };
        let camera = at(origin, 0.0, &format!("camera: {{ zoom: {zoom} }}, motion: {{ velocity: [7, 0] }}"));
        let mut play =
            start(scene_files("", &[sprite(-6.25, "#f00"), sprite(0.6, "#00f"), sprite(7.9, "#f00"), camera].concat()));
        let images = frames(&mut play, 24);
        assert_ne!(images[0], images[23]);
        for image in &images {
            assert_eq!(inner_runs(image, 32), inner_runs(&images[0], 32), "at {origin} and zoom {zoom} {more}");
        }
    }
}

#[test]
fn what_the_camera_follows_stands_still_in_the_view() {
    let hero = at(0.0, 0.0, "camera: { zoom: 1.5 }, motion: { velocity: [7, 3] }, sprite: { size: [7, 5] }");
    let mut play = start(scene_files("", &hero));
    let images = frames(&mut play, 24);
    assert!(images.iter().all(|image| *image == images[0]));
}

#[test]
fn no_crack_opens_between_tiles_at_any_zoom_or_turn() {
    let cells = Vec::from_iter((-20..20).map(|y| format!("'-20,{y}': '{}'", ["0,0"; 40].join(" ")))).join(",");
    let tiles =
        format!("{{ components: {{ tilemap: {{ tilesets: ['assets/set.tileset.json'], cells: {{ {cells} }} }} }} }}");
    let mut random = fastrand::Rng::with_seed(1);
    for settings in ["", "filter: 'smooth'"] {
        let play = start(scene_files(settings, &tiles));
        for round in 0..30 {
            let eye = ViewPose::new(Vec2::new(random.f32(), random.f32()) * 30.0, 0.5 + random.f32() * 3.0);
            let eye = ViewPose { rotation: if round % 2 == 0 { random.f32() * 360.0 } else { 0.0 }, ..eye };
            let image =
                draw_with(&play, &RenderOptions { observer: Some((eye, Vec2::splat(128.0))), ..Default::default() });
            assert_eq!(count(&image, RED), 128 * 128, "{eye:?} {settings}");
        }
    }
}

#[test]
fn a_camera_that_turns_clockwise_sees_the_world_turn_back() {
    let play = start(scene_files("", &at(20.0, 0.0, "sprite: { color: '#00f', size: [4, 4] }")));
    let eye = ViewPose { rotation: 90.0, ..ViewPose::new(Vec2::ZERO, 1.0) };
    let image = draw_with(&play, &RenderOptions { observer: Some((eye, Vec2::splat(64.0))), ..Default::default() });
    assert_eq!(image.pixel(32, 12), BLUE);
    assert!(eye.to_view(Vec2::new(20.0, 0.0), Vec2::splat(64.0)).abs_diff_eq(Vec2::new(32.0, 12.0), 0.01));
}
