//! What the host has to tell every entity before the next tick, such as that a seat was taken or a save was loaded.

use weft_content::GAME_ID;

use crate::{Context, Game, Message};

/// A message that a world has yet to hear. Like input, it is no part of a hash or a save.
#[derive(Clone)]
pub(crate) struct Notice {
    pub message: Message,
    /// The entity `game` is in every world, and must hear it only once.
    pub is_for_game: bool,
}

impl Game {
    /// A world below the top one hears when it runs again.
    pub(crate) fn notify_all(&mut self, message: &Message) {
        for scene in &mut self.below {
            scene.state.notices.push(Notice { message: message.clone(), is_for_game: false });
        }
        self.notify_top(message.clone());
    }

    pub(crate) fn notify_top(&mut self, message: Message) {
        self.top.state.notices.push(Notice { message, is_for_game: true });
    }
}

impl Context<'_> {
    pub(crate) fn deliver_notices(&mut self) {
        for Notice { message, is_for_game } in std::mem::take(&mut self.scene.notices) {
            self.broadcast(&message, |world, entity| {
                is_for_game || world.lineage(entity).last() != world.find(GAME_ID)
            });
        }
    }
}
