//! Makes the assets of tile objects: an image or an animated sheet for a single tile, and a collider from its shapes.

use image::{RgbaImage, imageops};
use serde_json::{Value as Json, json};

use super::collision;
use super::images::ASSET_FOLDER;
use super::loader::TiledAssets;
use super::tileset::TiledTileset;
use crate::common::budget::MAX_IMAGE_SIDE;
use crate::common::math::{Point, per_axis};
use crate::common::output::ImportedFile;
use crate::common::timing::animation_json;
use crate::error::{ImportLimit, ImportResult};
use crate::tiled::shape::polygon_collider;

/// The name of the only animation in a tile's sheet.
pub const SPRITE_ANIMATION: &str = "play";

impl TiledAssets<'_> {
    /// The collider of a tile that is drawn at `size`, if the tile has a collision shape.
    pub fn tile_collider(&mut self, tileset: &TiledTileset, id: u32, size: Point) -> ImportResult<Option<Json>> {
        let original_size = tileset.tile_size(id);
        let is_one_way = collision::is_one_way(tileset.tile(id), &self.custom_types);
        let mut outlines = collision::outlines(tileset, id, is_one_way).into_iter().flatten();
        let Some(first) = outlines.next() else { return Ok(None) };
        if outlines.next().is_some() {
            tileset.note("a tile object keeps only the first collision shape of its tile", self.import);
        }
        self.budget.values.spend(first.len() as u64)?;
        let stretch = |point: Point| per_axis(|axis| (point[axis] / original_size[axis] - 0.5) * size[axis]);
        let mut collider = polygon_collider(first.into_iter().map(stretch).collect());
        if let Some(collider) = collider.as_mut().filter(|_| is_one_way) {
            collider["one_way"] = true.into();
        }
        Ok(collider)
    }

    /// The path of an image of the tile alone, or of a sheet of its animation.
    pub fn sprite_image(&mut self, tileset: &TiledTileset, id: u32) -> ImportResult<String> {
        if let Some(cached) = tileset.sprites.borrow().get(&id) {
            return Ok(cached.clone());
        }
        let name = format!("{}-tile{id}", tileset.name);
        let frames = tileset.frames(id);
        let path = match tileset.image_region(id) {
            _ if !frames.is_empty() => self.write_sheet(tileset, &name, &frames)?,
            Some((image, [.., width, height])) if (width, height) == image.pixels.dimensions() => image.path.clone(),
            _ => self.pack(tileset, &name, &[id])?.0,
        };
        tileset.sprites.borrow_mut().insert(id, path.clone());
        Ok(path)
    }

    fn write_sheet(&mut self, tileset: &TiledTileset, name: &str, frames: &[(u32, u32)]) -> ImportResult<String> {
        let (ids, durations_ms): (Vec<_>, Vec<_>) = frames.iter().copied().unzip();
        let (image, frame_size) = self.pack(tileset, name, &ids)?;
        let animation = animation_json(durations_ms.into_iter().enumerate());
        let sheet = json!({ "image": image, "frame_size": frame_size, "animations": { SPRITE_ANIMATION: animation } });
        let path = self.import.add(ASSET_FOLDER, name, ".sheet.json", ImportedFile::Json(sheet));
        Ok(self.as_part_of(tileset, name, path))
    }

    /// Lets the maps that share a tileset's file also share what is cut from it. Returns `path`.
    fn as_part_of(&mut self, tileset: &TiledTileset, name: &str, path: String) -> String {
        if let Some(origin) = self.import.origins.get(&tileset.path).cloned() {
            self.import.set_origin(&path, &origin.file, name.into());
        }
        path
    }

    /// Writes tiles into a grid image, each scaled to the size of the first. Returns the path and that size.
    fn pack(&mut self, tileset: &TiledTileset, name: &str, ids: &[u32]) -> ImportResult<(String, [u32; 2])> {
        let regions: Vec<_> = ids.iter().filter_map(|id| tileset.image_region(*id)).collect();
        let [.., width, height] = regions.first().map_or([1; 4], |(_, region)| *region);
        let columns = (MAX_IMAGE_SIDE / width).min(regions.len() as u32).max(1);
        let rows = (regions.len() as u32).div_ceil(columns);
        if rows > MAX_IMAGE_SIDE / height {
            return Err(ImportLimit::TileSheetSize { name: name.into(), max_side: MAX_IMAGE_SIDE }.into());
        }
        self.budget.pixels.spend(u64::from(columns * width * rows * height))?;
        let mut grid = RgbaImage::new(columns * width, rows * height);
        for (index, (image, [x, y, tile_width, tile_height])) in (0..).zip(regions) {
            let frame = imageops::crop_imm(&image.pixels, x, y, tile_width, tile_height).to_image();
            let frame = imageops::resize(&frame, width, height, imageops::Nearest);
            imageops::replace(&mut grid, &frame, (index % columns * width).into(), (index / columns * height).into());
        }
        let path = self.import.add_image(ASSET_FOLDER, name, &grid)?;
        Ok((self.as_part_of(tileset, name, path), [width, height]))
    }
}
