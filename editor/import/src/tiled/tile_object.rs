//! An object that shows a tile becomes a sprite, with the tile's animation and collision.

use image::{RgbaImage, imageops};
use serde_json::{Value as Json, json};

use super::budget::Cost;
use super::grid::Orientation;
use super::layer::Style;
use super::map::MapReader;
use super::object::{Figure, polygon_collider};
use super::pictures::LARGEST_SIDE;
use super::source::{Fields, Point, tidy, vector};
use super::template::Tile;
use super::tileset::Tileset;
use super::{ASSETS, Reader, collision};
use crate::Content;

const ANIMATION: &str = "play";
/// In milliseconds. Durations that share no longer step are rounded to this one.
const SHORTEST_STEP: u32 = 10;
const MOST_STEPS: u64 = 4096;

impl MapReader<'_, '_> {
    pub fn tile_object(&mut self, object: &Json, tile: &Tile, style: Style) -> Result<Figure, String> {
        let (natural, stated) = (tile.set.size_of(tile.id), object.point(["width", "height"]));
        let size = [0, 1].map(|axis| if stated[axis] > 0.0 { stated[axis].min(1e6) } else { natural[axis] });
        let image = self.reader.sprite_image(&tile.set, tile.id)?;
        let sprite = style.apply(json!({ "image": image, "size": vector(size) }), self.depth);
        let mut components = json!({ "transform": flipped(tile), "sprite": sprite });
        if !tile.set.frames(tile.id).is_empty() {
            components["animator"] = json!({ "animation": ANIMATION });
        }
        if let Some(collider) = self.reader.tile_collider(tile, size)? {
            components["collider"] = collider;
        }
        let (anchor, offset) = (self.anchor(&tile.set), tile.set.offset());
        let center = [0, 1].map(|axis| size[axis] * (0.5 - anchor[axis] + offset[axis] / natural[axis]));
        Ok(Figure { center, components })
    }

    /// The point of the tile that lies at the object's position, in shares of its size.
    fn anchor(&self, tileset: &Tileset) -> Point {
        let alignment = match tileset.source.text("objectalignment") {
            "" | "unspecified" if self.grid.orientation == Orientation::Isometric => "bottom",
            "" | "unspecified" => "bottomleft",
            alignment => alignment,
        };
        let pull = |side| if alignment.contains(side) { 0.5 } else { 0.0 };
        [0.5 - pull("left") + pull("right"), 0.5 - pull("top") + pull("bottom")]
    }
}

/// A transform, so that the collider mirrors with the picture.
fn flipped(tile: &Tile) -> Json {
    let [diagonal, across, down, _] = tile.gid.flips();
    let (mut transform, mirrors) =
        if diagonal { (json!({ "rotation": 90 }), [down, !across]) } else { (json!({}), [across, down]) };
    if mirrors.contains(&true) {
        transform["scale"] = json!(mirrors.map(|is_mirrored| if is_mirrored { -1 } else { 1 }));
    }
    transform
}

impl Reader<'_> {
    fn tile_collider(&mut self, Tile { set, id, .. }: &Tile, size: Point) -> Result<Option<Json>, String> {
        let natural = set.size_of(*id);
        let mut outlines = collision::outlines(&set.source, set.tile(*id), natural).into_iter().flatten();
        let Some(first) = outlines.next() else { return Ok(None) };
        if outlines.next().is_some() {
            self.note_on(set, "a tile object keeps only the first collision shape of its tile");
        }
        self.budget.spend(Cost::Values, first.len() as u64)?;
        let stretch = |point: Point| [0, 1].map(|axis| (point[axis] / natural[axis] - 0.5) * size[axis]);
        Ok(polygon_collider(first.into_iter().map(stretch).collect()))
    }

    /// The path of an image of the tile alone, or of a sheet of its animation.
    fn sprite_image(&mut self, set: &Tileset, id: u32) -> Result<String, String> {
        if let Some(known) = set.sprites.borrow().get(&id) {
            return Ok(known.clone());
        }
        let (name, frames) = (format!("{}-tile{id}", set.name), set.frames(id));
        let path = match set.look(id) {
            _ if !frames.is_empty() => self.sheet(set, &name, &frames)?,
            Some((picture, [.., width, height])) if (width, height) == picture.pixels.dimensions() => {
                picture.path.clone()
            }
            _ => self.pack(set, &name, &[id])?.0,
        };
        set.sprites.borrow_mut().insert(id, path.clone());
        Ok(path)
    }

    fn sheet(&mut self, set: &Tileset, name: &str, frames: &[(u32, u32)]) -> Result<String, String> {
        let (ids, times): (Vec<_>, Vec<_>) = frames.iter().copied().unzip();
        let (image, frame_size) = self.pack(set, name, &ids)?;
        let (fps, steps) = even_steps(&times);
        let animation = json!({ "frames": steps, "fps": tidy(fps) });
        let sheet = json!({ "image": image, "frame_size": frame_size, "animations": { ANIMATION: animation } });
        Ok(self.import.add(ASSETS, name, ".sheet.json", Content::Json(sheet)))
    }

    /// Writes tiles into a grid, each at the size of the first. Returns its path, and that size.
    fn pack(&mut self, set: &Tileset, name: &str, ids: &[u32]) -> Result<(String, [u32; 2]), String> {
        let looks: Vec<_> = ids.iter().filter_map(|id| set.look(*id)).collect();
        let [.., width, height] = looks.first().map_or([1; 4], |(_, region)| *region);
        let columns = (LARGEST_SIDE / width).min(looks.len() as u32).max(1);
        let rows = (looks.len() as u32).div_ceil(columns);
        if rows > LARGEST_SIDE / height {
            return Err(format!("the frames of `{name}` do not fit an image of {LARGEST_SIDE} px"));
        }
        self.budget.spend(Cost::Pixels, u64::from(columns * width * rows * height))?;
        let mut grid = RgbaImage::new(columns * width, rows * height);
        for (index, (picture, [x, y, own_width, own_height])) in (0..).zip(looks) {
            let frame = imageops::crop_imm(&picture.pixels, x, y, own_width, own_height).to_image();
            let frame = imageops::resize(&frame, width, height, imageops::Nearest);
            imageops::replace(&mut grid, &frame, (index % columns * width).into(), (index / columns * height).into());
        }
        Ok((self.import.add_image(ASSETS, name, &grid)?, [width, height]))
    }
}

/// A sheet has one pace, so longer frames repeat. Returns the frames in a second, and the frame at each step.
fn even_steps(milliseconds: &[u32]) -> (f64, Vec<usize>) {
    let total: u64 = milliseconds.iter().copied().map(u64::from).sum();
    let common = milliseconds.iter().copied().fold(0, greatest_common_divisor).max(SHORTEST_STEP);
    let step = u64::from(common).max(total / MOST_STEPS) as f64;
    let repeats =
        |(frame, time): (usize, &u32)| std::iter::repeat_n(frame, (f64::from(*time) / step).round().max(1.0) as usize);
    ((1000.0 / step).max(0.01), milliseconds.iter().enumerate().flat_map(repeats).collect())
}

fn greatest_common_divisor(one: u32, other: u32) -> u32 {
    if other == 0 { one } else { greatest_common_divisor(other, one % other) }
}
