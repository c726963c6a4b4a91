//! A saved game holds what play changed, and loads over whatever the content is by then. Its `resume` part holds the
//! slots and the solver's state too, which is used only where engine and content are the same, to go on exactly.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::game::Shared;
use super::saved_entity::{SavedEntity, Sources, decode, encode};
use super::scene::Scene;
use super::spawn::{Captured, Home, bound, spawn_specs, unbound};
use super::travel::{Arrival, Luggage};
use super::{Game, Program, Random};
use crate::content::Diagnostic;
use crate::ecs::SlotLayout;
use crate::schema::{Entity, Name, Value};

const FORMAT: u64 = 1;

/// Why a saved game cannot be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// It is not a saved game.
    #[error("this is not a saved game, or it is damaged: {0}")]
    Damaged(String),
    /// A later version wrote it.
    #[error("this saved game is in format {0}, and this Weft reads format {FORMAT}; update the game")]
    Newer(u64),
    /// None of its worlds exists any more.
    #[error("the world `{0}` of this saved game no longer exists")]
    WorldGone(Name),
}

#[derive(Serialize, Deserialize)]
struct SavedGame {
    format: u64,
    tick: u64,
    /// In hexadecimal, since many JSON readers round large numbers.
    random: String,
    numbered: u64,
    #[serde(default)]
    ended: bool,
    held: BTreeMap<Name, f32>,
    pointer: Vec2,
    /// The same two for each other seat that is taken.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    seats: BTreeMap<u8, (BTreeMap<Name, f32>, Vec2)>,
    /// For each world, each persistent entity's fields, or null once it is gone.
    memory: BTreeMap<Name, BTreeMap<Name, Json>>,
    stack: Vec<SavedScene>,
    #[serde(default)]
    resume: Json,
}

#[derive(Serialize, Deserialize)]
struct SavedScene {
    world: Name,
    tick: u64,
    pushed_by: Option<Name>,
    /// Those that differ from their source, or that do not come from this world's file.
    entities: Vec<SavedEntity>,
    removed: Vec<(Home, Name)>,
    queue: Vec<Json>,
    delayed: Vec<Json>,
    /// The systems that have started, each with its inbox.
    running: BTreeMap<Name, Vec<(Name, Json)>>,
    /// How it was entered.
    travellers: Vec<SavedEntity>,
    travellers_delayed: Vec<Json>,
    at: Option<Name>,
    data: Json,
}

#[derive(Serialize, Deserialize)]
struct ResumedScene {
    layout: SlotLayout,
    newcomers: Vec<Entity>,
    /// What each system keeps.
    kept: Vec<Option<Vec<u8>>>,
}

impl Game {
    /// The whole stack as the JSON text of a saved game.
    pub fn save(&self) -> String {
        let systems = &self.program.engine.registry.systems;
        let resumed = self.scenes().map(|scene| ResumedScene {
            layout: scene.world.layout(),
            newcomers: scene.state.newcomers.clone(),
            kept: systems.iter().map(|system| (system.keeps?.store)(&scene.state.resources)).collect(),
        });
        let state = postcard::to_stdvec(&resumed.collect::<Vec<_>>()).unwrap_or_default();
        let remembered = |entities: &BTreeMap<Name, Option<_>>| {
            entities
                .iter()
                .map(|(id, fields)| (id.clone(), encode(&fields.clone().map_or(Value::Null, Value::Record))))
                .collect()
        };
        let mut saved = SavedGame {
            format: FORMAT,
            tick: self.tick,
            random: format!("{:016x}", self.shared.random.0),
            numbered: self.top.world.numbered,
            ended: self.has_ended,
            held: self.held_input(0).strengths.clone(),
            pointer: self.held_input(0).pointer,
            seats: self
                .shared
                .inputs
                .seats
                .iter()
                .skip(1)
                .map(|(seat, input)| (*seat, (input.strengths.clone(), input.pointer)))
                .collect(),
            memory: self.shared.memory.iter().map(|(world, entities)| (world.clone(), remembered(entities))).collect(),
            stack: self.scenes().map(|scene| SavedScene::new(scene, &self.program)).collect(),
            resume: Json::Null,
        };
        saved.resume = json!({ "fits": saved.seal(&self.program, &state), "state": BASE64_STANDARD.encode(&state) });
        serde_json::to_string(&saved).unwrap_or_default() + "\n"
    }

