//! How the units of a pass become pixels.

use bytemuck::Zeroable;
use glam::{Affine2, BVec2, DVec2, Mat2, Vec2};
use weft_data::draw::{DrawPass, Filter, Rect};

use crate::gpu::layouts::ItemUniforms;

/// As in `items.wgsl`.
const ROUNDING_BIAS: f64 = 0.51;

/// A pass's camera over a target. A *place* is a point of the pass, less the camera's centre.
#[derive(Clone, Copy)]
pub struct Projection {
    /// From places to pixels.
    pub to_pixels: Affine2,
    /// Pixels for each unit of the pass.
    pub scale: Vec2,
    pub is_upright: bool,
    pub center: Vec2,
    pub filter: Filter,
    /// From the unit square of the game's view to places.
    pub view: Affine2,
    /// In view pixels.
    pub view_size: Vec2,
    time: f32,
}

impl Projection {
    pub fn new(pass: &DrawPass, frame_size: Vec2, target_size: Vec2) -> Self {
        let scale = target_size / frame_size * pass.viewpoint.zoom;
        let right = pass.viewpoint.right();
        let turn = Mat2::from_cols(Vec2::new(right.x, -right.y), Vec2::new(right.y, right.x));
        let to_pixels = Affine2::from_mat2_translation(Mat2::from_diagonal(scale) * turn, target_size / 2.0);
        let center = pass.viewpoint.center;
        let (camera, view_size) = pass.game_view.unwrap_or((pass.viewpoint, frame_size));
        let view = Affine2::from_scale_angle_translation(
            view_size / camera.zoom,
            camera.rotation.to_radians(),
            camera.center - center,
        ) * Affine2::from_translation(Vec2::splat(-0.5));
        Self {
            to_pixels,
            scale,
            is_upright: right == Vec2::X,
            center,
            filter: pass.filter,
            view,
            view_size,
            time: pass.time,
        }
    }

    /// What to add to the places of items that are fixed to `anchor`. It puts the anchor on a whole pixel, so those
    /// items keep their distances, pixel for pixel, wherever the camera is.
    pub fn grid_shift(&self, anchor: Vec2) -> Vec2 {
        if !self.is_upright {
            return Vec2::ZERO;
        }
        let scale = self.scale.as_dvec2();
        let pixel = (anchor.as_dvec2() - self.center.as_dvec2()) * scale + self.to_pixels.translation.as_dvec2();
        let shift = ((pixel + ROUNDING_BIAS).floor() - pixel) / scale;
        if shift.is_finite() { shift } else { DVec2::ZERO }.as_vec2()
    }

    /// From an item's own coordinates to places. Along an axis on which it moves it is left off the grid, or it would
    /// tremble against a camera that follows it.
    #[inline]
    pub fn placed(&self, placement: Affine2, moves: BVec2, grid_shift: Vec2) -> Affine2 {
        // The camera is subtracted first: far from the origin, the sums would be too coarse for pixels.
        let translation = placement.translation - self.center + Vec2::select(moves, Vec2::ZERO, grid_shift);
        Affine2 { translation, ..placement }
    }

    /// The target's pixels in a part of the pass. They are rounded as the edges of an upright box are.
    pub fn pixels_in(&self, area: Rect, grid_shift: Vec2) -> Rect {
        let exact = area.shifted(grid_shift - self.center).placed(self.to_pixels);
        let target_size = self.to_pixels.translation * 2.0;
        let [min, max] =
            [exact.min, exact.max].map(|edge| (edge + ROUNDING_BIAS as f32).floor().max(Vec2::ZERO).min(target_size));
        Rect { min, max }
    }

    /// The uniforms for items with no effects.
    pub fn uniforms(&self) -> ItemUniforms {
        ItemUniforms {
            to_pixels: self.to_pixels.matrix2.to_cols_array(),
            middle: self.to_pixels.translation,
            target_size: self.to_pixels.translation * 2.0,
            cell_scale: 1.0,
            center: self.center,
            time: self.time,
            is_smooth: u32::from(self.filter == Filter::Smooth),
            texel_size: 1.0,
            wave_length: 1.0,
            view_origin: self.view.translation,
            to_view: self.view.matrix2.inverse().to_cols_array(),
            ..ItemUniforms::zeroed()
        }
    }
}
