//! Replays a run in the background, a batch of steps at a time, for the timeline, the messages and the profiler.

use weft_engine::sim::Recording;

use crate::play::Analysis;
use crate::task::{Task, TaskCrash};

/// While the game advances, a batch waits for this many new steps.
const MIN_BATCH_STEPS: u64 = 20;
const MAX_BATCH_STEPS: u64 = 600;

#[derive(Default)]
pub(super) struct RunAnalyzer {
    analysis: Analysis,
    /// The run that `analysis` describes.
    run: Option<Recording>,
    task: Option<Task<Analysis>>,
    /// A batch has panicked. Replays are deterministic, so it would panic again on this run.
    has_crashed: bool,
}

impl RunAnalyzer {
    /// The steps that have been analysed so far.
    pub fn analysis(&self) -> &Analysis {
        &self.analysis
    }

    /// Takes in a finished batch and starts the next. Another run starts the analysis over.
    pub fn advance(&mut self, context: &egui::Context, run: Recording, is_advancing: bool) -> Result<(), TaskCrash> {
        if self.run.as_ref().is_none_or(|known| !known.is_same_run(&run)) {
            *self = Self { run: Some(run.clone()), ..Self::default() };
        }
        if let Some(batch) = Task::take_finished(&mut self.task) {
            self.has_crashed = batch.is_err();
            self.analysis.append(batch.map_err(|panic| panic.during("Analysing the run"))?);
        }
        let steps = self.analysis.steps..run.length().min(self.analysis.steps + MAX_BATCH_STEPS);
        let min_steps = if is_advancing { MIN_BATCH_STEPS } else { 1 };
        if self.task.is_none() && !self.has_crashed && steps.end >= steps.start + min_steps {
            self.task = Some(Task::spawn(context, move || Analysis::of(run, steps)));
        }
        Ok(())
    }
}
