//! Work that may take long, off the UI thread. Dropping a task cancels it: its result is thrown away.

use std::sync::mpsc::{Receiver, channel};

pub struct Task<T>(Receiver<T>);

impl<T: Send + 'static> Task<T> {
    pub fn spawn(context: &egui::Context, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (context, (send, result)) = (context.clone(), channel());
        std::thread::spawn(move || {
            _ = send.send(work());
            context.request_repaint();
        });
        Self(result)
    }

    /// The result of the task in `slot`, which is emptied, once there is one.
    pub fn finished(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_ref()?.0.try_recv().ok()?;
        *slot = None;
        Some(result)
    }
}
