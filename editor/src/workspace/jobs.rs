//! Long work that the designer asked for. The status bar shows the first in line, with a button that cancels it.

use super::Workspace;
use crate::task::Task;

type Ending = Box<dyn FnOnce(&mut Workspace) + Send>;

pub struct Job {
    pub label: String,
    task: Option<Task<Ending>>,
}

impl Workspace {
    /// Runs `work` on another thread, and then `finish` here.
    pub fn start_job<T: Send + 'static>(
        &mut self,
        label: String,
        work: impl FnOnce() -> T + Send + 'static,
        finish: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        self.start_job_while_wanted(label, |_| Some(work()), finish);
    }

    /// The same for work that can give up once it is cancelled.
    pub fn start_job_while_wanted<T: Send + 'static>(
        &mut self,
        label: String,
        work: impl FnOnce(&(dyn Fn() -> bool + Sync)) -> Option<T> + Send + 'static,
        finish: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let task = Task::spawn_while_wanted(&self.context, move |is_wanted| {
            work(is_wanted).map(|result| Box::new(move |workspace: &mut Self| finish(workspace, result)) as Ending)
        });
        self.jobs.push_back(Job { label, task: Some(task) });
    }

    /// A job may end in a dialog, so it waits for the one that is open.
    pub(super) fn finish_job(&mut self) {
        let first = self.jobs.front_mut().filter(|_| self.dialog.is_none());
        if let Some(ending) = first.and_then(|job| Task::finished(&mut job.task)) {
            self.jobs.pop_front();
            ending(self);
            self.project.end_gesture();
        }
    }
}
