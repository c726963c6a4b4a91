//! `.aseprite` files of one pixel, built in place.

use crate::engine::drawing::{BLUE, RED};
use crate::importing::outcome::ImportOutcome;
use crate::support::Folder;

const RGBA: u16 = 32;
const INDEXED: u16 = 8;
/// The header's flags.
const FLAT_GROUPS: u16 = 1;
const COMPOSED_GROUPS: u16 = 3;
/// Blend modes.
const NORMAL: u16 = 0;
const MULTIPLY: u16 = 1;
const SOFT_LIGHT: u16 = 9;

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn chunk(kind: u16, body: &[u8]) -> Vec<u8> {
    [&words(&[body.len() as u16 + 6, 0, kind]), body].concat()
}

/// Its frames state no duration, and its header 250 ms.
fn sprite(depth: u16, flags: u16, frames: &[&[Vec<u8>]]) -> Vec<u8> {
    let mut file = words(&[0, 0, 0xa5e0, frames.len() as u16, 1, 1, depth, flags, 0, 250]);
    file.resize(128, 0);
    for chunks in frames {
        file.extend(chunk(0xf1fa, &[words(&[chunks.len() as u16, 0, 0, 0, 0]), chunks.concat()].concat()));
    }
    file
}

fn layer(depth: u16, mode: u16) -> Vec<u8> {
    chunk(0x2004, &words(&[1, 0, depth, 0, 0, mode, 255, 0, 0]))
}

fn group(depth: u16, mode: u16, opacity: u16) -> Vec<u8> {
    chunk(0x2004, &words(&[1, 1, depth, 0, 0, mode, opacity, 0, 0]))
}

fn raised_cel(layer: u16, z_index: u16, pixel: &[u8]) -> Vec<u8> {
    chunk(
        0x2005,
        &[&words(&[layer, 0, 0])[..], &[255], &words(&[0, z_index]), &[0; 5], &words(&[1, 1]), pixel].concat(),
    )
}

fn cel(layer: u16, pixel: &[u8]) -> Vec<u8> {
    raised_cel(layer, 0, pixel)
}

fn palette(size: u16, first: u16, colors: &[[u8; 4]]) -> Vec<u8> {
    let mut body = words(&[size, 0, first, 0, first + colors.len() as u16 - 1, 0, 0, 0, 0, 0]);
    for color in colors {
        body.extend([0, 0].iter().chain(color));
    }
    chunk(0x2019, &body)
}

fn import(file: &[u8]) -> ImportOutcome {
    let folder = Folder::new(&[]);
    folder.write("s.aseprite", file);
    ImportOutcome::of(&folder, "s.aseprite")
}

fn pixels(file: &[u8]) -> Vec<[u8; 4]> {
    import(file).image("assets/s/s.png").pixels().map(|pixel| pixel.0).collect()
}

#[test]
fn each_frame_has_the_palette_of_its_time() {
    let first = [palette(3, 0, &[[0; 4], RED, RED]), layer(0, NORMAL), cel(0, &[1])];
    let changed = [palette(3, 1, &[BLUE]), cel(0, &[1])];
    let file = sprite(INDEXED, FLAT_GROUPS, &[&first, &changed, &[cel(0, &[1])], &[cel(0, &[2])]]);
    assert_eq!(pixels(&file), [RED, BLUE, BLUE, RED]);
}

#[test]
fn an_old_palette_counts_only_without_a_new_one_and_may_have_six_bits() {
    let old = |kind, red| chunk(kind, &[1, 0, 1, 1, red, 0, 0]);
    let drawn = |palettes: &[Vec<u8>]| {
        pixels(&sprite(INDEXED, FLAT_GROUPS, &[&[palettes, &[layer(0, NORMAL), cel(0, &[1])]].concat()]))
    };
    assert_eq!(drawn(&[old(0x04, 255)]), [RED]);
    assert_eq!(drawn(&[old(0x11, 63)]), [RED]);
    assert_eq!(drawn(&[palette(2, 1, &[BLUE]), old(0x04, 255)]), [BLUE]);
}

#[test]
fn a_palette_of_over_256_colours_is_no_obstacle() {
    for (depth, pixel) in [(RGBA, &BLUE[..]), (INDEXED, &[255])] {
        let chunks = [palette(300, 0, &[BLUE; 300]), palette(300, 299, &[RED]), layer(0, NORMAL), cel(0, pixel)];
        assert_eq!(pixels(&sprite(depth, FLAT_GROUPS, &[&chunks])), [BLUE]);
    }
}

#[test]
fn a_group_is_blended_as_one_image_if_the_file_says_so() {
    let grey = [128, 128, 128, 255];
    let multiplied = [layer(0, NORMAL), group(0, MULTIPLY, 255), layer(1, NORMAL), cel(0, &RED), cel(2, &grey)];
    assert_eq!(pixels(&sprite(RGBA, COMPOSED_GROUPS, &[&multiplied])), [[128, 0, 0, 255]]);
    assert_eq!(pixels(&sprite(RGBA, FLAT_GROUPS, &[&multiplied])), [grey]);
    let faded = [group(0, NORMAL, 128), layer(1, NORMAL), layer(1, NORMAL), cel(1, &RED), cel(2, &BLUE)];
    assert_eq!(pixels(&sprite(RGBA, COMPOSED_GROUPS, &[&faded])), [[0, 0, 255, 128]]);
    let nested = [group(0, NORMAL, 128), group(1, NORMAL, 128), layer(2, NORMAL), cel(2, &BLUE)];
    assert_eq!(pixels(&sprite(RGBA, COMPOSED_GROUPS, &[&nested])), [[0, 0, 255, 64]]);
}

#[test]
fn a_z_index_does_not_lift_a_cel_out_of_a_composed_group() {
    let chunks = [group(0, NORMAL, 255), layer(1, NORMAL), layer(0, NORMAL), raised_cel(1, 9, &RED), cel(2, &BLUE)];
    assert_eq!(pixels(&sprite(RGBA, COMPOSED_GROUPS, &[&chunks])), [BLUE]);
    assert_eq!(pixels(&sprite(RGBA, FLAT_GROUPS, &[&chunks])), [RED]);
}

#[test]
fn soft_light_treats_blue_as_it_treats_red() {
    let chunks = [layer(0, NORMAL), layer(0, SOFT_LIGHT), cel(0, &[64, 64, 64, 255]), cel(1, &[255, 0, 255, 255])];
    assert_eq!(pixels(&sprite(RGBA, FLAT_GROUPS, &[&chunks])), [[128, 16, 128, 255]]);
}

#[test]
fn what_is_left_out_is_listed_and_a_frame_without_a_duration_has_the_files() {
    let properties = chunk(0x2020, &words(&[4, 0, 0xffff]));
    let mut file = sprite(RGBA, FLAT_GROUPS, &[&[layer(0, 99), properties, cel(0, &RED)], &[]]);
    file[34..36].copy_from_slice(&[2, 1]);
    let imported = import(&file);
    for note in ["pixel ratio 2:1", "user data", "blend mode is unknown"] {
        imported.assert_says(note);
    }
    assert_eq!(imported.json("assets/s/s.sheet.json")["animations"]["all"]["fps"], 4);
}
