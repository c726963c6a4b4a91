//! The play session: the running game or the last run, its live values, and what is derived from replays.

mod analyzer;
mod checker;
mod line_values;
mod live_edits;
mod playtests;
mod rule_tracer;
mod trails;

use std::sync::Arc;

use weft_engine::content::FieldAssignment;
use weft_engine::prelude::{Name, Outbox};
use weft_engine::sim::Recording;

pub(super) use live_edits::after_last_edit;
pub use live_edits::authored_subject;

use crate::document::{Draft, EditScope, Edited, Model};
use crate::play::{Analysis, CheckedExpectation, Console, RuleTrace, RuleWatch, RunningGame, TickValues};
use crate::task::TaskCrash;
use analyzer::RunAnalyzer;
use checker::RunChecker;
use line_values::LineTracer;
use playtests::PlaytestRunner;
use rule_tracer::RuleTracer;
use trails::{TrailQuery, TrailTracer};

/// How often the values of a running game are read for the panels.
const LIVE_INTERVAL_SECONDS: f64 = 0.1;

/// The documents with the running world as one more scope.
struct LiveModel {
    model: Arc<Model>,
    /// The documents, step and time at which `model` was made.
    documents: Arc<Model>,
    step: u64,
    time_seconds: f64,
}

/// A game that Play has stopped.
pub struct StoppedGame {
    /// The viewport that showed the game.
    pub scope: EditScope,
    /// The fields that were changed for that run only, each with its world.
    pub temporary: Vec<(Name, FieldAssignment)>,
}

/// All that belongs to Play. It reads the documents, and never changes them on its own.
pub struct PlaySession {
    context: egui::Context,
    running: Option<RunningGame>,
    /// The run of the game that was stopped last, with the viewport that showed it.
    last_run: Option<(EditScope, Recording)>,
    live: Option<LiveModel>,
    /// The content has changed while the game stood at a recorded step.
    has_edited_in_past: bool,
    /// A script is being typed, so the game and its run keep the content that they have.
    is_content_held: bool,
    console: Console,
    analyzer: RunAnalyzer,
    checker: RunChecker,
    tracer: TrailTracer,
    line_tracer: LineTracer,
    rule_tracer: RuleTracer,
    playtests: PlaytestRunner,
}

impl PlaySession {
    pub(super) fn new(context: &egui::Context) -> Self {
        Self {
            context: context.clone(),
            running: None,
            last_run: None,
            live: None,
            has_edited_in_past: false,
            is_content_held: false,
            console: Console::default(),
            analyzer: RunAnalyzer::default(),
            checker: RunChecker::default(),
            tracer: TrailTracer::default(),
            line_tracer: LineTracer::default(),
            rule_tracer: RuleTracer::default(),
            playtests: PlaytestRunner::new(context),
        }
    }

    /// The game that is playing or paused.
    pub fn running(&self) -> Option<&RunningGame> {
        self.running.as_ref()
    }

    /// For showing, pausing and stepping the game.
    pub fn running_mut(&mut self) -> Option<&mut RunningGame> {
        self.running.as_mut()
    }

    /// The running game, if the viewport of `scope` shows it.
    pub fn running_in(&self, scope: &EditScope) -> Option<&RunningGame> {
        self.running().filter(|play| play.scope == *scope)
    }

    /// The run of the running game, or else the last run.
    pub fn run(&self) -> Option<&Recording> {
        self.running().map(|play| &play.view.run).or(self.last_run.as_ref().map(|(_, run)| run))
    }

    /// The errors and log lines of the last Play.
    pub fn console(&self) -> &Console {
        &self.console
    }

    /// Forgets what Play has said.
    pub fn clear_console(&mut self) {
        self.console = Console::default();
    }

    /// Adds the game's output to the console.
    pub fn add_output(&mut self, outbox: Outbox) {
        if let Some(program) = self.run().map(|run| run.game().program().clone()) {
            self.console.add(outbox, program.files());
        }
    }

