//! A guest's copy of a host's game. The network fills its worlds, and its tick runs only the systems that are marked
//! to run on guests, with no messages, rules or scripts.

use std::sync::Arc;

use weft_content::InputChange;
use weft_data::schema::Name;

use super::state::Game;
use crate::plugins::types::Program;
use crate::random::Random;
use crate::worlds::scene::Scene;
use crate::worlds::shared::SharedState;

impl Game {
    /// An empty game for a guest.
    pub fn replica(program: &Arc<Program>) -> Self {
        let mut shared = SharedState { unsent_input: Some(Vec::new()), ..SharedState::new(Random(0)) };
        shared.inputs.is_replica = true;
        Self::with_scene(program, Scene::empty(program, &Name::default()), shared)
    }

    /// Switches a replica to another program, with one empty world.
    pub fn restart_replica(&mut self, program: &Arc<Program>) {
        self.program = program.clone();
        self.top = Scene::empty(program, &Name::default());
        self.below = Vec::new();
    }

    /// Keeps the lowest `kept` worlds of a replica, and pushes an empty world for each name in `new`.
    pub fn restack_replica(&mut self, kept: usize, new: &[Name], has_ended: bool) {
        self.has_ended = has_ended;
        if kept == self.below.len() + 1 && new.is_empty() {
            return;
        }
        // The update that changes the stack may also begin a transition.
        if !self.is_in_transition() && self.top.state.tick > 0 {
            self.leaving = Some(self.still_picture());
        }
        self.below.push(std::mem::take(&mut self.top));
        self.below.truncate(kept);
        self.below.extend(new.iter().map(|name| Scene::empty(&self.program, name)));
        self.top = self.below.pop().unwrap_or_default();
    }

    /// Takes the input that a replica was given since the last call, to send to the host.
    pub fn take_unsent_input(&mut self) -> Vec<InputChange> {
        self.shared.unsent_input.as_mut().map(std::mem::take).unwrap_or_default()
    }
}
