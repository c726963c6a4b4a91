//! A guest's copy of the host's worlds, built from its own content and the host's updates.
//! A function here that returns `Option<()>` gives `None` for a malformed update.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_content::{EntitySpec, ProjectFile};
use weft_data::components::Transform;
use weft_data::ecs::World;
use weft_data::schema::{Component, Entity, Name, Schema, Value};
use weft_sim::{Game, MAX_PAUSED_WORLDS, Origin, Program, SourceCache, interpolate};

use crate::protocol::messages::{ComponentDelta, DeltaUpdate, EntityChange, FullEntity, WorldDelta};
use crate::protocol::policy::{authored_values, is_local, stays_as_authored};

#[derive(Default)]
pub(super) struct GameReplica {
    /// The stack of worlds, from the bottom up.
    worlds: Vec<WorldReplica>,
}

#[derive(Default)]
struct WorldReplica {
    epoch: u64,
    /// By the entity's index on the host.
    proxies: BTreeMap<u32, EntityProxy>,
    /// The values that hold links, by host index, component and field. They are written again whenever entities
    /// arrive, since a link's target may enter the interest set later than the link.
    links: BTreeMap<(u32, Name, Name), Value>,
}

/// The local entity that stands for one of the host's.
struct EntityProxy {
    entity: Entity,
    host_generation: u32,
    authored: EntitySpec,
}

/// A component of each proxy: the index of its entity on the host.
#[derive(Clone, Copy, Default)]
struct HostIndex(u32);

pub(super) fn host_index(world: &World, entity: Entity) -> Option<u32> {
    world.get::<HostIndex>(entity).map(|index| index.0)
}

impl GameReplica {
    pub fn top_epoch(&self) -> u64 {
        self.worlds.last().map_or(0, |top| top.epoch)
    }

    pub fn apply(&mut self, update: &DeltaUpdate, game: &mut Game) -> Option<()> {
        if !update.files.is_empty() {
            self.reload(&update.files, game)?;
        }
        if !(1..=MAX_PAUSED_WORLDS + 1).contains(&update.worlds.len()) {
            return None;
        }
        let kept = self.worlds.iter().zip(&update.worlds).take_while(|(own, delta)| own.epoch == delta.epoch).count();
        let new_worlds = &update.worlds[kept..];
        let new_names: Vec<_> = new_worlds.iter().map(|delta| delta.name.clone()).collect::<Option<_>>()?;
        game.restack_replica(kept, &new_names, update.has_ended);
        self.worlds.truncate(kept);
        self.worlds
            .extend(new_worlds.iter().map(|delta| WorldReplica { epoch: delta.epoch, ..WorldReplica::default() }));

        let program = game.program().clone();
        for ((replica, delta), world) in self.worlds.iter_mut().zip(&update.worlds).zip(game.worlds_mut()) {
            replica.apply(delta, world, &program)?;
        }
        game.apply_settings();
        Some(())
    }

    /// Restarts the game with the host's changed files. The rest of the same update fills its worlds again.
    fn reload(&mut self, changed_files: &[(Name, Option<Vec<u8>>)], game: &mut Game) -> Option<()> {
        let mut files = game.program().game_files();
        for (path, bytes) in changed_files {
            match bytes {
                Some(bytes) => files.insert(ProjectFile::new(path, bytes)),
                None => files.remove(path),
            }
        }
        let program = game.program().reload(&files);
        if program.has_errors() {
            return None;
        }
        game.restart_replica(&program);
        let paths: Vec<_> = changed_files.iter().map(|(path, _)| path.as_str()).collect();
        game.outbox_mut().log.push(format!("reloaded {} from the host", paths.join(", ")));
        self.worlds.clear();
        Some(())
    }

    /// Moves the top world's entities by `fraction` of the way to their transforms in a later update, to hide the loss
    /// of the updates before it.
    pub fn interpolate_toward(&self, update: &DeltaUpdate, fraction: f32, game: &mut Game) {
        let (Some(replica), Some(world_delta)) = (self.worlds.last(), update.worlds.last()) else { return };
        let Some((transform_index, _)) = game.program().schemas.get_full(Transform::NAME) else { return };
        if replica.epoch != world_delta.epoch {
            return;
        }
        for (index, delta) in &world_delta.entities {
            let (EntityChange::Fields(components), Some(proxy)) = (delta, replica.proxies.get(index)) else { continue };
            let Some(transform) = game.world_mut().get_mut::<Transform>(proxy.entity) else { continue };
            let mut target = *transform;
            for component in components.iter().filter(|component| component.schema_index as usize == transform_index) {
                for (field, value) in &component.fields {
                    target.set_field(*field as usize, &value.to_value(&Value::Null).unwrap_or_default());
                }
            }
            if let Some(between) = interpolate(transform, &target, fraction)
                && (between.position * between.rotation).is_finite()
            {
                // A position that does not change must not be rounded, since no update would correct it.
                if target.position != transform.position {
                    transform.position = between.position;
                }
                transform.rotation = between.rotation;
            }
        }
    }
}

