//! The messages that the engine sends to every listener in a world: `tick`, input events and engine events.

use weft_content::GAME_ID;
use weft_data::ecs::World;
use weft_data::schema::Entity;

use super::audience::broadcast_audience;
use crate::host::probe::TraceEvent;
use crate::input::presses::InputEvent;
use crate::messages::message::Message;
use crate::messages::queue::PendingBroadcast;
use crate::plugins::types::Context;

impl Context<'_> {
    /// Delivers a message to each listener that passes `is_recipient`, then drains the queue.
    pub(crate) fn broadcast(&mut self, message: &Message, is_recipient: impl Fn(&World, Entity) -> bool) {
        self.trace(TraceEvent::Sent(message, None));
        let route = self.program.route(&message.name);
        let audience = broadcast_audience(self.world, self.scene, self.program, &message.name);
        for entity in self.entities_at(&audience) {
            if is_recipient(self.world, entity) {
                self.deliver(route, entity, &mut message.clone());
            }
        }
        self.drain_queue();
    }

    pub(crate) fn deliver_pending_broadcasts(&mut self) {
        for PendingBroadcast { message, is_for_game } in std::mem::take(&mut self.scene.pending_broadcasts) {
            self.broadcast(&message, |world, entity| {
                is_for_game || world.lineage(entity).last() != world.find(GAME_ID)
            });
        }
    }

    /// Broadcasts each event to the entities of its seat.
    pub(crate) fn broadcast_input_events(&mut self, events: Vec<InputEvent>) {
        for InputEvent { seat, action, is_down, is_for_world, is_for_game } in events {
            let message = Message::new(if is_down { "pressed" } else { "released" }).with("action", action);
            self.broadcast(&message.with("seat", i64::from(seat)), |world, entity| {
                let is_of_game = || world.lineage(entity).last() == world.find(GAME_ID);
                world.obeys(entity, seat) && (is_for_world == is_for_game || is_of_game() == is_for_game)
            });
        }
    }
}
