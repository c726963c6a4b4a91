//! Imports small atlases and Aseprite files that are built in place.

use std::io::Write;

use image::{Rgba, RgbaImage};
use serde_json::{Value as Json, json};

use crate::{Import, ImportedFile};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR: [u8; 4] = [0; 4];

/// Imports a file that lies beside `page.png`, in which the pixel `x,y` has the colour `[x, y, 0, 255]`.
fn import(name: &str, bytes: &[u8]) -> Result<Import, String> {
    let folder = tempfile::tempdir().unwrap();
    RgbaImage::from_fn(8, 8, |x, y| Rgba([x as u8, y as u8, 0, 255])).save(folder.path().join("page.png")).unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    crate::read(&folder.path().join(name), &[], &Default::default()).map_err(|error| error.to_string())
}

fn atlas(frames: Json, tags: Json) -> Result<Import, String> {
    let json = json!({ "frames": frames, "meta": { "image": "C:\\art\\page.png", "frameTags": tags } });
    import("s.json", json.to_string().as_bytes())
}

fn frame(name: &str, width: u32) -> Json {
    json!({ "filename": name, "frame": { "x": 0, "y": 0, "w": width, "h": 1 } })
}

fn animations(import: &Import, sheet: &str) -> Json {
    let ImportedFile::Json(sheet) = &import.files[&format!("assets/s/{sheet}.sheet.json")] else { panic!() };
    sheet["animations"].clone()
}

fn pixels(import: &Import) -> Vec<[u8; 4]> {
    let ImportedFile::Bytes(png) = &import.files["assets/s/s.png"] else { panic!() };
    image::load_from_memory(png).unwrap().into_rgba8().pixels().map(|pixel| pixel.0).collect()
}

fn played(durations: &[u32], direction: &str, repeat: &str) -> Json {
    let frames = durations.iter().map(|time| json!({ "frame": { "w": 1, "h": 1 }, "duration": time })).collect();
    let tag = json!({ "name": "a", "from": 0, "to": durations.len() - 1, "direction": direction, "repeat": repeat });
    animations(&atlas(frames, json!([tag])).unwrap(), "s")["a"].take()
}

#[test]
fn directions_and_repeats_are_spelt_out() {
    for (direction, repeat, frames) in [
        ("forward", "2", json!([0, 1, 2, 0, 1, 2])),
        ("reverse", "", json!([2, 1, 0])),
        ("pingpong", "", json!([0, 1, 2, 1])),
        ("pingpong", "2", json!([0, 1, 2, 1, 0])),
        ("pingpong_reverse", "", json!([2, 1, 0, 1])),
    ] {
        assert_eq!(
            played(&[50; 3], direction, repeat),
            json!({ "frames": frames, "fps": 20, "loop": repeat.is_empty() })
        );
    }
    assert_eq!(played(&[50], "pingpong", "")["frames"], json!([0]));
}

#[test]
fn frames_that_last_longer_or_shorter_than_most_get_their_own_time() {
    let expected = json!({ "frames": [0, 1, 2], "fps": 10, "seconds": { "0": 0.017 }, "loop": true });
    assert_eq!(played(&[17, 100, 100], "forward", ""), expected);
}

#[test]
fn a_rotated_and_trimmed_frame_is_restored() {
    let frames = json!({ "a.png": {
        "frame": { "x": 3, "y": 4, "w": 2, "h": 1 }, "rotated": true,
        "spriteSourceSize": { "x": 1, "y": 1, "w": 2, "h": 1 }, "sourceSize": { "w": 3, "h": 2 },
    } });
    let expected = [CLEAR, CLEAR, CLEAR, CLEAR, [3, 4, 0, 255], [3, 5, 0, 255]];
    assert_eq!(pixels(&atlas(frames, Json::Null).unwrap()), expected);
}

