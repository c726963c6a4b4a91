//! Image files: their formats, when they are decoded, and their filters.

use std::sync::Arc;

use image::ImageFormat;
use weft_engine::content::{ProjectFile, decode_picture};
use weft_engine::draw::{Filter, Image};
use weft_engine::prelude::*;

use crate::engine::drawing::{BLUE, RED, draw, png};
use crate::support::{Folder, Play, files, repository, run};

const SHOWN: &str = "{ entities: [{ components: { camera: {}, sprite: { image: 'assets/a.png' } } }] }";

/// Each is 32 by 16 pixels when upright: red at the left, and blue at the right.
fn sample(name: &str) -> Vec<u8> {
    std::fs::read(repository().join("tests/fixtures/images").join(name)).unwrap()
}

fn with_image(bytes: &[u8], more: &[(&str, &str)]) -> Play {
    let game = ("game.json", "{ start: 'level', view: [64, 64] }");
    let mut files = files(&[&[game, ("worlds/level.json", SHOWN)], more].concat());
    files.insert(ProjectFile::new("assets/a.png", bytes));
    Play::with(&Engine::new(|_| {}), files)
}

#[track_caller]
fn assert_near(found: [u8; 4], wanted: [u8; 4], name: &str) {
    assert!(found.iter().zip(wanted).all(|(found, wanted)| found.abs_diff(wanted) <= 8), "{name}: {found:?}");
}

#[test]
fn each_kind_of_jpeg_and_webp_is_read_upright_whatever_its_name() {
    let opaque =
        ["plain.jpg", "progressive.jpg", "cmyk.jpg", "turned.jpg", "turned.webp", "lossy.webp", "animated.webp"];
    let others = [
        ("grey.jpg", [76, 76, 76, 255], [29, 29, 29, 255]),
        ("alpha.webp", RED, [0, 0, 255, 128]),
        ("lossless.webp", RED, [0, 0, 255, 128]),
    ];
    for (name, left, right) in opaque.map(|name| (name, RED, BLUE)).into_iter().chain(others) {
        let play = with_image(&sample(name), &[]);
        let texture = &play.game().program().sheet("assets/a.png").unwrap().image;
        assert_eq!(texture.size, UVec2::new(32, 16), "{name}");
        assert_near(texture.pixels().pixel(4, 8), left, name);
        assert_near(texture.pixels().pixel(28, 8), right, name);
        assert_near(draw(&play).pixel(20, 32), left, name);
    }
}

#[test]
fn a_jpeg_and_a_webp_serve_as_icon_sheet_and_tileset_and_are_packed() {
    let mut files = files(&[
        ("game.json", "{ start: 'level', icon: 'assets/A.JPEG' }"),
        ("worlds/level.json", "{}"),
        ("assets/a.sheet.json", "{ image: 'assets/A.JPEG', frame_size: [16, 16] }"),
        ("assets/b.tileset.json", "{ image: 'assets/b.webp', color_key: '#f00' }"),
    ]);
    files.insert(ProjectFile::new("assets/A.JPEG", sample("turned.jpg")));
    files.insert(ProjectFile::new("assets/b.webp", sample("lossless.webp")));
    let program = Engine::new(|_| {}).load(&files);
    assert_eq!(program.diagnostics, []);
    assert_eq!(program.sheet("assets/a.sheet.json").unwrap().frame_count(), 2);
    let keyed = program.tileset("assets/b.tileset.json").unwrap().image.as_ref().unwrap().pixels();
    assert_eq!([keyed.pixel(0, 0), keyed.pixel(31, 0)], [[0; 4], [0, 0, 255, 128]]);
    assert!(["assets/A.JPEG", "assets/b.webp"].iter().all(|path| program.game_files().get(path).is_some()));
}

#[test]
fn pixels_are_in_memory_only_while_someone_holds_them() {
    let mut play = with_image(&png(2, &[RED, BLUE]), &[]);
    let texture = play.run(2).game().program().sheet("assets/a.png").unwrap().image.clone();
    assert!(!texture.is_decoded());
    let pixels = texture.pixels();
    assert!(Arc::ptr_eq(&pixels, &texture.pixels()));
    drop(pixels);
    assert_eq!(draw(&play).pixel(31, 32), RED);
    assert!(!texture.is_decoded());
}

