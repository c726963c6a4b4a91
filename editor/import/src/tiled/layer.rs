//! Each layer becomes an entity. That of a group or an object layer is the parent of what it holds.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::budget::Cost;
use super::classes::Owner;
use super::data::{self, Gid};
use super::grid::Orientation;
use super::map::{MapReader, entity};
use super::pictures::has_picture;
use super::properties;
use super::shape::add;
use super::source::{Color, Fields, Point, vector};
use crate::cells::Cells;
use crate::output::field_name;

/// The limits of a `tilemap`.
const MOST_TILESETS: usize = 128;
const FARTHEST_CELL: i64 = 1_000_000;

/// What a layer hands down. Weft inherits no tint and multiplies no parallax, so each entity gets the product.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub color: Color,
    is_visible: bool,
    parallax: Point,
}

impl Style {
    pub const PLAIN: Self = Self { color: Color::WHITE, is_visible: true, parallax: [1.0; 2] };

    pub fn with(self, thing: &Json) -> Self {
        let factor = |axis: usize, key| (self.parallax[axis] * thing.number(key, 1.0)).clamp(-100.0, 100.0);
        Self {
            color: self.color.tinted_by(thing),
            is_visible: self.is_visible && thing.flag("visible", true),
            parallax: [factor(0, "parallaxx"), factor(1, "parallaxy")],
        }
    }

    /// Adds the fields that `tilemap`, `sprite` and `text` share.
    pub fn apply(self, mut component: Json, depth: usize) -> Json {
        if self.color != Color::WHITE {
            component["color"] = self.color.to_json();
        }
        component["layer"] = depth.into();
        if !self.is_visible {
            component["visible"] = false.into();
        }
        component
    }
}

/// The cells of a finite layer, or of one chunk.
struct Block {
    corner: [i64; 2],
    width: i64,
    cells: Vec<Gid>,
}

impl Block {
    fn tiles(&self) -> impl Iterator<Item = ([i64; 2], Gid)> {
        let filled = (0..).zip(&self.cells).filter(|(_, gid)| gid.number() != 0);
        filled.map(|(index, gid)| ([self.corner[0] + index % self.width, self.corner[1] + index / self.width], *gid))
    }
}

impl MapReader<'_, '_> {
    pub fn layers(&mut self, group: &Json, parent: Option<&str>, style: Style) -> Result<(), String> {
        group.list("layers").iter().try_for_each(|layer| {
            self.layer(layer, parent, style).map_err(|cause| format!("layer `{}`: {cause}", layer.text("name")))
        })
    }

    fn layer(&mut self, layer: &Json, parent: Option<&str>, inherited: Style) -> Result<(), String> {
        let (name, style) = (layer.text("name"), inherited.with(layer));
        let is_spellable = name.contains(|letter: char| letter.is_ascii_alphabetic());
        let id = self.ids.claim(&field_name(if is_spellable { name } else { "layer" }));
        let mut entity = entity(&id, layer, parent);
        entity["components"] = self.components(layer, style)?;
        if let Some(parallax) = self.parallax(layer, style, inherited) {
            entity["components"]["parallax"] = parallax;
        }
        if !matches!(layer.text("mode"), "" | "normal") {
            self.note(&format!("the blend mode of `{name}` is left out"));
        }
        self.add(entity, Owner { kind: "layer", class: layer.text("class"), properties: &properties::of(layer) })?;
        self.reader.import.count("layers", 1);
        self.objects(layer, &id, style)?;
        self.depth += usize::from(layer.text("type") != "group");
        self.layers(layer, Some(&id), style)
    }

    fn components(&mut self, layer: &Json, style: Style) -> Result<Json, String> {
        let mut position = layer.point(["offsetx", "offsety"]);
        let mut components = json!({ "transform": {} });
        if layer.text("type") == "tilelayer" {
            position = add(position, self.grid.origin());
            components["tilemap"] = self.tilemap(layer, style)?;
        } else if has_picture(layer) {
            let picture = self.reader.picture(self.file, layer, [64, 64])?;
            let center = [picture.pixels.width(), picture.pixels.height()].map(|side| f64::from(side) / 2.0);
            position = add(add(position, layer.point(["x", "y"])), center);
            components["sprite"] = style.apply(json!({ "image": picture.path }), self.depth);
        }
        if position != [0.0; 2] {
            components["transform"]["position"] = vector(position);
        }
        Ok(components)
    }

