//! The `cells` of a tile layer, as `docs/tiles.md` specifies them.

use std::collections::BTreeMap;

use serde_json::Value as Json;

const RUN: i64 = 16;

#[derive(Default)]
pub(crate) struct Cells(BTreeMap<(i64, i64), [Option<Box<str>>; RUN as usize]>);

impl Cells {
    /// `flips` is any of `d`, `x`, `y` and `r`.
    pub fn set(&mut self, [x, y]: [i64; 2], tileset: usize, [column, row]: [u32; 2], flips: &str) {
        let prefix = if tileset == 0 { String::new() } else { format!("{tileset}:") };
        self.0.entry((y, x.div_euclid(RUN))).or_default()[x.rem_euclid(RUN) as usize] =
            Some(format!("{prefix}{column},{row}{flips}").into());
    }

    pub fn to_json(&self) -> Json {
        let text = |run: &[Option<Box<str>>]| {
            run.iter()
                .map(|cell| cell.as_deref().unwrap_or("."))
                .collect::<Vec<_>>()
                .join(" ")
                .trim_end_matches(" .")
                .into()
        };
        Json::Object(self.0.iter().map(|((y, run), cells)| (format!("{},{y}", run * RUN), text(cells))).collect())
    }
}
