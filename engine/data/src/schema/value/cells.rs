//! The cells of a tile layer: a sparse, copy-on-write grid of regions of chunks.
//! A write copies one chunk and one region, so a stroke costs the same on a map of any size.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use glam::IVec2;

use super::Tile;

/// The side of a chunk in cells, and of a region in chunks.
const SIDE: i32 = 16;
const AREA: usize = (SIDE * SIDE) as usize;

type CellChunk = [Option<Tile>; AREA];
/// The least and the greatest column and row.
type CellBounds = (IVec2, IVec2);

#[derive(Clone)]
struct CellRegion {
    chunks: [Option<Arc<CellChunk>>; AREA],
    /// The bounds of the filled cells, relative to the region's corner. Computed on demand; a write clears the cache.
    bounds: OnceLock<Option<CellBounds>>,
}

impl CellRegion {
    fn empty() -> Arc<Self> {
        Arc::new(Self { chunks: [const { None }; AREA], bounds: OnceLock::new() })
    }

    fn bounds(&self) -> Option<CellBounds> {
        *self.bounds.get_or_init(|| {
            let chunks = || {
                let slots = self.chunks.iter().enumerate();
                slots.filter_map(|(slot, chunk)| Some((join(IVec2::ZERO, slot), chunk.as_ref()?)))
            };
            let (first, last) = bounds_of(chunks().map(|(position, _)| position))?;
            let outermost = chunks().filter(|(position, _)| position.cmpeq(first).any() || position.cmpeq(last).any());
            bounds_of(outermost.flat_map(|(position, chunk)| {
                (0..AREA).filter(|slot| chunk[*slot].is_some()).map(move |slot| join(position, slot))
            }))
        })
    }
}

fn bounds_of(positions: impl Iterator<Item = IVec2>) -> Option<CellBounds> {
    positions
        .map(|position| (position, position))
        .reduce(|(min, max), (position, _)| (min.min(position), max.max(position)))
}

/// Tiles by column and row. No chunk or region is kept empty, so equal grids have the same structure.
#[derive(Clone, Default)]
pub struct Cells(Arc<BTreeMap<[i32; 2], Arc<CellRegion>>>);

/// The chunk that holds a cell, or the region that holds a chunk, and the slot inside.
#[inline]
fn split(position: IVec2) -> (IVec2, usize) {
    let inside = position.rem_euclid(IVec2::splat(SIDE));
    (position.div_euclid(IVec2::splat(SIDE)), (inside.y * SIDE + inside.x) as usize)
}

/// The reverse of [`split`].
fn join(square: IVec2, slot: usize) -> IVec2 {
    square * SIDE + IVec2::new(slot as i32 % SIDE, slot as i32 / SIDE)
}

fn is_shared<T>(one: Option<&Arc<T>>, other: Option<&Arc<T>>) -> bool {
    one.map(Arc::as_ptr) == other.map(Arc::as_ptr)
}

impl Cells {
    /// No cell lies farther from the origin, on either axis.
    pub const REACH: i32 = 1_000_000;

    /// The number of columns and rows in a chunk.
    pub const CHUNK_SIDE: i32 = SIDE;

    /// Whether a layer can have a cell here.
    #[inline]
    pub fn reaches(cell: IVec2) -> bool {
        cell.x.unsigned_abs().max(cell.y.unsigned_abs()) <= Self::REACH.unsigned_abs()
    }

    /// The column and row of the chunk that holds a cell.
    #[inline]
    pub fn chunk_of(cell: IVec2) -> [i32; 2] {
        split(cell).0.into()
    }

    /// The tile in a cell.
    #[inline]
    pub fn get(&self, cell: IVec2) -> Option<Tile> {
        let (chunk, slot) = split(cell);
        self.chunk(chunk)?[slot]
    }

