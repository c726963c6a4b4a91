//! Pictures drawn off screen, by the code that draws the windows.

use std::sync::{LazyLock, Mutex};

use weft_engine::content::ProjectFile;
use weft_engine::draw::Image;
use weft_engine::features::physics::WIREFRAMES;
use weft_engine::gpu::Offscreen;
use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use crate::support::{Play, files};

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];

pub fn png(width: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let image = image::RgbaImage::from_raw(width, pixels.len() as u32 / width, pixels.concat()).unwrap();
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// A black view of 64 by 64, and `assets/a.png`: a red pixel beside a blue one.
fn scene(entities: &str) -> Play {
    let game = "{ start: 'level', view: [64, 64], systems: { draw: { background: '#000', y_sort: [5] } } }";
    let mut files = files(&[("game.json", game), ("worlds/level.json", &format!("{{ entities: [{entities}] }}"))]);
    files.insert(ProjectFile::new("assets/a.png", png(2, &[RED, BLUE])));
    Play::with(&Engine::new(|_| {}), files)
}

pub fn draw_with(play: &Play, options: &RenderOptions<'_>) -> Image {
    static GPU: LazyLock<Mutex<Offscreen>> = LazyLock::new(|| Mutex::new(Offscreen::new().unwrap()));
    GPU.lock().unwrap().draw(&play.game().render(options)).unwrap()
}

pub fn draw(play: &Play) -> Image {
    draw_with(play, &RenderOptions::default())
}

fn row(image: &Image, y: u32, xs: std::ops::Range<u32>) -> Vec<[u8; 4]> {
    xs.map(|x| image.pixel(x, y)).collect()
}

#[test]
fn a_zoomed_sprite_has_crisp_pixels_in_the_middle_of_its_cameras_view() {
    let play = scene(
        "{ components: { transform: { position: [500, 500] }, camera: { zoom: 2 }, sprite: { image: 'assets/a.png' } } }",
    );
    assert_eq!(row(&draw(&play), 32, 29..35), [BLACK, RED, RED, BLUE, BLUE, BLACK]);
}

#[test]
fn a_reloaded_image_shows_at_once() {
    let mut play = scene("{ components: { camera: { zoom: 8 }, sprite: { image: 'assets/a.png' } } }");
    assert_eq!(draw(&play).pixel(28, 32), RED);
    play.files.insert(ProjectFile::new("assets/a.png", png(2, &[BLUE, RED])));
    play.runner.game.patch(&play.game().program().reload(&play.files));
    assert_eq!(draw(&play).pixel(28, 32), BLUE);
}

#[test]
fn a_sprite_with_no_image_fills_its_colliders_shape() {
    let image =
        draw(&scene("{ components: { camera: {}, sprite: { color: '#f00' }, collider: { shape: 'circle' } } }"));
    assert_eq!([image.pixel(32, 18), image.pixel(18, 18)], [RED, BLACK]);
    let image = draw(&scene(
        "{ components: { sprite: { color: '#00f' }, collider: { shape: 'polygon', points: [[0, 0], [64, 0], [0, 64]] } } }",
    ));
    assert_eq!([image.pixel(20, 20), image.pixel(44, 44)], [BLUE, BLACK]);
}

#[test]
fn layer_then_height_then_order_then_the_file_decide_what_is_on_top() {
    let top = |red: &str, red_sprite: &str, blue_sprite: &str| {
        draw(&scene(&format!(
            "{{ {red} components: {{ transform: {{ position: [0, 1] }}, sprite: {{ color: '#f00', {red_sprite} }} }} }},
             {{ components: {{ sprite: {{ color: '#00f', {blue_sprite} }} }} }}"
        )))
        .pixel(5, 5)
    };
    assert_eq!(
        [
            top("", "", ""),
            top("order: 1,", "", ""),
            top("order: 1,", "", "layer: 1"),
            top("order: -1,", "layer: 5", "layer: 5")
        ],
        [BLUE, RED, BLUE, RED]
    );
}

#[test]
fn a_nine_slice_panel_keeps_its_borders() {
    let mut play =
        scene("{ components: { camera: {}, sprite: { image: 'assets/a.png', size: [20, 20], slice: [1, 1] } } }");
    play.files.insert(ProjectFile::new("assets/a.png", png(3, &[RED, RED, RED, RED, BLUE, RED, RED, RED, RED])));
    play.runner.game.patch(&play.game().program().reload(&play.files));
    assert_eq!(row(&draw(&play), 32, 21..25), [BLACK, RED, BLUE, BLUE]);
}

#[test]
fn text_on_the_screen_ignores_the_camera_and_wraps() {
    let lit_rows = |width: u32| {
        let image = draw(&scene(&format!(
            "{{ components: {{ transform: {{ position: [900, 900] }}, camera: {{}} }} }},
             {{ components: {{ screen: {{ anchor: 'center' }}, text: {{ text: 'HI HI', width: {width} }} }} }}"
        )));
        (0..64).filter(|&y| row(&image, y, 0..64).iter().any(|pixel| pixel[0] > 100)).count()
    };
    assert!((9..14).contains(&lit_rows(0)) && lit_rows(20) >= 2 * lit_rows(0) - 2);
}

#[test]
fn what_is_out_of_sight_is_not_sent_to_the_gpu() {
    let sprites: Vec<_> = (0..100)
        .map(|at| format!("{{ components: {{ transform: {{ position: [{}, 0] }}, sprite: {{}} }} }}", at * 50))
        .collect();
    assert_eq!(scene(&sprites.join(",")).game().render(&RenderOptions::default()).passes[0].items.len(), 2);
}

#[test]
fn wireframes_show_only_when_asked_for() {
    let play = scene("{ components: { camera: {}, collider: {} } }");
    let options = RenderOptions { forced_systems: &[WIREFRAMES], ..Default::default() };
    let is_lit = |image: Image| row(&image, 32, 14..18).iter().any(|pixel| *pixel != BLACK);
    assert!(is_lit(draw_with(&play, &options)) && !is_lit(draw(&play)));
}

#[test]
fn particles_and_parallax_are_drawn_where_they_belong() {
    let mut play = scene(
        "{ components: { transform: { position: [1000, 0] }, camera: {}, particles: { rate: 0, burst: 7 } } },
         { components: { transform: { position: [490, 0] }, sprite: { size: [4, 4] }, parallax: { factor: [0.5, 1] } } }",
    );
    let frame = play.run(2).game().render(&RenderOptions::default());
    assert_eq!((frame.passes[0].items.len(), frame.passes[0].items[7].1.placement.translation.x), (8, 990.0));
}
