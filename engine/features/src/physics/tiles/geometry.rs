//! The shapes of a layer's tiles as convex pieces, in the layer's frame with its scale applied.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use glam::{Affine2, IVec2, Vec2};
use indexmap::IndexSet;
use rapier2d::prelude::SharedShape;
use weft_content::Content;
use weft_data::draw::{Rect, TileCollision, TileDetails, Tileset};
use weft_data::schema::{Cells, Name, Tile};

use crate::physics::shape::{convex_pieces, has_area, sides};
use crate::tiles::{Orientation, Tilemap};

/// The thickness of the box at the top of a one-way tile.
const LEDGE_THICKNESS: f32 = 2.0;
/// Boxes whose sides are this near are merged.
const FLUSH: f32 = 0.01;

/// Outside this range of scales a layer is too flat or too large for the solver, and blocks nothing.
const SCALES: RangeInclusive<f32> = 1e-4..=1e4;

/// Tiles of one layer that agree in these properties share a surface entity.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SurfaceKind {
    pub is_sensor: bool,
    pub is_one_way: bool,
    pub is_ladder: bool,
    pub tags: Vec<Name>,
}

pub struct ConvexPiece {
    /// Relative to the centre of `bounds`.
    pub shape: SharedShape,
    pub bounds: Rect,
    /// An index into [`TileGeometry::kinds`].
    pub kind: usize,
}

pub struct CollisionChunk {
    pub pieces: Vec<ConvexPiece>,
    pub bounds: Rect,
}

/// The row and the column of a chunk.
pub type ChunkKey = (i32, i32);

/// The collision shapes of one layer. Clones share chunks, even chunks that are built later, since a chunk depends only
/// on its cells.
#[derive(Clone)]
pub struct TileGeometry {
    layer: Tilemap,
    sets: Vec<Option<Arc<Tileset>>>,
    scale: Vec2,
    pub kinds: Arc<IndexSet<SurfaceKind>>,
    /// How far a shape may reach from the middle of its cell, before the scale.
    reach: Vec2,
    /// From an unscaled point to fractional columns and rows, with whole numbers at the centres of cells. In a
    /// staggered layer it is exact for the even lines.
    to_cells: Affine2,
    chunks: Arc<BTreeMap<ChunkKey, Arc<OnceLock<CollisionChunk>>>>,
    /// The bounds of the shapes of every cell that has ever held a tile.
    bounds: Option<Rect>,
}

/// A cell whose collision has changed.
pub struct CellEdit {
    pub cell: IVec2,
    /// The cell was not solid before the edit.
    pub was_open: bool,
    /// The bounds of all that the cell's shapes may cover, before or after the edit.
    pub area: Rect,
}

/// What a tile blocks in one cell, before the scale.
pub enum CellShape {
    Box(Rect),
    Polygon(Vec<Vec2>),
}

impl SurfaceKind {
    fn of(tile: &TileDetails) -> Option<Self> {
        let mut tags = tile.tags.clone();
        tags.sort();
        tags.dedup();
        let is_sensor = tile.collision.is_sensor();
        let is_ladder = tile.collision == TileCollision::Ladder;
        let is_one_way = tile.collision.is_one_way();
        (tile.collision != TileCollision::None).then_some(Self { is_sensor, is_one_way, is_ladder, tags })
    }
}

