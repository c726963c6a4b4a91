//! The `auto_tiles` component, which gives a layer the tiles that rules place.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use weft_content::{Content, EntitySpec, WorldSpec};
use weft_data::draw::Tileset;
use weft_data::ecs::World;
use weft_data::schema::{Component as _, Entity, Name, TileRulesPath, TilesetPath};
use weft_data::tiling::{KeptCell, RuledLayer, RuledTile};
use weft_derive::Component;

use super::tilemap::Tilemap;

/// How many cells a tile's offset can move the cell that it counts for.
const MAX_SHIFT_CELLS: i32 = 16;

/// Rules choose this layer's tiles by what is painted in another layer. Its own tiles lie over theirs.
#[derive(Component, Clone, PartialEq)]
#[component(group = "Basics", requires(Tilemap), sync = All)]
#[non_exhaustive]
pub struct AutoTiles {
    /// The file of tile rules.
    pub rules: TileRulesPath,
    /// The tile layer whose cells the rules look at.
    pub source: Option<Entity>,
    /// Turns on the groups of rules that ask for these, such as a biome.
    pub options: Vec<Name>,
    /// Another seed gives other random choices.
    #[field(min = -2e9, max = 2e9)]
    pub seed: i64,
    /// The columns and rows inside the layer's edge. With zero it has no edge, and rules apply only around painted cells.
    #[field(min = 0.0, max = 4096.0)]
    pub size: Vec2,
    /// The first cell inside the edge.
    #[field(min = -9e5, max = 9e5, advanced)]
    pub corner: Vec2,
    /// No rule applies in a cell in which this layer has a tile.
    #[field(advanced)]
    pub mask: Option<Entity>,
    /// Takes the place of the rules' tileset, and has the same layout.
    #[field(advanced)]
    pub tileset: TilesetPath,
    /// Cells in which an imported level had other tiles than the rules give. Each keeps those until it is painted near.
    #[field(advanced)]
    pub kept: Arc<[KeptCell]>,
}

impl AutoTiles {
    /// The layers by rule of a world, in the file's order. Its other entities cost nothing after the first call.
    pub fn layers_of(world: &WorldSpec) -> impl Iterator<Item = &EntitySpec> {
        let ranks = world.derive(&world.ruled_layers, |spec, _| spec.component(Self::NAME).map(drop));
        ranks.iter().filter_map(|(rank, ())| world.entities.ranked().get(rank).map(Arc::as_ref))
    }

    /// The first and the last cell inside the layer's edge, if it has one.
    pub fn area(&self) -> Option<(IVec2, IVec2)> {
        let size = self.size.as_ivec2().min(IVec2::splat(RuledLayer::MAX_SIDE));
        let corner = self.corner.as_ivec2().clamp(IVec2::splat(-900_000), IVec2::splat(900_000));
        (size.min_element() > 0).then(|| (corner, corner + size - 1))
    }

    /// The path of the tileset that the rules' tiles come from.
    pub fn tileset_path<'a>(&'a self, content: &'a Content) -> Option<&'a Name> {
        self.tileset.0.as_ref().or(content.tile_rules(self.rules.0.as_ref()?)?.tileset().0.as_ref())
    }

    /// The rules with their inputs: this entity's `layer`, and the layers that `source` and `mask` lead to.
    pub fn bind<'a>(
        &'a self,
        content: &'a Content,
        layer: &'a Tilemap,
        [source, mask]: [Option<&Tilemap>; 2],
    ) -> Option<BoundRules<'a>> {
        let inputs = RuledLayer {
            rules: content.tile_rules(self.rules.0.as_ref()?)?.clone(),
            source: source.map(|source| source.cells.clone()).unwrap_or_default(),
            source_sets: source.map(|source| source.owned_sets(content)).unwrap_or_default(),
            mask: mask.map(|mask| mask.cells.clone()).unwrap_or_default(),
            area: self.area(),
            cell_size: layer.cell_size,
            seed: self.seed,
            options: self.options.clone(),
            kept: self.kept.clone(),
        };
        let tileset_path = self.tileset_path(content)?;
        Some(BoundRules { inputs, layer, tileset_path, tileset: content.tileset(tileset_path)? })
    }
}

/// The rules of one layer, with all that they read.
pub struct BoundRules<'a> {
    /// Gives the tiles.
    pub inputs: RuledLayer,
    /// The layer that shows them.
    pub layer: &'a Tilemap,
    /// The path of `tileset`.
    pub tileset_path: &'a Name,
    /// What the tiles come from.
    pub tileset: &'a Arc<Tileset>,
}

impl<'a> BoundRules<'a> {
    /// The rules of an entity, if it is a layer by rule.
    pub fn of(world: &'a World, content: &'a Content, entity: Entity) -> Option<Self> {
        let auto = world.get::<AutoTiles>(entity)?;
        auto.bind(content, world.get(entity)?, [auto.source, auto.mask].map(|link| world.get(link?)))
    }

    /// The cell that a tile counts for: the one that its middle lies in.
    pub fn covered_cell(&self, tile: &RuledTile) -> IVec2 {
        if tile.offset == Vec2::ZERO {
            return tile.cell;
        }
        let cell = self.layer.cell_at(self.layer.cell_box(tile.cell).center() + tile.offset);
        cell.clamp(tile.cell - MAX_SHIFT_CELLS, tile.cell + MAX_SHIFT_CELLS)
    }

    /// How far [`BoundRules::covered_cell`] may lie from the cell of a tile's pattern.
    pub fn covering_reach(&self) -> i32 {
        let (cells, pixels) = self.inputs.reach();
        // The lines of a staggered or isometric layer are only half a cell apart.
        let shift = (2.0 * pixels / self.layer.cell_size).ceil().max_element() as i32;
        cells + shift.clamp(0, MAX_SHIFT_CELLS)
    }

    /// The tiles that cover a cell, from the bottom up.
    pub fn tiles_on(&self, cell: IVec2) -> Vec<RuledTile> {
        let reach = self.covering_reach();
        let mut tiles = self.inputs.tiles_from(cell - reach, cell + reach, 1);
        tiles.retain(|tile| self.covered_cell(tile) == cell);
        tiles.sort_by_key(|tile| self.draw_key(tile));
        tiles
    }

    /// The sort key of a tile. Tiles are drawn in ascending order, and equal ones as the rules give them.
    pub fn draw_key(&self, tile: &RuledTile) -> (u16, (i32, i32)) {
        (u16::MAX - tile.rule, self.layer.draw_key(tile.origin))
    }
}