    /// Fills or empties a cell. A cell beyond [`Cells::REACH`] stays empty.
    pub fn set(&mut self, cell: IVec2, tile: Option<Tile>) {
        if !Self::reaches(cell) || self.get(cell) == tile {
            return;
        }
        let (chunk, slot) = split(cell);
        let (key, chunk_slot) = split(chunk);
        let regions = Arc::make_mut(&mut self.0);
        let region = Arc::make_mut(regions.entry(key.into()).or_insert_with(CellRegion::empty));
        region.bounds.take();
        let chunk = Arc::make_mut(region.chunks[chunk_slot].get_or_insert_with(|| Arc::new([None; AREA])));
        chunk[slot] = tile;
        if tile.is_none() && chunk.iter().all(Option::is_none) {
            region.chunks[chunk_slot] = None;
            if region.chunks.iter().all(Option::is_none) {
                regions.remove(&key.to_array());
            }
        }
    }

    /// Whether no cell holds a tile.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Every filled cell, chunk by chunk.
    pub fn iter(&self) -> impl Iterator<Item = (IVec2, Tile)> {
        self.within(IVec2::splat(-Self::REACH), IVec2::splat(Self::REACH), 1)
    }

    /// The filled cells from `min` to `max`, chunk by chunk. Only every `stride`th column and row counts.
    pub fn within(&self, min: IVec2, max: IVec2, stride: usize) -> impl Iterator<Item = (IVec2, Tile)> {
        let steps = move || (0..SIDE as usize).step_by(stride);
        let cells = self.chunks_within(min, max).flat_map(move |(position, chunk)| {
            let slots = steps().flat_map(move |row| steps().map(move |column| row * SIDE as usize + column));
            slots.filter_map(move |slot| Some((join(position, slot), chunk[slot]?)))
        });
        cells.filter(move |(cell, _)| cell.cmpge(min).all() && cell.cmple(max).all())
    }

    /// The first cell of each chunk that holds a tile.
    pub fn chunk_corners(&self) -> impl Iterator<Item = IVec2> {
        self.chunks().map(|(position, _)| position * SIDE)
    }

    /// As [`Cells::chunk_corners`], for the chunks that meet the cells from `min` to `max`.
    pub fn chunk_corners_within(&self, min: IVec2, max: IVec2) -> impl Iterator<Item = IVec2> {
        self.chunks_within(min, max).map(|(position, _)| position * SIDE)
    }

    /// A cheap upper bound on the number of filled cells from `min` to `max`.
    pub fn max_tiles_within(&self, min: IVec2, max: IVec2) -> usize {
        self.chunks_within(min, max).count() * AREA
    }

    /// The least and the greatest column and row that are in use. Only regions written since the last call are searched.
    pub fn bounds(&self) -> Option<(IVec2, IVec2)> {
        let corners = self.0.iter().filter_map(|(key, region)| {
            let origin = IVec2::from(*key) * SIDE * SIDE;
            let (min, max) = region.bounds()?;
            Some([origin + min, origin + max])
        });
        bounds_of(corners.flatten())
    }

    /// The cells that differ from `other`. Shared chunks are skipped.
    pub fn differences(&self, other: &Self) -> Vec<IVec2> {
        let mut found = Vec::new();
        let keys: BTreeSet<_> = self.0.keys().chain(other.0.keys()).collect();
        for key in keys.into_iter().filter(|key| !is_shared(self.0.get(*key), other.0.get(*key))) {
            for position in (0..AREA).map(|slot| join((*key).into(), slot)) {
                let (ours, theirs) = (self.chunk(position), other.chunk(position));
                let differs =
                    |slot: &usize| ours.and_then(|chunk| chunk[*slot]) != theirs.and_then(|chunk| chunk[*slot]);
                if !is_shared(ours, theirs) {
                    found.extend((0..AREA).filter(differs).map(|slot| join(position, slot)));
                }
            }
        }
        found
    }

    /// The bytes of the regions and chunks that this grid does not share with `other`.
    pub(super) fn bytes_beyond(&self, other: &Self) -> usize {
        let own = self.0.iter().filter(|(key, region)| !is_shared(Some(*region), other.0.get(*key)));
        own.map(|(key, region)| {
            let theirs = |slot: usize| other.0.get(key)?.chunks[slot].as_ref();
            let chunks = region.chunks.iter().enumerate();
            let copied = chunks.filter(|(slot, chunk)| chunk.is_some() && !is_shared(chunk.as_ref(), theirs(*slot)));
            size_of::<CellRegion>() + copied.count() * size_of::<CellChunk>()
        })
        .sum()
    }