/// The unscaled shapes of the tile in a cell. `sets` are the layer's tilesets, and `scale` is the layer's scale.
pub fn cell_shapes<'a>(
    layer: &Tilemap,
    sets: &'a [Option<Arc<Tileset>>],
    cell: IVec2,
    tile: Tile,
    scale: Vec2,
) -> Option<(&'a TileDetails, Vec<CellShape>)> {
    let set = sets.get(tile.set())?.as_ref()?;
    let details = set.details.get(&tile.plain())?;
    let size = set.picture(tile)?.1.size();
    let placement = layer.placement(cell, tile, size, Some(&**set));
    let is_boxed = layer.orientation == Orientation::Orthogonal;
    let area = if is_boxed { Rect { min: Vec2::ZERO, max: size }.placed(placement) } else { layer.cell_box(cell) };
    let shapes = match details.collision {
        TileCollision::None => return None,
        TileCollision::Solid | TileCollision::Sensor | TileCollision::Ladder if is_boxed => vec![CellShape::Box(area)],
        TileCollision::Solid | TileCollision::Sensor | TileCollision::Ladder => {
            vec![CellShape::Polygon(layer.cell_outline(cell))]
        }
        TileCollision::OneWay => {
            // However the layer is mirrored, the ledge is the side that is drawn on top.
            let (top, down) = if scale.y < 0.0 { (area.max.y, -1.0) } else { (area.min.y, 1.0) };
            let bottom = top + down * LEDGE_THICKNESS.min(area.size().y / 2.0);
            vec![CellShape::Box(Rect::around([area.min.with_y(top), area.max.with_y(bottom)]))]
        }
        TileCollision::Slope | TileCollision::Polygon | TileCollision::OneWayPolygon => {
            let in_layer =
                |points: Vec<Vec2>| points.into_iter().map(|point| placement.transform_point2(point)).collect();
            details.shapes(size).into_iter().map(|points| CellShape::Polygon(in_layer(points))).collect()
        }
    };
    Some((details, shapes))
}

pub fn chunk_key(cell: IVec2) -> ChunkKey {
    let [column, row] = Cells::chunk_of(cell);
    (row, column)
}

impl TileGeometry {
    pub fn new(layer: &Tilemap, content: &Content, scale: Vec2) -> Self {
        let sets = layer.owned_sets(content);
        let details = || sets.iter().flatten().flat_map(|set| set.details.values());
        let is_in_range = scale.abs().to_array().iter().all(|factor| SCALES.contains(factor));
        let kinds = if layer.collides && is_in_range {
            details().filter_map(SurfaceKind::of).collect()
        } else {
            IndexSet::new()
        };
        let cell = layer.cell_size.min_element();
        let points = details().flat_map(|tile| tile.polygons.iter().flatten());
        let stray = points.map(|point| (point - cell).max(-point).max_element()).fold(0.0, f32::max);
        let overhang = sets.iter().flatten().map(|set| layer.overhang(set) - cell).fold(0.0, f32::max) + stray;
        // Every other line of a staggered layer is shifted by half a cell.
        let reach = layer.cell_size + overhang;
        let [origin, across, down] = [[0, 0], [2, 0], [0, 2]].map(|cell| layer.cell_box(cell.into()).center());
        let to_cells = Affine2::from_cols((across - origin) / 2.0, (down - origin) / 2.0, origin).inverse();
        let kinds = Arc::new(kinds);
        let chunks = Arc::default();
        let mut geometry = Self { layer: layer.clone(), sets, scale, kinds, reach, to_cells, chunks, bounds: None };
        if !geometry.kinds.is_empty() {
            for corner in layer.cells.chunk_corners() {
                geometry.reset_chunk(chunk_key(corner));
            }
        }
        geometry
    }

    /// Whether this geometry was built for `layer`, apart from changes to its cells and its look.
    pub fn matches(&self, layer: &Tilemap, content: &Content, scale: Vec2) -> bool {
        let form =
            |layer: &Tilemap| (layer.orientation, layer.cell_size, layer.stagger, layer.hex_side, layer.collides);
        let sets = layer.tilesets.iter().map(|path| content.tileset(path.0.as_ref()?).map(Arc::as_ptr));
        form(layer) == form(&self.layer)
            && scale == self.scale
            && sets.eq(self.sets.iter().map(|set| set.as_ref().map(Arc::as_ptr)))
    }

    /// Takes the layer's current cells, drops the chunks in which collision has changed, and returns those changes.
    pub fn update_cells(&mut self, cells: &Cells) -> Vec<CellEdit> {
        let before = std::mem::replace(&mut self.layer.cells, cells.clone());
        if self.kinds.is_empty() || before == *cells {
            return Vec::new();
        }
        let mut edits = Vec::new();
        for cell in before.differences(cells) {
            let [old, new] = [&before, cells].map(|cells| self.collision_of(cells.get(cell)));
            if [old, new] != [TileCollision::None; 2] {
                let was_open = old.is_sensor() || old.is_one_way() || old == TileCollision::None;
                edits.push(CellEdit { cell, was_open, area: self.area_of(cell, cell) });
                self.reset_chunk(chunk_key(cell));
            }
        }
        edits
    }

