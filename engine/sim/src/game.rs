//! A running game: all of its state, and the step that advances it.

use std::sync::Arc;

use weft_content::{EntitySpec, GAME_ID, InputChange, Playtest, WorldSpec, suggestion};
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name, Value};

use crate::ids::{hide_generated, visit_ids};
use crate::memory::Memory;
use crate::presses::Presses;
use crate::scene::Scene;
use crate::seats::Inputs;
use crate::spawn::{Captured, Home, fill, spawn_specs};
use crate::stack::Requests;
use crate::travel::Arrival;
use crate::{Input, Outbox, PlayerSettings, Probe, Program, Random};

/// How a game begins.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Start {
    /// The first world, if not the one that `game.json` names.
    pub world: Option<Name>,
    /// Seeds the random numbers.
    pub seed: u64,
    /// The entity where the world's travellers start.
    pub at: Option<Name>,
    game: Option<Arc<EntitySpec>>,
}

impl Start {
    /// In the named world.
    pub fn in_world(name: &str) -> Self {
        Self { world: Some(name.into()), ..Self::default() }
    }
}

impl From<&Playtest> for Start {
    fn from(playtest: &Playtest) -> Self {
        Self {
            world: playtest.world.clone(),
            seed: playtest.seed,
            at: playtest.at.clone(),
            game: playtest.game.clone(),
        }
    }
}

/// The world to start in does not exist.
#[derive(Debug, thiserror::Error)]
#[error("there is no world `{name}`{suggestion}")]
pub struct StartError {
    name: Name,
    suggestion: String,
}

/// What all worlds of a game share.
#[derive(Clone)]
pub(crate) struct Shared {
    pub inputs: Inputs,
    /// The changes that made `inputs` what they are since the last tick, and what they were then.
    pub given: Vec<InputChange>,
    pub inputs_at_tick: Option<Inputs>,
    /// What the entity `game` has heard `pressed`, and not yet `released`.
    pub game_presses: Presses,
    /// The presses whose `released` the last tick made up for.
    pub late_releases: Presses,
    /// Only a replica has this: the input that its host has yet to be sent.
    pub unsent: Option<Vec<InputChange>>,
    pub probe: Option<Arc<dyn Probe>>,
    pub random: Random,
    pub memory: Memory,
    pub settings: PlayerSettings,
    /// The ticks since the game was last new.
    pub played: u64,
    /// Carries the count of numbered entities from world to world, so that no id is used twice.
    pub numbered: u64,
    pub requests: Requests,
    pub outbox: Outbox,
}

impl Shared {
    pub fn new(random: Random) -> Self {
        let (inputs, memory, requests, outbox) = Default::default();
        Self {
            inputs,
            given: Vec::new(),
            inputs_at_tick: None,
            game_presses: Presses::new(),
            late_releases: Presses::new(),
            unsent: None,
            probe: None,
            random,
            memory,
            settings: PlayerSettings::default(),
            played: 0,
            numbered: 0,
            requests,
            outbox,
        }
    }
}

/// A game in progress. A clone is a snapshot: given the same input, both go on alike.
#[derive(Clone)]
pub struct Game {
    pub(crate) program: Arc<Program>,
    pub(crate) top: Scene,
    /// From the bottom up.
    pub(crate) below: Vec<Scene>,
    pub(crate) shared: Shared,
    pub(crate) tick: u64,
    /// The last world was popped. It stays in `top`, since it holds the entity `game`.
    pub(crate) has_ended: bool,
}

impl Game {
    /// Loads the first world. Nothing has run yet.
    pub fn new(program: &Arc<Program>, start: &Start) -> Result<Self, StartError> {
        let name = start.world.clone().or_else(|| program.game.start.clone()).unwrap_or_default();
        let Some((name, _)) = program.world(&name) else {
            return Err(StartError { suggestion: suggestion(&name, program.worlds.keys()), name });
        };
        let mut shared = Shared::new(Random(start.seed));
        let arrival = Arc::new(Arrival { at: start.at.clone(), ..Arrival::default() });
        let mut top = Scene::enter(program, &mut shared, name, arrival, None);
        if let Some((spec, game)) = start.game.as_ref().zip(top.world.find(GAME_ID)) {
            fill(&mut top.world, game, spec);
        }
        Ok(Self { program: program.clone(), top, below: Vec::new(), shared, tick: 0, has_ended: false })
    }

