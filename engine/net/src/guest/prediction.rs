//! Client-side prediction. A guest moves the entities that it has authority over at once, and keeps them where it moved
//! them through the host's updates, unless an update brings a correction.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::ecs::World;
use weft_data::schema::Entity;
use weft_features::physics::{Authority, Body, Platformer, layer_or_self};

use super::replica::host_index;
use crate::protocol::messages::{MAX_POSITIONS, PredictedPosition};

/// A predicted entity's state before updates are applied.
pub(super) struct Prediction {
    entity: Entity,
    corrections: i64,
    parent_transform: Transform,
    local_position: Vec2,
    /// The entity that it stands on, and that entity's position in the world.
    ground: Option<(Entity, Vec2)>,
}

/// The state of each predicted entity. On a guest no other entity has a `Body`.
pub(super) fn predictions(world: &World) -> Vec<Prediction> {
    let prediction = |(entity, (authority, _, transform)): (Entity, (&Authority, &Body, &Transform))| Prediction {
        entity,
        corrections: authority.corrections,
        parent_transform: world.parent_transform(entity),
        local_position: transform.position,
        ground: world
            .get::<Platformer>(entity)
            .and_then(|platformer| platformer.ground)
            .filter(|ground| world.contains(*ground))
            .map(|ground| (layer_or_self(world, ground), world.global_transform(ground).position)),
    };
    world.iter::<(&Authority, &Body, &Transform)>().map(prediction).collect()
}

/// The positions for the guest's next report.
pub(super) fn predicted_positions(world: &World) -> Vec<PredictedPosition> {
    predictions(world).iter().filter_map(|prediction| prediction.to_message(world)).take(MAX_POSITIONS).collect()
}

impl Prediction {
    /// After updates were applied, puts the entity back at its predicted position, or at the host's correction if a new
    /// one came.
    pub fn reconcile(&self, world: &mut World) {
        let Some(authority) = world.get::<Authority>(self.entity).cloned() else { return };
        let parent_transform = world.parent_transform(self.entity);
        let Some(body) = world.get_mut::<Body>(self.entity) else { return };
        let position = if authority.corrections == self.corrections {
            // A moving platform is static on a guest, so physics does not carry its rider.
            let ground = self.ground.filter(|(ground, _)| world.contains(*ground));
            let carried =
                ground.map_or(Vec2::ZERO, |(ground, before)| world.global_transform(ground).position - before);
            if parent_transform == self.parent_transform && carried == Vec2::ZERO {
                self.local_position
            } else {
                parent_transform.unapply(self.parent_transform.apply(self.local_position) + carried)
            }
        } else {
            body.velocity = authority.velocity;
            parent_transform.unapply(authority.position)
        };
        if let Some(transform) = world.get_mut::<Transform>(self.entity) {
            transform.position = position;
        }
    }

    fn to_message(&self, world: &World) -> Option<PredictedPosition> {
        let ground = self.ground.and_then(|(ground, position)| Some((host_index(world, ground)?, position)));
        let origin = ground.map_or(Vec2::ZERO, |(_, position)| position);
        let position = self.parent_transform.apply(self.local_position) - origin;
        position.is_finite().then_some(PredictedPosition {
            entity: host_index(world, self.entity)?,
            corrections: self.corrections,
            ground: ground.map(|(index, _)| index),
            position,
        })
    }
}
