//! The settings of the `physics` system, and its position in the tick.

use glam::Vec2;
use weft_derive::Component;

/// Moves bodies and reports touches.
#[derive(Component, Clone)]
#[non_exhaustive]
pub struct Physics {
    /// The pull on dynamic bodies.
    #[field(default = Vec2::new(0.0, 980.0), min = -1e6, max = 1e6, unit = "px/s²", hint = Gravity)]
    pub gravity: Vec2,
    /// No body moves faster.
    #[field(default = 12_000.0, min = 1.0, max = 1e6, unit = "px/s", advanced)]
    pub max_speed: f32,
}

/// Systems that steer bodies run before this priority, and those that follow them after it.
pub(crate) const PHYSICS_PRIORITY: i64 = -100;
