//! Long work that the designer asked for. Jobs run at the same time, and finish in the order in which they started.

use std::collections::VecDeque;

use super::Workspace;
use crate::task::{StillWanted, Task};

/// What a job does on the UI thread once its work has ended.
type JobCompletion = Box<dyn FnOnce(&mut Workspace) + Send>;

struct Job {
    label: String,
    task: Task<JobCompletion>,
}

/// The queue of jobs. The status bar shows the first, with a button that cancels it.
pub struct Jobs {
    context: egui::Context,
    queue: VecDeque<Job>,
}

impl Jobs {
    pub(super) fn new(context: &egui::Context) -> Self {
        Self { context: context.clone(), queue: VecDeque::new() }
    }

    /// Runs `work` on another thread, and then `finish` on the UI thread.
    pub fn start<T: Send + 'static>(
        &mut self,
        label: String,
        work: impl FnOnce() -> T + Send + 'static,
        finish: impl FnOnce(&mut Workspace, T) + Send + 'static,
    ) {
        self.start_cancellable(label, |_| Some(work()), finish);
    }

    /// Like [`Jobs::start`], for work that can stop early once it is cancelled.
    pub fn start_cancellable<T: Send + 'static>(
        &mut self,
        label: String,
        work: impl FnOnce(StillWanted<'_>) -> Option<T> + Send + 'static,
        finish: impl FnOnce(&mut Workspace, T) + Send + 'static,
    ) {
        let task = Task::spawn_cancellable(&self.context, move |is_wanted| {
            let result = work(is_wanted)?;
            Some(Box::new(move |workspace: &mut Workspace| finish(workspace, result)) as JobCompletion)
        });
        self.queue.push_back(Job { label, task });
    }

    /// The label of the first job.
    pub fn first_label(&self) -> Option<&str> {
        self.queue.front().map(|job| job.label.as_str())
    }

    /// Drops the first job, whose result is then never used.
    pub fn cancel_first(&mut self) {
        self.queue.pop_front();
    }

    /// Removes the first job if its work has ended. A job that panicked completes with an error in the status bar.
    pub fn take_finished(&mut self) -> Option<JobCompletion> {
        let result = self.queue.front()?.task.poll()?;
        let Job { label, .. } = self.queue.pop_front()?;
        Some(
            result.unwrap_or_else(|panic| {
                Box::new(move |workspace| workspace.shell_mut().show_error(panic.during(label)))
            }),
        )
    }
}
