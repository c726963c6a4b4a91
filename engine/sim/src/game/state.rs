//! The state of a game, and access to it between ticks.

use std::sync::Arc;

use weft_data::ecs::{Storable, World};
use weft_data::schema::Name;

use crate::host::outbox::Outbox;
use crate::host::probe::Probe;
use crate::messages::message::Message;
use crate::messages::queue::PendingBroadcast;
use crate::plugins::types::Program;
use crate::worlds::scene::Scene;
use crate::worlds::shared::SharedState;

/// A game in progress. A clone is a snapshot: given the same input, both continue identically.
#[derive(Clone)]
pub struct Game {
    pub(crate) program: Arc<Program>,
    pub(crate) top: Scene,
    /// The paused worlds, from the bottom up.
    pub(crate) below: Vec<Scene>,
    pub(crate) shared: SharedState,
    pub(crate) tick: u64,
    /// Whether the last world was popped. That world stays in `top`, since it holds the entity `game`.
    pub(crate) has_ended: bool,
    /// The game as it was before a change of world, while a transition covers it. It is only drawn.
    pub(crate) leaving: Option<Arc<Game>>,
}

impl Game {
    /// A game at tick 0 with one world.
    pub(crate) fn with_scene(program: &Arc<Program>, top: Scene, shared: SharedState) -> Self {
        Self { program: program.clone(), top, below: Vec::new(), shared, tick: 0, has_ended: false, leaving: None }
    }

    /// The number of ticks that have run.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The seconds played since the game was last new, across saves and loads.
    pub fn play_time(&self) -> f64 {
        self.shared.played_ticks as f64 / f64::from(self.program.game.tick_rate)
    }

    /// Whether the last world was popped.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// The top world's entities.
    #[inline]
    pub fn world(&self) -> &World {
        &self.top.world
    }

    /// The top world's resource `T`, if a system has made one.
    pub fn resource<T: Storable>(&self) -> Option<&T> {
        self.top.state.resources.get()
    }

    /// The top world's entities, to change between ticks.
    #[inline]
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.top.world
    }

    /// The names of the worlds, from the bottom up. Empty once the game has ended.
    pub fn stack(&self) -> Vec<&Name> {
        if self.has_ended {
            return Vec::new();
        }
        self.scenes().map(|scene| &scene.state.name).collect()
    }

    /// The name and the entities of each world, from the bottom up.
    pub fn worlds(&self) -> impl Iterator<Item = (&Name, &World)> {
        self.scenes().map(|scene| (&scene.state.name, &scene.world))
    }

    /// The entities of each world, from the bottom up, to change between ticks.
    pub fn worlds_mut(&mut self) -> impl Iterator<Item = &mut World> {
        self.below.iter_mut().chain([&mut self.top]).map(|scene| &mut scene.world)
    }

    /// The program that the game runs.
    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// Takes the sounds, log lines and diagnostics that the game has produced.
    pub fn take_outbox(&mut self) -> Outbox {
        self.shared.outbox.take()
    }

    /// The outbox, for a host that adds output of its own.
    pub fn outbox_mut(&mut self) -> &mut Outbox {
        &mut self.shared.outbox
    }

    /// Attaches a probe, or with `None` detaches it.
    pub fn set_probe(&mut self, probe: Option<Arc<dyn Probe>>) {
        self.shared.probe = probe;
    }

    /// Tells the game which slots hold a saved game. Like input, this affects the simulation.
    /// [`Saves::announce`](crate::Saves::announce) also passes each slot's description.
    pub fn set_saved_slots(&mut self, slots: impl IntoIterator<Item = Name>) {
        self.shared.requests.slots = Arc::new(slots.into_iter().map(|slot| (slot, Default::default())).collect());
        self.shared.requests.knows_slots = false;
    }

    /// From the bottom up.
    pub(crate) fn scenes(&self) -> impl DoubleEndedIterator<Item = &Scene> {
        self.below.iter().chain([&self.top])
    }

    /// Queues a broadcast in every world. A paused world delivers it when it runs again.
    pub(crate) fn broadcast_to_all_worlds(&mut self, message: &Message) {
        for scene in &mut self.below {
            scene.state.pending_broadcasts.push(PendingBroadcast { message: message.clone(), is_for_game: false });
        }
        self.broadcast_to_top_world(message.clone());
    }

    pub(crate) fn broadcast_to_top_world(&mut self, message: Message) {
        self.top.state.pending_broadcasts.push(PendingBroadcast { message, is_for_game: true });
    }
}
