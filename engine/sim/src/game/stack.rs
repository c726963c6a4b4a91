//! Carries out changes to the stack of worlds. They are requested during a tick, and made at its end.

use std::sync::Arc;

use weft_content::{GAME_ID, suggestion};
use weft_data::schema::{Entity, Name, Record, Value};

use super::state::Game;
use crate::entities::captured::{from_unbound, to_unbound};
use crate::entities::carried::CarriedEntities;
use crate::entities::traveller::traveller_roots;
use crate::host::requests::{TravelTarget, WorldChange};
use crate::messages::message::Message;
use crate::worlds::scene::{Arrival, Scene};

/// The most paused worlds that the stack can hold. Only a game that pushes without end reaches it.
pub const MAX_PAUSED_WORLDS: usize = 64;

/// Why a requested change of world was not made.
#[derive(Debug, thiserror::Error)]
enum WorldChangeError {
    #[error("there is no world `{name}`{suggestion}")]
    UnknownWorld { name: Name, suggestion: String },
    #[error("`{0}` cannot be pushed: the stack holds {max} worlds already", max = MAX_PAUSED_WORLDS)]
    StackFull(Name),
}

impl Game {
    /// Returns whether the change was made.
    pub(crate) fn change_world(&mut self, change: WorldChange) -> bool {
        // Whoever died in the doorway stays behind, and so does the game.
        if let WorldChange::Travel { world, companions, .. } = &change
            && self.program.world(world).is_some()
            && !companions.is_empty()
            && !companions.iter().any(|&entity| self.top.world.contains(entity))
        {
            return false;
        }
        self.shared.spawn_count = self.top.world.spawn_count;
        let result = match change {
            WorldChange::Goto { world, data } => self.goto(&world, data),
            WorldChange::Travel { world, target, companions } => self.travel(&world, target, &companions),
            WorldChange::Push { world, data, by } => self.push(&world, data, by),
            WorldChange::Pop { result } => {
                self.pop(&result);
                Ok(())
            }
            WorldChange::Restart => {
                self.close_menus();
                self.prepare_to_leave(Vec::new());
                self.top.remember_for_restart(&mut self.shared.memory);
                self.replace_top(&self.top.state.name.clone(), self.top.arrival.clone());
                self.forget_late_releases();
                Ok(())
            }
            WorldChange::NewGame => self.new_game(&self.program.game.start.clone().unwrap_or_default()),
            WorldChange::NewGameIn { world } => self.new_game(&world),
        };
        if let Err(error) = &result {
            self.shared.outbox.report(self.program.error_at(&self.top.state.name, "", error.to_string()));
        }
        result.is_ok()
    }

    /// The current name of a world, which may be asked for by an earlier name.
    fn known_world(&self, name: &str) -> Result<Name, WorldChangeError> {
        let missing = || WorldChangeError::UnknownWorld {
            name: name.into(),
            suggestion: suggestion(name, self.program.worlds.keys()),
        };
        self.program.world(name).map(|(name, _)| name.clone()).ok_or_else(missing)
    }

    fn arrival(&self, data: Record) -> Arrival {
        let data = to_unbound(&self.top.world, &Value::Record(data)).as_record().cloned().unwrap_or_default();
        Arrival { at: data.get("at").and_then(Value::as_text).map(Name::from), data, ..Arrival::default() }
    }

    fn goto(&mut self, world: &str, data: Record) -> Result<(), WorldChangeError> {
        let name = self.known_world(world)?;
        let arrival = self.arrival(data);
        let travellers = self.take_travellers(&name, &[]);
        self.leave_for(&name, Arrival { travellers, ..arrival });
        Ok(())
    }

    fn travel(&mut self, world: &str, target: TravelTarget, companions: &[Entity]) -> Result<(), WorldChangeError> {
        let name = self.known_world(world)?;
        let travellers = self.take_travellers(&name, companions);
        let (at, point) = match target {
            TravelTarget::Entrance => (self.way_back(&name, &travellers), None),
            TravelTarget::Entity(id, offset) => (Some(id), Some(offset)),
            TravelTarget::Point(point) => (None, Some(point)),
        };
        let data = at.iter().map(|at| ("at".into(), Value::Text(at.clone()))).collect();
        self.leave_for(&name, Arrival { travellers, point, ..self.arrival(data) });
        Ok(())
    }

