//! Where cells and their tiles lie in a layer's own frame. The formulas are Tiled's, so that its maps import pixel for
//! pixel.

use glam::{Affine2, IVec2, Mat2, Vec2};
use weft_data::draw::{Rect, TileFit, Tileset};
use weft_data::schema::{Cells, Tile};

use super::tilemap::{DrawOrder, Orientation, Stagger, Tilemap};

/// The dimensions of a staggered or hexagonal grid. If its columns are the shifted lines, x and y are swapped.
struct StaggerGrid {
    are_columns: bool,
    /// 1 if the odd lines are shifted, and else 0.
    shifted: i32,
    /// From one cell to the next in a line, and from one line to the next.
    step: Vec2,
    /// How far a cell's pointed ends reach beyond its straight sides.
    tip: f32,
}

impl StaggerGrid {
    /// Converts between the layer's axes and the swapped ones, in either direction.
    fn swap(&self, point: Vec2) -> Vec2 {
        if self.are_columns { Vec2::new(point.y, point.x) } else { point }
    }
}

impl Tilemap {
    fn stagger_grid(&self) -> StaggerGrid {
        let are_columns = matches!(self.stagger, Stagger::OddColumns | Stagger::EvenColumns);
        let even = (self.cell_size / 2.0).floor() * 2.0;
        let [along, across] = if are_columns { [even.y, even.x] } else { even.into() };
        let side = if self.orientation == Orientation::Hexagonal { self.hex_side.min(across) } else { 0.0 };
        let tip = ((across - side) / 2.0).floor();
        let shifted = i32::from(matches!(self.stagger, Stagger::OddRows | Stagger::OddColumns));
        StaggerGrid { are_columns, shifted, step: Vec2::new(along, tip + side).max(Vec2::ONE), tip }
    }

    /// The axis-aligned box around a cell.
    pub fn cell_box(&self, cell: IVec2) -> Rect {
        let at = cell.as_vec2();
        let size = self.cell_size;
        let (min, size) = match self.orientation {
            Orientation::Orthogonal => (at * size, size),
            Orientation::Isometric => (Vec2::new(at.x - at.y - 1.0, at.x + at.y) * size / 2.0, size),
            Orientation::Staggered | Orientation::Hexagonal => {
                let grid = self.stagger_grid();
                let at = grid.swap(at);
                let shift = if at.y as i32 & 1 == grid.shifted { 0.5 } else { 0.0 };
                (grid.swap((at + Vec2::X * shift) * grid.step), grid.swap(grid.step + Vec2::Y * grid.tip))
            }
        };
        Rect { min, max: min + size }
    }

    /// The axis-aligned box around all cells from `min` to `max`.
    pub fn block_box(&self, min: IVec2, max: IVec2) -> Rect {
        // Every other line may be shifted, so the second line from a corner may stick out farther than the first.
        let (second, last_but_one) = ((min + 1).min(max), (max - 1).max(min));
        let mut area = self.cell_box(min);
        for x in [min.x, second.x, last_but_one.x, max.x] {
            for y in [min.y, second.y, last_but_one.y, max.y] {
                area = area.union(self.cell_box(IVec2::new(x, y)));
            }
        }
        area
    }

    /// The corners of a cell, in order around it.
    pub fn cell_outline(&self, cell: IVec2) -> Vec<Vec2> {
        let area = self.cell_box(cell);
        let corners = area.corners();
        match self.orientation {
            Orientation::Orthogonal => corners.into(),
            Orientation::Isometric | Orientation::Staggered => {
                (0..4).map(|side| corners[side].midpoint(corners[(side + 1) % 4])).collect()
            }
            Orientation::Hexagonal => {
                let grid = self.stagger_grid();
                let width = grid.step.x;
                let tip = grid.tip;
                let low = grid.step.y;
                let points =
                    [(width / 2.0, 0.0), (width, tip), (width, low), (width / 2.0, low + tip), (0.0, low), (0.0, tip)];
                points.map(|point| area.min + grid.swap(point.into())).into()
            }
        }
    }

