//! A map's grid. The imported world keeps the pixel coordinates of the map as Tiled draws it.

use serde_json::{Value as Json, json};

use crate::common::json::{JsonExt, rounded, vec2};
use crate::common::math::{Point, add, per_axis};
use crate::error::TiledError;
use crate::tiled::shape::project_isometric;
use crate::tiled::source::{TiledAttributes, is_saved_before};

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
    pub cell_size: Point,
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
        let mut grid = Self { map, orientation, cell_size };
        // Weft rounds a staggered cell down to even sides, as Tiled did before 1.10.1. Since then Tiled keeps an odd
        // length between a hexagon's tips if its sides are odd too. A cell that is 1 px larger gives those rows.
        let axis = grid.stagger_axis();
        if cell_size[axis] % 2.0 == 1.0 && grid.hex_side() % 2.0 == 1.0 && !grid.has_old_hexagons() {
            grid.cell_size[axis] += 1.0;
        }
        Ok(grid)
    }

    /// The position of a tile layer, before its own offset.
    pub fn tile_layer_origin(&self) -> Point {
        // With an odd side, Tiled before 1.10.1 drew each tile 1 px below the bottom of its hexagon.
        let is_lower = self.has_old_hexagons() && self.stagger_axis() == 1 && self.hex_side() % 2.0 == 1.0;
        add(self.origin(), [0.0, if is_lower { 1.0 } else { 0.0 }])
    }

    /// The origin of cells and objects, which on an isometric map is the top corner. The left corner is at x = 0.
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
        let stagger_axis = self.stagger_axis();
        let even_size = self.cell_size.map(|side| (side / 2.0).floor() * 2.0);
        per_axis(|axis| match self.orientation {
            MapOrientation::Orthogonal => cells[axis] * self.cell_size[axis],
            MapOrientation::Isometric => (cells[0] + cells[1]) * self.cell_size[axis] / 2.0,
            _ if axis == stagger_axis => {
                let tip = ((even_size[axis] - self.hex_side()) / 2.0).floor().max(0.0);
                cells[axis] * (tip + self.hex_side()) + tip
            }
            _ => (cells[axis] + if cells[stagger_axis] > 1.0 { 0.5 } else { 0.0 }) * even_size[axis],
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

    /// 1 if rows are staggered, and 0 if columns are.
    fn stagger_axis(&self) -> usize {
        usize::from(self.map.text("staggeraxis") != "x")
    }

    fn has_old_hexagons(&self) -> bool {
        is_saved_before(self.map, [1, 10, 1])
    }

    fn hex_side(&self) -> f64 {
        let side = self.map.float_or("hexsidelength", 0.0).clamp(0.0, MAX_CELL_SIZE);
        if self.orientation == MapOrientation::Hexagonal { side } else { 0.0 }
    }
}
