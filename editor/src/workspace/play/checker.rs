//! Checks the run's expectations in the background, for the timeline.

use std::sync::Arc;

use weft_engine::sim::Recording;

use crate::play::{CheckedExpectation, check_run};
use crate::task::{Task, TaskCrash};

#[derive(Default)]
pub(super) struct RunChecker {
    checks: Vec<CheckedExpectation>,
    /// The run that was last handed to `task`.
    run: Option<Recording>,
    task: Option<Task<Vec<CheckedExpectation>>>,
}

impl RunChecker {
    /// What came of each expectation.
    pub fn checks(&self) -> &[CheckedExpectation] {
        &self.checks
    }

    /// Takes in finished checks, and starts over if the run, its content or its expectations have changed.
    pub fn update(&mut self, context: &egui::Context, run: &Recording) -> Result<(), TaskCrash> {
        if run.expectations().is_empty() {
            *self = Self::default();
            return Ok(());
        }
        let known = self.run.as_ref().filter(|known| known.is_same_run(run));
        if known.is_none() {
            self.checks.clear();
        }
        let is_current = |known: &Recording| {
            known.expectations() == run.expectations() && Arc::ptr_eq(known.game().program(), run.game().program())
        };
        if !known.is_some_and(is_current) {
            let run = self.run.insert(run.clone()).clone();
            self.task = Some(Task::spawn_cancellable(context, move |is_wanted| check_run(run, is_wanted)));
        }
        if let Some(checks) = Task::take_finished(&mut self.task) {
            self.checks = checks.map_err(|panic| panic.during("Checking the run"))?;
        }
        Ok(())
    }
}
