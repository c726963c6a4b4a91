//! Packs and unpacks what crosses from one world to the next: the entity `game`, and travellers.

use glam::Vec2;
use weft_content::GAME_ID;
use weft_data::components::Transform;
use weft_data::schema::{Entity, Name, Record, Value};

use super::scene::Scene;
use crate::entities::captured::{CapturedEntity, apply_captured, from_unbound, to_unbound};
use crate::entities::carried::CarriedEntities;
use crate::entities::ids::root_of;
use crate::entities::traveller::traveller_roots;
use crate::messages::queue::DelayedMessage;

impl Scene {
    /// Captures the entities at and below `roots`, except generated ones, with their delayed messages.
    fn pack(&self, roots: &[Entity]) -> CarriedEntities {
        let family = roots.iter().flat_map(|&root| self.world.subtree(root));
        let entities: Vec<_> = family.filter(|&entity| !self.world.is_generated(entity)).collect();
        let delayed = self.messages.delayed.iter().filter(|((entity, _), _)| entities.contains(entity));
        CarriedEntities {
            delayed: delayed.map(|(_, delayed)| to_unbound(&self.world, delayed)).collect(),
            entities: entities.iter().map(|&entity| CapturedEntity::new(&self.world, entity)).collect(),
            unstarted: Vec::new(),
        }
    }

    /// Schedules delayed messages that were unbound, if their recipients exist here.
    pub fn unpack_delayed(&mut self, delayed: &[Value]) {
        for delayed in delayed.iter().filter_map(|delayed| from_unbound::<DelayedMessage>(&self.world, delayed)) {
            if let Some(to) = delayed.to {
                self.messages.delayed_bytes = None;
                self.messages.delayed.insert((to, delayed.message.name.clone()), delayed);
            }
        }
    }

    /// Captures `game` and its children. Links to positional ids are cleared unless the destination is this same world.
    pub fn pack_game(&self, destination: &Name) -> CarriedEntities {
        let mut game = self.pack(&Vec::from_iter(self.world.find(GAME_ID)));
        if *destination != self.state.name {
            let carried = game.entities.iter().map(|entity| Name::from(root_of(&entity.spec.id)));
            game.renumber(&carried.map(|root| (root.clone(), root)).collect());
        }
        game
    }

    /// Takes the travellers out of this world, and `companions` as if they were travellers.
    pub fn take_travellers(&mut self, companions: &[Entity]) -> CarriedEntities {
        let roots = traveller_roots(&self.world, companions);
        for &root in &roots {
            let global = self.world.global_transform(root);
            self.world.set_parent(root, None);
            if let Some(transform) = self.world.get_mut::<Transform>(root) {
                *transform = global;
            }
        }
        let carried = self.pack(&roots);
        for root in roots {
            self.world.despawn(root);
        }
        carried
    }

    /// Moves an entity to a point of this world, where it arrives as a traveller does.
    pub fn teleport(&mut self, entity: Entity, point: Vec2) {
        let position = self.world.parent_transform(entity).unapply(point);
        if let Some(transform) = self.world.get_mut::<Transform>(entity) {
            transform.position = position;
            self.state.newcomers.extend(self.world.subtree(entity));
        }
    }

    /// Updates this world's copy of `game` and its children in place, so that handles to them stay valid.
    pub fn unpack_game(&mut self, game: &CarriedEntities) {
        let world = &mut self.world;
        for stale in world.find(GAME_ID).map(|root| world.subtree(root)).unwrap_or_default() {
            self.messages.delayed_bytes = None;
            self.messages.delayed.retain(|(entity, _), _| *entity != stale);
            if !game.entities.iter().any(|captured| Some(&captured.spec.id) == world.id(stale).as_ref()) {
                world.despawn(stale);
            }
        }
        let entities: Vec<_> = game
            .entities
            .iter()
            .map(|captured| world.find(&captured.spec.id).unwrap_or_else(|| world.spawn_as(captured.spec.id.clone())))
            .collect();
        for (entity, captured) in entities.into_iter().zip(&game.entities) {
            let present = CapturedEntity::new(world, entity).spec;
            for tag in &present.tags {
                world.untag(entity, tag);
            }
            for (name, _) in &present.components {
                world.remove_component(entity, name);
            }
            let mut captured = captured.clone();
            for (name, record) in &mut captured.spec.components {
                if let Some(own) = present.component(name) {
                    restore_links(record, own);
                }
            }
            apply_captured(world, &captured);
        }
        self.unpack_delayed(&game.delayed);
    }
}

/// Links from `game` into a paused world are dead in an overlay. This restores them in `returned` from `own`, the
/// paused world's copy.
fn restore_links(returned: &mut Record, own: &Record) {
    fn restore(returned: &mut Value, own: &Value) {
        match (returned, own) {
            (Value::Link(id), Value::Link(own_id)) if id.is_empty() => id.clone_from(own_id),
            (Value::Record(returned), Value::Record(own)) => restore_links(returned, own),
            (Value::List(returned), Value::List(own)) if returned.len() >= own.len() => {
                for (returned, own) in returned.items_mut().iter_mut().zip(own.iter()) {
                    restore(returned, own);
                }
            }
            _ => {}
        }
    }
    for (name, own) in own.iter().filter(|(_, own)| own.any_reference(&mut |_| true)) {
        if let Some(returned) = returned.get_mut(name) {
            restore(returned, own);
        }
    }
}
