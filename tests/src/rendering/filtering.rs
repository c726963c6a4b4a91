//! How images are enlarged and reduced.

use weft_engine::content::ProjectFile;

use super::scene::{BLACK, CLEAR, WHITE, assert_near, floor, middle, row, scene_files, shot, shot_with, start};
use crate::engine::drawing::{BLUE, RED, draw, png};

const SMOOTH: &str = "filter: 'smooth'";

fn stripes(width: usize, height: usize) -> Vec<u8> {
    png(width as u32, &[BLACK, BLACK, WHITE, WHITE].repeat(width * height / 4))
}

#[test]
fn an_enlarged_image_is_crisp_unless_the_world_is_smooth() {
    let sprite = middle("sprite: { image: 'assets/a.png', size: [32, 8] }");
    assert_eq!(row(&shot("", &sprite), 32, 31..33), [RED, BLUE]);
    let blues = Vec::from_iter(row(&shot(SMOOTH, &sprite), 32, 24..40).iter().map(|pixel| pixel[2]));
    assert!(blues.is_sorted_by(|left, right| (14..=18).contains(&(right - left))), "{blues:?}");
}

#[test]
fn fine_stripes_become_an_even_grey_at_any_small_size() {
    for size in [7, 15, 31, 33, 47, 63] {
        let sprite = middle(&format!("sprite: {{ image: 'assets/b.png', size: [{size}, {size}] }}"));
        let image = shot_with(stripes(512, 512), SMOOTH, &sprite);
        for pixel in row(&image, 32, 30..35) {
            assert_near(pixel, [128, 128, 128, 255]);
        }
    }
}

#[test]
fn a_squashed_image_stays_sharp_along_its_length() {
    let image = shot_with(stripes(32, 512), SMOOTH, &middle("sprite: { image: 'assets/b.png', size: [32, 8] }"));
    assert_eq!(row(&image, 32, 16..20), [BLACK, BLACK, WHITE, WHITE]);
}

#[test]
fn no_neighbouring_frame_bleeds_into_a_reduced_one() {
    let mut files = scene_files(SMOOTH, &middle("sprite: { image: 'assets/b.sheet.json', frame: 1, size: [4, 4] }"));
    let line = [[RED; 50], [BLUE; 50], [RED; 50]].concat();
    files.insert(ProjectFile::new("assets/b.png", png(150, &line.repeat(50))));
    files.insert(ProjectFile::new("assets/b.sheet.json", r#"{ "image": "assets/b.png", "frame_size": [50, 50] }"#));
    assert_eq!(row(&draw(&start(files)), 32, 29..35), [BLACK, BLUE, BLUE, BLUE, BLUE, BLACK]);
}

#[test]
fn clear_pixels_leave_no_dark_fringe() {
    for size in [3, 50] {
        let sprite = middle(&format!("sprite: {{ image: 'assets/b.png', size: [{size}, {size}] }}"));
        let image = shot_with(png(16, &[WHITE, CLEAR].repeat(128)), SMOOTH, &(floor("#fff") + &*sprite));
        assert!(row(&image, 32, 0..64).iter().all(|pixel| pixel[0] >= 254));
    }
}

#[test]
fn a_turned_smooth_picture_has_soft_edges() {
    let turned =
        "{ components: { transform: { position: [32, 32], rotation: 10 }, sprite: { image: 'assets/tile.png' } } }";
    let shades = |settings| {
        shot(settings, turned).rgba.as_chunks::<4>().0.iter().filter(|pixel| (20..235).contains(&pixel[0])).count()
    };
    assert!(shades("") == 0 && shades(SMOOTH) > 30);
}
