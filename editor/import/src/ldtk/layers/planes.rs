//! Sorts a layer's tiles into planes. LDtk stacks tiles in a cell, shifts them off the grid and fades them one by one,
//! while a `tilemap` has one tile per cell, one position and one opacity. Drawn in order, the planes match LDtk.

use std::collections::HashMap;

use glam::IVec2;
use weft_data::schema::{Cells, Tile};

use crate::error::{ImportLimit, ImportResult};

const MAX_PLANES: usize = 2048;

/// What the tiles of a plane share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PlaneStyle {
    /// The offset from the grid, in pixels.
    pub shift: [i64; 2],
    pub alpha: u8,
}

pub(super) struct TilePlanes {
    /// The planes, from the bottom up. The first is on the grid and opaque, and may be empty.
    pub list: Vec<(PlaneStyle, Cells)>,
    cell_size: i64,
    /// The indices of the planes of each style, in ascending order.
    by_style: HashMap<PlaneStyle, Vec<usize>>,
    /// The corner and the plane of each tile so far, by the cell that holds the corner.
    placed: HashMap<[i64; 2], Vec<([i64; 2], usize)>>,
}

impl TilePlanes {
    pub fn new(cell_size: i64) -> Self {
        let plain = PlaneStyle { shift: [0; 2], alpha: u8::MAX };
        let by_style = HashMap::from([(plain, vec![0])]);
        Self { list: vec![(plain, Cells::default())], cell_size: cell_size.max(1), by_style, placed: HashMap::new() }
    }

    /// Puts a tile into the lowest plane that lies above every earlier tile which it overlaps.
    pub fn add(&mut self, corner: [i64; 2], alpha: u8, tile: Tile) -> ImportResult<()> {
        let cell = corner.map(|pixel| pixel.div_euclid(self.cell_size));
        let style = PlaneStyle { shift: corner.map(|pixel| pixel.rem_euclid(self.cell_size)), alpha };
        let covered = self.highest_overlapped_plane(corner, cell);
        let candidates = self.by_style.entry(style).or_default();
        let plane = candidates.iter().copied().find(|plane| Some(*plane) > covered).unwrap_or(self.list.len());
        if plane == MAX_PLANES {
            return Err(ImportLimit::Planes(MAX_PLANES).into());
        }
        if plane == self.list.len() {
            candidates.push(plane);
            self.list.push((style, Cells::default()));
        }
        self.list[plane].1.set(IVec2::from(cell.map(|part| part as i32)), Some(tile));
        self.placed.entry(cell).or_default().push((corner, plane));
        Ok(())
    }

    fn highest_overlapped_plane(&self, corner: [i64; 2], [x, y]: [i64; 2]) -> Option<usize> {
        let cells = (y - 1..=y + 1).flat_map(|y| (x - 1..=x + 1).map(move |x| [x, y]));
        let near = cells.filter_map(|cell| self.placed.get(&cell)).flatten();
        let overlaps = |other: &[i64; 2]| (0..2).all(|axis| (other[axis] - corner[axis]).abs() < self.cell_size);
        near.filter(|(other, _)| overlaps(other)).map(|(_, plane)| *plane).max()
    }
}
