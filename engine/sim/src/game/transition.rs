//! Runs the transition of a change of world. The change itself is made at once, as it is with none. The game then
//! stands still: first behind a picture of the old worlds, which is covered, and then while the new one is uncovered.

use std::sync::Arc;

use weft_content::GAME_ID;

use super::state::Game;
use crate::host::requests::WorldChange;
use crate::input::kept::KeptInput;
use crate::messages::queue::steps_in;
use crate::time::transition::{RunningTransition, Transition, ViewCover};

impl Game {
    /// Whether a transition between worlds holds the game.
    pub fn is_in_transition(&self) -> bool {
        self.running_transition().is_some()
    }

    fn running_transition(&self) -> Option<RunningTransition> {
        self.top.world.iter::<&RunningTransition>().next().map(|(_, running)| *running)
    }

    fn set_running_transition(&mut self, running: RunningTransition) {
        if let Some(game) = self.top.world.find(GAME_ID) {
            self.top.world.insert(game, running);
        }
    }

    /// Makes a change, with the transition that was chosen for it or else the usual one.
    pub(crate) fn begin_change(&mut self, change: WorldChange, chosen: Option<Transition>) {
        if let Some(running) = self.running_transition() {
            // The new world has led on in its first tick. The view stays covered for the first tick of the next.
            if self.change_world(change) && !self.has_ended {
                self.set_running_transition(RunningTransition { elapsed: running.half - 1, ..running });
            }
            return;
        }
        let Some(transition) = chosen.or_else(|| self.usual_transition(&change)).filter(Transition::shows) else {
            // A menu is shown once its first tick has filled it in.
            let before = self.leads_to_menu(&change).then(|| self.still_picture());
            if self.change_world(change) {
                self.leaving = before;
            }
            return;
        };
        let leaving = self.still_picture();
        if self.change_world(change) && !self.has_ended {
            let seconds = transition.seconds.min(Transition::MAX_SECONDS);
            let half = steps_in(seconds / 2.0, 1.0 / self.program.game.tick_rate).max(1);
            let Transition { style, color, .. } = transition;
            self.set_running_transition(RunningTransition { style, color, half, elapsed: 0 });
            self.leaving = Some(leaving);
        }
    }

    fn leads_to_menu(&self, change: &WorldChange) -> bool {
        match change {
            WorldChange::Push { world, .. } | WorldChange::Goto { world, .. } | WorldChange::NewGameIn { world } => {
                self.program.world(world).is_some_and(|(_, spec)| spec.menu)
            }
            _ => false,
        }
    }

    /// That of `game`. An overlay such as a pause menu comes and goes without it.
    fn usual_transition(&self, change: &WorldChange) -> Option<Transition> {
        let is_overlay = match change {
            WorldChange::Push { world, .. } => self.program.world(world).is_some_and(|(_, spec)| spec.transparent),
            WorldChange::Pop { .. } => self.top.state.spec.transparent,
            _ => false,
        };
        self.top.world.get(self.top.world.find(GAME_ID)?).copied().filter(|_| !is_overlay)
    }

    /// A snapshot that is only ever drawn.
    pub(crate) fn still_picture(&self) -> Arc<Self> {
        let mut still = Self { leaving: None, ..self.clone() };
        still.take_outbox();
        still.set_probe(None);
        Arc::new(still)
    }

    /// Counts a tick of the transition, if there is one, and returns whether the top world runs in it. The new world
    /// runs once while the view is covered, so that it is uncovered as it looks in play.
    pub(crate) fn advance_transition(&mut self) -> bool {
        let Some(mut running) = self.running_transition() else {
            self.leaving = None;
            self.release_withheld_presses();
            return true;
        };
        self.shared.withheld_presses.extend(self.shared.inputs.pressed());
        self.shared.inputs.end_tick();
        if self.shared.is_replica() {
            return !running.is_covering() && self.leaving.take().is_some();
        }
        running.elapsed = running.elapsed.saturating_add(1);
        if !running.is_covering() {
            self.leaving = None;
        }
        if running.elapsed / 2 < running.half {
            self.set_running_transition(running);
        } else {
            for holder in Vec::from_iter(self.top.world.iter::<&RunningTransition>().map(|(holder, _)| holder)) {
                self.top.world.remove::<RunningTransition>(holder);
            }
        }
        running.elapsed == running.half
    }

    /// Makes each action that was pressed during the transition go down in this tick.
    fn release_withheld_presses(&mut self) {
        let presses = std::mem::take(&mut self.shared.withheld_presses);
        if !presses.is_empty() {
            self.shared.inputs.press_again(presses);
            // So an action that has been released again is still held for a step.
            let state = &mut self.top.state;
            state.time.kept.get_or_insert_with(|| KeptInput::new(&state.presses)).keep(&self.shared.inputs);
        }
    }

    /// The game that is shown: this one, or its old worlds while they are being covered or a menu has yet to start.
    pub(crate) fn shown(&self) -> &Self {
        let is_covering = || self.running_transition().is_none_or(|running| running.is_covering());
        self.leaving.as_deref().filter(|_| is_covering()).unwrap_or(self)
    }

    /// How a transition covers a frame that is `behind` the last tick's end by this fraction of a tick.
    pub(crate) fn cover(&self, behind: f32) -> Option<ViewCover> {
        let running = self.running_transition()?;
        let cover = running.cover(behind);
        // A saved game holds no picture of the old worlds.
        Some(if running.is_covering() && self.leaving.is_none() { ViewCover { amount: 1.0, ..cover } } else { cover })
    }
}
