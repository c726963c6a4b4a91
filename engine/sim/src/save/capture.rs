//! Turns a running game into a saved one: each entity as it differs from its authored source.

use std::collections::{BTreeMap, BTreeSet};

use weft_content::{EntitySpec, rename_keys};
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name, Record, Value};

use super::document::{Changes, FORMAT, SavedEntity, SavedGame, SavedScene, SavedSource};
use super::remembered;
use super::roster::Roster;
use super::value::{Hashes, Tagged};
use crate::changes::changed_fields;
use crate::ids::{is_positional, root_of, unmarked, visit_links};
use crate::presses::Presses;
use crate::scene::Scene;
use crate::settings::is_setting;
use crate::spawn::{Captured, unbound};
use crate::{Game, Home, Message, Program, Sources, Traveller};

pub(super) fn capture(game: &Game, info: Record) -> SavedGame {
    let (program, shared) = (&game.program, &game.shared);
    let held = |input: &crate::Input| (input.strengths.clone(), input.pointer);
    let held_actions = shared.inputs.held();
    let mut saved = SavedGame {
        format: FORMAT,
        game: program.game.id.clone(),
        info: info.into(),
        content: program.fingerprint().to_owned(),
        renames: Hashes(rename_keys(&program.renames)),
        play_time: Some(game.play_time()),
        tick: game.tick,
        random: format!("{:016x}", shared.random.0),
        numbered: game.top.world.spawn_count,
        ended: game.has_ended,
        held: game.held_input(0).strengths.clone(),
        pointer: game.held_input(0).pointer,
        seats: shared.inputs.seats.iter().skip(1).map(|(seat, input)| (*seat, held(input))).collect(),
        presses: (shared.game_presses != held_actions).then(|| shared.game_presses.clone()),
        memory: shared
            .memory
            .iter()
            .map(|(world, entities)| (world.clone(), remembered::capture(world, entities, program)))
            .collect(),
        stack: game.scenes().map(|scene| capture_scene(scene, program, &held_actions)).collect(),
        rosters: BTreeMap::new(),
        resume: serde_json::Value::Null,
    };
    for (name, ids) in positional_ids(&mut saved) {
        if let Some(world) = program.worlds.get(&name) {
            saved.rosters.insert(name, Roster::new(world, &ids, program));
        }
    }
    saved
}

/// By world, the entries with no id that the save names.
fn positional_ids(saved: &mut SavedGame) -> BTreeMap<Name, BTreeSet<Name>> {
    let mut found = BTreeMap::<Name, BTreeSet<Name>>::new();
    let mut note = |world: &Name, id: &str| {
        if is_positional(id) {
            found.entry(world.clone()).or_default().insert(unmarked(root_of(id)).into());
        }
    };
    for scene in &mut saved.stack {
        let own = scene.world.clone();
        scene.visit_ids(&mut |home, id| note(if let Some(Home::World(home)) = home { home } else { &own }, id));
    }
    for (world, entities) in &mut saved.memory {
        for (id, fields) in entities {
            note(world, id);
            visit_links(&mut fields.0, &mut |target| note(world, target));
        }
    }
    found
}

fn capture_scene(scene: &Scene, program: &Program, held_actions: &Presses) -> SavedScene {
    let (world, own) = (&scene.world, Home::World(scene.state.name.clone()));
    let mut writer = Writer { program, sources: Sources::new(program) };
    let (handles, living): (Vec<_>, Vec<_>) =
        world.entities().map(|entity| (entity, Captured::new(world, entity))).unzip();
    let is_native = |entity: &Captured| [&own, &Home::Game].contains(&&entity.home);

    let here: BTreeSet<_> = living.iter().map(|entity| (&entity.home, &entity.spec.id)).collect();
    let authored = [(&Home::Game, &program.game.entities), (&own, &scene.state.spec.entities)];
    let natives = authored.iter().flat_map(|(home, specs)| specs.keys().map(move |id| (*home, id)));
    let mut removed: Vec<_> =
        natives.filter(|key| !here.contains(key)).map(|(home, id)| (home.clone(), id.clone())).collect();
    removed.extend(writer.missing_children(living.iter().filter(|entity| !is_native(entity)), &here));

    let travelling: BTreeSet<Entity> = world.iter::<&Traveller>().flat_map(|(root, _)| world.subtree(root)).collect();
    // A load attaches children in this order.
    let ranks: BTreeMap<_, _> = handles
        .iter()
        .zip(&living)
        .map(|(&handle, entity)| {
            (handle, if is_native(entity) { (entity.home == own, entity.place) } else { (true, usize::MAX) })
        })
        .collect();
    let hear_start = scene.audience_of_broadcast(program, "start");
    let (mut entities, mut started) = (Vec::new(), Vec::new());
    for (&handle, entity) in handles.iter().zip(&living) {
        let travels = travelling.contains(&handle);
        let mut saved = writer.entity(entity, Some(world), travels || !is_native(entity));
        let children = world.children(handle).iter().filter_map(|child| Some((ranks.get(child)?, *child)));
        if !children.clone().is_sorted() {
            saved.children = children.filter_map(|(_, child)| world.id(child)).collect();
        }
        if world.has::<Traveller>(handle) && entity.spec.parent.is_some() {
            saved.position = Some(world.global_transform(handle).position);
        }
        let is_as_authored = saved.parent.is_none() && saved.changes.is_empty() && saved.children.is_empty();
        if travels || !is_as_authored || saved.home != entity.home || !is_native(entity) {
            entities.push(saved);
        } else if hear_start.contains(handle.index) {
            started.push(saved.id);
        }
    }

    let luggage = &scene.arrival.travellers;
    let came: Vec<_> = luggage.entities.iter().collect();
    let came_with = came.iter().map(|entity| (&entity.home, &entity.spec.id)).collect();
    let running =
        || program.engine.registry.systems.iter().zip(&scene.state.systems).filter(|(_, state)| state.running);
    let inbox = |inbox: &[(Entity, Message)]| {
        inbox.iter().filter_map(|(to, message)| Some((world.id(*to)?, Tagged(unbound(world, message))))).collect()
    };
    let kept = running().filter_map(|(system, _)| {
        let value = system.on_save.as_ref()?(&scene.state.resources, world)?;
        Some((system.schema.name.clone(), Tagged(unbound(world, &value))))
    });
    let delayed = scene.messages.delayed.iter().filter(|((to, _), _)| world.contains(*to));
    SavedScene {
        world: scene.state.name.clone(),
        tick: scene.state.tick,
        pushed_by: scene.pushed_by.clone(),
        entities,
        removed,
        started: Some(started),
        queue: scene.messages.queue.iter().map(|envelope| Tagged(unbound(world, envelope))).collect(),
        delayed: delayed.map(|(_, delayed)| Tagged(unbound(world, delayed))).collect(),
        running: running().map(|(system, state)| (system.schema.name.clone(), inbox(&state.inbox))).collect(),
        systems: kept.collect(),
        presses: (scene.state.presses != *held_actions).then(|| scene.state.presses.clone()),
        travellers: came.iter().map(|entity| writer.entity(entity, None, true)).collect(),
        travellers_removed: writer.missing_children(came.iter().copied(), &came_with),
        travellers_unstarted: luggage.unstarted.clone(),
        travellers_presses: scene.arrival.presses.clone(),
        travellers_delayed: luggage.delayed.iter().cloned().map(Tagged).collect(),
        at: scene.arrival.at.clone(),
        data: scene.arrival.data.clone().into(),
    }
}

