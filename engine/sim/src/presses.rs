//! Pairs each `pressed` with one `released`. A world may miss the moment of a release: it waits below another, it is
//! loaded or restarted, or the seat leaves. So each world keeps the presses that it has heard, and so does `game`.

use std::collections::BTreeSet;

use weft_content::GAME_ID;
use weft_data::schema::Name;

use crate::game::Shared;
use crate::{Context, Game, Message};

/// The seat and action of each `pressed` whose `released` is still to come.
pub(crate) type Presses = BTreeSet<(u8, Name)>;

/// A `pressed` or `released` to broadcast.
pub(crate) struct InputEvent {
    seat: u8,
    action: Name,
    is_down: bool,
    is_for_world: bool,
    /// The entity `game` is in every world, so it hears what a waiting world misses.
    is_for_game: bool,
}

impl Shared {
    /// What the top world and `game` hear in this tick: first the releases that they have missed, then the new input.
    pub(crate) fn take_input_events(&mut self, world_presses: &mut Presses) -> Vec<InputEvent> {
        let is_over = |(seat, action): &&(u8, Name)| !self.inputs.of(*seat).was_held(action);
        self.late_releases = world_presses.union(&self.game_presses).filter(is_over).cloned().collect();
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

impl Context<'_> {
    pub(crate) fn announce_input(&mut self, events: Vec<InputEvent>) {
        for InputEvent { seat, action, is_down, is_for_world, is_for_game } in events {
            let message = Message::new(if is_down { "pressed" } else { "released" }).with("action", action);
            self.broadcast(&message.with("seat", i64::from(seat)), |world, entity| {
                let is_of_game = || world.lineage(entity).last() == world.find(GAME_ID);
                world.obeys(entity, seat) && (is_for_world == is_for_game || is_of_game() == is_for_game)
            });
        }
    }
}

impl Game {
    /// After a restart or load. If a late `released` asked for that, hearing it again would ask again without end.
    pub(crate) fn forget_late_releases(&mut self) {
        for press in &self.shared.late_releases {
            self.top.state.presses.remove(press);
            self.shared.game_presses.remove(press);
        }
    }
}
