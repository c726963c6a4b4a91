//! Bloom, vignette, colour grade, blur and CRT.

use weft_engine::content::ProjectFile;

use super::scene::{BLACK, WHITE, assert_near, at, floor, middle, row, scene_files, shot, start};
use crate::engine::drawing::{RED, draw};
use crate::support::{Folder, run};

const HUD: &str = "{ components: { screen: { anchor: 'top_left' }, sprite: { size: [8, 8], color: '#f00' } } },";

#[test]
fn bloom_spills_only_what_is_bright() {
    let beside = |color: &str| {
        shot("", &middle(&format!("sprite: {{ size: [8, 8], color: '{color}' }}, bloom: {{}}"))).pixel(38, 32)
    };
    assert!(matches!(beside("#00f"), [0, 0, 20..=200, 255]), "{:?}", beside("#00f"));
    assert_eq!(beside("#808080"), BLACK);
}

#[test]
fn a_vignette_shades_the_corners_but_not_the_screen() {
    let image = shot("", &(floor("#fff") + HUD + &*middle("vignette: { strength: 1 }")));
    assert_eq!([image.pixel(32, 32), image.pixel(1, 1)], [WHITE, RED]);
    assert!(image.pixel(63, 63)[0] < 8 && (60..200).contains(&image.pixel(63, 32)[0]));
}

#[test]
fn each_part_of_a_colour_grade_does_what_it_says() {
    for (fields, wanted) in [
        ("", [200, 100, 0, 255]),
        ("brightness: 0.5", [100, 50, 0, 255]),
        ("contrast: 0", [128, 128, 128, 255]),
        ("saturation: 0", [119, 119, 119, 255]),
        ("hue: 120", [0, 200, 100, 255]),
        ("tint: '#ff0000'", [200, 0, 0, 255]),
    ] {
        assert_near(
            shot("", &(floor("#c86400") + &*middle(&format!("color_grade: {{ {fields} }}")))).pixel(9, 9),
            wanted,
        );
    }
}

#[test]
fn a_blur_of_any_radius_makes_a_ramp_of_an_edge() {
    for radius in [2, 10, 25] {
        let image = shot("", &at(0.0, 32.0, &format!("sprite: {{ size: [64, 64] }}, blur: {{ radius: {radius} }}")));
        let reds = Vec::from_iter(row(&image, 32, 0..64).iter().map(|pixel| usize::from(pixel[0])));
        let ramp = reds.iter().filter(|red| (1..255).contains(*red)).count();
        assert!(
            reds.is_sorted_by(|left, right| left >= right) && (radius * 3 / 2..=radius * 5 / 2).contains(&ramp),
            "{reds:?}"
        );
        assert!((reds[31] + reds[32]).abs_diff(255) < 8);
    }
}

#[test]
fn a_crt_has_lines_and_round_corners_over_the_screen_too() {
    let image = shot("", &(floor("#808080") + HUD + &*middle("crt: { curve: 1, scanlines: 1, line_height: 4 }")));
    assert_eq!([image.pixel(0, 0), image.pixel(63, 63)], [BLACK; 2]);
    let column = Vec::from_iter((28..36).map(|y| image.pixel(32, y)[0]));
    assert!(
        column.iter().max().unwrap() - column.iter().min().unwrap() > 80 && column[..4] == column[4..],
        "{column:?}"
    );
}

#[test]
fn a_menu_blurs_what_is_below_it_and_the_effects_of_game_apply_once() {
    let mut files = scene_files(
        "",
        &at(
            0.0,
            32.0,
            "sprite: { size: [64, 64] }, rules: { list: [{ on: 'start', do: [{ kind: 'push', world: 'menu' }] }] }",
        ),
    );
    let game = r##"{ "start": "level", "view": [64, 64], "systems": { "draw": { "background": "#000" } },
        "components": { "color_grade": { "brightness": 0.5 } } }"##;
    let menu = r##"{ "transparent": true, "entities": [{ "components": { "blur": {} } },
        { "components": { "screen": { "anchor": "top_left" }, "sprite": { "size": [8, 8], "color": "#f00" } } }] }"##;
    files.insert(ProjectFile::new("game.json", game));
    files.insert(ProjectFile::new("worlds/menu.json", menu));
    let image = draw(start(files).run(3));
    assert_near(image.pixel(10, 40), [128, 128, 128, 255]);
    assert!((10..60).contains(&image.pixel(33, 40)[0]));
    assert_eq!(row(&image, 1, 3..5).iter().map(|pixel| *pixel == RED).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn weft_render_frames_a_wide_level_with_one_vignette_and_shows_no_seam_in_a_blur() {
    let things = "{ components: { transform: { position: [550, 20] }, sprite: { size: [1100, 40], color: '#00f' }, vignette: {}, blur: {} } },
        { components: { transform: { position: [1074, 20] }, sprite: { size: [100, 40], color: '#f0f' } } }";
    let project = Folder::new(&[("worlds/level.json", &format!("{{ entities: [{things}] }}"))]);
    let (root, out) = (project.path().to_str().unwrap(), project.file("out.png"));
    assert_eq!(run("weft", &["render", root, "--world", "level", "--region", "0,0,1100,40", "--out", &out]).0, 0);
    let image = image::open(out).unwrap().into_rgba8();
    let blues = Vec::from_iter((550..1080).map(|x| image.get_pixel(x, 20)[2]));
    assert!(
        blues[0] == 255 && blues[529] < 200 && blues.is_sorted_by(|near, far| near.abs_diff(*far) <= 2),
        "{blues:?}"
    );
    assert!([1023, 1024].iter().all(|x| (50..160).contains(&image.get_pixel(*x, 20)[0])));
}
