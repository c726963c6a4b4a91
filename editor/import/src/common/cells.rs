//! Builds the `cells` of a tile layer, as `docs/tiles.md` specifies them.

use std::collections::BTreeMap;

use serde_json::Value as Json;

/// Cells in one run, which is one string in the file.
const RUN_LENGTH: i64 = 16;

type CellRun = [Option<Box<str>>; RUN_LENGTH as usize];

/// The cells of one layer, by row and by the index of the run within that row.
#[derive(Default)]
pub struct CellRuns(BTreeMap<(i64, i64), CellRun>);

impl CellRuns {
    /// Sets a cell to the tile at `[column, row]` of the layer's tileset with this index.
    /// `flips` holds any of the letters `d`, `x`, `y` and `r`.
    pub fn set(&mut self, [x, y]: [i64; 2], tileset: usize, [column, row]: [u32; 2], flips: &str) {
        let prefix = if tileset == 0 { String::new() } else { format!("{tileset}:") };
        let run = self.0.entry((y, x.div_euclid(RUN_LENGTH))).or_default();
        run[x.rem_euclid(RUN_LENGTH) as usize] = Some(format!("{prefix}{column},{row}{flips}").into());
    }

    pub fn to_json(&self) -> Json {
        self.0.iter().map(|((y, index), run)| (format!("{},{y}", index * RUN_LENGTH), run_text(run))).collect()
    }
}

fn run_text(run: &CellRun) -> String {
    let cells: Vec<_> = run.iter().map(|cell| cell.as_deref().unwrap_or(".")).collect();
    cells.join(" ").trim_end_matches(" .").into()
}

/// The key of a tile in a tileset's file.
pub fn tile_key([column, row]: [u32; 2]) -> String {
    format!("{column},{row}")
}
