//! Builds one running world from a saved one: its entities, its systems' resources, and its undelivered messages.

use std::collections::BTreeSet;
use std::sync::Arc;

use weft_content::GAME_ID;
use weft_data::ecs::World;
use weft_data::schema::{Name, Value};

use super::entities::{EntityGroup, RebuiltEntities};
use crate::entities::captured::{CapturedEntity, apply_captured, from_unbound};
use crate::entities::carried::CarriedEntities;
use crate::entities::ids::{is_generated, root_of, visit_links};
use crate::entities::spawn::spawn_specs;
use crate::plugins::types::{Program, RegisteredSystem};
use crate::save::format::document::{SavedScene, record_or_empty};
use crate::save::migrate::migration::Migration;
use crate::save::resume::ResumedScene;
use crate::worlds::scene::{Arrival, Scene};
use crate::worlds::shared::SharedState;

pub(crate) struct SceneLoader<'a> {
    pub saved: &'a SavedScene,
    pub program: &'a Arc<Program>,
    pub is_top: bool,
    /// False for format 1, which does not list the removed children of entities from other sources.
    pub lists_all_removed: bool,
}

impl SceneLoader<'_> {
    pub fn load(
        &self,
        shared: &mut SharedState,
        resumed: Option<ResumedScene>,
        migration: &mut Migration<'_>,
    ) -> Scene {
        let Self { saved, program, lists_all_removed, .. } = *self;
        let mut scene = Scene::empty(program, &saved.world);
        scene.state.tick = saved.tick;
        scene.state.time.skipped_ticks = saved.skipped_ticks;
        scene.state.time.kept.clone_from(&saved.kept_input);
        scene.pushed_by = saved.pushed_by.clone();
        scene.world.spawn_count = shared.spawn_count;
        for (system, state) in program.plugins.registry.systems.iter().zip(&mut scene.state.systems) {
            state.running = saved.running.contains_key(&system.schema.name);
        }
        let arrived = &saved.travellers.iter().map(|traveller| root_of(&traveller.id)).collect();
        let world = &saved.world;
        let group = EntityGroup {
            world,
            entities: &saved.entities,
            removed: &saved.removed,
            arrived,
            has_natives: true,
            lists_all_removed,
        };
        let rebuilt = group.rebuild(migration);
        let carried = EntityGroup {
            entities: &saved.travellers,
            removed: &saved.travellers_removed,
            has_natives: false,
            ..group
        }
        .rebuild(migration);
        migration.set_subject(world, "");
        let renamer = migration.renamer();
        let travellers = CarriedEntities {
            entities: carried.entities.into_values().collect(),
            delayed: saved.travellers_delayed.iter().map(|delayed| renamer.untyped(delayed)).collect(),
            unstarted: saved.travellers_unstarted.iter().cloned().chain(carried.unnamed).collect(),
        };
        let data = record_or_empty(&renamer.untyped(&saved.data));
        scene.state.presses = saved.presses.clone().unwrap_or_else(|| shared.inputs.held());
        let presses = saved.travellers_presses.clone();
        scene.arrival = Arc::new(Arrival { travellers, presses, at: saved.at.clone(), point: saved.point, data });

        let is_resumed = resumed.is_some();
        match resumed {
            Some(resumed) => resumed.restore(&mut scene, rebuilt.entities.values(), program),
            None => self.spawn(&mut scene, &rebuilt),
        }
        self.load_systems(&mut scene, &rebuilt, shared, migration, is_resumed);
        self.restore_messages(&mut scene, migration);
        if migration.is_updated {
            self.report_lost_links(&scene.world, migration);
            self.start_additions(&mut scene, &rebuilt.unnamed, shared);
        }
        scene
    }

    /// Spawns the entities with new handles, for a load without the `resume` part.
    fn spawn(&self, scene: &mut Scene, rebuilt: &RebuiltEntities) {
        let spawned = spawn_specs(&mut scene.world, rebuilt.entities.values().map(CapturedEntity::parts));
        if !self.lists_all_removed && self.saved.tick > 0 {
            // Format 1 does not save contacts. Newcomers get no `touch` for what they already overlap, so none repeats.
            scene.state.newcomers = spawned;
        } else if scene.state.steps() == 0 {
            scene.state.newcomers =
                self.saved.travellers.iter().filter_map(|traveller| scene.world.find(&traveller.id)).collect();
        }
        for saved in &self.saved.entities {
            if !saved.children.is_empty()
                && let Some(parent) = scene.world.find(&saved.id)
            {
                let order: Vec<_> = saved.children.iter().filter_map(|id| scene.world.find(id)).collect();
                scene.world.order_children(parent, &order);
            }
        }
    }

    /// Restores saved resources and runs the `on_load` hooks. With `is_resumed`, a system whose resource was cached
    /// skips its hook.
    fn load_systems(
        &self,
        scene: &mut Scene,
        rebuilt: &RebuiltEntities,
        shared: &mut SharedState,
        migration: &mut Migration<'_>,
        is_resumed: bool,
    ) {
        for &index in scene.state.schedule.clone().iter() {
            let system = &self.program.plugins.registry.systems[index];
            self.restore_resource(system, scene, migration);
            let is_due = scene.state.systems[index].running && !(is_resumed && system.resume_cache.is_some());
            if is_due && let Some(on_load) = system.on_load {
                let renamer = migration.renamer();
                let value = self.saved.systems.get(&system.schema.name).map(|value| renamer.untyped(value));
                let value = value.and_then(|value| from_unbound(&scene.world, &value)).unwrap_or_default();
                let mut context = scene.context(self.program, shared);
                on_load(&mut context, &value);
                context.commands.apply(context.world);
            }
        }
        let systems = &self.program.plugins.registry.systems;
        for name in self.saved.systems.keys() {
            if !systems.iter().any(|system| system.schema.name == *name && system.on_save.is_some()) {
                migration
                    .warn(format!("no system `{name}` saves a resource any more, so its saved resource is dropped"));
            }
        }
        // The hooks have rebuilt the generated entities, so links to those can be bound only now.
        let links_to_generated =
            |value: &Value| value.any_reference(&mut |link| matches!(link, Value::Link(id) if is_generated(id)));
        for entity in rebuilt.entities.values() {
            if entity.spec.components.iter().any(|(_, record)| record.values().any(links_to_generated)) {
                apply_captured(&mut scene.world, entity);
            }
        }
    }

    /// Migrates and restores the resource that a system declared with `saved_resource`.
    fn restore_resource(&self, system: &RegisteredSystem, scene: &mut Scene, migration: &mut Migration<'_>) {
        let name = &system.schema.name;
        let (Some(resource), Some(saved)) = (&system.saved_resource, self.saved.systems.get(name)) else { return };
        migration.set_subject(&self.saved.world, name);
        let renamed = migration.renamer().field(&resource.schema, saved);
        let Some(mut value) = migration.value(name, &resource.schema, &renamed, &resource.schema.default) else {
            return;
        };
        visit_links(&mut value, &mut |target| {
            if migration.is_updated && is_lost(target, &scene.world) {
                migration.report_lost_link(name, target);
            }
        });
        value.visit_references(&mut |link| scene.world.bind(link));
        (resource.restore)(&mut scene.state.resources, &value);
    }

    fn restore_messages(&self, scene: &mut Scene, migration: &mut Migration<'_>) {
        let saved = self.saved;
        let inboxes = saved.running.values().flatten().map(|(to, message)| (Some(to), Some(message)));
        let waiting = saved.queue.iter().chain(&saved.delayed).map(|envelope| {
            (
                envelope.get("to").and_then(|to| if let Value::Link(id) = to { Some(id) } else { None }),
                envelope.get("message"),
            )
        });
        for (to, message) in waiting.chain(inboxes) {
            if let Some(to) = to.filter(|to| is_lost(to, &scene.world)) {
                let name = message.and_then(|message| message.get("name")).cloned().unwrap_or_default();
                migration.set_subject(&saved.world, to);
                migration.report_loss(format!(
                    "the message `{name}` is dropped, since the entity that it waits for is gone"
                ));
            }
        }
        migration.set_subject(&saved.world, "");
        let renamer = migration.renamer();
        let world = &scene.world;
        scene.messages.queue =
            saved.queue.iter().filter_map(|envelope| from_unbound(world, &renamer.envelope(envelope))).collect();
        for (system, state) in self.program.plugins.registry.systems.iter().zip(&mut scene.state.systems) {
            let inbox = saved.running.get(&system.schema.name).into_iter().flatten();
            let restore = |(to, message): &(Name, Value)| {
                Some((world.find(to)?, from_unbound(world, &renamer.untyped(message))?))
            };
            state.inbox = inbox.filter_map(restore).collect();
        }
        scene.unpack_delayed(&Vec::from_iter(saved.delayed.iter().map(|delayed| renamer.untyped(delayed))));
    }

    fn report_lost_links(&self, world: &World, migration: &mut Migration<'_>) {
        for saved in self.saved.entities.iter().filter(|saved| world.find(&saved.id).is_some()) {
            for (component, fields) in &saved.changes.components {
                // A built-in rebuilds its private fields, so a dead link in one is no loss.
                for (field, value) in record_or_empty(fields).iter().filter(|(field, _)| !field.starts_with('_')) {
                    visit_links(&mut value.clone(), &mut |target| {
                        if is_lost(target, world) {
                            migration.set_subject(&self.saved.world, &saved.id);
                            migration.report_lost_link(&format!("{component}.{field}"), target);
                        }
                    });
                }
            }
        }
    }

    /// Sends `start` to the entities that an update has added.
    fn start_additions(&self, scene: &mut Scene, unnamed: &[Name], shared: &mut SharedState) {
        let Some(started) = &self.saved.started else { return };
        let started = BTreeSet::from_iter(started);
        let audience = scene.broadcast_audience(self.program, "start");
        // Each world has a copy of `game`, and only the top world's copy counts.
        let is_stale = |id: &Name| !self.is_top && root_of(id) == GAME_ID;
        let added =
            unnamed.iter().filter(|id| !started.contains(id) && !is_stale(id)).filter_map(|id| scene.world.find(id));
        let added: Vec<_> = added.filter(|entity| audience.contains(entity.index)).collect();
        scene.start(added, self.program, shared);
    }
}

/// Whether a link's target existed at the save and does not now. Generated entities are rebuilt, and so never lost.
fn is_lost(target: &str, world: &World) -> bool {
    !target.is_empty() && !is_generated(target) && world.find(target).is_none()
}
