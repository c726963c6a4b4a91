//! Converts a tileset, and finds its tiles by their ids and their pixels.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2};
use image::{RgbaImage, imageops};
use serde_json::{Value as Json, json};
use weft_data::schema::Tile;

use super::images::LdtkImages;
use crate::common::json::JsonExt;
use crate::common::math::Point;
use crate::common::names::tag_name;
use crate::common::output::Import;
use crate::common::pages::tile_place;
use crate::error::ImportResult;

/// A tileset in the project.
pub(super) struct LdtkTileset<'a> {
    pub path: String,
    pub definition: &'a Json,
    /// The columns and rows of its image.
    grid: [u32; 2],
}

impl<'a> LdtkTileset<'a> {
    /// Adds the tileset and its image.
    pub fn define(definition: &'a Json, images: &mut LdtkImages<'_>, import: &mut Import) -> ImportResult<Self> {
        let name = definition.text("identifier");
        let file = definition["relPath"].as_str().unwrap_or(name);
        let source = images.source(file, definition.numbers(["pxWid", "pxHei"]), import)?;
        if !definition.list("customData").is_empty() {
            import.note(format!("tileset `{name}`: the custom data of tiles is left out"));
        }
        let [side, margin, spacing] = definition.whole_numbers(["tileGridSize", "padding", "spacing"]);
        let (side, step) = (side.max(1), side.max(1) + spacing);
        // LDtk counts a tile that the image's edge cuts off, so the image is filled up to whole tiles.
        let lengths = [source.width(), source.height()];
        let filled = lengths.map(|length| match length.saturating_sub(2 * margin).div_ceil(step) {
            0 => length,
            tiles => length.max(margin + tiles * step - spacing),
        });
        let mut set = Self {
            path: String::new(),
            definition,
            grid: filled.map(|length| (length + spacing).saturating_sub(margin) / step),
        };
        let mut json = json!({
            "image": null, "tile_size": [side, side], "margin": margin, "spacing": spacing, "tiles": set.tagged_tiles(),
        });
        if filled == lengths {
            images.add_tile_sheet(&mut json, name, &source, import)?;
        } else {
            images.spend_pixels(filled)?;
            let mut image = RgbaImage::new(filled[0], filled[1]);
            imageops::replace(&mut image, &*source, 0, 0);
            images.add_tile_sheet(&mut json, name, &image, import)?;
        }
        set.path = images.add_tileset(name, format!("tileset {}", definition["uid"]), json, import);
        Ok(set)
    }

    /// The tile that starts at a pixel of the image.
    pub fn tile_at(&self, pixel: Point) -> Option<Tile> {
        let [side, margin, spacing] = self.definition.numbers(["tileGridSize", "padding", "spacing"]);
        self.tile(pixel.map(|pixel| ((pixel - margin) / (side + spacing).max(1.0)) as u32))
    }

    pub fn tile_by_id(&self, id: u64) -> Option<Tile> {
        self.tile(self.slot_of(id).as_uvec2().into())
    }

    /// The column and row of a tile in the image.
    pub fn slot_of(&self, id: u64) -> IVec2 {
        let columns = columns(self.definition);
        IVec2::from([id % columns, id / columns].map(|part| i32::try_from(part).unwrap_or(i32::MAX)))
    }

    /// Whether LDtk has found no see-through pixel in a tile.
    pub fn is_opaque(&self, id: u64) -> bool {
        let flags = self.definition["cachedPixelData"].text("opaqueTiles").as_bytes();
        usize::try_from(id).is_ok_and(|id| flags.get(id) == Some(&b'1'))
    }

    /// `None` if the image has no such tile. LDtk draws nothing for it either.
    fn tile(&self, slot: [u32; 2]) -> Option<Tile> {
        let is_inside = UVec2::from(slot).cmplt(self.grid.into()).all();
        Tile::new(0, tile_place(slot, self.grid).filter(|_| is_inside)?.into())
    }

    /// The `tiles` of the tileset's file, with LDtk's enum tags as tags.
    fn tagged_tiles(&self) -> Json {
        let mut tags = BTreeMap::<_, Vec<_>>::new();
        for tag in self.definition.list("enumTags") {
            for tile in tag.list("tileIds").iter().filter_map(|id| self.tile_by_id(id.as_u64()?)) {
                tags.entry(tile).or_default().push(tag_name(tag.text("enumValueId")));
            }
        }
        tags.into_iter().map(|(tile, tags)| (tile.to_string(), json!({ "tags": tags }))).collect()
    }
}

/// The `[x, y, width, height]` of the tile with this id.
pub(super) fn tile_rect_by_id(definition: &Json, id: u64) -> [f64; 4] {
    let [side, margin, spacing] = definition.numbers(["tileGridSize", "padding", "spacing"]);
    let (step, columns) = ((side + spacing).max(1.0), columns(definition));
    [margin + (id % columns) as f64 * step, margin + (id / columns) as f64 * step, side, side]
}

/// Ids count row by row, through so many columns.
fn columns(definition: &Json) -> u64 {
    let [side, margin, spacing, width] = definition.numbers(["tileGridSize", "padding", "spacing", "pxWid"]);
    (definition.number_or("__cWid", ((width - 2.0 * margin) / (side + spacing).max(1.0)).ceil()) as u64).max(1)
}
