//! Slow work off the UI thread. Dropping a task cancels it, and a panic in the work becomes the task's result.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

/// Lets long work ask whether its [`Task`] still exists, so that cancelled work can stop early.
pub type StillWanted<'a> = &'a (dyn Fn() -> bool + Sync);

/// A panic that was caught. It displays as the panic's message.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct CaughtPanic {
    message: String,
}

impl CaughtPanic {
    fn from_payload(payload: &(dyn Any + Send)) -> Self {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Self { message: message.unwrap_or("no cause was given").into() }
    }

    /// Names the work that panicked, for the designer.
    pub fn during(self, work: impl Into<String>) -> TaskCrash {
        TaskCrash { work: work.into(), panic: self }
    }
}

/// Background work that ended in a panic.
#[derive(Debug, thiserror::Error)]
#[error("{work} crashed: {panic}")]
pub struct TaskCrash {
    work: String,
    panic: CaughtPanic,
}

/// Runs `work` on this thread. After a panic the caller must discard whatever `work` could change.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, CaughtPanic> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| CaughtPanic::from_payload(&*payload))
}

/// Work on a thread of its own, which wakes the window when it ends.
pub struct Task<T> {
    result: Receiver<Result<T, CaughtPanic>>,
    /// The worker holds a weak reference, and so sees the task being dropped.
    _alive: Arc<()>,
}

impl<T: Send + 'static> Task<T> {
    /// Starts work that runs to its end even if the task is dropped.
    pub fn spawn(context: &egui::Context, work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self::spawn_cancellable(context, |_| Some(work()))
    }

    /// Starts work that may return `None` once the task is no longer wanted.
    pub fn spawn_cancellable(
        context: &egui::Context,
        work: impl FnOnce(StillWanted<'_>) -> Option<T> + Send + 'static,
    ) -> Self {
        let context = context.clone();
        let (sender, result) = channel();
        let alive = Arc::new(());
        let weak = Arc::downgrade(&alive);
        std::thread::spawn(move || {
            if let Some(result) = catch_panic(|| work(&|| weak.strong_count() > 0)).transpose() {
                // The send fails only if the task was dropped.
                _ = sender.send(result);
            }
            context.request_repaint();
        });
        Self { result, _alive: alive }
    }

    /// The result, once the work has ended. It is returned only once.
    pub fn poll(&self) -> Option<Result<T, CaughtPanic>> {
        self.result.try_recv().ok()
    }

    /// Empties `slot` and returns its task's result, once the work has ended.
    pub fn take_finished(slot: &mut Option<Self>) -> Option<Result<T, CaughtPanic>> {
        let result = slot.as_ref()?.poll()?;
        *slot = None;
        Some(result)
    }
}

/// A value that is brought up to date in the background, one update at a time.
#[derive(Default)]
pub struct Refresh<T> {
    value: T,
    task: Option<Task<T>>,
    is_dirty: bool,
}

impl<T: Clone + Send + 'static> Refresh<T> {
    /// The value as of the last update that succeeded.
    pub fn value(&self) -> &T {
        &self.value
    }

    /// Notes that the value's source has changed.
    pub fn mark_dirty(&mut self) {
        self.is_dirty = true;
    }

    /// Takes in a finished update. After a panic the old value stays until the next update.
    pub fn poll(&mut self) -> Result<(), CaughtPanic> {
        if let Some(updated) = Task::take_finished(&mut self.task) {
            self.value = updated?;
        }
        Ok(())
    }

    /// Whether the value is dirty and no update is running.
    pub fn is_due(&self) -> bool {
        self.is_dirty && self.task.is_none()
    }

    /// Updates the value on this thread.
    pub fn update_now(&mut self, update: impl FnOnce(&mut T)) {
        self.is_dirty = false;
        update(&mut self.value);
    }

    /// Updates a copy of the value on another thread.
    pub fn update_in_background(&mut self, context: &egui::Context, update: impl FnOnce(&mut T) + Send + 'static) {
        self.is_dirty = false;
        let mut value = self.value.clone();
        self.task = Some(Task::spawn(context, move || {
            update(&mut value);
            value
        }));
    }
}

/// Polls until `poll` gives a value. It fails the test if that takes more than a minute.
#[cfg(test)]
#[track_caller]
pub fn wait_for<T>(mut poll: impl FnMut() -> Option<T>) -> T {
    for _ in 0..60_000 {
        if let Some(value) = poll() {
            return value;
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    panic!("the background work never ended")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn panic_message(work: fn()) -> String {
        let mut slot = Some(Task::spawn(&egui::Context::default(), work));
        let message = wait_for(|| Task::take_finished(&mut slot)).unwrap_err().to_string();
        assert!(slot.is_none());
        message
    }

    #[test]
    fn a_task_that_panics_ends_with_the_panics_message() {
        assert_eq!(panic_message(|| panic!("plain")), "plain");
        assert_eq!(panic_message(|| std::panic::panic_any(String::from("owned"))), "owned");
        assert_eq!(panic_message(|| std::panic::panic_any(7)), "no cause was given");
    }

    #[test]
    fn the_work_of_a_dropped_task_is_no_longer_wanted() {
        let (sender, stopped) = channel();
        drop(Task::spawn_cancellable(&egui::Context::default(), move |is_wanted| {
            wait_for(|| (!is_wanted()).then_some(()));
            sender.send(()).ok()
        }));
        stopped.recv().unwrap();
    }

    #[test]
    fn a_refresh_that_panics_keeps_its_value_and_does_not_block_the_next() {
        let context = egui::Context::default();
        let mut refresh = Refresh::<u32>::default();
        refresh.update_in_background(&context, |value| {
            *value = 1;
            panic!("half done")
        });
        refresh.mark_dirty();
        assert!(!refresh.is_due());
        assert_eq!(wait_for(|| refresh.poll().err()).to_string(), "half done");
        assert_eq!((*refresh.value(), refresh.is_due()), (0, true));

        refresh.update_in_background(&context, |value| *value += 2);
        wait_for(|| (refresh.poll().is_ok() && *refresh.value() == 2).then_some(()));
        assert!(!refresh.is_due());
    }
}
