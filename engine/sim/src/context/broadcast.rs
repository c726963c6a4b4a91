//! The messages that the engine sends to every listener in a world: `tick`, input events and engine events.

use weft_content::GAME_ID;
use weft_data::ecs::World;
use weft_data::schema::Entity;

use super::audience::broadcast_audience;
use crate::host::probe::TraceEvent;
use crate::input::presses::InputEvent;
use crate::messages::audience::HandlerAudience;
use crate::messages::message::Message;
use crate::messages::queue::PendingBroadcast;
use crate::plugins::types::{Context, MessageRoute};

/// The handlers of a route that any entity in one word of indices has. With it, an entity pays nothing for the
/// handlers of components that its neighbours lack too.
#[derive(Default)]
struct NearbyHandlers {
    /// The word, and the world's count of insertions, for which `handlers` is right.
    version: Option<(usize, u64)>,
    /// Each handler's index in the program, ascending, with a bit for each entity that has its component.
    handlers: Vec<(usize, usize)>,
}

impl NearbyHandlers {
    /// The first handler, from the index `first` on, that the entity may have.
    #[inline]
    fn next(
        &mut self,
        world: &World,
        audiences: &[HandlerAudience],
        route: &MessageRoute,
        entity: Entity,
        first: usize,
    ) -> Option<usize> {
        let word = (entity.index / usize::BITS) as usize;
        if self.version != Some((word, world.insertion_count())) {
            self.refresh(world, audiences, route, word);
        }
        let bit = 1 << (entity.index % usize::BITS);
        self.handlers.iter().find(|(handler, holders)| *handler >= first && holders & bit != 0).map(|found| found.0)
    }

    fn refresh(&mut self, world: &World, audiences: &[HandlerAudience], route: &MessageRoute, word: usize) {
        self.version = Some((word, world.insertion_count()));
        self.handlers.clear();
        for &handler in &route.handlers {
            let holders = audiences[handler].column.map_or(usize::MAX, |column| world.holders_in_word(column, word));
            if holders != 0 {
                self.handlers.push((handler, holders));
            }
        }
    }
}

impl Context<'_> {
    /// Delivers a message to each listener that passes `is_recipient`, then drains the queue.
    pub(crate) fn broadcast(&mut self, message: &Message, is_recipient: impl Fn(&World, Entity) -> bool) {
        self.trace(TraceEvent::Sent(message, None));
        let route = self.program.route(&message.name);
        let audience = broadcast_audience(self.world, self.scene, self.program, &message.name);
        let mut nearby = NearbyHandlers::default();
        // A handler that has flooded the queue would go on to do so at every later entity.
        let mut flooding = Vec::new();
        let mut copy = message.clone();
        for entity in self.entities_at(&audience) {
            if !is_recipient(self.world, entity) {
                continue;
            }
            let mut first = 0;
            while let Some(handler) = nearby.next(self.world, &self.scene.audiences, route, entity, first) {
                if (flooding.is_empty() || !flooding.contains(&handler)) && self.offer(handler, entity, &mut copy) {
                    flooding.push(handler);
                }
                first = handler + 1;
            }
            self.finish_delivery(route, entity, &mut copy);
            // Comparing is cheaper than cloning, and few handlers change their message.
            if copy != *message {
                copy = message.clone();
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

    /// Broadcasts each event to the entities of its seat that are due. `game` and its children get input in real time,
    /// so that they can pause, or end a freeze.
    pub(crate) fn broadcast_input_events(&mut self, events: Vec<InputEvent>) {
        let due = self.due();
        for InputEvent { seat, action, is_down, is_for_world, is_for_game } in events {
            let message = Message::new(if is_down { "pressed" } else { "released" }).with("action", action);
            self.broadcast(&message.with("seat", i64::from(seat)), |world, entity| {
                let is_of_game = || world.lineage(entity).last() == world.find(GAME_ID);
                world.obeys(entity, seat)
                    && (is_for_world == is_for_game || is_of_game() == is_for_game)
                    && (due.contains(entity) || due.counts_real_time() && is_of_game())
            });
        }
    }
}