    /// The first entity of the world `name` that leads to the top world, unless the travellers have a place there.
    fn way_back(&self, name: &Name, travellers: &CarriedEntities) -> Option<Name> {
        let world = self.program.worlds.get(name)?;
        let replaced = travellers.replaced_in(name, world, &self.program.hero_test());
        if replaced.values().any(|id| world.entities.contains_key(id)) {
            return None;
        }
        let back = world.entities.values().find(|spec| {
            spec.world_links(&self.program.schemas).iter().any(|link| link.world.as_ref() == Some(&self.top.state.name))
        });
        back.map(|spec| spec.id.clone())
    }

    fn prepare_to_leave(&mut self, mut carried: Vec<Entity>) {
        carried.extend(self.top.world.find(GAME_ID));
        let mut context = self.top.context(&self.program, &mut self.shared);
        for hook in &self.program.plugins.registry.leave_hooks {
            hook(&mut context, &carried);
            context.commands.apply(context.world);
        }
    }

    fn take_travellers(&mut self, destination: &Name, companions: &[Entity]) -> CarriedEntities {
        self.prepare_to_leave(traveller_roots(&self.top.world, companions));
        let mut travellers = self.top.take_travellers(companions);
        travellers.hand_over(&self.top.state.name, destination, &self.program);
        travellers
    }

    fn leave_for(&mut self, name: &Name, mut arrival: Arrival) {
        self.top.remember(&mut self.shared.memory);
        if !arrival.travellers.entities.is_empty() {
            let state = &self.top.state;
            arrival.presses = state.time.kept.as_ref().map_or(&state.presses, |kept| &kept.open).clone();
        }
        // A press that waits for a step goes along with whoever it was meant for.
        let kept = self.top.state.time.kept.take().filter(|_| !arrival.travellers.entities.is_empty());
        self.replace_top(name, Arc::new(arrival));
        self.top.state.time.kept = kept;
    }

    fn replace_top(&mut self, name: &Name, arrival: Arc<Arrival>) {
        self.top.start_and_stop_systems(&self.program, &mut self.shared, |_| false);
        let scene = Scene::enter(&self.program, &mut self.shared, name, arrival, Some(&self.top.pack_game(name)));
        self.top = Scene { pushed_by: self.top.pushed_by.take(), ..scene };
    }

    fn push(&mut self, world: &str, data: Record, by: Option<Entity>) -> Result<(), WorldChangeError> {
        let name = self.known_world(world)?;
        let arrival = Arc::new(self.arrival(data));
        if self.below.len() >= MAX_PAUSED_WORLDS {
            return Err(WorldChangeError::StackFull(name));
        }
        let mut scene = Scene::enter(&self.program, &mut self.shared, &name, arrival, Some(&self.top.pack_game(&name)));
        scene.pushed_by = by.and_then(|entity| self.top.world.id(entity));
        self.below.push(std::mem::replace(&mut self.top, scene));
        Ok(())
    }

    fn pop(&mut self, result: &Value) {
        self.prepare_to_leave(Vec::new());
        self.top.start_and_stop_systems(&self.program, &mut self.shared, |_| false);
        self.top.remember(&mut self.shared.memory);
        let Some(resumed) = self.below.pop() else {
            self.has_ended = true;
            return;
        };
        let popped = std::mem::replace(&mut self.top, resumed);
        self.top.world.spawn_count = self.shared.spawn_count;
        self.top.unpack_game(&popped.pack_game(&self.top.state.name));
        if let Some(pusher) = popped.pushed_by.as_ref().and_then(|id| self.top.world.find(id)) {
            let result: Value = from_unbound(&self.top.world, &to_unbound(&popped.world, result)).unwrap_or_default();
            self.top.messages.send(pusher, Message::new("resumed").with("result", result));
        }
    }

    /// Whether the top world is a menu that lies over another world.
    pub(crate) fn has_open_menu(&self) -> bool {
        self.top.state.spec.menu && !self.below.is_empty()
    }

    /// Pops the menus on top, each with no result.
    pub(crate) fn close_menus(&mut self) {
        while self.has_open_menu() {
            self.shared.spawn_count = self.top.world.spawn_count;
            self.pop(&Value::Null);
        }
    }

    fn new_game(&mut self, world: &str) -> Result<(), WorldChangeError> {
        let name = self.known_world(world)?;
        for scene in std::iter::once(&mut self.top).chain(self.below.iter_mut().rev()) {
            scene.start_and_stop_systems(&self.program, &mut self.shared, |_| false);
        }
        self.below.clear();
        self.shared.memory.clear();
        self.shared.game_presses.clear();
        self.shared.played_ticks = 0;
        self.shared.skipped_ticks = 0;
        self.top = Scene::enter(&self.program, &mut self.shared, &name, Arc::default(), None);
        self.apply_settings();
        Ok(())
    }
}