    /// Goes on from a saved game. What no longer fits the content is dropped piece by piece, with a warning.
    pub fn load(program: &Arc<Program>, text: &str) -> Result<Self, LoadError> {
        let damaged = |error: serde_json::Error| LoadError::Damaged(error.to_string());
        let json: Json = serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(damaged)?;
        if let Some(newer) = json["format"].as_u64().filter(|format| *format > FORMAT) {
            return Err(LoadError::Newer(newer));
        }
        let saved: SavedGame = serde_json::from_value(json).map_err(damaged)?;
        if saved
            .stack
            .iter()
            .map(|scene| scene.tick)
            .chain([saved.tick, saved.numbered])
            .any(|count| count > u64::MAX / 4)
        {
            return Err(LoadError::Damaged("one of its counts is out of range".into()));
        }
        let random = u64::from_str_radix(&saved.random, 16)
            .map_err(|_| LoadError::Damaged("`random` is not a number".into()))?;
        let mut shared = Shared { numbered: saved.numbered, ..Shared::new(Random(random)) };
        for (seat, held) in saved.seats.clone().into_iter().chain([(0, (saved.held.clone(), saved.pointer))]) {
            let input = shared.inputs.seats.entry(seat).or_default();
            (input.strengths, input.pointer) = held;
        }
        shared.inputs.merge();
        for (world, entities) in &saved.memory {
            let remembered = entities.iter().map(|(id, fields)| (id.clone(), decode(fields).as_record().cloned()));
            shared.memory.extend(program.world(world).map(|(name, _)| (name.clone(), remembered.collect())));
        }
        let mut resumed = saved.resumed(program).into_iter();
        let mut scenes: Vec<_> =
            saved.stack.iter().filter_map(|scene| scene.restore(program, &mut shared, resumed.next())).collect();
        let gone = || {
            saved.stack.last().map_or_else(
                || LoadError::Damaged("it has no worlds".into()),
                |scene| LoadError::WorldGone(scene.world.clone()),
            )
        };
        let top = scenes.pop().ok_or_else(gone)?;
        Ok(Self { program: program.clone(), top, below: scenes, shared, tick: saved.tick, has_ended: saved.ended })
    }
}

impl SavedGame {
    /// Ties the opaque state to this engine, this content and the readable part, which someone may have edited.
    fn seal(&self, program: &Program, state: &[u8]) -> String {
        let mut hasher = xxhash_rust::xxh3::Xxh3::with_seed(program.fingerprint());
        let systems = program.engine.registry.systems.iter().map(|system| system.schema.name.as_bytes());
        let readable = serde_json::to_vec(&self.stack).unwrap_or_default();
        [env!("CARGO_PKG_VERSION").as_bytes(), &readable, state]
            .into_iter()
            .chain(systems)
            .for_each(|part| hasher.update(part));
        format!("{:016x}", hasher.digest())
    }

    fn resumed(&self, program: &Program) -> Vec<ResumedScene> {
        let state = self.resume["state"].as_str().and_then(|state| BASE64_STANDARD.decode(state).ok());
        state
            .filter(|state| self.resume["fits"] == self.seal(program, state))
            .and_then(|state| postcard::from_bytes(&state).ok())
            .unwrap_or_default()
    }
}

impl SavedScene {
    fn new(scene: &Scene, program: &Program) -> Self {
        let (world, own) = (&scene.world, Home::World(scene.state.name.clone()));
        let mut sources = Sources::new(program);
        let living: Vec<_> = world.entities().map(|entity| Captured::new(world, entity)).collect();
        let here: BTreeSet<_> = living.iter().map(|entity| (&entity.home, &entity.spec.id)).collect();
        let authored = [(&Home::Game, &program.game.entities), (&own, &scene.state.spec.entities)];
        let removed = authored
            .iter()
            .flat_map(|(home, specs)| specs.keys().map(move |id| (*home, id)))
            .filter(|entity| !here.contains(entity));
        let is_implied = |entity: &SavedEntity| entity.is_unchanged() && [&own, &Home::Game].contains(&&entity.home);
        let inbox = |inbox: &[(Entity, super::Message)]| {
            inbox.iter().filter_map(|(to, message)| Some((world.id(*to)?, encode(&unbound(world, message))))).collect()
        };
        let systems =
            program.engine.registry.systems.iter().zip(&scene.state.systems).filter(|(_, state)| state.running);
        Self {
            world: scene.state.name.clone(),
            tick: scene.state.tick,
            pushed_by: scene.pushed_by.clone(),
            entities: living
                .iter()
                .map(|entity| SavedEntity::new(entity, &mut sources))
                .filter(|entity| !is_implied(entity))
                .collect(),
            removed: removed.map(|(home, id)| (home.clone(), id.clone())).collect(),
            queue: scene.messages.queue.iter().map(|envelope| encode(&unbound(world, envelope))).collect(),
            delayed: scene.messages.delayed.values().map(|delayed| encode(&unbound(world, delayed))).collect(),
            running: systems.map(|(system, state)| (system.schema.name.clone(), inbox(&state.inbox))).collect(),
            travellers: scene
                .arrival
                .travellers
                .entities
                .iter()
                .map(|entity| SavedEntity::new(entity, &mut sources))
                .collect(),
            travellers_delayed: scene.arrival.travellers.delayed.iter().map(encode).collect(),
            at: scene.arrival.at.clone(),
            data: encode(&Value::Record(scene.arrival.data.clone())),
        }
    }

