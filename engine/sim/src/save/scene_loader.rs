//! Makes one running world of a saved one: its entities, what its systems keep, and its waiting messages.

use std::collections::BTreeSet;
use std::sync::Arc;

use weft_content::GAME_ID;
use weft_data::ecs::World;
use weft_data::schema::{Name, Value};

use super::document::SavedScene;
use super::entities::{Group, Rebuilt};
use super::fit::Migration;
use super::resume::ResumedScene;
use super::value::Tagged;
use crate::Program;
use crate::game::Shared;
use crate::ids::{is_generated, root_of, visit_links};
use crate::luggage::Luggage;
use crate::scene::Scene;
use crate::spawn::{Captured, bound, fill_existing, spawn_specs};
use crate::travel::Arrival;

pub(super) struct SceneLoader<'a> {
    pub saved: &'a SavedScene,
    pub program: &'a Arc<Program>,
    pub is_top: bool,
    pub lists_all_removed: bool,
}

impl SceneLoader<'_> {
    pub fn load(&self, shared: &mut Shared, resumed: Option<ResumedScene>, migration: &mut Migration<'_>) -> Scene {
        let Self { saved, program, lists_all_removed, .. } = *self;
        let mut scene = Scene::empty(program, &saved.world);
        (scene.state.tick, scene.pushed_by, scene.world.spawn_count) =
            (saved.tick, saved.pushed_by.clone(), shared.numbered);
        for (system, state) in program.engine.registry.systems.iter().zip(&mut scene.state.systems) {
            state.running = saved.running.contains_key(&system.schema.name);
        }
        let arrived = saved.travellers.iter().map(|traveller| root_of(&traveller.id)).collect();
        let (world, arrived) = (&saved.world, &arrived);
        let group = Group {
            world,
            entities: &saved.entities,
            removed: &saved.removed,
            arrived,
            has_natives: true,
            lists_all_removed,
        };
        let rebuilt = group.rebuild(migration);
        let came =
            Group { entities: &saved.travellers, removed: &saved.travellers_removed, has_natives: false, ..group }
                .rebuild(migration);
        migration.turn_to(world, "");
        let follower = migration.follower();
        let travellers = Luggage {
            entities: came.entities.into_values().collect(),
            delayed: saved.travellers_delayed.iter().map(|delayed| follower.untyped(&delayed.0)).collect(),
            unstarted: saved.travellers_unstarted.iter().cloned().chain(came.unnamed).collect(),
        };
        let data = follower.untyped(&saved.data.0).as_record().cloned().unwrap_or_default();
        scene.state.presses = saved.presses.clone().unwrap_or_else(|| shared.inputs.held());
        let presses = saved.travellers_presses.clone();
        scene.arrival = Arc::new(Arrival { travellers, presses, at: saved.at.clone(), data });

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

    /// Without the exact state, entities get new handles.
    fn spawn(&self, scene: &mut Scene, rebuilt: &Rebuilt) {
        let spawned = spawn_specs(&mut scene.world, rebuilt.entities.values().map(Captured::parts));
        if !self.lists_all_removed && self.saved.tick > 0 {
            // Format 1 does not say what touched, and that must not be told a second time.
            scene.state.newcomers = spawned;
        } else if self.saved.tick == 0 {
            scene.state.newcomers =
                self.saved.travellers.iter().filter_map(|traveller| scene.world.find(&traveller.id)).collect();
        }
        for saved in &self.saved.entities {
            if let Some(parent) = scene.world.find(&saved.id).filter(|_| !saved.children.is_empty()) {
                let order: Vec<_> = saved.children.iter().filter_map(|id| scene.world.find(id)).collect();
                scene.world.order_children(parent, &order);
            }
        }
    }

    /// Each system rebuilds its resources, but for those that `is_resumed` has brought along whole.
    fn load_systems(
        &self,
        scene: &mut Scene,
        rebuilt: &Rebuilt,
        shared: &mut Shared,
        migration: &Migration<'_>,
        is_resumed: bool,
    ) {
        let follower = migration.follower();
        for &index in scene.state.schedule.clone().iter() {
            let system = &self.program.engine.registry.systems[index];
            let is_due = scene.state.systems[index].running && !(is_resumed && system.keeps.is_some());
            if let Some(on_load) = system.on_load.filter(|_| is_due) {
                let value = self.saved.systems.get(&system.schema.name).map(|value| follower.untyped(&value.0));
                let value = value.and_then(|value| bound(&scene.world, &value)).unwrap_or_default();
                let mut context = scene.context(self.program, shared);
                on_load(&mut context, &value);
                context.commands.apply(context.world);
            }
        }
        // Only now are there generated entities for links to point at.
        let links_to_generated =
            |value: &Value| value.any_reference(&mut |link| matches!(link, Value::Link(id) if is_generated(id)));
        for entity in rebuilt.entities.values() {
            if entity.spec.components.iter().any(|(_, record)| record.values().any(links_to_generated)) {
                fill_existing(&mut scene.world, entity);
            }
        }
    }

    fn restore_messages(&self, scene: &mut Scene, migration: &mut Migration<'_>) {
        let saved = self.saved;
        let inboxes = saved.running.values().flatten().map(|(to, message)| (Some(to), Some(&message.0)));
        let waiting = saved.queue.iter().chain(&saved.delayed).map(|Tagged(envelope)| {
            (
                envelope.get("to").and_then(|to| if let Value::Link(id) = to { Some(id) } else { None }),
                envelope.get("message"),
            )
        });
        for (to, message) in waiting.chain(inboxes) {
            if let Some(to) = to.filter(|to| !to.is_empty() && !is_generated(to) && scene.world.find(to).is_none()) {
                let name = message.and_then(|message| message.get("name")).cloned().unwrap_or_default();
                migration.turn_to(&saved.world, to);
                migration.lose(format!("the message `{name}` is dropped, since the entity that it waits for is gone"));
            }
        }
        migration.turn_to(&saved.world, "");
        let (follower, world) = (migration.follower(), &scene.world);
        scene.messages.queue =
            saved.queue.iter().filter_map(|envelope| bound(world, &follower.envelope(&envelope.0))).collect();
        for (system, state) in self.program.engine.registry.systems.iter().zip(&mut scene.state.systems) {
            let inbox = saved.running.get(&system.schema.name).into_iter().flatten();
            let restore =
                |(to, message): &(Name, Tagged)| Some((world.find(to)?, bound(world, &follower.untyped(&message.0))?));
            state.inbox = inbox.filter_map(restore).collect();
        }
        scene.unpack_delayed(&Vec::from_iter(saved.delayed.iter().map(|delayed| follower.untyped(&delayed.0))));
    }

    fn report_lost_links(&self, world: &World, migration: &mut Migration<'_>) {
        for saved in self.saved.entities.iter().filter(|saved| world.find(&saved.id).is_some()) {
            for (component, fields) in &saved.changes.components {
                // A built-in's private fields only help it along, and it finds them again.
                for (field, value) in fields.record().iter().filter(|(field, _)| !field.starts_with('_')) {
                    visit_links(&mut value.clone(), &mut |target| {
                        if !target.is_empty() && !is_generated(target) && world.find(target).is_none() {
                            migration.turn_to(&self.saved.world, &saved.id);
                            migration.lose_link(&format!("{component}.{field}"), target);
                        }
                    });
                }
            }
        }
    }

    /// Sends `start` to the entities that an update has added.
    fn start_additions(&self, scene: &mut Scene, unnamed: &[Name], shared: &mut Shared) {
        let Some(started) = &self.saved.started else { return };
        let (started, audience) = (BTreeSet::from_iter(started), scene.audience_of_broadcast(self.program, "start"));
        // Each world has a copy of `game`, and only the top one's lives on.
        let is_stale = |id: &Name| !self.is_top && root_of(id) == GAME_ID;
        let added =
            unnamed.iter().filter(|id| !started.contains(id) && !is_stale(id)).filter_map(|id| scene.world.find(id));
        let added: Vec<_> = added.filter(|entity| audience.contains(entity.index)).collect();
        scene.start(added, self.program, shared);
    }
}
