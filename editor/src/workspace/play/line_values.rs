//! Replays the paused tick in the background, for the values that script tabs show.

use weft_engine::prelude::Name;
use weft_engine::sim::Recording;

use crate::play::TickValues;
use crate::task::{Task, TaskCrash};

/// The values of the last replay, and the replay that is under way.
#[derive(Default)]
pub(super) struct LineTracer {
    /// The run and the entity of the latest replay. One that panicked is not tried again.
    query: Option<(Recording, Name)>,
    task: Option<Task<TickValues>>,
    values: Option<TickValues>,
}

impl LineTracer {
    /// The values of the entity that was last asked for. They may be of an earlier step for a few frames.
    pub fn values(&self) -> Option<&TickValues> {
        self.values.as_ref()
    }

    /// Takes in a finished replay, and starts the next if the run stands elsewhere now. A replay of the same run is
    /// left to finish, or scrubbing would cancel each before it showed.
    pub fn update(&mut self, context: &egui::Context, run: &Recording, entity: &Name) -> Result<(), TaskCrash> {
        if self.query.as_ref().is_some_and(|(known, id)| !known.is_same_run(run) || id != entity) {
            *self = Self::default();
        }
        if let Some(result) = Task::take_finished(&mut self.task) {
            self.values = None;
            self.values = Some(result.map_err(|panic| panic.during("Replaying the tick"))?);
        }
        if self.task.is_none() && self.query.as_ref().is_none_or(|(known, _)| known.position() != run.position()) {
            let (run, entity) = self.query.insert((run.clone(), entity.clone())).clone();
            self.task = Some(Task::spawn(context, move || TickValues::of(run, entity)));
        }
        Ok(())
    }
}
