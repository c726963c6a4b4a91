//! Keeps the entities that are lent to a guest where the guest has moved them, unless the host has corrected that.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::ecs::World;
use weft_data::schema::Entity;
use weft_features::physics::{Authority, Body, Platformer, whole_of};

use crate::replica::slot_of;
use crate::wire::{MOST_PLACES, Place};

/// A lent entity before updates are applied.
pub(crate) struct Stance {
    entity: Entity,
    corrections: i64,
    frame: Transform,
    position: Vec2,
    /// What it stands on, and where that is.
    ground: Option<(Entity, Vec2)>,
}

/// On a guest only what is lent has a body.
pub(crate) fn stances(world: &World) -> Vec<Stance> {
    let stance = |(entity, (authority, _, transform)): (Entity, (&Authority, &Body, &Transform))| Stance {
        entity,
        corrections: authority.corrections,
        frame: world.parent_transform(entity),
        position: transform.position,
        ground: world
            .get::<Platformer>(entity)
            .and_then(|hero| hero.ground)
            .filter(|ground| world.contains(*ground))
            .map(|ground| (whole_of(world, ground), world.global_transform(ground).position)),
    };
    world.iter::<(&Authority, &Body, &Transform)>().map(stance).collect()
}

impl Stance {
    pub fn restore(&self, world: &mut World) -> Option<()> {
        let (authority, frame) = (world.get::<Authority>(self.entity)?.clone(), world.parent_transform(self.entity));
        let body = world.get_mut::<Body>(self.entity)?;
        let position = if authority.corrections == self.corrections {
            // A lift is scenery here, and carries no one by itself.
            let ground = self.ground.filter(|(ground, _)| world.contains(*ground));
            let carried =
                ground.map_or(Vec2::ZERO, |(ground, before)| world.global_transform(ground).position - before);
            if frame == self.frame && carried == Vec2::ZERO {
                self.position
            } else {
                frame.unapply(self.frame.apply(self.position) + carried)
            }
        } else {
            body.velocity = authority.velocity;
            frame.unapply(authority.place)
        };
        world.get_mut::<Transform>(self.entity).map(|transform| transform.position = position)
    }
}

pub(crate) fn places(world: &World) -> Vec<Place> {
    let place = |stance: Stance| {
        let ground = stance.ground.and_then(|(ground, position)| Some((slot_of(world, ground)?, position)));
        let position = stance.frame.apply(stance.position) - ground.map_or(Vec2::ZERO, |(_, position)| position);
        let (slot, ground) = (slot_of(world, stance.entity)?, ground.map(|(slot, _)| slot));
        position.is_finite().then_some(Place { slot, corrections: stance.corrections, ground, position })
    };
    stances(world).into_iter().filter_map(place).take(MOST_PLACES).collect()
}