#[test]
fn an_image_that_is_cut_short_is_magenta_in_the_game_and_an_error_where_the_check_finds_it_used() {
    let noise: Vec<_> = (0..1024_u32).map(|index| index.wrapping_mul(2_654_435_761).to_le_bytes()).collect();
    let encoded = |format| {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image::RgbImage::from_raw(32, 32, noise.concat()[..32 * 32 * 3].to_vec())
            .unwrap()
            .write_to(&mut bytes, format)
            .unwrap();
        bytes.into_inner()
    };
    for whole in [png(32, &noise), sample("progressive.jpg"), encoded(ImageFormat::Jpeg), encoded(ImageFormat::WebP)] {
        let cut = &whole[..whole.len() - 20];
        let play = with_image(cut, &[]);
        assert_eq!(draw(&play).pixel(32, 32), [255, 0, 255, 255]);

        let world = "{ entities: [{ components: { sprite: { image: 'assets/a.sheet.json' } } }] }";
        let game = "{ start: 'level', filters: { 'assets/b.png': 'smooth' } }";
        let sheet = ("assets/a.sheet.json", "{ image: 'assets/a.png' }");
        let folder = Folder::new(&[("game.json", game), ("worlds/level.json", world), sheet]);
        folder.write("assets/a.png", cut);
        folder.write("assets/b.png", cut);
        let (status, output, errors) = run("weft", &["check", &folder.file("")]);
        let report = format!("{output}{errors}");
        let line = |path: &str| report.lines().find(|line| line.starts_with(path)).unwrap_or_default();
        assert_eq!(status, 1, "{report}");
        assert!(line("assets/a.png").contains("error") && report.contains("worlds/level.json uses it"), "{report}");
        assert!(line("assets/b.png").contains("warning: this is not a readable"), "{report}");
    }
}

#[test]
fn no_change_of_a_files_bytes_panics_or_gives_pixels_of_another_size() {
    let mut random = fastrand::Rng::with_seed(3);
    let names = ["plain.jpg", "progressive.jpg", "cmyk.jpg", "turned.jpg", "alpha.webp", "lossy.webp", "animated.webp"];
    let mut decoded = 0;
    for _ in 0..1500 {
        let mut bytes = sample(random.choice(names).unwrap());
        let at = random.usize(..bytes.len());
        if random.u8(..5) == 0 {
            bytes.truncate(at)
        } else {
            bytes[at] ^= 1 << random.u8(..8)
        }
        if let Ok(Image { size, rgba }) = decode_picture(&bytes) {
            assert_eq!(rgba.len(), size.element_product() as usize * 4);
            decoded += 1;
        }
    }
    assert!(decoded > 100, "{decoded}");
}

#[test]
fn a_sheet_and_a_tileset_take_their_images_filter_unless_they_have_one_and_keep_their_texture_over_an_edit() {
    let mut play = with_image(
        &sample("plain.jpg"),
        &[
            ("assets/same.sheet.json", "{ image: 'assets/a.png' }"),
            ("assets/own.sheet.json", "{ image: 'assets/a.png', filter: 'pixel', spacing: 1 }"),
            ("assets/a.tileset.json", "{ image: 'assets/a.png', color_key: '#f00' }"),
        ],
    );
    let textures = |play: &Play| {
        let program = play.game().program();
        let of_sheet = |name: &str| program.sheet(&format!("assets/{name}")).unwrap().image.clone();
        let of_tiles = program.tileset("assets/a.tileset.json").unwrap().image.clone().unwrap();
        [of_sheet("a.png"), of_sheet("same.sheet.json"), of_sheet("own.sheet.json"), of_tiles]
    };
    let (pixel, smooth) = (Some(Filter::Pixel), Some(Filter::Smooth));
    assert_eq!(textures(&play).map(|texture| texture.filter), [None, None, pixel, None]);
    let before = textures(play.edit("game.json", "start:", "filters: { 'assets/a.png': 'Smooth' }, start:"));
    assert_eq!(before.each_ref().map(|texture| texture.filter), [smooth, smooth, pixel, smooth]);
    let after = textures(play.edit("assets/own.sheet.json", "spacing: 1", "spacing: 2"));
    assert!(before.iter().zip(&after).all(|(before, after)| Arc::ptr_eq(before, after)));

    play.files.set("game.json", "{ start: 'level', filters: { 'assets/a.pgn': 'smooth', 'assets/a.png': 'smoth' } }");
    let program = Engine::new(|_| {}).load(&play.files);
    let texts: Vec<_> = program.diagnostics.iter().map(|problem| problem.text.as_str()).collect();
    assert!(texts[0].ends_with("did you mean `assets/a.png`?") && texts[1].ends_with("`smooth`?"), "{texts:?}");
}
