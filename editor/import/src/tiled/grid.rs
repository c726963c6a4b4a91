//! A map's grid: how it lies in Tiled's picture, whose coordinates the world keeps.

use serde_json::{Value as Json, json};

use super::source::{Fields, Point, tidy, vector};

const LARGEST_CELL: f64 = 8192.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Orientation {
    Orthogonal,
    Isometric,
    Staggered,
    Hexagonal,
}

pub(super) struct Grid<'a> {
    map: &'a Json,
    pub orientation: Orientation,
    pub cell: Point,
}

impl<'a> Grid<'a> {
    pub fn of(map: &'a Json) -> Result<Self, String> {
        let orientation = match map.text("orientation") {
            "orthogonal" | "oblique" | "" => Orientation::Orthogonal,
            "isometric" => Orientation::Isometric,
            "staggered" => Orientation::Staggered,
            "hexagonal" => Orientation::Hexagonal,
            other => return Err(format!("its orientation `{other}` is unknown")),
        };
        let cell = map.point(["tilewidth", "tileheight"]);
        if !cell.iter().all(|side| (1.0..=LARGEST_CELL).contains(side)) {
            return Err(format!("its `tilewidth` and `tileheight` must be from 1 to {LARGEST_CELL}"));
        }
        Ok(Self { map, orientation, cell })
    }

    /// Where a tile layer starts. An isometric map's left corner is at the picture's edge, and so its top corner is not.
    pub fn origin(&self) -> Point {
        let is_isometric = self.orientation == Orientation::Isometric;
        [if is_isometric { f64::from(self.map.natural("height")) * self.cell[0] / 2.0 } else { 0.0 }, 0.0]
    }

    /// From the axes in which objects are measured to those of the picture.
    pub fn project(&self, point: Point) -> Point {
        if self.orientation == Orientation::Isometric { isometric(point, self.cell) } else { point }
    }

    /// In pixels.
    pub fn size(&self) -> Point {
        let cells = self.map.naturals(["width", "height"]).map(f64::from);
        let staggered = usize::from(self.map.text("staggeraxis") != "x");
        [0, 1].map(|axis| match self.orientation {
            Orientation::Orthogonal => cells[axis] * self.cell[axis],
            Orientation::Isometric => (cells[0] + cells[1]) * self.cell[axis] / 2.0,
            _ if axis == staggered => self.cell[axis] + (cells[axis] - 1.0) * (self.cell[axis] + self.hex_side()) / 2.0,
            _ => (cells[axis] + if cells[staggered] > 1.0 { 0.5 } else { 0.0 }) * self.cell[axis],
        })
    }

    /// The fields that all of the map's `tilemap` components share.
    pub fn tilemap(&self) -> Json {
        let mut tilemap = json!({ "tilesets": [], "cell_size": vector(self.cell) });
        if self.orientation != Orientation::Orthogonal {
            tilemap["orientation"] = self.map["orientation"].clone();
        } else if let order @ ("right-up" | "left-down" | "left-up") = self.map.text("renderorder") {
            tilemap["draw_order"] = order.replace('-', "_").into();
        }
        if matches!(self.orientation, Orientation::Staggered | Orientation::Hexagonal) {
            let index = if self.map.text("staggerindex") == "even" { "even" } else { "odd" };
            let lines = if self.map.text("staggeraxis") == "x" { "columns" } else { "rows" };
            tilemap["stagger"] = format!("{index}_{lines}").into();
        }
        if self.orientation == Orientation::Hexagonal {
            tilemap["hex_side"] = tidy(self.hex_side());
        }
        tilemap
    }

    fn hex_side(&self) -> f64 {
        let side = self.map.number("hexsidelength", 0.0).clamp(0.0, LARGEST_CELL);
        if self.orientation == Orientation::Hexagonal { side } else { 0.0 }
    }
}

/// Tiled measures both isometric axes in units of which a cell's height makes one cell.
pub(super) fn isometric([x, y]: Point, [width, height]: Point) -> Point {
    [(x - y) * width / height / 2.0, (x + y) / 2.0]
}
