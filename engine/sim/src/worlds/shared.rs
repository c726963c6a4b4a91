//! The state that all worlds of a game share.

use std::sync::Arc;

use weft_content::InputChange;
use weft_data::ecs::World;
use weft_data::schema::Name;

use crate::entities::persist::WorldMemory;
use crate::host::outbox::Outbox;
use crate::host::probe::Probe;
use crate::host::requests::HostRequests;
use crate::host::settings::PlayerSettings;
use crate::input::presses::{InputEvent, Presses};
use crate::input::seats::SeatInputs;
use crate::random::Random;

/// What all worlds of a game share.
#[derive(Clone)]
pub(crate) struct SharedState {
    pub inputs: SeatInputs,
    /// The changes that were applied to `inputs` since the last tick.
    pub pending_input: Vec<InputChange>,
    /// `inputs` before those changes, if there were any.
    pub inputs_at_last_tick: Option<SeatInputs>,
    /// The presses for which the entity `game` has received `pressed` but no `released`.
    pub game_presses: Presses,
    /// The presses whose missed `released` the last tick sent.
    pub late_releases: Presses,
    /// The presses that wait for the end of a transition.
    pub withheld_presses: Presses,
    /// The input that has yet to be sent to the host. Only a replica has `Some`.
    pub unsent_input: Option<Vec<InputChange>>,
    /// The worlds below the top one, which the game lends for the length of a tick.
    pub paused_worlds: Vec<World>,
    pub probe: Option<Arc<dyn Probe>>,
    pub random: Random,
    pub memory: WorldMemory,
    pub settings: PlayerSettings,
    /// The ticks since the game was last new.
    pub played_ticks: u64,
    /// `played_ticks` minus the steps of game time.
    pub skipped_ticks: i64,
    /// Carries the counter of run-time ids from world to world, so that no id is used twice.
    pub spawn_count: u64,
    pub requests: HostRequests,
    pub outbox: Outbox,
}

impl SharedState {
    pub fn new(random: Random) -> Self {
        Self {
            inputs: SeatInputs::default(),
            pending_input: Vec::new(),
            inputs_at_last_tick: None,
            game_presses: Presses::new(),
            late_releases: Presses::new(),
            withheld_presses: Presses::new(),
            unsent_input: None,
            paused_worlds: Vec::new(),
            probe: None,
            random,
            memory: WorldMemory::new(),
            settings: PlayerSettings::default(),
            played_ticks: 0,
            skipped_ticks: 0,
            spawn_count: 0,
            requests: HostRequests::default(),
            outbox: Outbox::default(),
        }
    }

    pub fn is_replica(&self) -> bool {
        self.unsent_input.is_some()
    }

    /// The input events for the top world and `game` in this tick: first the releases that they missed, then the new
    /// input.
    pub(crate) fn take_input_events(&mut self, world_presses: &mut Presses) -> Vec<InputEvent> {
        let is_released = |(seat, action): &&(u8, Name)| !self.inputs.of_seat(*seat).was_held(action);
        self.late_releases = world_presses.union(&self.game_presses).filter(is_released).cloned().collect();
        let late = self.late_releases.iter().map(|(seat, action)| (*seat, action, false));
        let new = self
            .inputs
            .seats
            .iter()
            .flat_map(|(seat, input)| input.edges.iter().map(move |(action, is_down)| (*seat, action, *is_down)));
        let mut events = Vec::new();
        for (seat, action, is_down) in late.chain(new) {
            let press = (seat, action.clone());
            let (is_for_world, is_for_game) = if is_down {
                (world_presses.insert(press.clone()), self.game_presses.insert(press))
            } else {
                (world_presses.remove(&press), self.game_presses.remove(&press))
            };
            if is_for_world || is_for_game {
                events.push(InputEvent { seat, action: action.clone(), is_down, is_for_world, is_for_game });
            }
        }
        events
    }
}