    fn parallax(&self, layer: &Json, style: Style, inherited: Style) -> Option<Json> {
        let mut parallax = json!({ "factor": vector(style.parallax) });
        let repeats =
            [("repeatx", "wrap_x"), ("repeaty", "wrap_y")].into_iter().filter(|(key, _)| layer.flag(key, false));
        let wraps: Vec<_> = repeats.map(|(_, field)| field).collect();
        wraps.iter().for_each(|field| parallax[field] = true.into());
        let origin = self.map.point(["parallaxoriginx", "parallaxoriginy"]);
        if origin != [0.0; 2] {
            parallax["origin"] = vector(origin);
        }
        (style.parallax != inherited.parallax || !wraps.is_empty()).then_some(parallax)
    }

    fn tilemap(&mut self, layer: &Json, style: Style) -> Result<Json, String> {
        let blocks = self.blocks(layer)?;
        let total = blocks.iter().flat_map(Block::tiles).count();
        self.reader.budget.spend(Cost::Tiles, total as u64)?;
        let (tilesets, mut cells, mut kept) = (self.tilesets_for(&blocks), Cells::default(), 0);
        for (cell, gid) in blocks.iter().flat_map(Block::tiles) {
            let is_near = cell.iter().all(|part| part.abs() <= FARTHEST_CELL);
            let Some((slot, place)) = self.locate(gid, &tilesets).filter(|_| is_near) else { continue };
            cells.set(cell, slot, place, &gid.flip_letters(self.grid.orientation == Orientation::Hexagonal));
            kept += 1;
        }
        if kept < total {
            let (lost, name) = (total - kept, layer.text("name"));
            self.note(&format!(
                "`{name}` loses {lost} of its tiles, which no tileset has or lie past a layer's limits"
            ));
        }
        self.reader.import.count("tiles", kept);
        let mut tilemap = style.apply(self.grid.tilemap(), self.depth);
        tilemap["tilesets"] = tilesets.iter().map(|&index| self.palette.0[index].1.path.as_str()).collect();
        tilemap["cells"] = cells.to_json();
        Ok(tilemap)
    }

    fn blocks(&mut self, layer: &Json) -> Result<Vec<Block>, String> {
        let is_chunked = layer.has("chunks");
        let parts = if is_chunked { layer.list("chunks") } else { std::slice::from_ref(layer) };
        let shift = if is_chunked { layer.point(["x", "y"]) } else { [0.0; 2] };
        let block = |part: &Json| {
            let [width, height] = part.naturals(["width", "height"]);
            let cells = data::decode(layer, &part["data"], u64::from(width) * u64::from(height))?;
            self.reader.budget.spend(Cost::Cells, cells.len() as u64)?;
            Ok(Block { corner: add(shift, part.point(["x", "y"])).map(|part| part as i64), width: width.into(), cells })
        };
        parts.iter().map(block).collect()
    }

    /// Rising indices in the palette: all, so that any can be painted with, or if they are too many those in use.
    fn tilesets_for(&self, blocks: &[Block]) -> Vec<usize> {
        if self.palette.0.len() <= MOST_TILESETS {
            return (0..self.palette.0.len()).collect();
        }
        let used = blocks.iter().flat_map(Block::tiles).filter_map(|(_, gid)| Some(self.palette.find(gid)?.0));
        used.collect::<BTreeSet<_>>().into_iter().take(MOST_TILESETS).collect()
    }

    /// A tile's set among `tilesets`, and its place there.
    fn locate(&self, gid: Gid, tilesets: &[usize]) -> Option<(usize, [u32; 2])> {
        let (index, id) = self.palette.find(gid)?;
        Some((tilesets.binary_search(&index).ok()?, self.palette.0[index].1.place(id)?))
    }
}
