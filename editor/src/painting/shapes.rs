//! The cells that a line, a rectangle or a fill covers.

use std::collections::BTreeSet;

use weft_engine::prelude::{Cells, IVec2, Vec2};

use crate::document::Edited;

/// The most cells that one rectangle or fill may cover.
const MOST_CELLS: i64 = 1 << 20;

/// A rectangle of cells, with both corners inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub min: IVec2,
    pub max: IVec2,
}

impl Block {
    pub fn between(one: IVec2, other: IVec2) -> Self {
        Self { min: one.min(other), max: one.max(other) }
    }

    pub fn sized(min: IVec2, size: IVec2) -> Self {
        Self { min, max: min + size - 1 }
    }

    pub fn size(self) -> IVec2 {
        self.max - self.min + 1
    }

    pub fn contains(self, cell: IVec2) -> bool {
        cell.cmpge(self.min).all() && cell.cmple(self.max).all()
    }

    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..=self.max.y).flat_map(move |y| (self.min.x..=self.max.x).map(move |x| IVec2::new(x, y)))
    }

    /// Itself, unless it is too large to paint at once.
    pub fn bounded(self) -> Edited<Self> {
        let is_small = i64::from(self.size().x) * i64::from(self.size().y) <= MOST_CELLS;
        if is_small { Ok(self) } else { Err(too_many()) }
    }

    /// Empties the block, and puts what was in it down again `way` from there.
    pub fn move_tiles(self, cells: &mut Cells, way: Option<IVec2>) {
        let lifted: Vec<_> = cells.within(self.min, self.max, 1).collect();
        lifted.iter().for_each(|(cell, _)| cells.set(*cell, None));
        lifted.iter().zip(way.into_iter().cycle()).for_each(|((cell, tile), way)| cells.set(cell + way, Some(*tile)));
    }
}

fn too_many() -> String {
    format!("That is more than {MOST_CELLS} cells; paint it in parts")
}

/// With no gap, from end to end.
pub fn line(from: IVec2, to: IVec2) -> impl Iterator<Item = IVec2> {
    let steps = (to - from).abs().max_element();
    let step = (to - from).as_vec2() / steps.max(1) as f32;
    (0..=steps).map(move |count| from + (step * count as f32 + Vec2::splat(0.5)).floor().as_ivec2())
}

/// The cells that are joined to `start` and hold what it does. A layer has no edge, so `limit` stands in for one.
pub fn flood(cells: &Cells, start: IVec2, limit: Block) -> Edited<Vec<IVec2>> {
    let (wanted, mut found, mut seen) = (cells.get(start), vec![start], BTreeSet::from([start.to_array()]));
    let mut next = 0;
    while let Some(&cell) = found.get(next) {
        let neighbours = IVec2::AXES.into_iter().flat_map(|way| [cell + way, cell - way]);
        found.extend(
            neighbours
                .filter(|near| limit.contains(*near) && cells.get(*near) == wanted && seen.insert(near.to_array())),
        );
        next += 1;
        if next as i64 > MOST_CELLS {
            return Err(too_many());
        }
    }
    Ok(found)
}
