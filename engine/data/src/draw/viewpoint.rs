//! The mapping between world and view coordinates.

use glam::Vec2;

use super::Rect;

/// Where a camera looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// The point in the middle of the view.
    pub center: Vec2,
    /// View pixels for each unit of the world.
    pub zoom: f32,
}

impl Viewpoint {
    /// The viewpoint under which world and view coordinates are the same.
    pub fn identity(view: Vec2) -> Self {
        Self { center: view / 2.0, zoom: 1.0 }
    }

    /// Where a point of the world appears, measured from the view's top left corner.
    #[inline]
    pub fn to_view(self, point: Vec2, view: Vec2) -> Vec2 {
        (point - self.center) * self.zoom + view / 2.0
    }

    /// The point of the world that appears at `point`.
    #[inline]
    pub fn to_world(self, point: Vec2, view: Vec2) -> Vec2 {
        (point - view / 2.0) / self.zoom + self.center
    }

    /// The part of the world that is seen.
    #[inline]
    pub fn visible(self, view: Vec2) -> Rect {
        Rect::centered(self.center, view / self.zoom)
    }
}
