//! How texts look.

use weft_engine::draw::Image;

use super::{blocks, label, project, start};
use crate::engine::drawing::{BLUE, RED, draw};
use crate::rendering::scene::{BLACK, GREEN, WHITE, count};

const PIXEL: &str = "font: 'assets/pixel.ttf'";

fn shot(template: &str, fields: &str) -> Image {
    draw(&start(project("", &label(template, fields), &[])))
}

fn columns(image: &Image, color: [u8; 4]) -> Vec<u32> {
    (0..image.size.x).filter(|&x| (0..image.size.y).any(|y| image.pixel(x, y) == color)).collect()
}

#[test]
fn a_pixel_font_is_crisp_also_in_bold_and_its_bounds_hold_it() {
    let [plain, bold] = ["Hello", "[b]Hello[/b]"].map(|text| shot(text, PIXEL));
    for image in [&plain, &bold] {
        assert_eq!(count(image, WHITE) + count(image, BLACK), 128 * 64);
    }
    assert!(count(&bold, WHITE) > count(&plain, WHITE) * 5 / 4);
    let bounds = blocks(&start(project("", &label("Hello", PIXEL), &[])))[0].bounds();
    let inked = columns(&plain, WHITE);
    let [left, right] = [inked[0], inked[inked.len() - 1] + 1].map(|x| x as f32 - 64.0);
    assert!(
        (0.0..=2.0).contains(&(left - bounds.min.x)) && (0.0..=2.0).contains(&(bounds.max.x - right)),
        "{bounds:?}"
    );
    assert_ne!(shot("[i]Hello[/i]", PIXEL), plain);
}

#[test]
fn markup_colours_letters_and_places_icons_and_a_shadow_ignores_both() {
    let template = "H[color=#f00]H[/color][icon=assets/gems.sheet.json#1]";
    let image = shot(template, PIXEL);
    assert_eq!((count(&image, RED), count(&image, BLUE)), (count(&image, WHITE), 20 * 20));
    assert!(columns(&image, WHITE).last() < columns(&image, RED).first());
    assert!(columns(&image, RED).last() < columns(&image, BLUE).first());
    let shadowed = shot(template, &format!("{PIXEL}, shadow: '#0f0'"));
    assert_eq!([RED, BLUE].map(|color| count(&shadowed, color)), [RED, BLUE].map(|color| count(&image, color)));
    assert_eq!(columns(&shadowed, GREEN), [WHITE, RED, BLUE].map(|color| columns(&image, color)).concat());
    assert_eq!(count(&shot(template, "color: '#fff0'"), BLACK), 128 * 64, "it all fades with the text");
}

#[test]
fn an_icon_at_the_start_of_right_to_left_text_is_on_the_right() {
    let image = shot("[icon=assets/gems.sheet.json]שלום", "font: 'assets/wide.ttf', size: 24");
    assert!(columns(&image, WHITE).last().unwrap() < &columns(&image, RED)[0]);
}

#[test]
fn a_character_that_no_font_has_is_a_box() {
    for fields in [PIXEL, ""] {
        let image = shot("勇", fields);
        assert_eq!(count(&image, WHITE), 2 * columns(&image, WHITE).len() + 2 * 9);
    }
    assert_eq!(count(&shot("\t\u{200d}\u{3000}\r", ""), BLACK), 128 * 64);
}

#[test]
fn waves_and_shakes_move_with_time_and_plain_text_does_not() {
    for (template, moves) in [("[wave]Hello[/wave]", true), ("[shake]Hello[/shake]", true), ("Hello", false)] {
        let mut play = start(project("", &label(template, PIXEL), &[]));
        let first = draw(play.run(1));
        assert_eq!(draw(&play), first);
        assert_eq!(draw(play.run(12)) != first, moves, "{template}");
    }
}
