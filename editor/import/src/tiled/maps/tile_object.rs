//! Converts an object that shows a tile to a sprite, with the tile's animation and collision.

use serde_json::{Value as Json, json};

use super::builder::{ObjectContent, WorldBuilder};
use super::grid::MapOrientation;
use super::style::LayerStyle;
use super::template::ObjectTile;
use crate::common::json::{JsonExt, vec2};
use crate::common::math::{Point, per_axis};
use crate::error::ImportResult;
use crate::tiled::source::TiledAttributes;
use crate::tiled::tilesets::{SPRITE_ANIMATION, TiledTileset};

/// The colour in which a layer draws a tile that is missing.
const STAND_IN_COLOR: &str = "#ff00ff";

impl WorldBuilder<'_, '_> {
    pub fn tile_object(&mut self, object: &Json, tile: &ObjectTile, style: LayerStyle) -> ImportResult<ObjectContent> {
        let is_missing = tile.tileset.coords(tile.id).is_none();
        let original_size = if is_missing { self.grid.cell_size } else { tile.tileset.tile_size(tile.id) };
        let stated_size = object.point(["width", "height"]);
        let box_size = per_axis(|axis| if stated_size[axis] > 0.0 { stated_size[axis] } else { original_size[axis] });
        let mut scale = per_axis(|axis| box_size[axis] / original_size[axis]);
        if tile.tileset.keeps_aspect() {
            scale = [scale[0].min(scale[1]); 2];
        }
        let size = per_axis(|axis| original_size[axis] * scale[axis]);
        let mut sprite = style.apply(json!({ "image": null, "size": vec2(size) }), self.draw_layer);
        if is_missing {
            sprite["color"] = STAND_IN_COLOR.into();
            if !tile.tileset.is_stand_in() || tile.tileset.name.is_empty() {
                self.note("object", object, "no tileset has its tile, so it is drawn in magenta");
            }
        } else {
            sprite["image"] = self.assets.sprite_image(&tile.tileset, tile.id)?.into();
        }
        let mut components = json!({ "transform": flip_transform(tile), "sprite": sprite });
        if !tile.tileset.frames(tile.id).is_empty() {
            components["animator"] = json!({ "animation": SPRITE_ANIMATION });
        }
        if !is_missing && let Some(collider) = self.assets.tile_collider(&tile.tileset, tile.id, size)? {
            components["collider"] = collider;
        }
        let anchor = self.anchor(&tile.tileset);
        let offset = tile.tileset.offset();
        let center = per_axis(|axis| box_size[axis] * (0.5 - anchor[axis]) + offset[axis] * scale[axis]);
        Ok(ObjectContent { center, components })
    }

    /// The point of the tile that lies at the object's position, in fractions of the tile's size.
    fn anchor(&self, tileset: &TiledTileset) -> Point {
        let alignment = match tileset.source.text("objectalignment") {
            "" | "unspecified" if self.grid.orientation == MapOrientation::Isometric => "bottom",
            "" | "unspecified" => "bottomleft",
            alignment => alignment,
        };
        let shift = |side| if alignment.contains(side) { 0.5 } else { 0.0 };
        [0.5 - shift("left") + shift("right"), 0.5 - shift("top") + shift("bottom")]
    }
}

/// The tile's flips as a `transform`, so that the collider mirrors with the sprite.
fn flip_transform(tile: &ObjectTile) -> Json {
    let [diagonal, horizontal, vertical, _] = tile.gid.flips();
    let (mut transform, mirrors) = if diagonal {
        (json!({ "rotation": 90 }), [vertical, !horizontal])
    } else {
        (json!({}), [horizontal, vertical])
    };
    if mirrors.contains(&true) {
        transform["scale"] = json!(mirrors.map(|is_mirrored| if is_mirrored { -1 } else { 1 }));
    }
    transform
}
