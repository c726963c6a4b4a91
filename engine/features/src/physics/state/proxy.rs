//! Proxies: the copy of each component that the solver was last given, with its handle there. Comparing a component
//! with its proxy shows what was edited.

use std::sync::Arc;

use rapier2d::prelude::{
    ActiveCollisionTypes, ActiveHooks, CoefficientCombineRule, ColliderBuilder, ColliderHandle, ImpulseJointHandle,
    InteractionGroups, Pose, RigidBodyHandle, SharedShape,
};
use serde::{Deserialize, Serialize};
use weft_data::components::Transform;
use weft_data::ecs::SparseSet;
use weft_data::schema::Entity;

use crate::physics::components::{Body, Collider, Joint};
use crate::physics::shape::pose_of;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct BodyProxy {
    pub entity: Entity,
    pub handle: RigidBodyHandle,
    pub body: Body,
    pub global: Transform,
    pub is_character: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ColliderProxy {
    pub entity: Entity,
    /// For a projectile or a surface, the solver's collider is disabled.
    pub handle: ColliderHandle,
    /// Shared, since a snapshot copies every proxy.
    pub collider: Arc<Collider>,
    pub groups: InteractionGroups,
    /// The body that the collider belongs to.
    pub owner: Option<(Entity, RigidBodyHandle)>,
    /// Relative to the owner, or else to the world; the scale is always the global one.
    pub frame: Transform,
    pub is_character: bool,
    /// The entity stands for the tiles of one kind in its parent's layer, and collides with their shapes instead of its
    /// own.
    pub is_surface: bool,
    /// The collider's transform has changed, so it does not count as scenery even with no moving body.
    pub has_moved: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct JointProxy {
    pub entity: Entity,
    pub handle: ImpulseJointHandle,
    pub joint: Joint,
    pub bodies: [RigidBodyHandle; 2],
}

impl ColliderProxy {
    /// Whether two colliders belong to different bodies and accept each other's layers.
    pub fn can_meet(&self, other: &Self) -> bool {
        self.entity != other.entity
            && (self.owner.is_none() || self.owner != other.owner)
            && self.groups.test(other.groups)
    }

    /// Whether `other` is solid and can meet this collider.
    pub fn can_hit(&self, other: &Self) -> bool {
        !other.collider.sensor && self.can_meet(other)
    }

    /// Whether a platformer can climb the collider.
    pub fn is_ladder(&self) -> bool {
        self.collider.climbable && self.collider.sensor
    }

    /// Whether the collider blocks only from above, as a ladder's top does for a platformer.
    pub fn is_one_way(&self) -> bool {
        self.collider.one_way || self.is_ladder()
    }

    /// The collider's pose relative to its owner, or with no owner to the world.
    pub fn local_pose(&self) -> Pose {
        pose_of(&Transform { position: self.frame.apply(self.collider.offset), ..self.frame })
    }

    /// Starts a collider of the solver with this proxy's material and layers.
    pub fn builder(&self, shape: SharedShape) -> ColliderBuilder {
        let collider = &*self.collider;
        let mut hooks = ActiveHooks::empty();
        // A character is filtered too, since it needs its exact contacts in each step.
        hooks.set(ActiveHooks::FILTER_CONTACT_PAIRS, collider.one_way || self.is_character);
        hooks.set(ActiveHooks::MODIFY_SOLVER_CONTACTS, collider.surface_speed != 0.0);
        ColliderBuilder::new(shape)
            .sensor(collider.sensor)
            .density(collider.density)
            // A character's traction comes from its acceleration; friction would make it stick to walls.
            .friction(if self.is_character { 0.0 } else { collider.friction })
            .friction_combine_rule(CoefficientCombineRule::Min)
            .restitution(collider.restitution)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .collision_groups(self.groups)
            .active_hooks(hooks)
            // The `touches` module finds what a sensor touches, along its whole path.
            .active_collision_types(if collider.sensor {
                ActiveCollisionTypes::empty()
            } else {
                ActiveCollisionTypes::default()
            })
    }
}

/// Looks up an entity's proxy. Unlike `get`, it skips the proxy of a despawned entity that had the same index.
pub(crate) fn find_proxy(proxies: &SparseSet<ColliderProxy>, entity: Entity) -> Option<&ColliderProxy> {
    proxies.get(entity.index).filter(|proxy| proxy.entity == entity)
}
