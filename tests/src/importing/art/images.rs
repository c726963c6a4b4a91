//! The formats of images, and images that are larger than a texture.

use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use serde_json::json;

use crate::engine::drawing::{BLUE, RED, png};
use crate::importing::MAP;
use crate::importing::outcome::ImportOutcome;
use crate::support::Folder;

/// Each pixel's colour tells where it is.
fn place(x: u32, y: u32) -> Rgba<u8> {
    Rgba([x as u8, y as u8, ((x + y) >> 8) as u8, 255])
}

fn with_places(file: &str, text: &str, width: u32, height: u32) -> ImportOutcome {
    let folder = Folder::new(&[(file, text)]);
    RgbaImage::from_fn(width, height, place).save(folder.file("big.png")).unwrap();
    ImportOutcome::of(&folder, file)
}

#[test]
fn a_tileset_comes_in_from_each_lossless_format_whatever_its_ending() {
    use ImageFormat::{Bmp, Gif, Ico, Pnm, Qoi, Tga, Tiff, WebP};
    let dots = DynamicImage::from(image::load_from_memory(&png(2, &[RED, BLUE])).unwrap().into_rgba8());
    let named = [Bmp, Gif, Ico, Pnm, Qoi, Tiff, WebP].map(|format| (format, "dots.png"));
    for (format, name) in named.into_iter().chain([(Tga, "dots.TGA")]) {
        let folder = Folder::new(&[("pit.tmx", &MAP.replace("dots.png", name))]);
        let mut bytes = std::io::Cursor::new(Vec::new());
        dots.write_to(&mut bytes, format).unwrap();
        folder.write(name, bytes.into_inner());
        let drawn = ImportOutcome::of(&folder, "pit.tmx").render("pit", "1500,0,1,1");
        assert_eq!(drawn.get_pixel(0, 0).0, BLUE, "{format:?}");
    }
}

#[test]
fn each_tile_of_a_strip_that_is_longer_than_a_texture_is_drawn() {
    // The last two have more tiles in a line than a cell can count.
    for (columns, rows, side, margin, spacing) in
        [(1, 257, 32, 0, 0), (600, 2, 12, 3, 2), (2, 2100, 4, 1, 1), (1500, 1, 2, 0, 0)]
    {
        let step = side + spacing;
        let count = columns * rows;
        let ids = [0, count / 2, count * 9 / 10, count - 2, count - 1];
        let gids = ids.map(|id| (id + 1).to_string()).join(",");
        let map = format!(
            r#"<map orientation="orthogonal" width="5" height="1" tilewidth="{side}" tileheight="{side}">
            <tileset firstgid="1" name="t" tilewidth="{side}" tileheight="{side}" margin="{margin}" spacing="{spacing}">
            <image source="big.png"/></tileset>
            <layer id="1" name="a" width="5" height="1"><data encoding="csv">{gids}</data></layer></map>"#
        );
        let imported = with_places("m.tmx", &map, margin + columns * step, margin + rows * step);
        for (x, y, pixel) in imported.render("m", &format!("0,0,{},{side}", 5 * side)).enumerate_pixels() {
            let id = ids[(x / side) as usize];
            let expected = place(margin + id % columns * step + x % side, margin + id / columns * step + y);
            assert_eq!(*pixel, expected, "tile {id} of {columns} by {rows}");
        }
    }
}

#[test]
fn a_background_that_is_wider_than_a_texture_has_no_seam() {
    let map = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
        <imagelayer id="1" name="sky"><image source="big.png"/></imagelayer></map>"#;
    let level = |fit: &str| {
        let placement = json!({ "topLeftPx": [0, 0], "scale": [1, 1], "cropRect": [0, 0, 8201, 2] });
        let level = json!({
            "identifier": "L", "pxWid": 8201, "pxHei": 2, "bgRelPath": "big.png", "bgPos": fit, "__bgPos": placement,
        });
        json!({ "jsonVersion": "1.5.3", "defs": {}, "levels": [level] }).to_string()
    };
    for (file, text, world) in
        [("m.tmx", map.into(), "m"), ("p.ldtk", level("Unscaled"), "p/L"), ("p.ldtk", level("Repeat"), "p/L")]
    {
        let drawn = with_places(file, &text, 8201, 2).render(world, "8185,0,16,2");
        assert_eq!(drawn, RgbaImage::from_fn(16, 2, |x, y| place(8185 + x, y)), "{text}");
    }
}

#[test]
fn a_repeated_background_has_a_whole_copy_at_its_pivot() {
    for (pivot, size, first) in
        [([0.0, 0.0], [3, 5], [0, 0]), ([0.5, 1.0], [4, 5], [1, 3]), ([1.0, 0.5], [13, 9], [3, 1])]
    {
        let level = json!({
            "identifier": "L", "pxWid": 10, "pxHei": 7, "bgRelPath": "big.png", "bgPos": "Repeat",
            "bgPivotX": pivot[0], "bgPivotY": pivot[1],
        });
        let project = json!({ "jsonVersion": "1.5.3", "defs": {}, "levels": [level] });
        let drawn = with_places("p.ldtk", &project.to_string(), size[0], size[1]).render("p/L", "0,0,10,7");
        let expected = RgbaImage::from_fn(10, 7, |x, y| place((first[0] + x) % size[0], (first[1] + y) % size[1]));
        assert_eq!(drawn, expected, "{pivot:?}");
    }
}

#[test]
fn an_atlas_may_be_a_strip_that_is_longer_than_a_texture() {
    let frames = json!([{ "filename": "far.png", "frame": { "x": 9000, "y": 0, "w": 1, "h": 1 } }]);
    let atlas = json!({ "frames": frames, "meta": { "image": "big.png" } });
    let imported = with_places("s.json", &atlas.to_string(), 9001, 1);
    assert_eq!(*imported.image("assets/s/far.png").get_pixel(0, 0), place(9000, 0));
}
