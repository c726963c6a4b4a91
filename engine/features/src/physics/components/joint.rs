//! The `joint` component. A joint is pinned where its two bodies lie when it is made, so a designer only places them.

use std::f32::consts::TAU;

use glam::Vec2;
use rapier2d::prelude::{GenericJoint, JointAxesMask, JointAxis, MotorModel, Pose};
use serde::{Deserialize, Serialize};
use weft_content::Check;
use weft_data::schema::Entity;
use weft_derive::{Component, Field};

use super::body::Body;

/// The stiff spring that keeps a distance joint with no spring of its own from shortening.
const ROD_FREQUENCY_HZ: f32 = 60.0;

/// What a joint allows.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum JointKind {
    /// Turning about the anchor.
    Revolute,
    /// Sliding along the axis.
    Prismatic,
    /// Anything that keeps the anchors `length` apart.
    Distance,
    /// Nothing.
    Fixed,
    /// Turning, and sliding along the axis on a spring.
    Wheel,
}

/// Ties this body to another, or to the world.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(group = "Physics", requires(Body))]
pub struct Joint {
    /// A hinge, a slider, a rod, a weld, or a wheel with suspension.
    pub kind: JointKind,
    /// What it is tied to; with none, the world.
    pub target: Option<Entity>,
    /// Where on this body the joint sits.
    #[field(min = -1e6, max = 1e6, unit = "px", hint = Point)]
    pub anchor: Vec2,
    /// The far end of a distance joint: on the target, or with none, from where this body starts.
    #[field(min = -1e6, max = 1e6, unit = "px", only_for = "distance")]
    pub target_anchor: Vec2,
    /// The direction in which a slider or wheel slides.
    #[field(default = Vec2::Y, min = -1e6, max = 1e6, only_for = "prismatic", only_for = "wheel")]
    pub axis: Vec2,
    /// The length of a distance joint; 0 keeps the distance at the start.
    #[field(min = 0.0, max = 1e6, unit = "px", only_for = "distance")]
    pub length: f32,
    /// Least and most: degrees for a hinge, less than 360 apart; pixels for a slider or wheel. Both at 0 is no limit.
    #[field(min = -1e6, max = 1e6)]
    pub limits: Vec2,
    /// Whether it drives itself at `motor_speed`.
    pub motor: bool,
    /// Degrees a second, or pixels a second for a slider.
    #[field(min = -1e5, max = 1e5)]
    pub motor_speed: f32,
    /// The acceleration that the motor can give the two bodies.
    #[field(default = 2000.0, min = 0.0, max = 1e6, unit = "px/s²", advanced)]
    pub motor_strength: f32,
    /// How fast it springs back to where it started; 0 is no spring.
    #[field(min = 0.0, max = 60.0, unit = "Hz")]
    pub spring: f32,
    /// At 1 the spring settles without swinging.
    #[field(default = 0.7, min = 0.0, max = 100.0, advanced)]
    pub spring_damping: f32,
    /// Whether the two bodies still block each other.
    #[field(advanced)]
    pub collide: bool,
    #[field(runtime, name = "_pinned")]
    is_pinned: bool,
    /// The joint's place on the target's body.
    #[field(runtime, name = "_pin")]
    pin: Vec2,
    /// The angle between the bodies at the start, or the distance for a distance joint.
    #[field(runtime, name = "_rest")]
    rest: f32,
}

impl Joint {
    pub(crate) fn check(&self, check: &mut Check<'_>) {
        if self.limits.x > self.limits.y {
            check.error("limits", "the least limit comes first");
        }
        let is_past_a_turn = self.limits.y - self.limits.x >= 360.0 || self.limits.abs().max_element() > 360.0;
        if self.kind == JointKind::Revolute && is_past_a_turn {
            check.warning(
                "limits",
                "a hinge does not count its turns, so these limits cannot hold; keep them less than 360° apart and \
                 within 360° of the start, or use [0, 0] for none",
            );
        }
        if self.axis == Vec2::ZERO {
            check.error("axis", "an axis needs a direction");
        }
    }

    /// The joint's point on the target's body, once the joint is pinned.
    pub(crate) fn pinned_at(&self) -> Option<Vec2> {
        self.is_pinned.then_some(self.pin)
    }

    /// Fixes the joint to the bodies' current poses. `target_point` is the far end of a distance joint, in the world.
    pub(crate) fn pin(&mut self, own: &Pose, target: &Pose, target_point: Vec2) {
        let anchor = own * self.anchor;
        (self.pin, self.rest) = match self.kind {
            JointKind::Distance => (target.inverse() * target_point, anchor.distance(target_point)),
            _ => (target.inverse() * anchor, (target.rotation.inverse() * own.rotation).angle()),
        };
        self.is_pinned = true;
    }

    /// Rapier's joint. The bodies' `mass` and the body's radius, `reach`, turn the motor's acceleration into a force.
    pub(crate) fn build(&self, mass: f32, reach: f32) -> GenericJoint {
        let (locked, limited, driven) = match self.kind {
            JointKind::Revolute => (JointAxesMask::LOCKED_REVOLUTE_AXES, JointAxis::AngX, JointAxis::AngX),
            JointKind::Prismatic => (JointAxesMask::LOCKED_PRISMATIC_AXES, JointAxis::LinX, JointAxis::LinX),
            JointKind::Wheel => (JointAxesMask::LIN_Y, JointAxis::LinX, JointAxis::AngX),
            JointKind::Fixed => (JointAxesMask::LOCKED_FIXED_AXES, JointAxis::LinX, JointAxis::LinX),
            JointKind::Distance => (JointAxesMask::empty(), JointAxis::LinX, JointAxis::LinX),
        };
        let in_units = |axis, amount: f32| if axis == JointAxis::AngX { amount.to_radians() } else { amount };
        let spring = |joint: &mut GenericJoint, rest: f32, frequency: f32| {
            let rate = TAU * frequency;
            joint.set_motor_position(limited, rest, rate * rate, 2.0 * self.spring_damping * rate);
        };
        let mut joint = GenericJoint::new(locked);
        joint.set_contacts_enabled(self.collide);
        if self.kind == JointKind::Distance {
            let length = if self.length > 0.0 { self.length } else { self.rest };
            joint.coupled_axes = JointAxesMask::LIN_AXES;
            joint.set_local_anchor1(self.pin).set_local_anchor2(self.anchor);
            spring(&mut joint, length, if self.spring > 0.0 { self.spring } else { ROD_FREQUENCY_HZ });
            if self.spring == 0.0 {
                joint.set_limits(limited, [0.0, length]);
            }
            return joint;
        }
        let direction = self.axis.to_angle();
        joint
            .set_local_frame1(Pose::new(self.pin, self.rest + direction))
            .set_local_frame2(Pose::new(self.anchor, direction));
        if self.limits != Vec2::ZERO && self.limits.x <= self.limits.y {
            joint.set_limits(limited, self.limits.to_array().map(|limit| in_units(limited, limit)));
        }
        if self.spring > 0.0 {
            spring(&mut joint, 0.0, self.spring);
        }
        if self.motor {
            const MOTOR_DAMPING: f32 = 1000.0;
            let force = self.motor_strength * mass * if driven == JointAxis::AngX { reach } else { 1.0 };
            joint.set_motor_model(driven, MotorModel::AccelerationBased).set_motor(
                driven,
                0.0,
                in_units(driven, self.motor_speed),
                0.0,
                MOTOR_DAMPING,
            );
            joint.set_motor_max_force(driven, force);
        }
        joint
    }
}
