//! A guest's copy of the host's worlds, built from its own content and the updates.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_content::{EntitySpec, File};
use weft_data::components::Transform;
use weft_data::ecs::World;
use weft_data::schema::{Component, Entity, Name, Schema, Value};
use weft_sim::{Game, Origin, Program, Sources, TALLEST_STACK, glided};

use crate::policy::{baseline, is_local, stays_as_authored};
use crate::wire::{News, PartNews, Update, Whole, WorldNews};

/// From the bottom up.
#[derive(Default)]
pub(crate) struct Replica(Vec<WorldReplica>);

#[derive(Default)]
struct WorldReplica {
    epoch: u64,
    /// By the host's slot.
    shadows: BTreeMap<u32, Shadow>,
    /// The fields that hold links. What one points at may come into sight later.
    links: BTreeMap<(u32, Name, Name), Value>,
}

/// One of the host's entities, here.
struct Shadow {
    entity: Entity,
    generation: u32,
    authored: EntitySpec,
}

/// Where an entity is here, and which of the host's slots it is in.
#[derive(Clone, Copy, Default)]
struct Slot(u32);

impl Replica {
    /// `None` if the update makes no sense.
    pub fn apply(&mut self, update: &Update, game: &mut Game) -> Option<()> {
        if !update.files.is_empty() {
            let mut files = game.program().game_files();
            for (path, bytes) in &update.files {
                match bytes {
                    Some(bytes) => files.insert(File::new(path, bytes)),
                    None => files.remove(path),
                }
            }
            game.restart_replica(&Some(game.program().reload(&files)).filter(|program| !program.has_errors())?);
            let paths: Vec<_> = update.files.iter().map(|(path, _)| path.as_str()).collect();
            game.outbox_mut().log.push(format!("reloaded {} from the host", paths.join(", ")));
            self.0.clear();
        }
        if !(1..=TALLEST_STACK + 1).contains(&update.stack.len()) {
            return None;
        }
        let kept = self.0.iter().zip(&update.stack).take_while(|(known, news)| known.epoch == news.epoch).count();
        let new = &update.stack[kept..];
        game.restack_replica(
            kept,
            &new.iter().map(|news| news.name.clone()).collect::<Option<Vec<_>>>()?,
            update.has_ended,
        );
        self.0.truncate(kept);
        self.0.extend(new.iter().map(|news| WorldReplica { epoch: news.epoch, ..WorldReplica::default() }));
        let program = game.program().clone();
        let mut worlds = self.0.iter_mut().zip(&update.stack).zip(game.worlds_mut());
        worlds.try_for_each(|((replica, news), world)| replica.apply(news, world, &program))?;
        drop(worlds);
        game.apply_settings();
        Some(())
    }

    /// Moves things a part of the way to where a later update has them, when those between were lost.
    pub fn approach(&self, update: &Update, part: f32, game: &mut Game) {
        let top = self.0.last().zip(update.stack.last()).filter(|(known, news)| known.epoch == news.epoch);
        let Some(((replica, news), (place, _))) = top.zip(game.program().schemas.numbered(Transform::NAME)) else {
            return;
        };
        for (slot, news) in &news.entities {
            let (News::Fields(parts), Some(shadow)) = (news, replica.shadows.get(slot)) else { continue };
            let Some(transform) = game.world_mut().get_mut::<Transform>(shadow.entity) else { continue };
            let mut goal = *transform;
            for (field, flat) in parts.iter().filter(|part| part.schema as usize == place).flat_map(|part| &part.fields)
            {
                goal.set_field(*field as usize, &flat.value(&Value::Null).unwrap_or_default());
            }
            let Some(between) =
                glided(transform, &goal, part).filter(|pose| (pose.position * pose.rotation).is_finite())
            else {
                continue;
            };
            // What does not move must not be rounded, since nothing would set it right again.
            if goal.position != transform.position {
                transform.position = between.position;
            }
            transform.rotation = between.rotation;
        }
    }

    pub fn epoch(&self) -> u64 {
        self.0.last().map_or(0, |top| top.epoch)
    }
}

/// The entity's slot on the host.
pub(crate) fn slot_of(world: &World, entity: Entity) -> Option<u32> {
    world.get::<Slot>(entity).map(|slot| slot.0)
}