    /// How many chunks of this grid do not share their memory with `other`.
    #[cfg(test)]
    fn chunks_unshared_with(&self, other: &Self) -> usize {
        self.chunks().filter(|(position, _)| !is_shared(self.chunk(*position), other.chunk(*position))).count()
    }

    #[inline]
    fn chunk(&self, position: IVec2) -> Option<&Arc<CellChunk>> {
        let (key, slot) = split(position);
        self.0.get(&key.to_array())?.chunks[slot].as_ref()
    }

    /// Every chunk that holds a tile, with its position in chunks.
    pub(super) fn chunks(&self) -> impl Iterator<Item = (IVec2, &CellChunk)> {
        self.chunks_within(IVec2::splat(-Self::REACH), IVec2::splat(Self::REACH))
    }

    fn chunks_within(&self, min: IVec2, max: IVec2) -> impl Iterator<Item = (IVec2, &CellChunk)> {
        let (first, last) = (split(min).0, split(max).0);
        let is_between =
            |position: IVec2, min: IVec2, max: IVec2| position.cmpge(min).all() && position.cmple(max).all();
        let regions = self.0.iter().filter(move |(key, _)| is_between((**key).into(), split(first).0, split(last).0));
        let chunks = regions.flat_map(|(key, region)| {
            let slots = region.chunks.iter().enumerate();
            slots.filter_map(|(slot, chunk)| Some((join((*key).into(), slot), &**chunk.as_ref()?)))
        });
        chunks.filter(move |(position, _)| is_between(*position, first, last))
    }
}

impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        fn all_equal(one: &CellRegion, other: &CellRegion) -> bool {
            let mut chunks = one.chunks.iter().zip(&other.chunks);
            chunks.all(|(one, other)| is_shared(one.as_ref(), other.as_ref()) || one == other)
        }
        let mut regions = self.0.values().zip(other.0.values());
        Arc::ptr_eq(&self.0, &other.0)
            || self.0.len() == other.0.len()
                && regions.all(|(one, other)| Arc::ptr_eq(one, other) || all_equal(one, other))
                && self.0.keys().eq(other.0.keys())
    }
}

impl FromIterator<(IVec2, Tile)> for Cells {
    fn from_iter<I: IntoIterator<Item = (IVec2, Tile)>>(tiles: I) -> Self {
        let mut cells = Self::default();
        for (cell, tile) in tiles {
            cells.set(cell, Some(tile));
        }
        cells
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bounds_follow_each_write_and_those_of_a_copy_stay() {
        let scattered = (1..200).map(|step| IVec2::new(step * 7919 % 601 - 300, step * 104_729 % 577 - 290));
        let mut cells = Cells::default();
        for tile in ["0,0".parse().ok(), None] {
            for cell in scattered.clone() {
                let (copy, before) = (cells.clone(), cells.bounds());
                cells.set(cell, tile);
                assert_eq!(cells.bounds(), bounds_of(cells.iter().map(|(cell, _)| cell)));
                assert_eq!(copy.bounds(), before);
            }
        }
        assert_eq!(cells.bounds(), None);
    }

    #[test]
    fn a_write_copies_one_chunk_and_erasing_leaves_no_trace() {
        let tile = "0,0".parse().unwrap();
        let before: Cells = (0..600).map(|step| (IVec2::splat(step), tile)).collect();
        let mut after = before.clone();
        let far = IVec2::new(-900, 5);
        after.set(far, Some(tile));
        after.set(IVec2::ONE, None);
        assert_eq!(after.chunks_unshared_with(&before), 2);
        assert_eq!(after.differences(&before), [far, IVec2::ONE]);
        after.set(far, None);
        after.set(IVec2::ONE, Some(tile));
        assert_eq!(after, before);
    }
}
