//! A run that can be wound to any of its steps. It keeps what came from outside, and a snapshot now and then;
//! every other state is simulated again from the snapshot before it.

use std::sync::Arc;

use weft_content::{Expectation, File, Playtest, Setting, json};

use crate::keyframe::Keyframe;
use crate::replay::due;
use crate::{Game, Program, Runner, Saves, Start, StartError};

/// The ticks between snapshots in a busy stretch, until they have to be thinned out. A quiet one has half as many again.
const FIRST_SPACING: u64 = 30;
/// A stretch is busy once it has called so many handlers for each tick of the spacing.
const BUSY: u64 = 52;
/// Within one spacing, so that a world that restarts in every tick does not fill the budget.
const MOST_ENTRY_SNAPSHOTS: usize = 4;

/// How much a [`Recording`] keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    /// It only plays.
    Nothing,
    /// Enough to write a playtest.
    Input,
    /// Snapshots too, in about so many bytes.
    Snapshots(usize),
}

/// A game with its past, and perhaps a recorded future. A clone shares nearly all of it.
#[derive(Clone)]
pub struct Recording {
    runner: Runner,
    /// How it starts, its input, the fields that were set by hand, and its length.
    script: Arc<Playtest>,
    /// The steps at which the game went on with new content. Each has a snapshot, taken after that.
    patched: Vec<u64>,
    keep: Keep,
    snapshots: Vec<(u64, Arc<Keyframe>)>,
    spacing: u64,
    bytes: usize,
    step: u64,
    length: u64,
    /// Shared by recordings that agree on all the steps that both have.
    lineage: Arc<()>,
}

impl Recording {
    /// Begins at the tick that `game` has reached. What `script` has after that is its future.
    pub fn new(game: Game, saves: Saves, mut script: Playtest, keep: Keep) -> Self {
        // The settings that it begins with came from outside, so a replay needs them too.
        let settings = game.settings().as_input().filter(|_| game.shared.unsent.is_none());
        let first = script.settings.partition_point(|(at, _)| *at < game.tick());
        script.settings.splice(first..first, settings.map(|setting| (game.tick(), setting)));
        let (step, runner) = (game.tick(), Runner::new(game, saves, None));
        let (length, script) = (script.ticks.max(step), Arc::new(script));
        let (patched, snapshots, bytes, lineage) = Default::default();
        let mut recording =
            Self { runner, script, patched, keep, snapshots, spacing: FIRST_SPACING, bytes, step, length, lineage };
        recording.arrive();
        recording
    }

    /// Starts a game as `script` says.
    pub fn start(program: &Arc<Program>, script: Playtest, keep: Keep) -> Result<Self, StartError> {
        Ok(Self::new(Game::new(program, &Start::from(&script))?, Saves::default(), script, keep))
    }

    /// The same input on other content, at its start.
    pub fn with_content(&self, program: &Arc<Program>) -> Result<Self, StartError> {
        let mut script = self.playtest();
        // The starting components of `game` lie over what the content gives it.
        let head = Playtest { written_game: script.written_game.clone(), ..Playtest::default() };
        script.game = program.read_playtest(&File::new("", json::print(&head.to_value()))).0.game;
        Self::start(program, script, self.keep)
    }

    /// The whole run as a playtest. That cannot hold changes of content.
    pub fn playtest(&self) -> Playtest {
        Playtest { ticks: self.length, ..Playtest::clone(&self.script) }
    }

    /// The game at the present step.
    pub fn game(&self) -> &Game {
        &self.runner.game
    }

    /// What the game has saved.
    pub fn saves(&self) -> &Saves {
        &self.runner.saves
    }

    /// For input and for the outbox. Any other change is not recorded.
    pub fn game_mut(&mut self) -> &mut Game {
        &mut self.runner.game
    }

    /// How many steps lie before the present. Loading a saved game sets the game's own count back, but not this.
    pub fn position(&self) -> u64 {
        self.step
    }

    /// How many steps it has.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// Whether the next step is recorded already.
    pub fn is_in_past(&self) -> bool {
        self.step < self.length
    }

    /// Whether input that the game is given now would keep a recorded future intact.
    pub fn takes_input(&self) -> bool {
        !self.is_in_past() || self.keep == Keep::Nothing
    }

    /// Whether all of it has run on this content.
    pub fn is_wholly_of(&self, program: &Arc<Program>) -> bool {
        self.patched.is_empty() && Arc::ptr_eq(self.game().program(), program)
    }