impl WorldReplica {
    fn apply(&mut self, news: &WorldNews, world: &mut World, program: &Program) -> Option<()> {
        let wholes = || {
            news.entities
                .iter()
                .filter_map(|(slot, news)| if let News::Whole(whole) = news { Some((*slot, &**whole)) } else { None })
        };
        // What stays is cut loose first, or it would go with a parent that does not.
        for (slot, whole) in wholes() {
            let Some(shadow) = self.shadows.get(&slot) else { continue };
            let parent = whole.parent.and_then(|parent| self.shadows.get(&parent)).map(|parent| parent.entity);
            if world.parent(shadow.entity) != parent {
                world.set_parent(shadow.entity, None);
            }
        }
        for (slot, news) in &news.entities {
            let stays = |shadow: &Shadow| match news {
                News::Gone => false,
                News::Whole(whole) => whole.generation == shadow.generation,
                News::Fields(_) => true,
            };
            if let Some(shadow) = self.shadows.get(slot).filter(|shadow| !stays(shadow)) {
                world.despawn(shadow.entity);
                self.shadows.remove(slot);
            }
        }
        let mut sources = Sources::new(program);
        wholes().for_each(|(slot, whole)| self.make(slot, whole, world, program, &mut sources));
        self.links.retain(|(slot, ..), _| self.shadows.contains_key(slot));
        for (slot, news) in &news.entities {
            match news {
                News::Gone => {}
                News::Whole(whole) => self.reshape(*slot, whole, world, program)?,
                News::Fields(parts) => parts.iter().try_for_each(|part| self.write(*slot, part, world, program))?,
            }
        }
        if wholes().next().is_some() {
            for ((slot, component, field), value) in &self.links {
                world.set_field(self.shadows.get(slot)?.entity, component, field, value);
            }
        }
        Some(())
    }

    /// Makes the entity unless it is there, with what it has that is never told.
    fn make(&mut self, slot: u32, whole: &Whole, world: &mut World, program: &Program, sources: &mut Sources<'_>) {
        if self.shadows.get(&slot).is_some_and(|shadow| world.contains(shadow.entity)) {
            return;
        }
        let ((place, authored), entity) =
            (sources.find(&whole.home, &whole.id).unwrap_or_default(), world.spawn_as(whole.id.clone()));
        world.insert(entity, Origin::new(&authored, &whole.home, place));
        world.insert(entity, Slot(slot));
        for (name, record) in &authored.components {
            if program.schemas.get(name).is_some_and(|schema| stays_as_authored(&whole.id, schema)) {
                world.insert_component(entity, name, record);
            }
        }
        self.shadows.insert(slot, Shadow { entity, generation: whole.generation, authored });
    }

    fn reshape(&mut self, slot: u32, whole: &Whole, world: &mut World, program: &Program) -> Option<()> {
        let entity = self.shadows.get(&slot)?.entity;
        world.set_parent(entity, whole.parent.and_then(|parent| self.shadows.get(&parent)).map(|parent| parent.entity));
        Vec::from_iter(world.tags(entity).cloned()).iter().for_each(|tag| world.untag(entity, tag));
        whole.tags.iter().for_each(|tag| world.tag(entity, tag));

        let schemas: Vec<_> =
            whole.parts.iter().map(|part| program.schemas.at(part.schema as usize)).collect::<Option<_>>()?;
        let is_stale = |held: &&Arc<Schema>| {
            !stays_as_authored(&whole.id, held) && schemas.iter().all(|told| told.name != held.name)
        };
        Vec::from_iter(world.schemas_of(entity).filter(is_stale).cloned())
            .iter()
            .for_each(|held| _ = world.remove_component(entity, &held.name));
        self.links
            .extract_if((slot, Name::default(), Name::default()).., |(owner, ..), _| *owner == slot)
            .for_each(drop);
        for (part, schema) in whole.parts.iter().zip(schemas) {
            let (mut record, present) =
                (baseline(&self.shadows.get(&slot)?.authored, schema), world.component(entity, &schema.name));
            for field in &schema.fields {
                let value = record.get_mut(&field.name)?;
                if let Some(own) =
                    present.as_ref().filter(|_| is_local(schema, field)).and_then(|present| present.get(&field.name))
                {
                    value.clone_from(own);
                } else if value.any_reference(&mut |_| true) {
                    self.links.insert((slot, schema.name.clone(), field.name.clone()), value.clone());
                }
            }
            world.insert_component(entity, &schema.name, &record);
            self.write(slot, part, world, program)?;
        }
        Some(())
    }

    fn write(&mut self, slot: u32, part: &PartNews, world: &mut World, program: &Program) -> Option<()> {
        let (shadow, schema) = (self.shadows.get(&slot)?, program.schemas.at(part.schema as usize)?);
        for (place, flat) in &part.fields {
            let field = schema.fields.get(*place as usize)?;
            let authored = shadow.authored.component(&schema.name).and_then(|record| record.get(&field.name));
            let (value, key) =
                (flat.value(authored.unwrap_or(&field.default))?, (slot, schema.name.clone(), field.name.clone()));
            world.set_field(shadow.entity, &schema.name, &field.name, &value);
            if value.any_reference(&mut |_| true) {
                self.links.insert(key, value)
            } else {
                self.links.remove(&key)
            };
        }
        Some(())
    }
}
