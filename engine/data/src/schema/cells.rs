//! The cells of a tile layer: an unbounded grid whose copies share all that they have not written.
//! A write copies one chunk and one region, so a stroke costs the same on a map of any size.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};
use std::sync::{Arc, OnceLock};

use glam::IVec2;

use super::{Name, Record, Tile, Value};

/// A chunk is so many cells wide and high, a region so many chunks, and a run in a file so many cells long.
const SIDE: i32 = 16;
const AREA: usize = (SIDE * SIDE) as usize;

type Chunk = [Option<Tile>; AREA];
/// The least and the greatest column and row.
type Bounds = (IVec2, IVec2);

#[derive(Clone)]
struct Region {
    chunks: [Option<Arc<Chunk>>; AREA],
    /// Of its filled cells, from its own corner. It is worked out on demand, and forgotten on a write.
    bounds: OnceLock<Option<Bounds>>,
}

impl Region {
    fn empty() -> Arc<Self> {
        Arc::new(Self { chunks: [const { None }; AREA], bounds: OnceLock::new() })
    }

    fn bounds(&self) -> Option<Bounds> {
        *self.bounds.get_or_init(|| {
            let chunks = || {
                let slots = self.chunks.iter().enumerate();
                slots.filter_map(|(slot, chunk)| Some((join(IVec2::ZERO, slot), chunk.as_ref()?)))
            };
            let (first, last) = bounds_of(chunks().map(|(place, _)| place))?;
            let outermost = chunks().filter(|(place, _)| place.cmpeq(first).any() || place.cmpeq(last).any());
            bounds_of(outermost.flat_map(|(place, chunk)| {
                (0..AREA).filter(|slot| chunk[*slot].is_some()).map(move |slot| join(place, slot))
            }))
        })
    }
}

fn bounds_of(places: impl Iterator<Item = IVec2>) -> Option<Bounds> {
    places.map(|place| (place, place)).reduce(|(min, max), (place, _)| (min.min(place), max.max(place)))
}

/// Tiles by column and row. No chunk or region is kept empty, so equal grids are built alike.
#[derive(Clone, Default)]
pub struct Cells(Arc<BTreeMap<[i32; 2], Arc<Region>>>);

/// The square that holds `place`, and the slot in it.
fn split(place: IVec2) -> (IVec2, usize) {
    let inside = place.rem_euclid(IVec2::splat(SIDE));
    (place.div_euclid(IVec2::splat(SIDE)), (inside.y * SIDE + inside.x) as usize)
}

fn join(square: IVec2, slot: usize) -> IVec2 {
    square * SIDE + IVec2::new(slot as i32 % SIDE, slot as i32 / SIDE)
}

fn is_same<T>(one: Option<&Arc<T>>, other: Option<&Arc<T>>) -> bool {
    one.map(Arc::as_ptr) == other.map(Arc::as_ptr)
}

impl Cells {
    /// No cell lies farther from the origin, on either axis.
    pub const REACH: i32 = 1_000_000;

    /// Cells are kept in chunks of so many columns and rows.
    pub const CHUNK_SIDE: i32 = SIDE;

    /// Whether a layer can have a cell here.
    pub fn reaches(cell: IVec2) -> bool {
        cell.x.unsigned_abs().max(cell.y.unsigned_abs()) <= Self::REACH.unsigned_abs()
    }

    /// The tile in a cell.
    pub fn get(&self, cell: IVec2) -> Option<Tile> {
        let (chunk, slot) = split(cell);
        self.chunk(chunk)?[slot]
    }

