//! The `medium` component, and what being in one does to a velocity. `physics::immersion` finds who is in one.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::schema::Name;
use weft_derive::{Component, Field};

/// Fills its sensor collider, or the sensor tiles of its layer, with water, wind or mud, which acts on the dynamic
/// bodies and characters inside.
#[derive(Component, Clone, Debug)]
#[component(group = "Physics", requires(Transform), sync = All)]
#[non_exhaustive]
pub struct Medium {
    /// The current, which turns with the entity. Characters walk relative to it.
    #[field(min = -1e5, max = 1e5, unit = "px/s")]
    pub flow: Vec2,
    /// How quickly a body takes on the speed of the current.
    #[field(default = 4.0, min = 0.0, max = 1000.0, unit = "1/s")]
    pub drag: f32,
    /// The medium's density. A body with a lower `collider.density` floats.
    #[field(min = 0.0, max = 1000.0)]
    pub buoyancy: f32,
    /// The share of its speed that a character loses.
    #[field(min = 0.0, max = 1.0)]
    pub slowing: f32,
    /// How fast a platformer swims on `up` and `down`. At 0 it cannot swim.
    #[field(min = 0.0, max = 1e5, unit = "px/s")]
    pub swim_speed: f32,
    /// How fast a swimmer sinks by itself. Below 0 it rises.
    #[field(min = -1e5, max = 1e5, unit = "px/s", advanced)]
    pub sink_speed: f32,
    /// On a tile layer, only the tiles with this tag are filled; with none, all sensor tiles.
    #[field(hint = Tag, advanced)]
    pub tile_tag: Name,
}

/// The media around one body, blended. The default is being in none.
#[derive(Field, Clone, Copy, Debug)]
pub(crate) struct Immersion {
    /// How much of the body is inside, from 0 to 1.
    pub share: f32,
    pub flow: Vec2,
    pub drag: f32,
    /// The share of the body's weight that is lifted when all of it is inside.
    pub lift: f32,
    pub slowing: f32,
    pub swim_speed: f32,
    pub sink_speed: f32,
}

impl Immersion {
    /// The strength of drag, current and slowing, which is full once half of the body is inside.
    pub fn grip(&self) -> f32 {
        (2.0 * self.share).min(1.0)
    }

    /// The share of a speed that drag leaves after `dt`.
    pub fn kept(&self, dt: f32) -> f32 {
        libm::expf(-self.drag * self.grip() * dt)
    }

    /// A body's velocity after `dt` of buoyancy and drag.
    pub fn act_on(&self, velocity: Vec2, gravity: Vec2, dt: f32) -> Vec2 {
        self.flow.lerp(velocity - gravity * self.lift * self.share * dt, self.kept(dt))
    }

    /// The velocity that a character steers toward, given the one that it would have in the open.
    pub fn steered(&self, wish: Vec2) -> Vec2 {
        if self.share == 0.0 { wish } else { wish * (1.0 - self.slowing * self.grip()) + self.flow * self.grip() }
    }

    /// The share of its speed that a coasting character keeps. Only what slows walking slows a dash.
    pub fn kept_coasting(&self, dt: f32) -> f32 {
        self.kept(dt * self.slowing)
    }
}
