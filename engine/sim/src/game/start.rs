//! Starts a new game, or a preview of some entities.

use std::sync::Arc;

use weft_content::{EntitySpec, GAME_ID, Playtest, WorldSpec, suggestion};
use weft_data::schema::Name;

use super::state::Game;
use crate::entities::carried::CarriedEntities;
use crate::entities::origin::EntitySource;
use crate::entities::spawn::{apply_spec, spawn_specs};
use crate::plugins::types::Program;
use crate::random::Random;
use crate::worlds::scene::{Arrival, Scene};
use crate::worlds::shared::SharedState;

/// How a game begins.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Start {
    /// The first world, if not the one that `game.json` names.
    pub world: Option<Name>,
    /// Seeds the random numbers.
    pub seed: u64,
    /// The id of the entity at which the world's travellers start.
    pub at: Option<Name>,
    /// The world whose heroes and travellers come along, as they are before its first tick.
    pub from: Option<Name>,
    /// Whether the game runs in a web page, where it makes no sense to quit.
    pub is_in_page: bool,
    /// A playtest's starting components for the entity `game`.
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
            from: playtest.from.clone(),
            is_in_page: false,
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

impl Game {
    /// Loads the first world. Nothing has run yet.
    pub fn new(program: &Arc<Program>, start: &Start) -> Result<Self, StartError> {
        let name = start.world.clone().or_else(|| program.game.start.clone()).unwrap_or_default();
        let name = world_to_start(program, &name)?;
        let mut arrival = Arrival { at: start.at.clone(), ..Arrival::default() };
        if let Some(from) = &start.from {
            arrival.travellers = fresh_travellers(program, world_to_start(program, from)?, name);
        }
        let arrival = Arc::new(arrival);
        let mut shared = SharedState::new(Random(start.seed));
        shared.requests.is_in_page = start.is_in_page;
        let mut top = Scene::enter(program, &mut shared, name, arrival, None);
        if let Some((spec, game)) = start.game.as_ref().zip(top.world.find(GAME_ID)) {
            apply_spec(&mut top.world, game, spec);
        }
        Ok(Self::with_scene(program, top, shared))
    }

    /// A game that holds only these entities, in no world, for an editor to draw.
    pub fn preview<'a>(program: &Arc<Program>, specs: impl Iterator<Item = &'a EntitySpec> + Clone) -> Self {
        let mut top = Scene::empty(program, &Name::default());
        let mut settings = WorldSpec::default();
        settings.systems = program.game.systems.clone();
        top.state.spec = Arc::new(settings);
        top.configure(program);
        spawn_specs(&mut top.world, specs.zip(0..).map(|(spec, rank)| (spec, &EntitySource::Nowhere, rank)));
        Self::with_scene(program, top, SharedState::new(Random(0)))
    }
}

/// The current name of a world.
fn world_to_start<'a>(program: &'a Program, name: &Name) -> Result<&'a Name, StartError> {
    let missing = || StartError { suggestion: suggestion(name, program.worlds.keys()), name: name.clone() };
    program.world(name).map(|(name, _)| name).ok_or_else(missing)
}

/// The heroes and travellers of the world `from`, which have yet to get `start`, on their way to the world `to`.
fn fresh_travellers(program: &Arc<Program>, from: &Name, to: &Name) -> CarriedEntities {
    let mut scene = Scene::enter(program, &mut SharedState::new(Random(0)), from, Arc::default(), None);
    let is_hero = program.hero_test();
    let heroes = scene.state.spec.entities.values().filter(|spec| is_hero(spec));
    let heroes: Vec<_> = heroes.filter_map(|spec| scene.world.find(&spec.id)).collect();
    let mut travellers = scene.take_travellers(&heroes);
    travellers.hand_over(from, to, program);
    travellers.unstarted = travellers.entities.iter().map(|entity| entity.spec.id.clone()).collect();
    travellers
}
