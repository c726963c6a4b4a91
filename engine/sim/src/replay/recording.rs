//! A run that can be rewound to any of its steps. It keeps the input and periodic snapshots, and simulates every other
//! state again from the snapshot before it.

use std::sync::Arc;

use weft_content::{Expectation, FieldAssignment, InputChange, Playtest, ProjectFile, json};
use weft_data::schema::Name;

use super::keyframe::Keyframe;
use super::playtest::due_at;
use super::runner::Runner;
use crate::game::start::{Start, StartError};
use crate::game::state::Game;
use crate::plugins::types::Program;
use crate::save::storage::saves::Saves;

/// The ticks between snapshots in a busy stretch, until snapshots are thinned out. A quiet stretch has 1.5 times this.
const INITIAL_SPACING_TICKS: u64 = 30;

/// A stretch is busy once it has run this many handlers for each tick of the spacing.
const BUSY_HANDLER_CALLS_PER_TICK: u64 = 52;

/// The most snapshots of world entries within one spacing, so that a world that restarts each tick does not fill the
/// budget.
const MAX_ENTRY_SNAPSHOTS: usize = 4;

/// How much a [`Recording`] keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RecordingLevel {
    /// Nothing: the game only runs.
    Nothing,
    /// The input, which is enough to write a playtest.
    Input,
    /// The input, and snapshots within a budget of about this many bytes.
    Snapshots(usize),
}

/// A game with its past and, after a rewind, its recorded future. A clone shares nearly all of the data.
#[derive(Clone)]
pub struct Recording {
    runner: Runner,
    /// The start, the input, the changes that were made by hand, and the expectations.
    playtest: Arc<Playtest>,
    /// The steps at which the game switched to new content. Each has a snapshot, taken after the switch.
    patched_steps: Vec<u64>,
    level: RecordingLevel,
    snapshots: Vec<(u64, Arc<Keyframe>)>,
    /// The ticks between snapshots in a busy stretch.
    spacing: u64,
    bytes: usize,
    step: u64,
    length: u64,
    /// Shared by recordings that agree on all the steps that both have.
    run_identity: Arc<()>,
}

impl Recording {
    /// Begins at the tick that `game` has reached. Whatever `playtest` has after that tick is the recorded future.
    pub fn new(game: Game, saves: Saves, mut playtest: Playtest, level: RecordingLevel) -> Self {
        let step = game.tick();
        // The player's settings came from outside the game, so a replay needs them too.
        if !game.shared.is_replica() {
            let first = playtest.assignments.partition_point(|(at, _)| *at < step);
            playtest
                .assignments
                .splice(first..first, game.settings().as_assignments().map(|assignment| (step, assignment)));
        }
        let mut recording = Self {
            runner: Runner::new(game, saves, None),
            length: playtest.ticks.max(step),
            playtest: Arc::new(playtest),
            patched_steps: Vec::new(),
            level,
            snapshots: Vec::new(),
            spacing: INITIAL_SPACING_TICKS,
            bytes: 0,
            step,
            run_identity: Arc::default(),
        };
        recording.finish_step();
        recording
    }

    /// Starts a game as `playtest` says.
    pub fn start(program: &Arc<Program>, playtest: Playtest, level: RecordingLevel) -> Result<Self, StartError> {
        Ok(Self::new(Game::new(program, &Start::from(&playtest))?, Saves::default(), playtest, level))
    }

    /// A recording of the same input on other content, at its start.
    pub fn with_content(&self, program: &Arc<Program>) -> Result<Self, StartError> {
        let mut playtest = self.playtest();
        // The playtest's components for `game` override the content's, so they are resolved again.
        let head = Playtest { written_game: playtest.written_game.clone(), ..Playtest::default() };
        playtest.game = program.read_playtest(&ProjectFile::new("", json::print(&head.to_value()))).0.game;
        Self::start(program, playtest, self.level)
    }

    /// The whole run as a playtest. A playtest cannot hold changes of content, so those are left out.
    pub fn playtest(&self) -> Playtest {
        Playtest { ticks: self.length, ..Playtest::clone(&self.playtest) }
    }