#[test]
fn an_atlas_of_several_sizes_is_split_by_the_names_of_its_frames() {
    let frames = json!([frame("tree.png", 8), frame("walk_10.png", 2), frame("walk_9.png", 2)]);
    let import = atlas(frames, Json::Null).unwrap();
    assert_eq!(animations(&import, "walk")["walk"]["frames"], json!([1, 0]));
    assert!(import.files.contains_key("assets/s/tree.png"));
}

#[test]
fn what_would_not_fit_in_memory_is_refused() {
    let huge = json!([{ "frame": { "w": 1, "h": 1 }, "sourceSize": { "w": 900_000, "h": 900_000 } }]);
    assert!(atlas(huge, Json::Null).unwrap_err().contains("do not fit"));
    let endless = json!([{ "name": "a", "from": 0, "to": 0, "repeat": u64::MAX }]);
    assert!(atlas(json!([frame("a", 1)]), endless).unwrap_err().contains("tags run through"));
    let bomb = aseprite(&[layer(1, 0, 0), cel(0, 255, 2, &[words(&[1, 1]), deflate(&[0; 1 << 20])].concat())]);
    assert!(import("s.ase", &bomb).unwrap_err().contains("s.ase: frame 1"));
}

#[test]
fn a_hidden_group_hides_its_layers_and_a_cel_keeps_its_opacity() {
    let dot = |color: [u8; 4]| [words(&[1, 1]), color.to_vec()].concat();
    let cels = [cel(0, 128, 0, &dot(RED)), cel(2, 255, 0, &dot(BLUE))];
    let file = aseprite(&[&[layer(1, 0, 0), layer(0, 1, 0), layer(1, 0, 1)][..], &cels].concat());
    assert_eq!(pixels(&import("s.aseprite", &file).unwrap()), [[255, 0, 0, 128], CLEAR]);
}

#[test]
fn a_tilemap_layer_is_drawn() {
    assert_eq!(pixels(&import("s.aseprite", &mirrored_tile()).unwrap()), [BLUE, RED]);
}

#[test]
fn no_damaged_byte_panics() {
    let file = mirrored_tile();
    for (index, byte) in (0..file.len()).flat_map(|index| [0, 1, 3, 255].map(|byte| (index, byte))) {
        let mut damaged = file.clone();
        damaged[index] = byte;
        let _ = crate::common::sprite::aseprite::read(&damaged, 9, &mut Import::default());
        let _ = crate::common::sprite::aseprite::read(&file[..index], 9, &mut Import::default());
    }
}

fn mirrored_tile() -> Vec<u8> {
    let tiles = deflate(&[CLEAR, CLEAR, RED, BLUE].concat());
    let tileset = [words(&[0, 0, 2, 0, 2, 0, 2, 1, 1]), vec![0; 16], words(&[tiles.len() as u16, 0]), tiles].concat();
    let map = [words(&[1, 1, 32, 0xffff, 0x1fff]), vec![0; 22], deflate(&words(&[1, 0x8000]))].concat();
    aseprite(&[chunk(0x2023, &tileset), layer(1, 2, 0), cel(0, 255, 3, &map)])
}

/// A sprite of 2 by 1 px with one frame.
fn aseprite(chunks: &[Vec<u8>]) -> Vec<u8> {
    let mut header = words(&[0, 0, 0xa5e0, 1, 2, 1, 32, 1]);
    header.resize(128, 0);
    [header, chunk(0xf1fa, &[words(&[chunks.len() as u16, 100, 0, 0, 0]), chunks.concat()].concat())].concat()
}

fn layer(flags: u16, kind: u16, depth: u16) -> Vec<u8> {
    chunk(0x2004, &words(&[flags, kind, depth, 0, 0, 0, 255, 0, 0, 0, 0]))
}

fn cel(layer: u16, opacity: u8, kind: u16, content: &[u8]) -> Vec<u8> {
    chunk(0x2005, &[&words(&[layer, 0, 0])[..], &[opacity], &words(&[kind]), &[0; 7], content].concat())
}

fn chunk(kind: u16, body: &[u8]) -> Vec<u8> {
    [&words(&[body.len() as u16 + 6, 0, kind]), body].concat()
}

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