impl WorldReplica {
    fn apply(&mut self, delta: &WorldDelta, world: &mut World, program: &Program) -> Option<()> {
        let full_entities = || {
            delta.entities.iter().filter_map(|(index, delta)| match delta {
                EntityChange::Full(full) => Some((*index, &**full)),
                _ => None,
            })
        };
        // An entity that changes its parent is detached first, or it would be despawned with its old parent.
        for (index, full) in full_entities() {
            if let Some(proxy) = self.proxies.get(&index)
                && world.parent(proxy.entity) != self.parent_of(full)
            {
                world.set_parent(proxy.entity, None);
            }
        }
        self.despawn_removed(delta, world);
        // All entities are spawned before any is filled, so that parents and links can be resolved.
        let mut sources = SourceCache::new(program);
        for (index, full) in full_entities() {
            self.ensure_proxy(index, full, world, program, &mut sources);
        }
        self.links.retain(|(index, ..), _| self.proxies.contains_key(index));
        for (index, delta) in &delta.entities {
            match delta {
                EntityChange::Removed => {}
                EntityChange::Full(full) => self.apply_full(*index, full, world, program)?,
                EntityChange::Fields(components) => {
                    for component in components {
                        self.apply_fields(*index, component, world, program)?;
                    }
                }
            }
        }
        if full_entities().next().is_some() {
            for ((index, component, field), value) in &self.links {
                world.set_field(self.proxies.get(index)?.entity, component, field, value);
            }
        }
        Some(())
    }

    fn parent_of(&self, full: &FullEntity) -> Option<Entity> {
        Some(self.proxies.get(&full.parent?)?.entity)
    }

    /// Despawns the proxies whose entities were removed, or whose indices the host has reused.
    fn despawn_removed(&mut self, delta: &WorldDelta, world: &mut World) {
        for (index, delta) in &delta.entities {
            let Some(proxy) = self.proxies.get(index) else { continue };
            let is_removed = match delta {
                EntityChange::Removed => true,
                EntityChange::Full(full) => full.generation != proxy.host_generation,
                EntityChange::Fields(_) => false,
            };
            if is_removed {
                world.despawn(proxy.entity);
                self.proxies.remove(index);
            }
        }
    }

    /// Spawns the entity's proxy unless there is one, with the authored components that are never replicated.
    fn ensure_proxy(
        &mut self,
        index: u32,
        full: &FullEntity,
        world: &mut World,
        program: &Program,
        sources: &mut SourceCache<'_>,
    ) {
        if self.proxies.get(&index).is_some_and(|proxy| world.contains(proxy.entity)) {
            return;
        }
        let (rank, authored) = sources.find(&full.source, &full.id).unwrap_or_default();
        let entity = world.spawn_as(full.id.clone());
        world.insert(entity, Origin::new(&authored, &full.source, rank));
        world.insert(entity, HostIndex(index));
        for (name, record) in &authored.components {
            if program.schemas.get(name).is_some_and(|schema| stays_as_authored(&full.id, schema)) {
                world.insert_component(entity, name, record);
            }
        }
        self.proxies.insert(index, EntityProxy { entity, host_generation: full.generation, authored });
    }

    /// Replaces the proxy's parent, tags and replicated components. Local fields keep their values.
    fn apply_full(&mut self, index: u32, full: &FullEntity, world: &mut World, program: &Program) -> Option<()> {
        let entity = self.proxies.get(&index)?.entity;
        world.set_parent(entity, self.parent_of(full));
        let old_tags: Vec<_> = world.tags(entity).cloned().collect();
        for tag in &old_tags {
            world.untag(entity, tag);
        }
        for tag in &full.tags {
            world.tag(entity, tag);
        }

        let schemas: Vec<_> = full
            .components
            .iter()
            .map(|delta| program.schemas.at(delta.schema_index as usize))
            .collect::<Option<_>>()?;
        let is_removed = |held: &&Arc<Schema>| {
            !stays_as_authored(&full.id, held) && schemas.iter().all(|sent| sent.name != held.name)
        };
        let removed: Vec<_> = world.schemas_of(entity).filter(is_removed).cloned().collect();
        for schema in removed {
            world.remove_component(entity, &schema.name);
        }
        let first_link = (index, Name::default(), Name::default());
        self.links.extract_if(first_link.., |(owner, ..), _| *owner == index).for_each(drop);

        for (delta, schema) in full.components.iter().zip(schemas) {
            let mut record = authored_values(&self.proxies.get(&index)?.authored, schema);
            let current = world.component(entity, &schema.name);
            for field in &schema.fields {
                let value = record.get_mut(&field.name)?;
                if is_local(schema, field)
                    && let Some(own) = current.as_ref().and_then(|current| current.get(&field.name))
                {
                    value.clone_from(own);
                } else if has_links(value) {
                    self.links.insert((index, schema.name.clone(), field.name.clone()), value.clone());
                }
            }
            world.insert_component(entity, &schema.name, &record);
            self.apply_fields(index, delta, world, program)?;
        }
        Some(())
    }

    fn apply_fields(&mut self, index: u32, delta: &ComponentDelta, world: &mut World, program: &Program) -> Option<()> {
        let proxy = self.proxies.get(&index)?;
        let schema = program.schemas.at(delta.schema_index as usize)?;
        for (field_index, value) in &delta.fields {
            let field = schema.fields.get(*field_index as usize)?;
            let authored = proxy.authored.component(&schema.name).and_then(|record| record.get(&field.name));
            let value = value.to_value(authored.unwrap_or(&field.default))?;
            world.set_field(proxy.entity, &schema.name, &field.name, &value);
            let key = (index, schema.name.clone(), field.name.clone());
            if has_links(&value) {
                self.links.insert(key, value);
            } else {
                self.links.remove(&key);
            }
        }
        Some(())
    }
}

fn has_links(value: &Value) -> bool {
    value.any_reference(&mut |_| true)
}
