//! Cuts an image that is larger than a texture into pages. An image that fits stays whole.

use image::{RgbaImage, imageops};
use serde_json::{Value as Json, json};

use super::budget::MAX_IMAGE_SIDE;
use super::cells::tile_key;
use super::json::JsonExt;
use super::math::{Point, per_axis};
use super::output::Import;
use crate::error::{ImportLimit, ImportResult};

/// How many columns and rows a cell can name.
const MAX_TILES_PER_AXIS: u32 = 1024;
/// Limit on the tiles beyond the first page, each of which is an entry in the tileset's file.
const MAX_FURTHER_TILES: u32 = 1 << 18;

/// A part of a picture, in the project.
pub struct PicturePage {
    pub path: String,
    corner: [u32; 2],
    pub size: [u32; 2],
}

impl PicturePage {
    /// Where its middle is in the whole picture.
    pub fn center(&self) -> Point {
        per_axis(|axis| f64::from(self.corner[axis]) + f64::from(self.size[axis]) / 2.0)
    }
}

pub fn fits_texture(image: &RgbaImage) -> bool {
    image.width().max(image.height()) <= MAX_IMAGE_SIDE
}

/// Adds a picture, such as a background, as the pages that show it side by side.
pub fn add_picture(image: &RgbaImage, folder: &str, name: &str, import: &mut Import) -> ImportResult<Vec<PicturePage>> {
    let whole = [image.width(), image.height()];
    let mut pages = Vec::new();
    for place in places(whole.map(|side| side.div_ceil(MAX_IMAGE_SIDE))) {
        let corner = place.map(|index| index * MAX_IMAGE_SIDE);
        let size = [0, 1].map(|axis| (whole[axis] - corner[axis]).min(MAX_IMAGE_SIDE));
        let path = import.add_image(folder, &page_name(name, place), &crop(image, corner, size))?;
        pages.push(PicturePage { path, corner, size });
    }
    Ok(pages)
}

/// Adds the image of a `tileset` that already has its `tile_size`, `margin`, `spacing` and `tiles`, and sets its
/// `image`. The tiles beyond the first page get an `image` and a `region` of their own, at their [`tile_place`].
pub fn add_tile_sheet(
    tileset: &mut Json,
    image: &RgbaImage,
    folder: &str,
    name: &str,
    import: &mut Import,
) -> ImportResult<()> {
    let tile_size = tileset.array::<2>("tile_size").map(|side| (side as u32).max(1));
    let [margin, spacing] = tileset.whole_numbers(["margin", "spacing"]);
    let whole = [image.width(), image.height()];
    let step = tile_size.map(|side| side + spacing);
    let count = |length: u32, axis: usize| (length + spacing).saturating_sub(margin) / step[axis];
    let grid = [0, 1].map(|axis| count(whole[axis], axis));
    let per_page = [0, 1].map(|axis| count(MAX_IMAGE_SIDE, axis).min(MAX_TILES_PER_AXIS).min(grid[axis]));
    if fits_texture(image) && (per_page == grid || grid.contains(&0)) {
        tileset["image"] = import.add_image(folder, name, image)?.into();
        return Ok(());
    }
    if per_page.contains(&0) || grid[0].saturating_mul(grid[1]) - per_page[0] * per_page[1] > MAX_FURTHER_TILES {
        return Err(ImportLimit::TilePages(name.into()).into());
    }
    for place in places([0, 1].map(|axis| grid[axis].div_ceil(per_page[axis]))) {
        let first = [0, 1].map(|axis| place[axis] * per_page[axis]);
        let tiles = [0, 1].map(|axis| per_page[axis].min(grid[axis] - first[axis]));
        // Each page starts with a margin, so all have the layout of the first.
        let corner = [0, 1].map(|axis| first[axis] * step[axis]);
        let size = [0, 1].map(|axis| margin + tiles[axis] * step[axis] - spacing);
        let path = import.add_image(folder, &page_name(name, place), &crop(image, corner, size))?;
        if place == [0, 0] {
            tileset["image"] = path.into();
            continue;
        }
        for [column, row] in places(tiles) {
            let Some(key) = tile_place([first[0] + column, first[1] + row], grid) else { continue };
            let tile = &mut tileset["tiles"][tile_key(key)];
            tile["image"] = path.as_str().into();
            tile["region"] = json!([margin + column * step[0], margin + row * step[1], tile_size[0], tile_size[1]]);
        }
    }
    Ok(())
}

/// The column and row by which a cell names a tile of a sheet with `grid` columns and rows. They are the tile's own,
/// but a strip that is longer than a cell can count goes on beside its start. `None` if there is no room for that.
pub fn tile_place([column, row]: [u32; 2], [columns, rows]: [u32; 2]) -> Option<[u32; 2]> {
    let fold = |along: u32, across: u32, breadth: u32| {
        [along % MAX_TILES_PER_AXIS, across.saturating_add(breadth.saturating_mul(along / MAX_TILES_PER_AXIS))]
    };
    let place = if rows > columns {
        let [row, column] = fold(row, column, columns);
        [column, row]
    } else {
        fold(column, row, rows)
    };
    (place[0].max(place[1]) < MAX_TILES_PER_AXIS).then_some(place)
}

/// Each column and row of a grid, row by row.
fn places([columns, rows]: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| [column, row]))
}

/// The first page has the image's own name, which it therefore keeps when it outgrows a texture.
fn page_name(name: &str, [column, row]: [u32; 2]) -> String {
    if [column, row] == [0, 0] { name.into() } else { format!("{name}-page-{column}-{row}") }
}

fn crop(image: &RgbaImage, [x, y]: [u32; 2], [width, height]: [u32; 2]) -> RgbaImage {
    imageops::crop_imm(image, x, y, width, height).to_image()
}