    pub fn bounds(&self) -> Rect {
        self.bounds.unwrap_or_default()
    }

    /// Like [`TileGeometry::bounds`], but for the cells that hold a tile now.
    pub fn current_bounds(&self) -> Option<Rect> {
        let (first, last) = self.layer.cells.bounds().filter(|_| !self.kinds.is_empty())?;
        Some(self.area_of(first, last))
    }

    /// The corners of each piece that meets `area` and blocks from every side.
    pub fn wall_outlines(&self, area: Rect) -> Vec<Vec<Vec2>> {
        let mut outlines = Vec::new();
        self.chunks_in(area, |_, chunk| {
            for piece in chunk.pieces.iter().filter(|piece| piece.bounds.overlaps(area)) {
                if !self.kinds[piece.kind].is_sensor && !self.kinds[piece.kind].is_one_way {
                    outlines
                        .push(sides(&*piece.shape).map(|([corner, _], _)| corner + piece.bounds.center()).collect());
                }
            }
        });
        outlines
    }

    pub fn keys(&self) -> impl Iterator<Item = ChunkKey> {
        self.chunks.keys().copied()
    }

    pub fn chunk(&self, key: ChunkKey) -> Option<&CollisionChunk> {
        Some(self.chunks.get(&key)?.get_or_init(|| self.build(key)))
    }

    /// Visits the chunks with a piece that may lie in `area`.
    pub fn chunks_in<'a>(&'a self, area: Rect, mut visit: impl FnMut(ChunkKey, &'a CollisionChunk)) {
        let Some((first, last)) = self.cells_in(area).map(|(min, max)| (chunk_key(min), chunk_key(max))) else {
            return;
        };
        let mut offer = |key| {
            if let Some(chunk) = self.chunk(key).filter(|chunk| !chunk.pieces.is_empty() && chunk.bounds.overlaps(area))
            {
                visit(key, chunk);
            }
        };
        let (rows, columns) = (first.0..last.0 + 1, first.1..last.1 + 1);
        // In a sparse layer, a wide area spans more keys than the layer has chunks.
        if rows.len().saturating_mul(columns.len()) > self.chunks.len() {
            for key in self.keys().filter(|key| rows.contains(&key.0) && columns.contains(&key.1)) {
                offer(key);
            }
            return;
        }
        for row in rows {
            for column in columns.clone() {
                offer((row, column));
            }
        }
    }

    /// The pieces that may lie in `area`, each with its cell. Boxes are not merged across cells.
    pub fn pieces_by_cell(&self, area: Rect) -> Vec<(IVec2, ConvexPiece)> {
        let Some((min, max)) = self.cells_in(area) else { return Vec::new() };
        let mut pieces = Vec::new();
        for (cell, _) in self.layer.cells.within(min, max, 1) {
            let Some((kind, shapes)) = self.shapes_of(cell) else { continue };
            pieces.extend(shapes.into_iter().flat_map(|shape| self.pieces_of(shape, kind)).map(|piece| (cell, piece)));
        }
        pieces
    }

    fn cells_in(&self, area: Rect) -> Option<(IVec2, IVec2)> {
        let bounds = self.bounds.filter(|bounds| bounds.overlaps(area))?;
        let (min, max) = (area.min.max(bounds.min) / self.scale, area.max.min(bounds.max) / self.scale);
        let cells = Rect { min: min.min(max), max: min.max(max) }.grown(self.reach).placed(self.to_cells);
        // The cast rounds toward zero, which loses no whole number between the two.
        let limit = Vec2::splat(Cells::REACH as f32);
        Some((cells.min.max(-limit).min(limit).as_ivec2(), cells.max.max(-limit).min(limit).as_ivec2()))
    }

    /// The bounds of all that the cells from `min` to `max` may block.
    fn area_of(&self, min: IVec2, max: IVec2) -> Rect {
        let corners = [min, max, min.with_x(max.x), min.with_y(max.y)].map(|cell| self.layer.cell_box(cell).center());
        let area = Rect::around(corners).grown(self.reach + self.layer.cell_size / 2.0);
        Rect::around([area.min * self.scale, area.max * self.scale])
    }