    /// The cell that a point lies in. A point beyond the range of cells gives a cell just outside that range.
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        let limit = Vec2::splat((Cells::REACH + 2) as f32);
        let floor_to_cell = |position: Vec2| position.floor().max(-limit).min(limit).as_ivec2();
        let scaled = point / self.cell_size;
        match self.orientation {
            Orientation::Orthogonal => floor_to_cell(scaled),
            Orientation::Isometric => floor_to_cell(Vec2::new(scaled.y + scaled.x, scaled.y - scaled.x)),
            Orientation::Staggered | Orientation::Hexagonal => {
                let grid = self.stagger_grid();
                let rough = floor_to_cell(point / grid.swap(grid.step));
                let contains_point = |cell: &IVec2| {
                    let corners = self.cell_outline(*cell);
                    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
                    let turns: Vec<_> = sides.map(|(from, to)| (to - from).perp_dot(point - from)).collect();
                    turns.iter().all(|turn| *turn >= 0.0) || turns.iter().all(|turn| *turn <= 0.0)
                };
                [IVec2::ZERO, IVec2::NEG_X, IVec2::NEG_Y, IVec2::NEG_ONE]
                    .map(|step| rough + step)
                    .into_iter()
                    .find(contains_point)
                    .unwrap_or(rough)
            }
        }
    }

    /// The least and the greatest column and row of the cells that may touch an area.
    pub fn cells_around(&self, area: Rect) -> (IVec2, IVec2) {
        let cells = area.corners().map(|corner| self.cell_at(corner));
        (cells.into_iter().fold(IVec2::MAX, IVec2::min) - 1, cells.into_iter().fold(IVec2::MIN, IVec2::max) + 1)
    }

    /// The transform from the pixels of a tile's picture, which has `size`, to the layer.
    pub(crate) fn placement(&self, cell: IVec2, tile: Tile, size: Vec2, set: Option<&Tileset>) -> Affine2 {
        let (offset, fit) = set.map_or((Vec2::ZERO, TileFit::None), |set| (set.layout.offset, set.layout.fit));
        if fit == TileFit::None {
            return self.box_placement(cell, tile, size, offset);
        }
        let scale = fit.scale(size, self.cell_size);
        let in_box = Affine2::from_mat2_translation(Mat2::from_diagonal(scale), (self.cell_size - size * scale) / 2.0);
        self.box_placement(cell, tile, self.cell_size, offset * scale) * in_box
    }

    /// How far a tile of a set may reach out of its cell.
    pub(crate) fn overhang(&self, set: &Tileset) -> f32 {
        if set.layout.fit == TileFit::None {
            return set.max_overhang();
        }
        let smallest = set.tile_images.values().map(|(_, part)| part.size()).fold(set.layout.tile_size, Vec2::min);
        self.cell_size.max_element() + (set.layout.offset * self.cell_size / smallest).abs().max_element()
    }

    /// Places a box of `size` at the bottom left of a cell, with the flips of a tile.
    fn box_placement(&self, cell: IVec2, tile: Tile, size: Vec2, offset: Vec2) -> Affine2 {
        let mirror = Mat2::from_diagonal(tile.flip_scale());
        let (matrix, placed_size) = match self.orientation {
            Orientation::Hexagonal if tile.hex_rotation() == 3 => (-mirror, size),
            Orientation::Hexagonal => {
                (Mat2::from_angle(f32::from(tile.hex_rotation()) * std::f32::consts::FRAC_PI_3) * mirror, size)
            }
            _ if tile.is_diagonal() => (mirror * Mat2::from_cols(Vec2::Y, Vec2::X), Vec2::new(size.y, size.x)),
            _ => (mirror, size),
        };
        let center = self.cell_box(cell).corners()[3] + offset + placed_size * Vec2::new(0.5, -0.5);
        Affine2::from_mat2_translation(matrix, center - matrix * size / 2.0)
    }

    /// The sort key of a cell. Cells are drawn in ascending order.
    pub(crate) fn draw_key(&self, cell: IVec2) -> (i32, i32) {
        match (self.orientation, self.draw_order) {
            (Orientation::Orthogonal, DrawOrder::RightDown) => (cell.y, cell.x),
            (Orientation::Orthogonal, DrawOrder::RightUp) => (-cell.y, cell.x),
            (Orientation::Orthogonal, DrawOrder::LeftDown) => (cell.y, -cell.x),
            (Orientation::Orthogonal, DrawOrder::LeftUp) => (-cell.y, -cell.x),
            (Orientation::Isometric, _) => (cell.x + cell.y, cell.x),
            _ => {
                let grid = self.stagger_grid();
                (cell.y * 2 + i32::from(grid.are_columns && cell.x & 1 == grid.shifted), cell.x)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_point_lies_in_the_cell_that_is_found_for_it() {
        for orientation in
            [Orientation::Orthogonal, Orientation::Isometric, Orientation::Staggered, Orientation::Hexagonal]
        {
            for stagger in [Stagger::OddRows, Stagger::EvenRows, Stagger::OddColumns, Stagger::EvenColumns] {
                let layer = Tilemap {
                    orientation,
                    stagger,
                    cell_size: Vec2::new(32.0, 20.0),
                    hex_side: 8.0,
                    ..Tilemap::default()
                };
                for cell in (0..25).map(|step| IVec2::new(step % 5 - 2, step / 5 - 2)) {
                    for corner in layer.cell_outline(cell) {
                        let inside = corner.lerp(layer.cell_box(cell).center(), 0.05);
                        assert_eq!(layer.cell_at(inside), cell, "{orientation:?} {stagger:?}");
                    }
                }
            }
        }
    }
}
