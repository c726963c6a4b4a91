//! The `body` component.

use glam::Vec2;
use rapier2d::prelude::{RigidBody, RigidBodyType};
use serde::{Deserialize, Serialize};
use weft_data::components::Transform;
use weft_derive::{Component, Field};

/// What moves a body.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BodyKind {
    /// Gravity and collisions.
    Dynamic,
    /// Nothing.
    Static,
    /// Only its velocity. It pushes dynamic bodies aside.
    Kinematic,
}

/// Moves the entity by the laws of physics, with the colliders at and below it. `launch_body` (with `velocity`,
/// and the `seconds` for which a character coasts) throws it.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(group = "Physics", requires(Transform))]
#[non_exhaustive]
pub struct Body {
    /// Dynamic bodies fall and collide, static ones stay, and kinematic ones follow their velocity.
    pub kind: BodyKind,
    /// How fast it moves, across and down the world.
    #[field(unit = "px/s")]
    pub velocity: Vec2,
    /// How fast it turns, clockwise.
    #[field(unit = "°/s", advanced)]
    pub angular_velocity: f32,
    /// How much gravity pulls it.
    #[field(default = 1.0, min = -1000.0, max = 1000.0, hint = GravityScale)]
    pub gravity_scale: f32,
    /// It never turns.
    pub fixed_rotation: bool,
    /// How quickly it slows down by itself.
    #[field(min = 0.0, max = 1000.0, advanced)]
    pub damping: f32,
}

impl Body {
    /// Copies the fields to the solver's body. A character integrates its own gravity, and stays upright.
    pub(crate) fn configure(&self, rigid: &mut RigidBody, is_character: bool, max_speed: f32) {
        const MAX_DEGREES_PER_SECOND: f32 = 1e5;
        let body_type = match self.kind {
            BodyKind::Dynamic => RigidBodyType::Dynamic,
            BodyKind::Static => RigidBodyType::Fixed,
            BodyKind::Kinematic => RigidBodyType::KinematicVelocityBased,
        };
        let is_upright = self.fixed_rotation || is_character;
        rigid.set_body_type(body_type, true);
        rigid.lock_rotations(is_upright, true);
        rigid.set_gravity_scale(if is_character { 0.0 } else { self.gravity_scale }, true);
        rigid.set_linear_damping(self.damping);
        rigid.set_angular_damping(self.damping);
        rigid.set_linvel(limit_speed(self.velocity, max_speed), true);
        rigid.set_angvel(
            if is_upright {
                0.0
            } else {
                self.angular_velocity.clamp(-MAX_DEGREES_PER_SECOND, MAX_DEGREES_PER_SECOND).to_radians()
            },
            true,
        );
        // Rapier wakes a body for only some of these setters, and may put it to sleep again at once.
        rigid.wake_up(true);
    }
}

/// Clamps the length of a velocity. Each axis is clamped first, since the length of a huge vector is not finite.
pub(crate) fn limit_speed(velocity: Vec2, max_speed: f32) -> Vec2 {
    if velocity.is_finite() {
        velocity.clamp(Vec2::splat(-1e12), Vec2::splat(1e12)).clamp_length_max(max_speed)
    } else {
        Vec2::ZERO
    }
}
