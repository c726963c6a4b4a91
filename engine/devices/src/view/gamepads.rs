//! The one connection to the system's gamepads. gilrs never ends the threads that it starts, so all views share it.

use std::cell::RefCell;
use std::sync::mpsc::{Receiver, Sender, channel};

use gilrs::{Event, GamepadId, Gilrs};

thread_local! {
    static CONNECTION: RefCell<GilrsConnection> =
        RefCell::new(GilrsConnection { gilrs: Gilrs::new().ok(), views: Vec::new() });
}

struct GilrsConnection {
    /// `None` where the system offers no gamepads.
    gilrs: Option<Gilrs>,
    views: Vec<Sender<Event>>,
}

impl GilrsConnection {
    fn poll(&mut self) {
        while let Some(event) = self.gilrs.as_mut().and_then(Gilrs::next_event) {
            self.views.retain(|view| view.send(event).is_ok());
        }
    }
}

/// Runs `work` on the gamepad with this number, if it is connected.
pub(super) fn with_gamepad<T>(pad: usize, work: impl FnOnce(&mut Gilrs, GamepadId) -> Option<T>) -> Option<T> {
    CONNECTION.with_borrow_mut(|connection| {
        let gilrs = connection.gilrs.as_mut()?;
        let id = gilrs.gamepads().map(|(id, _)| id).find(|id| usize::from(*id) == pad)?;
        work(gilrs, id)
    })
}

/// One view's copy of every gamepad event.
pub(super) struct Gamepads(Receiver<Event>);

impl Gamepads {
    pub fn new() -> Self {
        let (sender, receiver) = channel();
        CONNECTION.with_borrow_mut(|connection| {
            // Buttons that were pressed before the view existed are not its input.
            connection.poll();
            connection.views.push(sender);
        });
        Self(receiver)
    }

    pub fn next_event(&self) -> Option<Event> {
        CONNECTION.with_borrow_mut(GilrsConnection::poll);
        self.0.try_recv().ok()
    }
}
