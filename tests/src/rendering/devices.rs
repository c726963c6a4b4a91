//! Small devices, lost devices, and the memory that images take.

use weft_engine::content::ProjectFile;
use weft_engine::draw::Frame;
use weft_engine::gpu::Offscreen;
use weft_engine::sim::RenderOptions;

use super::scene::{BLACK, at, middle, row, scene_files, start};
use crate::engine::drawing::{BLUE, RED, png};
use crate::support::Play;

fn frame_of(play: &Play) -> Frame {
    play.game().render(&RenderOptions::default())
}

/// A scene with `assets/wide.png`, of 3000 by 2 pixels: red on the left, and then in stripes of red and blue.
fn with_wide_image(entities: &str) -> Play {
    let mut files = scene_files("", entities);
    let line = [[RED; 2].repeat(750), [RED, BLUE].repeat(750)].concat();
    files.insert(ProjectFile::new("assets/wide.png", png(3000, &line.repeat(2))));
    files.insert(ProjectFile::new("assets/wide.sheet.json", r#"{ "image": "assets/wide.png", "frame_size": [2, 2] }"#));
    start(files)
}

#[test]
fn a_device_with_small_textures_shows_frames_of_a_larger_image_exactly_and_all_of_it_reduced() {
    let play = with_wide_image(
        &(middle("sprite: { image: 'assets/wide.sheet.json', frame: 1400 }")
            + &*at(32.0, 8.0, "sprite: { image: 'assets/wide.png', size: [60, 4] }")),
    );
    let image = Offscreen::with_texture_limit(1024).unwrap().draw(&frame_of(&play)).unwrap();
    assert_eq!(row(&image, 32, 30..34), [BLACK, RED, BLUE, BLACK]);
    assert_eq!([image.pixel(10, 8), image.pixel(50, 8)], [RED, [128, 0, 128, 255]]);
}

#[test]
fn after_its_device_is_lost_a_frame_is_drawn_the_same() {
    let play = start(scene_files(
        "ambient: '#888'",
        &middle("sprite: { image: 'assets/tile.png' }, text: { text: 'A' }, glow: {}, bloom: {}"),
    ));
    let mut device = Offscreen::new().unwrap();
    let before = device.draw(&frame_of(&play)).unwrap();
    device.lose_device();
    assert_eq!(device.draw(&frame_of(&play)).unwrap(), before);
    assert_ne!(before.pixel(26, 26), BLACK);
}

#[test]
fn an_image_is_let_go_after_a_minute_unshown_and_comes_back() {
    let play = with_wide_image(&middle("sprite: { image: 'assets/wide.png' }"));
    let (shown, empty) = (frame_of(&play), Frame { passes: Vec::new(), ..frame_of(&play) });
    let mut device = Offscreen::new().unwrap();
    device.frame_seconds = 1.0;
    let first = device.draw(&shown).unwrap();
    let mut bytes_after = |frame: &Frame, seconds: usize| {
        for _ in 0..seconds {
            device.prepare_only(frame);
        }
        device.image_bytes()
    };
    assert_eq!([bytes_after(&shown, 90), bytes_after(&empty, 50), bytes_after(&empty, 20)], [24_000, 24_000, 0]);
    assert_eq!(device.draw(&shown).unwrap(), first);
}
