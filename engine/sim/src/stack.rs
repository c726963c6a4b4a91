//! Changes to the stack of worlds. They are asked for during a tick, and made at its end.

use std::sync::Arc;

use weft_content::suggestion;
use weft_data::schema::{Entity, Name, Record, Value};

use crate::presses::Presses;
use crate::scene::Scene;
use crate::spawn::{bound, unbound};
use crate::travel::Arrival;
use crate::{Game, Message, SaveRequest, Slots};

/// More overlays than this means that something pushes without end.
pub const TALLEST_STACK: usize = 64;

/// A change to the stack of worlds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum WorldChange {
    /// Replaces the top world with a fresh one, and takes the travellers along.
    Goto {
        /// Where to.
        world: Name,
        /// The data of `start`. Its `at` names the entity where travellers arrive.
        data: Record,
    },
    /// Lays a world over the present one, which waits.
    Push {
        /// What to lay over it.
        world: Name,
        /// The data of `start`.
        data: Record,
        /// Who gets `resumed`.
        by: Option<Entity>,
    },
    /// Ends the top world, and with the last one the game.
    Pop {
        /// The `result` of `resumed`.
        result: Value,
    },
    /// Puts the top world back as it was on entry, and keeps `game`.
    Restart,
    /// Clears everything and goes to the game's first world.
    NewGame,
}

/// What was asked for during the tick in hand.
#[derive(Clone, Debug, Default)]
pub(crate) struct Requests {
    pub change: Option<WorldChange>,
    pub saves: Vec<SaveRequest>,
    /// The slots that hold a game, as far as the host has told.
    pub slots: Arc<Slots>,
    /// The host has read them from its storage, so a slot that is not listed was empty.
    pub knows_slots: bool,
}

impl Game {
    pub(crate) fn change_world(&mut self, change: WorldChange) {
        self.shared.numbered = self.top.world.spawn_count;
        let result = match change {
            WorldChange::Goto { world, data } => self.goto(&world, data),
            WorldChange::Push { world, data, by } => self.push(&world, data, by),
            WorldChange::Pop { result } => {
                self.pop(&result);
                Ok(())
            }
            WorldChange::Restart => {
                self.replace_top(&self.top.state.name.clone(), self.top.arrival.clone());
                self.forget_late_releases();
                Ok(())
            }
            WorldChange::NewGame => self.new_game(),
        };
        if let Err(cause) = result {
            self.shared.outbox.report(self.program.error_at(&self.top.state.name, "", cause));
        }
    }

    fn known_world(&self, name: &str) -> Result<Name, String> {
        let missing = || format!("there is no world `{name}`{}", suggestion(name, self.program.worlds.keys()));
        self.program.world(name).map(|(name, _)| name.clone()).ok_or_else(missing)
    }

    fn arrival(&self, data: Record) -> Arrival {
        let data = unbound(&self.top.world, &Value::Record(data)).as_record().cloned().unwrap_or_default();
        Arrival { at: data.get("at").and_then(Value::as_text).map(Name::from), data, ..Arrival::default() }
    }

    fn goto(&mut self, world: &str, data: Record) -> Result<(), String> {
        let (name, arrival) = (self.known_world(world)?, self.arrival(data));
        let mut travellers = self.top.take_travellers();
        if let Some(destination) = self.program.worlds.get(&name) {
            travellers.make_ids_free(&name, destination);
        }
        self.top.remember(&mut self.shared.memory);
        let presses = if travellers.entities.is_empty() { Presses::new() } else { self.top.state.presses.clone() };
        self.replace_top(&name, Arc::new(Arrival { travellers, presses, ..arrival }));
        Ok(())
    }

    fn replace_top(&mut self, name: &Name, arrival: Arc<Arrival>) {
        self.top.settle_systems(&self.program, &mut self.shared, |_| false);
        let scene = Scene::enter(&self.program, &mut self.shared, name, arrival, Some(&self.top.pack_game(name)));
        self.top = Scene { pushed_by: self.top.pushed_by.take(), ..scene };
    }

    fn push(&mut self, world: &str, data: Record, by: Option<Entity>) -> Result<(), String> {
        let (name, arrival) = (self.known_world(world)?, Arc::new(self.arrival(data)));
        if self.below.len() >= TALLEST_STACK {
            return Err(format!("`{name}` cannot be pushed: the stack holds {TALLEST_STACK} worlds already"));
        }
        let mut scene = Scene::enter(&self.program, &mut self.shared, &name, arrival, Some(&self.top.pack_game(&name)));
        scene.pushed_by = by.and_then(|entity| self.top.world.id(entity));
        self.below.push(std::mem::replace(&mut self.top, scene));
        Ok(())
    }

    fn pop(&mut self, result: &Value) {
        self.top.settle_systems(&self.program, &mut self.shared, |_| false);
        self.top.remember(&mut self.shared.memory);
        let Some(resumed) = self.below.pop() else { return self.has_ended = true };
        let popped = std::mem::replace(&mut self.top, resumed);
        self.top.world.spawn_count = self.shared.numbered;
        self.top.unpack_game(&popped.pack_game(&self.top.state.name));
        if let Some(pusher) = popped.pushed_by.as_ref().and_then(|id| self.top.world.find(id)) {
            let result: Value = bound(&self.top.world, &unbound(&popped.world, result)).unwrap_or_default();
            self.top.messages.send(pusher, Message::new("resumed").with("result", result));
        }
    }

    fn new_game(&mut self) -> Result<(), String> {
        let name = self.known_world(self.program.game.start.as_deref().unwrap_or_default())?;
        for scene in std::iter::once(&mut self.top).chain(self.below.iter_mut().rev()) {
            scene.settle_systems(&self.program, &mut self.shared, |_| false);
        }
        self.below.clear();
        self.shared.memory.clear();
        self.shared.game_presses.clear();
        self.shared.played = 0;
        self.top = Scene::enter(&self.program, &mut self.shared, &name, Arc::default(), None);
        self.apply_settings();
        Ok(())
    }
}