    /// Whether the two agree on all the steps that both have.
    pub fn is_same_run(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.lineage, &other.lineage)
    }

    /// About how much memory its snapshots take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Runs one tick: the recorded one, or else a new one with the input that the game has been given.
    pub fn step(&mut self) {
        let (step, given) = (self.step, std::mem::take(&mut self.runner.game.shared.given));
        if !given.is_empty() && self.keep != Keep::Nothing {
            let inputs = &mut Arc::make_mut(&mut self.script).inputs;
            inputs.truncate(inputs.partition_point(|(at, _)| *at < step));
            inputs.extend(given.into_iter().map(|change| (step, change)));
        } else {
            due(&self.script.inputs, step).for_each(|change| self.runner.game.input(change));
        }
        self.runner.step();
        self.step += 1;
        self.length = self.length.max(self.step);
        self.arrive();
    }

    /// Goes to a step, in silence. Without snapshots it only goes forward.
    pub fn seek(&mut self, step: u64) {
        let step = step.min(self.length);
        let before = self.snapshots[..self.snapshots.partition_point(|(at, _)| *at <= step)].last();
        // Input that was given but has not been stepped is no part of the run.
        let is_useful =
            |(at, _): &&(u64, _)| step < self.step || *at > self.step || !self.game().shared.given.is_empty();
        if let Some((at, snapshot)) = before.filter(is_useful) {
            snapshot.restore(&mut self.runner);
            self.step = *at;
        }
        while self.step < step {
            self.step();
        }
        self.runner.game.take_outbox();
    }

    /// Forgets the future, so that play goes on from the present.
    pub fn cut(&mut self) {
        if !self.is_in_past() {
            return;
        }
        let (step, script) = (self.step, Arc::make_mut(&mut self.script));
        script.inputs.retain(|(at, _)| *at < step);
        script.settings.retain(|(at, _)| *at <= step);
        script.expectations.retain(|(at, _)| *at <= step);
        self.patched.retain(|at| *at <= step);
        self.snapshots.retain(|(at, _)| *at <= step);
        (self.length, self.lineage) = (step, Arc::default());
        self.count_bytes();
    }

    /// Goes on from the present with other content.
    pub fn patch(&mut self, program: &Arc<Program>) {
        self.cut();
        self.runner.game.patch(program);
        if matches!(self.keep, Keep::Snapshots(_)) {
            self.patched.push(self.step);
            self.take_snapshot();
        }
    }

    /// Sets a field by hand, and goes on from the present.
    pub fn set(&mut self, setting: Setting) {
        self.cut();
        self.runner.game.set(&setting);
        let (step, settings) = (self.step, &mut Arc::make_mut(&mut self.script).settings);
        settings.retain(|(at, old)| (*at, &old.entity, &old.field) != (step, &setting.entity, &setting.field));
        settings.push((step, setting));
        self.take_snapshot();
    }

    /// What must hold when this run is played as a playtest, in the order of the steps.
    pub fn expectations(&self) -> &[(u64, Expectation)] {
        &self.script.expectations
    }

    /// The same, to change.
    pub fn expectations_mut(&mut self) -> &mut Vec<(u64, Expectation)> {
        &mut Arc::make_mut(&mut self.script).expectations
    }

    fn is_edited_at(&self, step: u64) -> bool {
        self.patched.binary_search(&step).is_ok() || due(&self.script.settings, step).next().is_some()
    }

    fn arrive(&mut self) {
        match self.is_edited_at(self.step).then(|| due(&self.snapshots, self.step).next()).flatten() {
            Some(snapshot) => snapshot.restore(&mut self.runner),
            None => due(&self.script.settings, self.step).for_each(|setting| self.runner.game.set(setting)),
        }
        if self.snapshots.last().is_none_or(|(at, _)| self.step >= at + self.present_spacing()) {
            self.take_snapshot();
        }
    }

    /// Snapshots lie closer where ticks cost more, so that a seek takes about as long anywhere.
    fn present_spacing(&self) -> u64 {
        let (game, scene) = (self.game(), &self.game().top);
        let is_crowded = || {
            let earliest = self.snapshots.iter().nth_back(MOST_ENTRY_SNAPSHOTS - 1);
            earliest.is_some_and(|(at, _)| at + self.spacing > self.step)
        };
        if scene.state.tick <= 1 && !game.has_ended() && !is_crowded() {
            // Entering a world and its first tick cost as much as dozens of others.
            1
        } else if scene.messages.handled >= self.spacing * BUSY {
            self.spacing
        } else {
            self.spacing * 3 / 2
        }
    }

    fn take_snapshot(&mut self) {
        let Keep::Snapshots(budget) = self.keep else { return };
        self.runner.game.top.messages.handled = 0;
        let snapshot = Keyframe::take(&mut self.runner);
        if self.snapshots.pop_if(|(at, _)| *at == self.step).is_none() {
            self.bytes += snapshot.bytes_beyond(self.snapshots.last().map(|(_, last)| &**last));
        }
        self.snapshots.push((self.step, Arc::new(snapshot)));
        if self.bytes > budget {
            self.thin_out();
        }
    }

    /// Drops every other snapshot, but for those that hold an edit.
    fn thin_out(&mut self) {
        let (mut places, last) = (0.., self.step);
        let mut snapshots = std::mem::take(&mut self.snapshots);
        snapshots.retain(|(at, _)| {
            places.next().is_some_and(|place| place % 2 == 0) || *at == last || self.is_edited_at(*at)
        });
        self.snapshots = snapshots;
        self.spacing = self.spacing.saturating_mul(2).min(u64::from(u32::MAX));
        self.count_bytes();
    }

    fn count_bytes(&mut self) {
        let previous = std::iter::once(None).chain(self.snapshots.iter().map(|(_, snapshot)| Some(&**snapshot)));
        self.bytes =
            self.snapshots.iter().zip(previous).map(|((_, snapshot), previous)| snapshot.bytes_beyond(previous)).sum();
    }
}
