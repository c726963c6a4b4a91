//! The physics state of one world: the solver, the spatial index, and a proxy of each component.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use rapier2d::prelude::RigidBody;
use serde::{Deserialize, Serialize};
use weft_data::ecs::{BitSet, SparseSet};
use weft_data::schema::{Entity, Name};

use super::components::BodyKind;
use super::state::{BodyProxy, Carriers, ColliderProxy, JointProxy, Projectiles, Solver, Touches, find_proxy};
use super::tiles::TileLayers;

/// The physics of one world, as a resource. It answers ray casts and overlap queries through
/// [`SpatialIndex`](weft_sim::SpatialIndex).
///
/// Maps and sets are keyed by entity index, unless their key's type says otherwise. Saved games hold this type in
/// postcard form, so the order of fields, here and in every type inside, is part of the save format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Space {
    pub(crate) solver: Solver,
    pub(crate) bodies: SparseSet<BodyProxy>,
    pub(crate) colliders: SparseSet<ColliderProxy>,
    pub(crate) joints: BTreeMap<u32, JointProxy>,
    pub(crate) carriers: Carriers,
    pub(crate) projectiles: Projectiles,
    pub(crate) tiles: TileLayers,
    pub(crate) touches: Touches,
    /// The one-way colliders.
    pub(crate) one_way: BitSet,
    /// Unmoving sensors with a `damager` that were spawned or enabled during play, such as blasts. They also touch
    /// scenery.
    pub(crate) damage_sensors: BitSet,
    /// Colliders whose touches must be rechecked although no body moves them: new colliders, teleported colliders, and
    /// colliders beside a changed tile.
    pub(crate) displaced: Vec<u32>,
    /// The bodies that may be inside tiles.
    pub(crate) embedded: BTreeMap<u32, Embedding>,
    /// Characters that were sent `squeezed` and are not free yet.
    pub(crate) squeezed: BTreeSet<Entity>,
    /// Bodies other than characters that kinematic scenery presses against a wall.
    pub(crate) crushed: BTreeSet<Entity>,
    /// The collision layers after `default`, in the order of their bits.
    pub(crate) collision_layers: Vec<Name>,
}

/// How a body may have come to be inside tiles.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Embedding {
    /// The body grew, was pressed, or had tiles put on it. It may not escape through a wall that was there before.
    Pressed,
    /// The body could not escape in the last step, so no layer that it is in counts as newly placed.
    Trapped,
    /// The body is new or was teleported, so it may escape to either side of a wall.
    Arrived,
}

impl Space {
    pub(crate) fn proxy_of(&self, entity: Entity) -> Option<&ColliderProxy> {
        find_proxy(&self.colliders, entity)
    }

    /// The solver's body that moves a collider: its carrier, or else its owner.
    pub(crate) fn rigid_body_of(&self, proxy: &ColliderProxy) -> Option<&RigidBody> {
        self.solver.colliders[proxy.handle].parent().map(|body| &self.solver.bodies[body])
    }

    pub(crate) fn is_dynamic(&self, proxy: &ColliderProxy) -> bool {
        proxy.owner.is_some_and(|(_, body)| self.solver.bodies[body].is_dynamic())
    }

    /// Whether nothing moves the collider in this step.
    pub(crate) fn is_still(&self, proxy: &ColliderProxy) -> bool {
        self.rigid_body_of(proxy).is_none_or(|body| body.is_fixed() || body.is_kinematic() && !body.is_moving())
    }

    pub(crate) fn velocity_at(&self, proxy: &ColliderProxy, point: Vec2) -> Vec2 {
        self.rigid_body_of(proxy)
            .filter(|body| !body.is_fixed())
            .map_or(Vec2::ZERO, |body| body.velocity_at_point(point))
    }

    /// Whether a collider can move, unlike scenery.
    pub(crate) fn is_mobile(&self, proxy: &ColliderProxy) -> bool {
        let body = proxy.owner.and_then(|(owner, _)| self.bodies.get(owner.index));
        proxy.has_moved || body.is_some_and(|owner| owner.body.kind != BodyKind::Static)
    }

    /// Has the next step check whether a body is inside tiles.
    pub(crate) fn mark_embedded(&mut self, body: Entity, embedding: Embedding) {
        let known = self.embedded.entry(body.index).or_insert(embedding);
        *known = embedding.max(*known);
    }

    /// Copies each layer's pose from its surfaces in the solver. Call this after a surface may have moved.
    pub(crate) fn update_tile_layer_poses(&mut self) {
        for layer in self.tiles.0.values_mut() {
            if let Some(proxy) = layer.surfaces.iter().find_map(|&surface| find_proxy(&self.colliders, surface)) {
                layer.pose = *self.solver.colliders[proxy.handle].position();
            }
        }
    }

    /// Has a layer's chunks loaded again. Call this after a change to a surface's collider that its pieces do not
    /// inherit.
    pub(crate) fn reload_surface(&mut self, surface: Entity) {
        if let Some(layer) = self.tiles.of_surface_mut(surface) {
            layer.reload_all(&mut self.solver);
        }
    }
}
