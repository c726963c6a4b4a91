//! Finds the entities at which a message could have an effect.

use weft_data::ecs::{BitSet, World};
use weft_data::schema::Entity;

use crate::messages::audience::TaggedAudience;
use crate::plugins::scene_state::SceneState;
use crate::plugins::types::{Context, Program};

impl Context<'_> {
    /// Whether sending this message to this entity could have any effect. Use it to avoid building a costly message.
    #[inline]
    pub fn has_listener(&self, entity: Entity, message: &str) -> bool {
        let route = self.program.route(message);
        let mut handlers = route.handlers.iter().filter(|&&handler| !self.program.handlers[handler].is_for_cancelled);
        !route.inboxes.is_empty() || handlers.any(|&handler| self.scene.audiences[handler].includes(self.world, entity))
    }

    /// The entities that listen for any of these messages, grouped by the tag that they require of the other party.
    pub fn audience_by_tag(&self, messages: &[&str]) -> TaggedAudience {
        collect_audience(self.world, self.scene, self.program, messages, Narrowing::On)
    }

    /// Every entity that has a handler for the message, or all entities if a system collects it.
    pub(crate) fn full_audience(&self, message: &str) -> BitSet {
        collect_audience(self.world, self.scene, self.program, &[message], Narrowing::Off).into_listeners()
    }
}

/// The entities that receive a broadcast of the message.
pub(crate) fn broadcast_audience(world: &World, scene: &SceneState, program: &Program, message: &str) -> BitSet {
    collect_audience(world, scene, program, &[message], Narrowing::On).into_listeners()
}

/// Whether a handler's audience filter is asked, or all holders of its component count.
#[derive(Clone, Copy, PartialEq)]
enum Narrowing {
    On,
    Off,
}

fn collect_audience(
    world: &World,
    scene: &SceneState,
    program: &Program,
    messages: &[&str],
    narrowing: Narrowing,
) -> TaggedAudience {
    let mut audience = TaggedAudience::default();
    // A filter answers for all handlers of its component and all messages at once.
    let mut filtered_columns = Vec::new();
    for route in messages.iter().map(|message| program.route(message)) {
        if !route.inboxes.is_empty() {
            audience.unfiltered = world.all_indices();
        }
        for &index in &route.handlers {
            let handler = &program.handlers[index];
            if handler.is_for_cancelled {
                continue;
            }
            match (handler.narrow_audience, scene.audiences[index].column) {
                (Some(filter), column) if narrowing == Narrowing::On => {
                    if !filtered_columns.contains(&column) {
                        filtered_columns.push(column);
                        filter(world, messages, &mut audience);
                    }
                }
                (_, Some(column)) => audience.unfiltered = audience.unfiltered.or(&world.holders_of_column(column)),
                (_, None) => audience.unfiltered = world.all_indices(),
            }
        }
    }
    audience
}
