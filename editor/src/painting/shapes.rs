//! The cells that a line, a rectangle or a fill covers.

use std::collections::BTreeSet;

use weft_engine::prelude::{Cells, IVec2, Orientation, Tilemap, Vec2};

use super::error::PaintError;

/// The most cells that one rectangle or fill may cover.
const MAX_CELLS: i64 = 1 << 20;

/// A rectangle of cells, with both corners inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellRect {
    pub min: IVec2,
    pub max: IVec2,
}

impl CellRect {
    /// The rectangle with these two cells as opposite corners.
    pub fn between(one: IVec2, other: IVec2) -> Self {
        Self { min: one.min(other), max: one.max(other) }
    }

    /// The rectangle of `size` cells whose top left cell is `min`.
    pub fn sized(min: IVec2, size: IVec2) -> Self {
        Self { min, max: min + size - 1 }
    }

    /// The width and the height, in cells.
    pub fn size(self) -> IVec2 {
        self.max - self.min + 1
    }

    /// Whether `cell` is in the rectangle.
    pub fn contains(self, cell: IVec2) -> bool {
        cell.cmpge(self.min).all() && cell.cmple(self.max).all()
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..=self.max.y).flat_map(move |y| (self.min.x..=self.max.x).map(move |x| IVec2::new(x, y)))
    }

    /// The corners of the block in a layer, clockwise.
    pub fn outline(self, layer: &Tilemap) -> [Vec2; 4] {
        let Self { min, max } = self;
        if layer.orientation == Orientation::Isometric {
            let cells = [min, IVec2::new(max.x, min.y), max, IVec2::new(min.x, max.y)];
            std::array::from_fn(|side| layer.cell_outline(cells[side])[side])
        } else {
            layer.cell_box(min).union(layer.cell_box(max)).corners()
        }
    }

    /// The rectangle, unless it is too large to paint at once.
    pub fn bounded(self) -> Result<Self, PaintError> {
        let is_small = i64::from(self.size().x) * i64::from(self.size().y) <= MAX_CELLS;
        if is_small { Ok(self) } else { Err(PaintError::TooManyCells { max: MAX_CELLS }) }
    }

    /// Moves the rectangle's tiles by `offset`, or with `None` erases them.
    pub fn move_tiles(self, cells: &mut Cells, offset: Option<IVec2>) {
        let lifted: Vec<_> = cells.within(self.min, self.max, 1).collect();
        for (cell, _) in &lifted {
            cells.set(*cell, None);
        }
        if let Some(offset) = offset {
            for (cell, tile) in lifted {
                cells.set(cell + offset, Some(tile));
            }
        }
    }
}

/// The cells of a line with no gaps, including both ends.
pub fn line(from: IVec2, to: IVec2) -> impl Iterator<Item = IVec2> {
    let steps = (to - from).abs().max_element();
    let step = (to - from).as_vec2() / steps.max(1) as f32;
    (0..=steps).map(move |count| from + (step * count as f32 + Vec2::splat(0.5)).floor().as_ivec2())
}

/// The cells that are connected to `start` and hold the same tile. A layer has no edge, so `limit` bounds the fill.
pub fn flood(cells: &Cells, start: IVec2, limit: CellRect) -> Result<Vec<IVec2>, PaintError> {
    let wanted = cells.get(start);
    let mut found = vec![start];
    let mut seen = BTreeSet::from([start.to_array()]);
    let mut next = 0;
    while let Some(&cell) = found.get(next) {
        let neighbours = IVec2::AXES.into_iter().flat_map(|offset| [cell + offset, cell - offset]);
        found.extend(
            neighbours
                .filter(|near| limit.contains(*near) && cells.get(*near) == wanted && seen.insert(near.to_array())),
        );
        next += 1;
        if next as i64 > MAX_CELLS {
            return Err(PaintError::TooManyCells { max: MAX_CELLS });
        }
    }
    Ok(found)
}
