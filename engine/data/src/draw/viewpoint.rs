//! The mapping between world and view coordinates.

use glam::Vec2;

use super::Rect;

/// Where a camera looks, apart from how it is turned.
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
        ViewPose::identity(view).upright()
    }

    /// The pose of a camera here that is turned clockwise by so many degrees.
    #[inline]
    pub fn turned(self, rotation: f32) -> ViewPose {
        ViewPose { center: self.center, zoom: self.zoom, rotation }
    }

    /// [`ViewPose::to_view`], for an upright camera.
    pub fn to_view(self, point: Vec2, view: Vec2) -> Vec2 {
        self.turned(0.0).to_view(point, view)
    }

    /// [`ViewPose::to_world`], for an upright camera.
    pub fn to_world(self, point: Vec2, view: Vec2) -> Vec2 {
        self.turned(0.0).to_world(point, view)
    }

    /// The part of the world that an upright camera sees.
    pub fn visible(self, view: Vec2) -> Rect {
        self.turned(0.0).visible(view)
    }
}

/// Where a camera looks, and how it is turned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViewPose {
    /// The point in the middle of the view.
    pub center: Vec2,
    /// View pixels for each unit of the world.
    pub zoom: f32,
    /// How far the camera is turned clockwise, in degrees. The world appears turned the other way.
    pub rotation: f32,
}

impl ViewPose {
    /// It without its rotation.
    pub fn upright(self) -> Viewpoint {
        Viewpoint { center: self.center, zoom: self.zoom }
    }

    /// An upright pose.
    pub const fn new(center: Vec2, zoom: f32) -> Self {
        Self { center, zoom, rotation: 0.0 }
    }

    /// The pose under which world and view coordinates are the same.
    pub fn identity(view: Vec2) -> Self {
        Self::new(view / 2.0, 1.0)
    }

    /// The direction of the world that appears as right, as a unit vector.
    #[inline]
    pub fn right(self) -> Vec2 {
        if self.rotation == 0.0 { Vec2::X } else { Vec2::from_angle(self.rotation.to_radians()) }
    }

    /// Where a point of the world appears, measured from the view's top left corner.
    #[inline]
    pub fn to_view(self, point: Vec2, view: Vec2) -> Vec2 {
        (self.right() * Vec2::new(1.0, -1.0)).rotate(point - self.center) * self.zoom + view / 2.0
    }

    /// The point of the world that appears at `point`.
    #[inline]
    pub fn to_world(self, point: Vec2, view: Vec2) -> Vec2 {
        self.right().rotate(point - view / 2.0) / self.zoom + self.center
    }

    /// A box around the part of the world that is seen.
    #[inline]
    pub fn visible(self, view: Vec2) -> Rect {
        let right = self.right().abs();
        Rect::centered(self.center, (view * right.x + Vec2::new(view.y, view.x) * right.y) / self.zoom)
    }
}