    /// The messages, marks and times of the run, as far as [`PlaySession::advance_analysis`] has come.
    pub fn analysis(&self) -> &Analysis {
        self.analyzer.analysis()
    }

    /// The paths of the selected entities in the run.
    pub fn tracer(&self) -> &TrailTracer {
        &self.tracer
    }

    /// The verdicts of the project's playtests.
    pub fn playtests(&self) -> &PlaytestRunner {
        &self.playtests
    }

    /// For running the playtests.
    pub fn playtests_mut(&mut self) -> &mut PlaytestRunner {
        &mut self.playtests
    }

    /// Makes `play` the running game, and forgets the last run.
    pub fn start(&mut self, play: RunningGame, documents: &Arc<Model>) {
        self.running = Some(play);
        self.last_run = None;
        self.console = Console::default();
        self.read_live_values(documents);
    }

    /// Stops the game, and keeps its run as the last run.
    pub fn stop(&mut self) -> Option<StoppedGame> {
        let play = self.running.take()?;
        self.last_run = Some((play.scope.clone(), play.view.run));
        self.live = None;
        self.line_tracer = LineTracer::default();
        self.rule_tracer = RuleTracer::default();
        Some(StoppedGame { scope: play.scope, temporary: play.temporary })
    }

    /// Removes the last run, to resume or discard it.
    pub fn take_last_run(&mut self) -> Option<(EditScope, Recording)> {
        self.last_run.take()
    }

    /// Pauses the running game at a step of its run.
    pub fn seek(&mut self, step: u64, documents: &Arc<Model>) {
        if let Some(play) = &mut self.running {
            play.seek(step);
        }
        self.read_live_values(documents);
    }

    /// Follows the rename of a world or a type.
    pub fn rename_scope(&mut self, old: &EditScope, new: &EditScope) {
        if let Some(play) = &mut self.running
            && play.scope == *old
        {
            play.scope = new.clone();
        }
    }

    /// Keeps new content from the game, or lets it in again. Returns whether it was kept out before.
    pub(super) fn hold_content(&mut self, is_held: bool) -> bool {
        std::mem::replace(&mut self.is_content_held, is_held)
    }

    /// Whether new content is kept from the game, because a script is being typed.
    pub fn is_content_held(&self) -> bool {
        self.is_content_held
    }

    /// Patches the game with new content, and reads its values again if they are stale. Call this in each frame.
    pub fn sync(&mut self, documents: &Arc<Model>) {
        self.patch_game(documents);
        let Some(play) = &self.running else { return self.console.outdate(&documents.files) };
        self.console.outdate(play.game().program().files());
        let now_seconds = self.context.input(|input| input.time);
        let is_stale = |live: &LiveModel| {
            let is_due = play.view.is_paused() || now_seconds > live.time_seconds + LIVE_INTERVAL_SECONDS;
            !Arc::ptr_eq(&live.documents, documents) || live.step != play.view.run.position() && is_due
        };
        if self.live.as_ref().is_none_or(is_stale) {
            self.read_live_values(documents);
        }
    }

    /// The live model if it is of the present content, and else `documents`.
    pub(super) fn shown_model<'a>(&'a self, documents: &'a Arc<Model>) -> &'a Arc<Model> {
        match &self.live {
            Some(live) if Arc::ptr_eq(&live.model.program, &documents.program) => &live.model,
            _ => documents,
        }
    }

    /// Writes a draft's edits of running entities to their files where it can, and returns the other edits.
    pub(super) fn route_live_edits(&self, draft: &mut Draft) -> Edited<Vec<FieldAssignment>> {
        live_edits::route(draft, self.running())
    }

    /// Brings a finished transaction into the running game.
    pub(super) fn apply_edit(&mut self, temporary: Vec<FieldAssignment>, documents: &Arc<Model>) {
        let Some(play) = &mut self.running else { return };
        for setting in temporary {
            play.set(setting);
        }
        self.patch_game(documents);
        self.read_live_values(documents);
    }

