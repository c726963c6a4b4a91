//! A map's grid. The imported world keeps the pixel coordinates of the map as Tiled draws it.

use serde_json::{Value as Json, json};

use crate::common::json::{JsonExt, rounded, vec2};
use crate::common::math::{Point, per_axis};
use crate::error::TiledError;
use crate::tiled::shape::project_isometric;
use crate::tiled::source::TiledAttributes;

const MAX_CELL_SIZE: f64 = 8192.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum MapOrientation {
    Orthogonal,
    Isometric,
    Staggered,
    Hexagonal,
}

pub(super) struct MapGrid<'a> {
    map: &'a Json,
    pub orientation: MapOrientation,
    cell_size: Point,
}

impl<'a> MapGrid<'a> {
    pub fn of(map: &'a Json) -> Result<Self, TiledError> {
        let orientation = match map.text("orientation") {
            "orthogonal" | "oblique" | "" => MapOrientation::Orthogonal,
            "isometric" => MapOrientation::Isometric,
            "staggered" => MapOrientation::Staggered,
            "hexagonal" => MapOrientation::Hexagonal,
            other => return Err(TiledError::UnknownOrientation(other.into())),
        };
        let cell_size = map.point(["tilewidth", "tileheight"]);
        if !cell_size.iter().all(|side| (1.0..=MAX_CELL_SIZE).contains(side)) {
            return Err(TiledError::InvalidCellSize(MAX_CELL_SIZE));
        }
        Ok(Self { map, orientation, cell_size })
    }

    /// The position of a tile layer, which on an isometric map is the top corner. The left corner is at x = 0.
    pub fn origin(&self) -> Point {
        let is_isometric = self.orientation == MapOrientation::Isometric;
        [if is_isometric { f64::from(self.map.uint("height")) * self.cell_size[0] / 2.0 } else { 0.0 }, 0.0]
    }

    /// Converts from the coordinates of objects to the pixels of the drawn map.
    pub fn project(&self, point: Point) -> Point {
        if self.orientation == MapOrientation::Isometric { project_isometric(point, self.cell_size) } else { point }
    }

    /// The map's size in pixels.
    pub fn size(&self) -> Point {
        let cells = self.map.uints(["width", "height"]).map(f64::from);
        let stagger_axis = usize::from(self.map.text("staggeraxis") != "x");
        per_axis(|axis| match self.orientation {
            MapOrientation::Orthogonal => cells[axis] * self.cell_size[axis],
            MapOrientation::Isometric => (cells[0] + cells[1]) * self.cell_size[axis] / 2.0,
            _ if axis == stagger_axis => {
                self.cell_size[axis] + (cells[axis] - 1.0) * (self.cell_size[axis] + self.hex_side()) / 2.0
            }
            _ => (cells[axis] + if cells[stagger_axis] > 1.0 { 0.5 } else { 0.0 }) * self.cell_size[axis],
        })
    }

    /// The fields that all of the map's `tilemap` components share.
    pub fn tilemap(&self) -> Json {
        let mut tilemap = json!({ "tilesets": [], "cell_size": vec2(self.cell_size) });
        if self.orientation != MapOrientation::Orthogonal {
            tilemap["orientation"] = self.map["orientation"].clone();
        } else if let order @ ("right-up" | "left-down" | "left-up") = self.map.text("renderorder") {
            tilemap["draw_order"] = order.replace('-', "_").into();
        }
        if matches!(self.orientation, MapOrientation::Staggered | MapOrientation::Hexagonal) {
            let index = if self.map.text("staggerindex") == "even" { "even" } else { "odd" };
            let lines = if self.map.text("staggeraxis") == "x" { "columns" } else { "rows" };
            tilemap["stagger"] = format!("{index}_{lines}").into();
        }
        if self.orientation == MapOrientation::Hexagonal {
            tilemap["hex_side"] = rounded(self.hex_side());
        }
        tilemap
    }

    fn hex_side(&self) -> f64 {
        let side = self.map.float_or("hexsidelength", 0.0).clamp(0.0, MAX_CELL_SIZE);
        if self.orientation == MapOrientation::Hexagonal { side } else { 0.0 }
    }
}
