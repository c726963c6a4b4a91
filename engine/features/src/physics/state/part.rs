//! What a spatial query finds, and how a collider of the solver leads back to its entity.

use glam::Vec2;
use rapier2d::prelude::Pose;
use weft_data::ecs::SparseSet;

use super::proxy::ColliderProxy;
use crate::physics::shape::PosedShape;

/// What a query finds: a collider, or one convex piece of tiles. The proxy of a piece is that of its surface.
#[derive(Clone, Copy)]
pub(crate) struct ColliderPart<'a> {
    pub proxy: &'a ColliderProxy,
    pub posed: PosedShape<'a>,
    /// For a piece of tiles, its centre in the layer.
    pub tile_center: Option<Vec2>,
}

/// Packs Rapier's user data for a collider: the index of the entity, and for a piece of tiles its centre.
pub(crate) fn user_data(index: u32, tile_center: Option<Vec2>) -> u128 {
    let tile = tile_center
        .map_or(0, |center| TILE_BIT | u128::from(center.x.to_bits()) << 64 | u128::from(center.y.to_bits()) << 96);
    u128::from(index) | tile
}

const TILE_BIT: u128 = 1 << 32;

impl<'a> ColliderPart<'a> {
    /// The part for one of the solver's colliders, found by its user data.
    pub fn of(proxies: &'a SparseSet<ColliderProxy>, collider: &'a rapier2d::prelude::Collider) -> Option<Self> {
        let data = collider.user_data;
        let tile_center =
            (data & TILE_BIT != 0).then(|| [64, 96].map(|shift| f32::from_bits((data >> shift) as u32)).into());
        Some(Self { proxy: proxies.get(data as u32)?, posed: PosedShape::of(collider), tile_center })
    }

    pub fn is_tile(self) -> bool {
        self.tile_center.is_some()
    }

    pub fn shifted(self, shift: Vec2) -> Self {
        Self { posed: self.posed.shifted(shift), ..self }
    }

    pub fn moved(self, by: Pose) -> Self {
        Self { posed: PosedShape { pose: by * self.posed.pose, ..self.posed }, ..self }
    }

    /// The side from which a one-way platform blocks.
    pub fn top(self) -> Vec2 {
        self.posed.pose.rotation * Vec2::NEG_Y
    }

    /// The velocity of a belt's surface relative to the part, at a side with this normal.
    pub fn surface_velocity(self, normal: Vec2) -> Vec2 {
        let speed = self.proxy.collider.surface_speed * self.proxy.frame.scale.x.signum();
        (self.posed.pose.rotation * Vec2::new(speed, 0.0)).reject_from_normalized(normal)
    }

    /// Whether the part blocks a contact with this normal. A one-way platform blocks only from its top.
    pub fn blocks_toward(self, normal: Vec2) -> bool {
        !self.proxy.is_one_way() || normal.dot(self.top()) > 0.01
    }
}
