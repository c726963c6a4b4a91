//! A small view to draw in, and readers of its pixels.

use std::ops::Range;

use weft_engine::content::ProjectFile;
use weft_engine::draw::Image;
use weft_engine::prelude::*;

use crate::engine::drawing::{BLUE, RED, draw, png};
use crate::support::{Play, files};

pub const BLACK: [u8; 4] = [0, 0, 0, 255];
pub const WHITE: [u8; 4] = [255; 4];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const CLEAR: [u8; 4] = [0; 4];

/// A black view of 64 by 64 with these settings of `draw`. `assets/a.png` is a red pixel beside a blue one, and
/// `assets/set.tileset.json` has one red tile of 16 px.
pub fn scene_files(settings: &str, entities: &str) -> Files {
    let game =
        format!("{{ start: 'level', view: [64, 64], systems: {{ draw: {{ background: '#000', {settings} }} }} }}");
    let mut files = files(&[
        ("game.json", &game),
        ("worlds/level.json", &format!("{{ entities: [{entities}] }}")),
        ("assets/set.tileset.json", "{ image: 'assets/tile.png' }"),
    ]);
    files.insert(ProjectFile::new("assets/a.png", png(2, &[RED, BLUE])));
    files.insert(ProjectFile::new("assets/tile.png", png(16, &[RED; 256])));
    files
}

pub fn start(files: Files) -> Play {
    Play::with(&Engine::new(|_| {}), files)
}

pub fn shot(settings: &str, entities: &str) -> Image {
    draw(&start(scene_files(settings, entities)))
}

/// A picture of a scene that also has `assets/b.png`.
pub fn shot_with(image: Vec<u8>, settings: &str, entities: &str) -> Image {
    let mut files = scene_files(settings, entities);
    files.insert(ProjectFile::new("assets/b.png", image));
    draw(&start(files))
}

/// An entity with these components, at a position.
pub fn at(x: f32, y: f32, components: &str) -> String {
    format!("{{ components: {{ transform: {{ position: [{x}, {y}] }}, {components} }} }},")
}

/// An entity in the middle of the view.
pub fn middle(components: &str) -> String {
    at(32.0, 32.0, components)
}

/// A box of one colour over all of the view.
pub fn floor(color: &str) -> String {
    middle(&format!("sprite: {{ color: '{color}', size: [64, 64], layer: -1 }}"))
}

pub fn row(image: &Image, y: u32, xs: Range<u32>) -> Vec<[u8; 4]> {
    xs.map(|x| image.pixel(x, y)).collect()
}

pub fn count(image: &Image, color: [u8; 4]) -> usize {
    image.rgba.as_chunks::<4>().0.iter().filter(|pixel| **pixel == color).count()
}

#[track_caller]
pub fn assert_near(seen: [u8; 4], wanted: [u8; 4]) {
    assert!(seen.iter().zip(wanted).all(|(seen, wanted)| seen.abs_diff(wanted) <= 2), "{seen:?} is not {wanted:?}");
}
