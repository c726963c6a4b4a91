//! A game that only shows another's. Its worlds are filled from outside, and its tick runs just the systems that
//! answer input at once or make pictures, with no messages, rules or scripts.

use std::sync::Arc;

use weft_content::InputChange;
use weft_data::ecs::World;
use weft_data::schema::Name;

use crate::game::Shared;
use crate::scene::Scene;
use crate::{Game, Outbox, Program, Random};

impl Game {
    /// An empty game for a guest.
    pub fn replica(program: &Arc<Program>) -> Self {
        let (top, shared) =
            (Scene::empty(program, &Name::default()), Shared { unsent: Some(Vec::new()), ..Shared::new(Random(0)) });
        Self { program: program.clone(), top, below: Vec::new(), shared, tick: 0, has_ended: false }
    }

    /// Goes on with other content, and nothing in the world.
    pub fn restart_replica(&mut self, program: &Arc<Program>) {
        (self.program, self.top, self.below) = (program.clone(), Scene::empty(program, &Name::default()), Vec::new());
    }

    /// Keeps so many worlds from the bottom, and lays empty ones over them.
    pub fn restack_replica(&mut self, kept: usize, new: &[Name], has_ended: bool) {
        self.has_ended = has_ended;
        if kept == self.below.len() + 1 && new.is_empty() {
            return;
        }
        self.below.push(std::mem::take(&mut self.top));
        self.below.truncate(kept);
        self.below.extend(new.iter().map(|name| Scene::empty(&self.program, name)));
        self.top = self.below.pop().unwrap_or_default();
    }

    /// All input that a replica was given since this was last called.
    pub fn take_unsent_input(&mut self) -> Vec<InputChange> {
        self.shared.unsent.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// From the bottom up.
    pub fn worlds(&self) -> impl Iterator<Item = (&Name, &World)> {
        self.scenes().map(|scene| (&scene.state.name, &scene.world))
    }

    pub fn outbox_mut(&mut self) -> &mut Outbox {
        &mut self.shared.outbox
    }
}