    fn collision_of(&self, tile: Option<Tile>) -> TileCollision {
        let details = |tile: Tile| self.sets.get(tile.set())?.as_ref()?.details.get(&tile.plain());
        tile.and_then(details).map_or(TileCollision::None, |details| details.collision)
    }

    fn reset_chunk(&mut self, key: ChunkKey) {
        Arc::make_mut(&mut self.chunks).insert(key, Arc::default());
        let first = IVec2::new(key.1, key.0) * Cells::CHUNK_SIDE;
        let area = self.area_of(first, first + Cells::CHUNK_SIDE - 1);
        self.bounds = Some(self.bounds.map_or(area, |bounds| bounds.union(area)));
    }

    fn shapes_of(&self, cell: IVec2) -> Option<(usize, Vec<CellShape>)> {
        let (details, shapes) = cell_shapes(&self.layer, &self.sets, cell, self.layer.cells.get(cell)?, self.scale)?;
        Some((self.kinds.get_index_of(&SurfaceKind::of(details)?)?, shapes))
    }

    /// Builds a chunk. Boxes of one kind are merged along each row, and then with the row above.
    fn build(&self, key: ChunkKey) -> CollisionChunk {
        let first = IVec2::new(key.1, key.0) * Cells::CHUNK_SIDE;
        let mut pieces = Vec::new();
        let mut boxes = Vec::new();
        for y in 0..Cells::CHUNK_SIDE {
            let mut row = Vec::new();
            for (kind, shapes) in (0..Cells::CHUNK_SIDE).filter_map(|x| self.shapes_of(first + IVec2::new(x, y))) {
                for shape in shapes {
                    match shape {
                        CellShape::Box(area) => merge(&mut row, (area, kind), 0),
                        polygon => pieces.extend(self.pieces_of(polygon, kind)),
                    }
                }
            }
            for run in row {
                merge(&mut boxes, run, 1);
            }
        }
        pieces.extend(boxes.into_iter().flat_map(|(area, kind)| self.pieces_of(CellShape::Box(area), kind)));
        let bounds = pieces.iter().map(|piece| piece.bounds).reduce(Rect::union).unwrap_or_default();
        CollisionChunk { pieces, bounds }
    }

    fn pieces_of(&self, shape: CellShape, kind: usize) -> Vec<ConvexPiece> {
        let points: Vec<_> = match shape {
            CellShape::Box(area) => {
                let bounds = Rect::around([area.min * self.scale, area.max * self.scale]);
                let half = bounds.size() / 2.0;
                return vec![ConvexPiece { shape: SharedShape::cuboid(half.x, half.y), bounds, kind }];
            }
            CellShape::Polygon(points) => points.into_iter().map(|point| point * self.scale).collect(),
        };
        let bounds = Rect::around(points.iter().copied());
        let centered: Vec<_> = points.iter().map(|point| point - bounds.center()).collect();
        let mut shapes = convex_pieces(&centered);
        // An outline that crosses itself has no clear inside, so its convex hull is used.
        if shapes.is_empty() && has_area(&centered) {
            shapes.extend(SharedShape::convex_hull(&centered));
        }
        shapes.into_iter().map(|shape| ConvexPiece { shape, bounds, kind }).collect()
    }
}

/// Adds a box, merging it into an earlier box of its kind that it continues along `axis`.
fn merge(boxes: &mut Vec<(Rect, usize)>, (area, kind): (Rect, usize), axis: usize) {
    let is_flush = |one: f32, other: f32| (one - other).abs() < FLUSH;
    let is_continued_by = |(before, its_kind): &&mut (Rect, usize)| {
        *its_kind == kind
            && is_flush(before.max[axis], area.min[axis])
            && is_flush(before.min[1 - axis], area.min[1 - axis])
            && is_flush(before.max[1 - axis], area.max[1 - axis])
    };
    match boxes.iter_mut().rev().find(is_continued_by) {
        Some((before, _)) => before.max[axis] = area.max[axis],
        None => boxes.push((area, kind)),
    }
}