    /// The recorded input that comes before a step.
    pub fn input_at(&self, step: u64) -> impl Iterator<Item = &InputChange> {
        due_at(&self.playtest.inputs, step)
    }

    /// The game at the present step.
    pub fn game(&self) -> &Game {
        &self.runner.game
    }

    /// What the game has saved.
    pub fn saves(&self) -> &Saves {
        &self.runner.saves
    }

    /// The game, to give it input or take its outbox. Any other change is not recorded.
    pub fn game_mut(&mut self) -> &mut Game {
        &mut self.runner.game
    }

    /// The number of steps before the present. Loading a saved game sets the game's tick back, but not this.
    pub fn position(&self) -> u64 {
        self.step
    }

    /// The number of recorded steps.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// Whether the next step is recorded already.
    pub fn is_in_past(&self) -> bool {
        self.step < self.length
    }

    /// Whether input that the game is given now would keep a recorded future intact.
    pub fn takes_input(&self) -> bool {
        !self.is_in_past() || self.level == RecordingLevel::Nothing
    }

    /// Whether every step has run on this program.
    pub fn ran_entirely_on(&self, program: &Arc<Program>) -> bool {
        self.patched_steps.is_empty() && Arc::ptr_eq(self.game().program(), program)
    }

    /// Whether the two recordings agree on all the steps that both have.
    pub fn is_same_run(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.run_identity, &other.run_identity)
    }

    /// An estimate of the memory that the snapshots take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Runs one tick: the recorded one, or else a new one with the input that the game has been given.
    pub fn step(&mut self) {
        let step = self.step;
        let pending_input = std::mem::take(&mut self.runner.game.shared.pending_input);
        if !pending_input.is_empty() && self.level != RecordingLevel::Nothing {
            let inputs = &mut Arc::make_mut(&mut self.playtest).inputs;
            inputs.truncate(inputs.partition_point(|(at, _)| *at < step));
            inputs.extend(pending_input.into_iter().map(|change| (step, change)));
        } else {
            for change in due_at(&self.playtest.inputs, step) {
                self.runner.game.input(change);
            }
        }
        self.runner.step();
        self.step += 1;
        self.length = self.length.max(self.step);
        self.finish_step();
    }

    /// Goes to a step, and discards the sounds and other output on the way. Without snapshots it can only go forward.
    pub fn seek(&mut self, step: u64) {
        let step = step.min(self.length);
        let before = self.snapshots[..self.snapshots.partition_point(|(at, _)| *at <= step)].last();
        // Input that was given but not stepped is not part of the run, and restoring a snapshot drops it.
        let is_useful =
            |(at, _): &&(u64, _)| step < self.step || *at > self.step || !self.game().shared.pending_input.is_empty();
        if let Some((at, snapshot)) = before.filter(is_useful) {
            snapshot.restore(&mut self.runner);
            self.step = *at;
        }
        while self.step < step {
            self.step();
        }
        self.runner.game.take_outbox();
    }

    /// Discards the recorded future, so that play continues from the present step.
    pub fn discard_future(&mut self) {
        if !self.is_in_past() {
            return;
        }
        let step = self.step;
        let playtest = Arc::make_mut(&mut self.playtest);
        playtest.inputs.retain(|(at, _)| *at < step);
        playtest.assignments.retain(|(at, _)| *at <= step);
        playtest.removals.retain(|(at, _)| *at <= step);
        playtest.expectations.retain(|(at, _)| *at <= step);
        self.patched_steps.retain(|at| *at <= step);
        self.snapshots.retain(|(at, _)| *at <= step);
        self.length = step;
        self.run_identity = Arc::default();
        self.count_bytes();
    }

    /// Continues from the present step with other content, and discards the future.
    pub fn patch(&mut self, program: &Arc<Program>) {
        self.discard_future();
        self.runner.game.patch(program);
        if matches!(self.level, RecordingLevel::Snapshots(_)) {
            self.patched_steps.push(self.step);
            self.take_snapshot();
        }
    }

    /// Sets a field by hand at the present step, and discards the future.
    pub fn set(&mut self, assignment: FieldAssignment) {
        self.discard_future();
        self.runner.game.apply_assignment(&assignment);
        let step = self.step;
        let assignments = &mut Arc::make_mut(&mut self.playtest).assignments;
        assignments.retain(|(at, old)| (*at, &old.entity, &old.field) != (step, &assignment.entity, &assignment.field));
        assignments.push((step, assignment));
        self.take_snapshot();
    }

    /// Removes entities with their children by hand at the present step, and discards the future.
    pub fn remove(&mut self, ids: impl IntoIterator<Item = Name>) {
        self.discard_future();
        for id in ids {
            // It may have gone with its parent.
            if self.game().world().find(&id).is_some() {
                self.runner.game.apply_removal(&id);
                Arc::make_mut(&mut self.playtest).removals.push((self.step, id));
            }
        }
        self.take_snapshot();
    }

    /// What must hold when this run is played as a playtest, in the order of the steps.
    pub fn expectations(&self) -> &[(u64, Expectation)] {
        &self.playtest.expectations
    }

    /// The expectations, to change. Keep them in the order of the steps.
    pub fn expectations_mut(&mut self) -> &mut Vec<(u64, Expectation)> {
        &mut Arc::make_mut(&mut self.playtest).expectations
    }

    fn is_edited_at(&self, step: u64) -> bool {
        self.patched_steps.binary_search(&step).is_ok()
            || due_at(&self.playtest.assignments, step).next().is_some()
            || due_at(&self.playtest.removals, step).next().is_some()
    }

    /// Repeats the edits that were made at the present step, and takes a snapshot if one is due.
    fn finish_step(&mut self) {
        if self.is_edited_at(self.step)
            && let Some(snapshot) = due_at(&self.snapshots, self.step).next()
        {
            snapshot.restore(&mut self.runner);
        } else {
            self.runner.game.apply_edits(&self.playtest, self.step);
        }
        if self.snapshots.last().is_none_or(|(at, _)| self.step >= at + self.current_spacing()) {
            self.take_snapshot();
        }
    }

    /// Snapshots lie closer where ticks cost more, so that a seek takes about as long anywhere.
    fn current_spacing(&self) -> u64 {
        let game = self.game();
        let scene = &game.top;
        let is_crowded = || {
            let earliest = self.snapshots.iter().nth_back(MAX_ENTRY_SNAPSHOTS - 1);
            earliest.is_some_and(|(at, _)| at + self.spacing > self.step)
        };
        if scene.state.tick <= 1 && !game.has_ended() && !is_crowded() {
            // Entering a world and its first tick cost as much as dozens of others.
            1
        } else if scene.messages.handler_calls >= self.spacing * BUSY_HANDLER_CALLS_PER_TICK {
            self.spacing
        } else {
            self.spacing * 3 / 2
        }
    }

    fn take_snapshot(&mut self) {
        let RecordingLevel::Snapshots(budget) = self.level else { return };
        self.runner.game.top.messages.handler_calls = 0;
        let snapshot = Keyframe::take(&mut self.runner);
        if self.snapshots.pop_if(|(at, _)| *at == self.step).is_none() {
            self.bytes += snapshot.bytes_beyond(self.snapshots.last().map(|(_, last)| &**last));
        }
        self.snapshots.push((self.step, Arc::new(snapshot)));
        if self.bytes > budget {
            self.thin_out();
        }
    }

    /// Drops every second snapshot, except the latest and those that hold an edit.
    fn thin_out(&mut self) {
        for (index, (at, snapshot)) in std::mem::take(&mut self.snapshots).into_iter().enumerate() {
            if index % 2 == 0 || at == self.step || self.is_edited_at(at) {
                self.snapshots.push((at, snapshot));
            }
        }
        self.spacing = self.spacing.saturating_mul(2).min(u64::from(u32::MAX));
        self.count_bytes();
    }

    fn count_bytes(&mut self) {
        let previous = std::iter::once(None).chain(self.snapshots.iter().map(|(_, snapshot)| Some(&**snapshot)));
        self.bytes =
            self.snapshots.iter().zip(previous).map(|((_, snapshot), previous)| snapshot.bytes_beyond(previous)).sum();
    }
}
