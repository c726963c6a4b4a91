//! Tile cells as files write them: a record with one member for each run of a row, such as `"16,4": "1,0 . 2,0"`.
//! A run starts at a chunk's edge and ends within that chunk, so an edit changes few lines.

use std::fmt::{self, Write};

use glam::IVec2;

use super::{Cells, ParseTileError, Record, Tile, Value};
use crate::schema::Name;

/// Why a run cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseRunError {
    /// The run's key is not a column and a row.
    #[error("`{0}` is no cell; write its column and row, such as `16,4`")]
    BadKey(String),
    /// A cell lies beyond [`Cells::REACH`].
    #[error("a layer has no cell more than {} from its origin", Cells::REACH)]
    OutOfRange,
    /// An earlier run has filled this cell.
    #[error("the cell {},{} is written twice", .0.x, .0.y)]
    DuplicateCell(IVec2),
    /// A word of the run is not a tile.
    #[error(transparent)]
    BadTile(#[from] ParseTileError),
}

impl Cells {
    /// The runs, from the top left.
    pub fn to_runs(&self) -> Record {
        let mut runs = Vec::new();
        for (position, chunk) in self.chunks() {
            let corner = position * Self::CHUNK_SIDE;
            for (row, y) in chunk.chunks(Self::CHUNK_SIDE as usize).zip(corner.y..) {
                if let Some(last) = row.iter().rposition(Option::is_some) {
                    runs.push(((y, corner.x), &row[..=last]));
                }
            }
        }
        runs.sort_unstable_by_key(|(start, _)| *start);
        runs.into_iter().map(|((y, x), run)| (Name::from(format!("{x},{y}")), run_text(run))).collect()
    }

    /// The key of the run that [`Cells::to_runs`] writes a cell in.
    pub fn run_key(cell: IVec2) -> String {
        format!("{},{}", cell.x.div_euclid(Self::CHUNK_SIDE) * Self::CHUNK_SIDE, cell.y)
    }

    /// The reverse of [`Cells::to_runs`]; `None` if anything is wrong.
    pub fn from_runs(runs: &Record) -> Option<Self> {
        let mut cells = Self::default();
        for (key, run) in runs.iter() {
            cells.add_run(key, run.as_text()?).ok()?;
        }
        Some(cells)
    }

    /// Reads a column and a row, such as `16,-4`.
    pub fn parse_cell(key: &str) -> Option<IVec2> {
        let (x, y) = key.split_once(',')?;
        Some(IVec2::new(x.trim().parse().ok()?, y.trim().parse().ok()?))
    }

    /// Fills the cells of one run. On an error, the cells before the faulty one stay filled.
    pub fn add_run(&mut self, key: &str, run: &str) -> Result<(), ParseRunError> {
        let first = Self::parse_cell(key).ok_or_else(|| ParseRunError::BadKey(key.into()))?;
        for (offset, word) in (0..).zip(run.split_whitespace()).filter(|(_, word)| *word != ".") {
            let cell = first.saturating_add(IVec2::new(offset, 0));
            if !Self::reaches(cell) {
                return Err(ParseRunError::OutOfRange);
            }
            if self.get(cell).is_some() {
                return Err(ParseRunError::DuplicateCell(cell));
            }
            self.set(cell, Some(Tile::parse(word)?));
        }
        Ok(())
    }
}

fn run_text(run: &[Option<Tile>]) -> Value {
    let mut text = String::new();
    for cell in run {
        match cell {
            Some(tile) => _ = write!(text, "{tile} "),
            None => text.push_str(". "),
        }
    }
    text.trim_end().into()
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
        assert_eq!(cells.add_run("0,3", "0,0").unwrap_err().to_string(), "the cell 0,3 is written twice");
    }
}