struct Writer<'a> {
    program: &'a Program,
    sources: Sources<'a>,
}

impl Writer<'_> {
    /// One that `travels` also gets all that its world says of it.
    fn entity(&mut self, entity: &Captured, world: Option<&World>, travels: bool) -> SavedEntity {
        let live = &entity.spec;
        let found = self.sources.find(&entity.home, &live.id);
        let home = if found.is_some() { entity.home.clone() } else { Home::Nowhere };
        let (_, authored) = found.unwrap_or_default();
        SavedEntity {
            id: live.id.clone(),
            parent: (live.parent != authored.parent).then(|| live.parent.clone().unwrap_or_default()),
            changes: self.changes(live, &authored, world),
            children: Vec::new(),
            position: None,
            source: (travels && matches!(home, Home::World(_))).then(|| self.source(&authored, &home)),
            home,
        }
    }

    fn source(&mut self, authored: &EntitySpec, home: &Home) -> SavedSource {
        let id = &authored.id;
        let type_name = self.sources.find(home, &root_of(id).into()).and_then(|(_, root)| root.type_name);
        let of_type = type_name.clone().map(Home::Type).unwrap_or_default();
        let typical = self.sources.find(&of_type, id).map(|(_, spec)| spec);
        let mut left_out = self.sources.children(&of_type, id);
        left_out.retain(|(_, child)| self.sources.find(home, &child.id).is_none());
        SavedSource {
            type_name: type_name.filter(|_| typical.is_some()),
            parent: authored.parent.clone(),
            without: left_out.iter().filter_map(|(_, child)| child.id.rsplit('/').next()).map(Name::from).collect(),
            changes: self.changes(authored, &typical.unwrap_or_default(), None),
        }
    }

    fn changes(&self, live: &EntitySpec, authored: &EntitySpec, world: Option<&World>) -> Changes {
        let schema_of = |name: &Name| self.program.schemas.get(name).filter(|schema| !is_setting(&live.id, schema));
        let mut changes = Changes::default();
        for (name, record) in &live.components {
            let Some(schema) = schema_of(name) else { continue };
            let before = authored.component(name);
            let changed = match before {
                Some(before) => changed_fields(&schema.fields, record, before, world),
                None => changed_fields(&schema.fields, record, &schema.defaults(), world),
            };
            if before.is_none() {
                changes.added.push(name.clone());
            }
            if before.is_none() || !changed.is_empty() {
                changes.components.insert(name.clone(), changed.into());
            }
        }
        for (name, _) in &authored.components {
            if live.component(name).is_none() && schema_of(name).is_some() {
                changes.components.insert(name.clone(), Tagged(Value::Null));
            }
        }
        changes.tags.extend(live.tags.iter().filter(|tag| !authored.tags.contains(tag)).cloned());
        let untagged = authored.tags.iter().filter(|tag| !live.tags.contains(tag));
        changes.tags.extend(untagged.map(|tag| smol_str::format_smolstr!("-{tag}")));
        changes
    }

    /// The authored children of `entities` that are not `here`, so that a load can tell them from an update's new ones.
    fn missing_children<'e>(
        &mut self,
        entities: impl Iterator<Item = &'e Captured>,
        here: &BTreeSet<(&Home, &Name)>,
    ) -> Vec<(Home, Name)> {
        let mut missing = Vec::new();
        for entity in entities {
            let children = self.sources.children(&entity.home, &entity.spec.id).into_iter().map(|(_, child)| child.id);
            missing
                .extend(children.filter(|id| !here.contains(&(&entity.home, id))).map(|id| (entity.home.clone(), id)));
        }
        missing
    }
}
