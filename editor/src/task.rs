//! Work that may take long, off the UI thread. Dropping a task cancels it: its result is thrown away.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

pub struct Task<T> {
    result: Receiver<T>,
    _is_wanted: Arc<()>,
}

impl<T: Send + 'static> Task<T> {
    pub fn spawn(context: &egui::Context, work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self::spawn_while_wanted(context, |_| Some(work()))
    }

    /// `work` can ask whether the task is still there, and give up if it is not.
    pub fn spawn_while_wanted(
        context: &egui::Context,
        work: impl FnOnce(&(dyn Fn() -> bool + Sync)) -> Option<T> + Send + 'static,
    ) -> Self {
        let (context, (send, result), token) = (context.clone(), channel(), Arc::new(()));
        let watched = Arc::downgrade(&token);
        std::thread::spawn(move || {
            work(&|| watched.strong_count() > 0).into_iter().for_each(|result| _ = send.send(result));
            context.request_repaint();
        });
        Self { result, _is_wanted: token }
    }

    /// The result of the task in `slot`, which is emptied, once there is one.
    pub fn finished(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_ref()?.result.try_recv().ok()?;
        *slot = None;
        Some(result)
    }
}

/// Brings a value up to date in the background, one version at a time.
#[derive(Default)]
pub struct Refresh<T> {
    task: Option<Task<T>>,
    is_stale: bool,
}

impl<T: Clone + Send + 'static> Refresh<T> {
    /// Puts a finished update into `value`. Returns whether the next one should begin now.
    pub fn is_due(&mut self, value: &mut T, has_changed: bool) -> bool {
        if let Some(updated) = Task::finished(&mut self.task) {
            *value = updated;
        }
        self.is_stale |= has_changed;
        self.task.is_none() && std::mem::take(&mut self.is_stale)
    }

    pub fn start(&mut self, context: &egui::Context, value: &T, update: impl FnOnce(&mut T) + Send + 'static) {
        let mut value = value.clone();
        self.task = Some(Task::spawn(context, move || {
            update(&mut value);
            value
        }));
    }
}
