//! How a system asks for a change of world, a save or a load, and reads the save slots.

use std::sync::Arc;

use glam::Vec2;
use weft_data::schema::{Entity, Name, Record};

use crate::host::requests::{SaveRequest, SlotSummaries, WorldChange};
use crate::plugins::types::Context;
use crate::time::transition::Transition;

impl Context<'_> {
    /// Asks for another world at the tick's end. The first request of a tick wins.
    ///
    /// Unless a transition is chosen, it takes the [`Transition`] at or above the running handler's entity, or else
    /// that of `game`.
    pub fn change_world(&mut self, change: WorldChange) {
        if self.requests.change.is_some() {
            return;
        }
        self.requests.change = Some(change);
        self.requests.changed_by = self.running_handler;
        let own = self.running_handler.and_then(|(_, entity)| self.transition_of(entity));
        self.requests.transition = self.requests.transition.or(own);
    }

    /// Whether ending the game closes it. In a web page it does not.
    pub fn can_quit(&self) -> bool {
        !self.requests.is_in_page
    }

    /// The [`Transition`] at or above the entity, unless that is the usual one on `game`.
    pub fn transition_of(&self, entity: Entity) -> Option<Transition> {
        let game = self.game();
        self.world.lineage(entity).filter(|&above| Some(above) != game).find_map(|above| self.world.get(above).copied())
    }

    /// Chooses the transition of the change of world in this tick, unless another handler has asked for that already.
    pub fn choose_transition(&mut self, transition: Transition) {
        let is_own_change = self.running_handler.is_some() && self.requests.changed_by == self.running_handler;
        if self.requests.change.is_none() || is_own_change {
            self.requests.transition = Some(transition);
        }
    }

    /// Moves an entity to a point of the running world at the tick's end. Like a traveller, it gets no `touch` for what
    /// it overlaps there.
    pub fn teleport(&mut self, entity: Entity, point: Vec2) {
        self.requests.teleports.push((entity, point));
    }

    /// Asks the host to save or load after this tick. The error is the text of a
    /// [`SlotNameError`](crate::SlotNameError).
    pub fn request(&mut self, request: SaveRequest) -> Result<(), String> {
        SaveRequest::check_slot(request.slot())?;
        if !self.requests.saves.contains(&request) {
            self.requests.saves.push(request);
        }
        Ok(())
    }

    /// The slots that hold a saved game, in the order of their names.
    pub fn saved_slots(&self) -> impl Iterator<Item = &Name> {
        self.requests.slots.keys()
    }

    /// The slots that hold a saved game, as a snapshot that does not borrow the context.
    pub fn slot_summaries(&self) -> Arc<SlotSummaries> {
        self.requests.slots.clone()
    }

    /// The description that a slot was saved with, if the slot holds a game.
    pub fn save_info(&self, slot: &str) -> Option<&Record> {
        self.requests.slots.get(slot).map(|slot| &slot.info)
    }
}
