//! Runs the project's playtests in the background after each edit, one at a time.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_engine::prelude::{Name, Program};

use crate::play::PlaytestResult;
use crate::task::Task;

struct RunningPlaytest {
    name: Name,
    program: Arc<Program>,
    task: Task<PlaytestResult>,
}

/// The last verdict of each playtest.
pub struct PlaytestRunner {
    context: egui::Context,
    is_enabled: bool,
    /// Each verdict with the content that it was reached on.
    verdicts: BTreeMap<Name, (Arc<Program>, PlaytestResult)>,
    running: Option<RunningPlaytest>,
}

impl PlaytestRunner {
    pub(super) fn new(context: &egui::Context) -> Self {
        Self { context: context.clone(), is_enabled: false, verdicts: BTreeMap::new(), running: None }
    }

    /// Whether the playtests run after each edit.
    pub fn is_enabled(&self) -> bool {
        self.is_enabled
    }

    /// Turns the runs after each edit on or off.
    pub fn set_enabled(&mut self, is_enabled: bool) {
        self.is_enabled = is_enabled;
    }

    /// Whether this playtest is running.
    pub fn is_running(&self, name: &Name) -> bool {
        self.running.as_ref().is_some_and(|running| running.name == *name)
    }

    /// A playtest's last verdict, which may be of older content.
    pub fn last_verdict(&self, name: &Name) -> Option<&PlaytestResult> {
        self.verdicts.get(name).map(|(_, verdict)| verdict)
    }

    /// A playtest's verdict on `program`.
    pub fn verdict_on(&self, name: &Name, program: &Arc<Program>) -> Option<&PlaytestResult> {
        self.verdicts.get(name).filter(|(tested, _)| Arc::ptr_eq(tested, program)).map(|(_, verdict)| verdict)
    }

    /// How many playtests failed when they last ran.
    pub fn failure_count(&self) -> usize {
        self.verdicts.values().filter(|(_, verdict)| !verdict.failures.is_empty()).count()
    }

    /// Takes in a finished verdict, and starts the next playtest that has none on `program`. A panic is a failure.
    pub fn update(&mut self, program: &Arc<Program>, is_in_gesture: bool) {
        self.verdicts.retain(|name, _| program.playtests().contains_key(name));
        if !self.is_enabled || program.has_errors() || is_in_gesture {
            self.running = None;
            return;
        }
        if let Some(running) = self.running.take()
            && Arc::ptr_eq(&running.program, program)
        {
            let Some(result) = running.task.poll() else {
                self.running = Some(running);
                return;
            };
            let verdict = result.unwrap_or_else(|panic| PlaytestResult {
                failures: vec![panic.during("The playtest").to_string()],
                ..PlaytestResult::default()
            });
            self.verdicts.insert(running.name, (running.program, verdict));
        }
        let stale = program.playtests().iter().filter(|(name, _)| self.verdict_on(name, program).is_none());
        // New playtests go first, then those that failed last time.
        let next = stale.min_by_key(|(name, _)| self.last_verdict(name).map(|verdict| verdict.failures.is_empty()));
        if let Some((name, file)) = next {
            let tested = program.clone();
            let file = file.clone();
            let task =
                Task::spawn_cancellable(&self.context, move |is_wanted| PlaytestResult::run(&tested, &file, is_wanted));
            self.running = Some(RunningPlaytest { name: name.clone(), program: program.clone(), task });
        }
    }
}
