//! Captures a game's shared state, and each of its worlds.

use std::collections::{BTreeMap, BTreeSet};

use weft_content::rename_keys;
use weft_data::schema::{Entity, Name, Record, Value};

use super::delta::DeltaWriter;
use crate::entities::captured::{CapturedEntity, to_unbound};
use crate::entities::ids::{is_positional, root_of, visit_links, without_visitor_marks};
use crate::entities::origin::EntitySource;
use crate::entities::traveller::Traveller;
use crate::game::state::Game;
use crate::input::actions::Input;
use crate::input::presses::Presses;
use crate::messages::message::Message;
use crate::plugins::types::Program;
use crate::save::format::document::{FORMAT, SavedGame, SavedScene};
use crate::save::format::hash_list::HashList;
use crate::save::format::roster::Roster;
use crate::save::memory::capture_memory;
use crate::worlds::scene::Scene;

/// The saved form of a game, without the `resume` part.
pub(crate) fn capture_game(game: &Game, info: Record) -> SavedGame {
    let Game { program, shared, .. } = game;
    let held = |input: &Input| (input.strengths.clone(), input.pointer);
    let held_actions = shared.inputs.held();
    let mut saved = SavedGame {
        format: FORMAT,
        game: program.game.id.clone(),
        info: Value::Record(info),
        content: program.fingerprint().to_owned(),
        renames: HashList(rename_keys(&program.renames)),
        play_time: Some(game.play_time()),
        tick: game.tick,
        skipped_ticks: shared.skipped_ticks,
        random: format!("{:016x}", shared.random.0),
        numbered: game.top.world.spawn_count,
        ended: game.has_ended,
        held: game.held_input(0).strengths.clone(),
        pointer: game.held_input(0).pointer,
        seats: shared.inputs.seats.iter().skip(1).map(|(seat, input)| (*seat, held(input))).collect(),
        presses: (shared.game_presses != held_actions).then(|| shared.game_presses.clone()),
        withheld_presses: shared.withheld_presses.clone(),
        memory: shared
            .memory
            .iter()
            .map(|(world, entities)| (world.clone(), capture_memory(world, entities, program)))
            .collect(),
        stack: game.scenes().map(|scene| capture_scene(scene, program, &held_actions)).collect(),
        rosters: BTreeMap::new(),
        resume: serde_json::Value::Null,
    };
    for (name, ids) in named_positional_ids(&mut saved) {
        if let Some(world) = program.worlds.get(&name) {
            saved.rosters.insert(name, Roster::new(world, &ids, program));
        }
    }
    saved
}

/// By world, the positional root ids that the save names.
fn named_positional_ids(saved: &mut SavedGame) -> BTreeMap<Name, BTreeSet<Name>> {
    let mut found = BTreeMap::<Name, BTreeSet<Name>>::new();
    let mut note = |world: &Name, id: &str| {
        if is_positional(id) {
            found.entry(world.clone()).or_default().insert(without_visitor_marks(root_of(id)).into());
        }
    };
    for scene in &mut saved.stack {
        let own = scene.world.clone();
        scene.visit_ids(&mut |source, id| {
            note(if let Some(EntitySource::World(source)) = source { source } else { &own }, id)
        });
    }
    for (world, entities) in &mut saved.memory {
        for (id, fields) in entities {
            note(world, id);
            visit_links(fields, &mut |target| note(world, target));
        }
    }
    found
}

fn capture_scene(scene: &Scene, program: &Program, held_actions: &Presses) -> SavedScene {
    let world = &scene.world;
    let own = EntitySource::World(scene.state.name.clone());
    let mut writer = DeltaWriter::new(program);
    let (handles, captured): (Vec<_>, Vec<_>) =
        world.entities().map(|entity| (entity, CapturedEntity::new(world, entity))).unzip();
    let is_native = |entity: &CapturedEntity| [&own, &EntitySource::Game].contains(&&entity.source);

    let here: BTreeSet<_> = captured.iter().map(|entity| (&entity.source, &entity.spec.id)).collect();
    let authored = [(&EntitySource::Game, &program.game.entities), (&own, &scene.state.spec.entities)];
    let natives = authored.iter().flat_map(|(source, specs)| specs.keys().map(move |id| (*source, id)));
    let mut removed: Vec<_> =
        natives.filter(|key| !here.contains(key)).map(|(source, id)| (source.clone(), id.clone())).collect();
    removed.extend(writer.missing_children(captured.iter().filter(|entity| !is_native(entity)), &here));

    let travelling: BTreeSet<Entity> = world.iter::<&Traveller>().flat_map(|(root, _)| world.subtree(root)).collect();
    // A load attaches children in this order.
    let ranks: BTreeMap<_, _> = handles
        .iter()
        .zip(&captured)
        .map(|(&handle, entity)| {
            (handle, if is_native(entity) { (entity.source == own, entity.rank) } else { (true, u64::MAX) })
        })
        .collect();
    let start_listeners = scene.broadcast_audience(program, "start");
    let mut entities = Vec::new();
    let mut started = Vec::new();
    for (&handle, entity) in handles.iter().zip(&captured) {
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
        if travels || !is_as_authored || saved.source != entity.source || !is_native(entity) {
            entities.push(saved);
        } else if start_listeners.contains(handle.index) {
            started.push(saved.id);
        }
    }

    let carried = &scene.arrival.travellers;
    let arrived: Vec<_> = carried.entities.iter().collect();
    let arrived_ids = arrived.iter().map(|entity| (&entity.source, &entity.spec.id)).collect();
    let systems = || program.plugins.registry.systems.iter().zip(&scene.state.systems);
    let running = systems().filter(|(_, state)| state.running);
    let inbox = |inbox: &[(Entity, Message)]| {
        inbox.iter().filter_map(|(to, message)| Some((world.id(*to)?, to_unbound(world, message)))).collect()
    };
    // A saved resource outlasts a time in which its system is disabled.
    let saving = systems().filter(|(system, state)| state.running || system.saved_resource.is_some());
    let system_values = saving.filter_map(|(system, _)| {
        let value = system.on_save.as_ref()?(&scene.state.resources, world)?;
        Some((system.schema.name.clone(), to_unbound(world, &value)))
    });
    let delayed = scene.messages.delayed.iter().filter(|((to, _), _)| world.contains(*to));
    SavedScene {
        world: scene.state.name.clone(),
        tick: scene.state.tick,
        skipped_ticks: scene.state.time.skipped_ticks,
        kept_input: scene.state.time.kept.clone(),
        pushed_by: scene.pushed_by.clone(),
        entities,
        removed,
        started: Some(started),
        queue: scene.messages.queue.iter().map(|envelope| to_unbound(world, envelope)).collect(),
        delayed: delayed.map(|(_, delayed)| to_unbound(world, delayed)).collect(),
        running: running.map(|(system, state)| (system.schema.name.clone(), inbox(&state.inbox))).collect(),
        systems: system_values.collect(),
        presses: (scene.state.presses != *held_actions).then(|| scene.state.presses.clone()),
        travellers: arrived.iter().map(|entity| writer.entity(entity, None, true)).collect(),
        travellers_removed: writer.missing_children(arrived.iter().copied(), &arrived_ids),
        travellers_unstarted: carried.unstarted.clone(),
        travellers_presses: scene.arrival.presses.clone(),
        travellers_delayed: carried.delayed.clone(),
        at: scene.arrival.at.clone(),
        point: scene.arrival.point,
        data: Value::Record(scene.arrival.data.clone()),
    }
}
