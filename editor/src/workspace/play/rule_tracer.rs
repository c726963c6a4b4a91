//! Replays the latest ticks in the background, for the lights of the rules tab.

use weft_engine::sim::Recording;

use crate::play::{RuleTrace, RuleWatch};
use crate::task::{Task, TaskCrash};

/// While the game advances, a replay waits for this many new steps.
const MIN_BATCH_STEPS: u64 = 6;

#[derive(Default)]
pub(super) struct RuleTracer {
    /// The run and the rules that `trace` is of.
    query: Option<(Recording, RuleWatch)>,
    trace: RuleTrace,
    task: Option<Task<RuleTrace>>,
    /// A replay has panicked. Replays are deterministic, so it would panic again.
    has_crashed: bool,
}

impl RuleTracer {
    /// What has been found so far. It may be of an earlier step for a few frames.
    pub fn trace(&self) -> &RuleTrace {
        &self.trace
    }

    /// Takes in a finished replay, and starts the next if the run stands elsewhere now.
    pub fn update(
        &mut self,
        context: &egui::Context,
        run: &Recording,
        watch: &RuleWatch,
        is_advancing: bool,
    ) -> Result<(), TaskCrash> {
        if self.query.as_ref().is_none_or(|(known, watched)| !known.is_same_run(run) || watched != watch) {
            *self = Self { query: Some((run.clone(), watch.clone())), ..Self::default() };
        }
        if let Some(result) = Task::take_finished(&mut self.task) {
            self.has_crashed = result.is_err();
            self.trace = result.map_err(|panic| panic.during("Replaying the rules"))?;
        }
        let min_steps = if is_advancing { MIN_BATCH_STEPS } else { 1 };
        if self.task.is_none() && !self.has_crashed && run.position().abs_diff(self.trace.step) >= min_steps {
            let (trace, run, watch) = (self.trace.clone(), run.clone(), watch.clone());
            self.task = Some(Task::spawn(context, move || trace.advanced(run, watch)));
        }
        Ok(())
    }
}