    /// These entities alone, in no world, for an editor to draw.
    pub fn still_life<'a>(program: &Arc<Program>, specs: impl Iterator<Item = &'a EntitySpec> + Clone) -> Self {
        let mut top = Scene::empty(program, &Name::default());
        let mut settings = WorldSpec::default();
        settings.systems = program.game.systems.clone();
        top.state.spec = Arc::new(settings);
        top.configure(program);
        spawn_specs(&mut top.world, specs.enumerate().map(|(place, spec)| (spec, &Home::Nowhere, place)));
        let shared = Shared::new(Random(0));
        Self { program: program.clone(), top, below: Vec::new(), shared, tick: 0, has_ended: false }
    }

    /// Changes a seat's input for the next tick.
    pub fn input(&mut self, change: &InputChange) {
        let Shared { inputs, given, inputs_at_tick, unsent, .. } = &mut self.shared;
        // All that a guest is given is its own.
        let own = unsent.is_some().then(|| InputChange { seat: 0, ..change.clone() });
        let change = own.as_ref().unwrap_or(change);
        if !inputs.is_changed_by(change) {
            return;
        }
        let before = inputs_at_tick.get_or_insert_with(|| inputs.clone());
        inputs.apply(change, before);
        unsent.iter_mut().for_each(|unsent| unsent.push(change.clone()));
        // Of a pointer's way between two ticks only the end counts.
        let only_points = |last: &InputChange| {
            *last == InputChange { seat: change.seat, pointer: last.pointer, ..InputChange::default() }
        };
        given.pop_if(|last| only_points(last) && change.pointer.is_some());
        given.push(change.clone());
    }

    /// Takes back the input that was given since the last tick.
    pub(crate) fn withdraw_input(&mut self) {
        self.shared.given.clear();
        self.shared.inputs_at_tick.take().into_iter().for_each(|inputs| self.shared.inputs = inputs);
    }

    /// Has a tool look on, or with `None` stops that.
    pub fn set_probe(&mut self, probe: Option<Arc<dyn Probe>>) {
        self.shared.probe = probe;
    }

    /// An entity of the top world as it is now, with its links as ids.
    pub fn captured(&self, entity: Entity) -> EntitySpec {
        let mut spec = Captured::new(&self.top.world, entity).spec;
        visit_ids(&mut spec, &mut hide_generated);
        for (_, record) in &mut spec.components {
            record.visit_references(&mut |link| {
                if matches!(link, Value::Link(id) if id.is_empty()) {
                    *link = Value::Null;
                }
            });
        }
        spec
    }

    /// Tells the game which slots hold a saved game. Like input, this changes what it does.
    /// [`Saves::announce`](crate::Saves::announce) also tells it what each says of itself.
    pub fn set_saved_slots(&mut self, slots: impl IntoIterator<Item = Name>) {
        self.shared.requests.slots = Arc::new(slots.into_iter().map(|slot| (slot, Default::default())).collect());
        self.shared.requests.knows_slots = false;
    }

    /// Runs one tick of the top world.
    pub fn step(&mut self) {
        self.shared.given.clear();
        self.shared.inputs_at_tick = None;
        if self.has_ended {
            return;
        }
        self.shared.requests.saves.clear();
        self.spread_seat_news();
        self.top.tick(&self.program, &mut self.shared);
        self.shared.inputs.end_tick();
        self.tick += 1;
        self.shared.played += 1;
        self.note_settings();
        if let Some(change) = self.shared.requests.change.take() {
            self.change_world(change);
        }
    }

    /// How many ticks have run.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The seconds that have been played since the game was last new, over all saves and loads.
    pub fn play_time(&self) -> f64 {
        self.shared.played as f64 / f64::from(self.program.game.tick_rate)
    }

    /// Whether the last world was popped.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// The top world's entities.
    pub fn world(&self) -> &World {
        &self.top.world
    }

    /// The top world's entities, to change between ticks.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.top.world
    }

    /// The names of the worlds, from the bottom up.
    pub fn stack(&self) -> Vec<&Name> {
        self.scenes().filter(|_| !self.has_ended).map(|scene| &scene.state.name).collect()
    }

    /// The content that it runs.
    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// A seat's input as the next tick will see it.
    pub fn held_input(&self, seat: u8) -> &Input {
        self.shared.inputs.of(seat)
    }

    /// Takes what the game has to tell.
    pub fn take_outbox(&mut self) -> Outbox {
        self.shared.outbox.take()
    }

    /// From the bottom up.
    pub fn worlds_mut(&mut self) -> impl Iterator<Item = &mut World> {
        self.below.iter_mut().chain([&mut self.top]).map(|scene| &mut scene.world)
    }

    pub(crate) fn scenes(&self) -> impl DoubleEndedIterator<Item = &Scene> {
        self.below.iter().chain([&self.top])
    }
}