    /// Fills or empties a cell. One that is out of reach stays empty.
    pub fn set(&mut self, cell: IVec2, tile: Option<Tile>) {
        if !Self::reaches(cell) || self.get(cell) == tile {
            return;
        }
        let (chunk, slot) = split(cell);
        let (key, place) = split(chunk);
        let regions = Arc::make_mut(&mut self.0);
        let region = Arc::make_mut(regions.entry(key.into()).or_insert_with(Region::empty));
        region.bounds.take();
        let chunk = Arc::make_mut(region.chunks[place].get_or_insert_with(|| Arc::new([None; AREA])));
        chunk[slot] = tile;
        if tile.is_none() && chunk.iter().all(Option::is_none) {
            region.chunks[place] = None;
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
        let cells = self.chunks_within(min, max).flat_map(move |(place, chunk)| {
            let slots = steps().flat_map(move |row| steps().map(move |column| row * SIDE as usize + column));
            slots.filter_map(move |slot| Some((join(place, slot), chunk[slot]?)))
        });
        cells.filter(move |(cell, _)| cell.cmpge(min).all() && cell.cmple(max).all())
    }

    /// The first cell of each chunk that holds a tile.
    pub fn chunk_corners(&self) -> impl Iterator<Item = IVec2> {
        self.chunks_within(IVec2::splat(-Self::REACH), IVec2::splat(Self::REACH)).map(|(place, _)| place * SIDE)
    }

    /// At least as many as there are filled cells from `min` to `max`, and quick to work out.
    pub fn most_within(&self, min: IVec2, max: IVec2) -> usize {
        self.chunks_within(min, max).count() * AREA
    }

    /// The least and the greatest column and row that are in use. Only regions written since the last call are searched.
    pub fn bounds(&self) -> Option<(IVec2, IVec2)> {
        let corners = self.0.iter().filter_map(|(key, region)| {
            let (origin, (min, max)) = (IVec2::from(*key) * SIDE * SIDE, region.bounds()?);
            Some([origin + min, origin + max])
        });
        bounds_of(corners.flatten())
    }

    /// The cells in which the two differ. What they share is not looked at.
    pub fn differences(&self, other: &Self) -> Vec<IVec2> {
        let mut found = Vec::new();
        let keys: BTreeSet<_> = self.0.keys().chain(other.0.keys()).collect();
        for key in keys.into_iter().filter(|key| !is_same(self.0.get(*key), other.0.get(*key))) {
            for place in (0..AREA).map(|slot| join((*key).into(), slot)) {
                let (ours, theirs) = (self.chunk(place), other.chunk(place));
                let differs =
                    |slot: &usize| ours.and_then(|chunk| chunk[*slot]) != theirs.and_then(|chunk| chunk[*slot]);
                if !is_same(ours, theirs) {
                    found.extend((0..AREA).filter(differs).map(|slot| join(place, slot)));
                }
            }
        }
        found
    }

    /// How many chunks of this grid are not the very ones of `other`.
    pub fn chunks_unshared_with(&self, other: &Self) -> usize {
        let all = self.chunks_within(IVec2::splat(-Self::REACH), IVec2::splat(Self::REACH));
        all.filter(|(place, _)| !is_same(self.chunk(*place), other.chunk(*place))).count()
    }

    fn chunk(&self, place: IVec2) -> Option<&Arc<Chunk>> {
        let (key, slot) = split(place);
        self.0.get(&key.to_array())?.chunks[slot].as_ref()
    }

    fn chunks_within(&self, min: IVec2, max: IVec2) -> impl Iterator<Item = (IVec2, &Chunk)> {
        let (first, last) = (split(min).0, split(max).0);
        let is_between = |place: IVec2, min: IVec2, max: IVec2| place.cmpge(min).all() && place.cmple(max).all();
        let regions = self.0.iter().filter(move |(key, _)| is_between((**key).into(), split(first).0, split(last).0));
        let chunks = regions.flat_map(|(key, region)| {
            let slots = region.chunks.iter().enumerate();
            slots.filter_map(|(slot, chunk)| Some((join((*key).into(), slot), &**chunk.as_ref()?)))
        });
        chunks.filter(move |(place, _)| is_between(*place, first, last))
    }

    /// The form that files use: one member for each run of a row, from the top left.
    pub fn to_runs(&self) -> Record {
        let mut runs = Vec::new();
        for (place, chunk) in self.chunks_within(IVec2::splat(-Self::REACH), IVec2::splat(Self::REACH)) {
            let rows = chunk.chunks(SIDE as usize).zip(place.y * SIDE..);
            runs.extend(
                rows.filter_map(|(row, y)| {
                    Some(((y, place.x * SIDE), &row[..=row.iter().rposition(Option::is_some)?]))
                }),
            );
        }
        runs.sort_unstable_by_key(|(start, _)| *start);
        let member = |((y, x), run): (_, &[Option<Tile>])| {
            let mut text = String::new();
            for cell in run {
                _ = match cell {
                    Some(tile) => write!(text, "{tile} "),
                    None => write!(text, ". "),
                };
            }
            (Name::from(format!("{x},{y}")), Value::from(text.trim_end()))
        };
        runs.into_iter().map(member).collect()
    }

    /// The key of the run that [`Cells::to_runs`] writes a cell in.
    pub fn run_of(cell: IVec2) -> String {
        format!("{},{}", split(cell).0.x * SIDE, cell.y)
    }

    /// The reverse of [`Cells::to_runs`]; `None` if anything is wrong.
    pub fn from_runs(runs: &Record) -> Option<Self> {
        let mut cells = Self::default();
        runs.iter().try_for_each(|(start, run)| cells.add_run(start, run.as_text()?).ok()).map(|()| cells)
    }

    /// Reads a cell's name, such as `16,-4`.
    pub fn cell_named(name: &str) -> Option<IVec2> {
        let (x, y) = name.split_once(',')?;
        Some(IVec2::new(x.trim().parse().ok()?, y.trim().parse().ok()?))
    }

    pub fn add_run(&mut self, start: &str, run: &str) -> Result<(), String> {
        let first = Self::cell_named(start)
            .ok_or_else(|| format!("`{start}` is no cell; write its column and row, such as `16,4`"))?;
        for (step, word) in (0..).zip(run.split_whitespace()).filter(|(_, word)| *word != ".") {
            let cell = first.saturating_add(IVec2::new(step, 0));
            if !Self::reaches(cell) {
                return Err(format!("a layer has no cell more than {} from its origin", Self::REACH));
            }
            if self.get(cell).is_some() {
                return Err(format!("the cell {},{} is written twice", cell.x, cell.y));
            }
            self.set(cell, Some(word.parse()?));
        }
        Ok(())
    }
}

impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        fn all_equal(one: &Region, other: &Region) -> bool {
            let mut chunks = one.chunks.iter().zip(&other.chunks);
            chunks.all(|(one, other)| is_same(one.as_ref(), other.as_ref()) || one == other)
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
        tiles.into_iter().for_each(|(cell, tile)| cells.set(cell, Some(tile)));
        cells
    }
}

impl fmt::Debug for Cells {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Cells({})", self.to_runs().to_json())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_start_at_multiples_of_sixteen_and_read_back() {
        let mut cells = Cells::default();
        cells.add_run("-2,3", "1,0 . 2:0,1x").unwrap();
        let runs = cells.to_runs();
        assert_eq!(runs.to_json().to_string(), r#"{"-16,3":". . . . . . . . . . . . . . 1,0","0,3":"2:0,1x"}"#);
        assert_eq!(Cells::from_runs(&runs).unwrap(), cells);
        assert_eq!(cells.add_run("0,3", "0,0").unwrap_err(), "the cell 0,3 is written twice");
    }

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
        let (mut after, far) = (before.clone(), IVec2::new(-900, 5));
        after.set(far, Some(tile));
        after.set(IVec2::ONE, None);
        assert_eq!(after.chunks_unshared_with(&before), 2);
        assert_eq!(after.differences(&before), [far, IVec2::ONE]);
        after.set(far, None);
        after.set(IVec2::ONE, Some(tile));
        assert_eq!(after, before);
    }
}