    fn patch_game(&mut self, documents: &Arc<Model>) {
        let Some(play) = &mut self.running else { return };
        if !self.is_content_held {
            play.hot_reload(&documents.program);
        }
        self.has_edited_in_past |= play.view.run.is_in_past()
            && self.live.as_ref().is_some_and(|live| !Arc::ptr_eq(&live.documents, documents));
    }

    fn read_live_values(&mut self, documents: &Arc<Model>) {
        let Some(play) = &self.running else { return };
        self.live = Some(LiveModel {
            model: Arc::new(documents.with_live(play.game())),
            documents: documents.clone(),
            step: play.view.run.position(),
            time_seconds: self.context.input(|input| input.time),
        });
        self.context.request_repaint();
    }

    /// Brings the analysis nearer to the run's end.
    pub fn advance_analysis(&mut self) -> Result<(), TaskCrash> {
        let Some(run) = self.run().cloned() else { return Ok(()) };
        let is_advancing = self.running().is_some_and(|play| !play.view.is_paused());
        self.analyzer.advance(&self.context, run, is_advancing)
    }

    /// Keeps [`PlaySession::checks`] current.
    pub fn update_checks(&mut self, run: &Recording) -> Result<(), TaskCrash> {
        self.checker.update(&self.context, run)
    }

    /// What came of the run's expectations.
    pub fn checks(&self) -> &[CheckedExpectation] {
        self.checker.checks()
    }

    /// Brings [`PlaySession::line_values`] nearer to the present step and the entity `id`.
    pub fn trace_lines(&mut self, id: &Name) -> Result<(), TaskCrash> {
        let Some(play) = &self.running else { return Ok(()) };
        self.line_tracer.update(&self.context, &play.view.run, id)
    }

    /// The values that scripts' lines had in the tick that was last traced.
    pub fn line_values(&self) -> Option<&TickValues> {
        self.line_tracer.values()
    }

    /// Brings [`PlaySession::rule_trace`] nearer to the present step.
    pub fn trace_rules(&mut self, watch: &RuleWatch) -> Result<(), TaskCrash> {
        let Some(play) = &self.running else { return Ok(()) };
        self.rule_tracer.update(&self.context, &play.view.run, watch, !play.view.is_paused())
    }

    /// What came of the rules that were last traced.
    pub fn rule_trace(&self) -> &RuleTrace {
        self.rule_tracer.trace()
    }

    /// Keeps the trails of the entities `ids` current, while the game is paused or a world is being edited.
    pub fn update_trails(
        &mut self,
        documents: &Arc<Model>,
        active: &EditScope,
        ids: Vec<Name>,
    ) -> Result<(), TaskCrash> {
        let world = match (self.running(), active) {
            (Some(play), _) if play.view.is_paused() => Some(play.world()),
            (None, EditScope::World(name)) => Some(name.clone()),
            _ => None,
        };
        let Some((world, run)) = world.zip(self.run()) else {
            self.tracer.clear();
            return Ok(());
        };
        let query = TrailQuery { run: run.clone(), world, ids, program: documents.program.clone() };
        let is_current = self.tracer.update(&self.context, query)?;
        if is_current && !self.is_content_held && std::mem::take(&mut self.has_edited_in_past) {
            // A hot reload of a rewound game would discard the later steps, so switch to the replay on the new content.
            let is_outdated = |run: &Recording| run.is_in_past() && !run.ran_entirely_on(&documents.program);
            if self.running().is_some_and(|play| is_outdated(&play.view.run))
                && let Some(step) = self.adopt_replay()
            {
                self.seek(step, documents);
            }
        }
        Ok(())
    }

    /// Replaces the run with its replay on the present content. Returns the step at which the old run stood.
    pub fn adopt_replay(&mut self) -> Option<u64> {
        let step = self.run()?.position();
        let replay = self.tracer.adopt_replay()?;
        if let Some(play) = &mut self.running {
            play.view.run = replay;
        } else if let Some((_, run)) = &mut self.last_run {
            *run = replay;
        }
        Some(step)
    }
}