    fn restore(&self, program: &Arc<Program>, shared: &mut Shared, resumed: Option<ResumedScene>) -> Option<Scene> {
        let mut warn = |text: String| shared.outbox.report(Diagnostic::warning("saved game", text));
        let Some((name, _)) = program.world(&self.world) else {
            warn(format!("the world `{}` no longer exists", self.world));
            return None;
        };
        let mut scene = Scene::empty(program, name);
        let mut sources = Sources::new(program);
        let entities = self.entities_of(&scene, program, &mut sources, &mut warn);
        let travellers = Luggage {
            entities: self.travellers.iter().filter_map(|entity| entity.restore(&mut sources, &mut warn)).collect(),
            delayed: self.travellers_delayed.iter().map(decode).collect(),
        };
        scene.arrival = Arc::new(Arrival {
            travellers,
            at: self.at.clone(),
            data: decode(&self.data).as_record().cloned().unwrap_or_default(),
        });
        (scene.state.tick, scene.pushed_by, scene.world.numbered) =
            (self.tick, self.pushed_by.clone(), shared.numbered);

        let systems = &program.engine.registry.systems;
        if let Some(resumed) = resumed {
            scene.world.restore_layout(&resumed.layout);
            for entity in &entities {
                super::spawn::fill_existing(&mut scene.world, entity);
            }
            scene.state.newcomers = resumed.newcomers;
            for (keeps, bytes) in
                systems.iter().zip(&resumed.kept).filter_map(|(system, bytes)| system.keeps.zip(bytes.as_ref()))
            {
                (keeps.restore)(&mut scene.state.resources, bytes);
            }
        } else {
            // What touched at the save must not be told so a second time.
            let spawned = spawn_specs(&mut scene.world, entities.iter().map(Captured::parts));
            scene.state.newcomers = if self.tick > 0 { spawned } else { Vec::new() };
        }
        let world = &scene.world;
        scene.messages.queue = self.queue.iter().filter_map(|envelope| bound(world, &decode(envelope))).collect();
        for (system, state) in systems.iter().zip(&mut scene.state.systems) {
            if let Some(inbox) = self.running.get(&system.schema.name) {
                state.running = true;
                state.inbox = inbox
                    .iter()
                    .filter_map(|(to, message)| Some((world.find(to)?, bound(world, &decode(message))?)))
                    .collect();
            }
        }
        scene.unpack_delayed(&self.delayed.iter().map(decode).collect::<Vec<_>>());
        Some(scene)
    }

    /// The authored entities that were not removed, and the saved ones in place of their namesakes.
    fn entities_of(
        &self,
        scene: &Scene,
        program: &Program,
        sources: &mut Sources<'_>,
        warn: &mut impl FnMut(String),
    ) -> Vec<Captured> {
        let removed: BTreeSet<_> = self.removed.iter().map(|(_, id)| id).collect();
        let authored =
            [(Home::Game, &program.game.entities), (Home::World(scene.state.name.clone()), &scene.state.spec.entities)];
        let mut entities = indexmap::IndexMap::new();
        for (home, specs) in authored {
            let kept = specs.values().enumerate().filter(|(_, spec)| !removed.contains(&spec.id));
            entities.extend(kept.map(|(place, spec)| {
                (spec.id.clone(), Captured { spec: (**spec).clone(), home: home.clone(), place })
            }));
        }
        entities.extend(
            self.entities
                .iter()
                .filter_map(|entity| entity.restore(sources, warn))
                .map(|entity| (entity.spec.id.clone(), entity)),
        );
        // An update may have given a child to something that play had removed.
        let is_orphan =
            |entity: &Captured| entity.spec.parent.as_ref().is_some_and(|parent| !entities.contains_key(parent));
        let lineage = |entity| {
            std::iter::successors(Some(entity), |entity: &&Captured| entities.get(entity.spec.parent.as_ref()?))
                .take(entities.len())
        };
        entities.values().filter(|entity| !lineage(entity).any(is_orphan)).cloned().collect()
    }
}
