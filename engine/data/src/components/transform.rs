//! Where an entity is.

use glam::{Affine2, Vec2};
use serde::{Deserialize, Serialize};
use weft_derive::Component;

use crate::ecs::World;
use crate::schema::Entity;

/// Where the entity is, relative to its parent.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(group = "Basics", sync = All)]
pub struct Transform {
    /// Its centre; +y is down. Writing it teleports, but a solid collider that is moved in small steps carries its riders.
    #[field(hint = Position)]
    pub position: Vec2,
    /// How far it is turned, clockwise.
    #[field(unit = "°", hint = Rotation)]
    pub rotation: f32,
    /// A factor for each axis; a negative one mirrors.
    #[field(default = Vec2::ONE, hint = Scale)]
    pub scale: Vec2,
}

impl Transform {
    /// Unturned and unscaled at `position`.
    #[inline]
    pub fn at(position: Vec2) -> Self {
        Self { position, ..Self::default() }
    }

    /// A direction of this frame, seen from outside. It is turned, but not scaled.
    #[inline]
    pub fn turn(&self, vector: Vec2) -> Vec2 {
        if self.rotation == 0.0 { vector } else { Vec2::from_angle(self.rotation.to_radians()).rotate(vector) }
    }

    /// A point of this frame, seen from outside.
    #[inline]
    pub fn apply(&self, point: Vec2) -> Vec2 {
        self.position + self.turn(point * self.scale)
    }

    /// The point of this frame that lies at `point`.
    #[inline]
    pub fn unapply(&self, point: Vec2) -> Vec2 {
        Self { rotation: -self.rotation, ..*self }.turn(point - self.position) / self.divisor()
    }

    /// A child's transform, seen from outside. Shapes never shear, so that physics can follow.
    #[inline]
    pub fn then(&self, child: &Self) -> Self {
        Self {
            position: self.apply(child.position),
            rotation: self.rotation + child.rotation * self.handedness(),
            scale: self.scale * child.scale,
        }
    }

    /// The reverse of [`Transform::then`]: the child that would be seen as `outer`.
    #[inline]
    pub fn child_for(&self, outer: &Self) -> Self {
        Self {
            position: self.unapply(outer.position),
            rotation: (outer.rotation - self.rotation) * self.handedness(),
            scale: outer.scale / self.divisor(),
        }
    }

    /// The same as a matrix.
    #[inline]
    pub fn affine(&self) -> Affine2 {
        Affine2::from_cols(self.turn(Vec2::X) * self.scale.x, self.turn(Vec2::Y) * self.scale.y, self.position)
    }

    fn handedness(&self) -> f32 {
        if self.scale.x * self.scale.y < 0.0 { -1.0 } else { 1.0 }
    }

    /// A flattened axis cannot be undone, and counts as unscaled.
    fn divisor(&self) -> Vec2 {
        Vec2::select(self.scale.cmpeq(Vec2::ZERO), Vec2::ONE, self.scale)
    }
}

impl World {
    /// The entity's transform with those of its ancestors applied. One that has none passes its parent's on.
    #[inline]
    pub fn global_transform(&self, entity: Entity) -> Transform {
        let transforms = if self.contains(entity) { self.column::<Transform>() } else { None };
        let locals = self.lineage(entity).filter_map(|entity| transforms?.get(entity.index).copied());
        locals.reduce(|inner, outer| outer.then(&inner)).unwrap_or_default()
    }

    /// The frame in which the entity's own transform is measured.
    #[inline]
    pub fn parent_transform(&self, entity: Entity) -> Transform {
        self.parent(entity).map(|parent| self.global_transform(parent)).unwrap_or_default()
    }
}
