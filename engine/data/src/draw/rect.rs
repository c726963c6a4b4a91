//! Axis-aligned boxes.

use glam::{Affine2, Vec2};

/// A box whose sides follow the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Rect {
    /// The box of `size` around `center`.
    #[inline]
    pub fn centered(center: Vec2, size: Vec2) -> Self {
        Self { min: center - size / 2.0, max: center + size / 2.0 }
    }

    /// The smallest box that holds all `points`; with none, an empty box at the origin.
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union).unwrap_or_default()
    }

    /// Width and height.
    #[inline]
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The middle.
    #[inline]
    pub fn center(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    /// Clockwise from the top left.
    #[inline]
    pub fn corners(self) -> [Vec2; 4] {
        [self.min, Vec2::new(self.max.x, self.min.y), self.max, Vec2::new(self.min.x, self.max.y)]
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The part that both have. If there is none, it has no size.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        let min = self.min.max(other.min);
        Self { min, max: self.max.min(other.max).max(min) }
    }

    /// This box with `margin` added on each side.
    #[inline]
    pub fn grown(self, margin: Vec2) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// This box moved by `shift`.
    #[inline]
    pub fn shifted(self, shift: Vec2) -> Self {
        Self { min: self.min + shift, max: self.max + shift }
    }

    /// Whether the boxes share a point.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// Whether `point` is inside or on the edge.
    #[inline]
    pub fn contains(self, point: Vec2) -> bool {
        self.overlaps(Self { min: point, max: point })
    }

    /// The box around this one after the transform `placement`.
    #[inline]
    pub fn placed(self, placement: Affine2) -> Self {
        let half = placement.matrix2.abs() * (self.size() / 2.0).abs();
        let center = placement.transform_point2(self.center());
        Self { min: center - half, max: center + half }
    }
}
