//! Feeds a playtest's input and field writes to a game, step by step.

use weft_content::{Diagnostic, FieldAssignment, GAME_ID, Playtest};

use super::expectations::{FailedExpectation, check_expectation};
use crate::entities::field_path::{AssignError, FieldPath};
use crate::game::state::Game;

/// A position in a playtest. It counts steps itself, since loading a saved game sets the game's tick back.
#[derive(Clone, Debug)]
pub(crate) struct PlaytestCursor {
    playtest: Playtest,
    steps: u64,
}

impl PlaytestCursor {
    /// Begins at the tick that `game` has reached.
    pub fn new(playtest: Playtest, game: &Game) -> Self {
        Self { playtest, steps: game.tick() }
    }

    /// Gives the game the field writes and input for its next step. Call it once before each step.
    pub fn feed(&mut self, game: &mut Game) {
        game.apply_edits(&self.playtest, self.steps);
        for change in due_at(&self.playtest.inputs, self.steps) {
            game.input(change);
        }
        self.steps += 1;
    }

    /// The steps that remain of the playtest.
    pub fn steps_left(&self) -> u64 {
        self.playtest.ticks.saturating_sub(self.steps)
    }

    /// Checks the expectations that are due after the steps so far.
    pub fn failures(&self, game: &Game) -> Vec<FailedExpectation> {
        let failed = due_at(&self.playtest.expectations, self.steps)
            .filter_map(|expectation| check_expectation(expectation, game));
        failed.map(|(expected, actual)| FailedExpectation { tick: self.steps, expected, actual }).collect()
    }
}

/// The items of a sorted timeline that are due at `tick`.
pub(crate) fn due_at<T>(timeline: &[(u64, T)], tick: u64) -> impl Iterator<Item = &T> {
    timeline[timeline.partition_point(|(step, _)| *step < tick)..]
        .iter()
        .take_while(move |(step, _)| *step == tick)
        .map(|(_, item)| item)
}

impl Game {
    /// Makes the changes by hand that `playtest` has for `step`.
    pub(crate) fn apply_edits(&mut self, playtest: &Playtest, step: u64) {
        for assignment in due_at(&playtest.assignments, step) {
            self.apply_assignment(assignment);
        }
        for id in due_at(&playtest.removals, step) {
            self.apply_removal(id);
        }
    }

    /// Despawns an entity with its children between ticks. A missing entity becomes a diagnostic.
    pub(crate) fn apply_removal(&mut self, id: &str) {
        let text = match self.world().find(id) {
            Some(_) if id == GAME_ID => format!("`{GAME_ID}` cannot be removed, since it outlives every world"),
            Some(entity) => return self.world_mut().despawn(entity),
            None => format!("`{id}` cannot be removed, since it is not there"),
        };
        self.shared.outbox.report(Diagnostic::error("playtest", text));
    }

    /// Writes a field between ticks. A missing field, or a value that does not fit, becomes a diagnostic.
    pub(crate) fn apply_assignment(&mut self, FieldAssignment { entity, field, value }: &FieldAssignment) {
        if entity == GAME_ID
            && let Some((component, _)) = field.split_once('.')
        {
            self.ensure_settings_component(component);
        }
        let world = self.world_mut();
        let written = match FieldPath::parse(field).ok().zip(world.find(entity)) {
            Some((path, target)) => path.assign(world, target, value),
            None => Err(AssignError::Missing),
        };
        if let Err(cause) = written {
            let text = format!("`{entity}.{field}` cannot be set to {value}: it {cause}");
            self.shared.outbox.report(Diagnostic::error("playtest", text));
        }
    }
}
