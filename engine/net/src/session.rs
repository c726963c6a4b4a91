//! One interface to a host and a guest, for the loop that runs a game.

use weft_sim::Recording;

use crate::guest::{DisconnectReason, Guest};
use crate::host::Host;

/// This machine's role in a networked game.
pub enum NetSession {
    /// This machine runs the game.
    Host(Box<Host>),
    /// This machine shows a host's game.
    Guest(Box<Guest>),
}

impl NetSession {
    /// Runs one tick of `run`, in a session or offline. Returns whether the tick ran: a guest runs none before it has
    /// a seat or after it is disconnected.
    pub fn step(session: Option<&mut Self>, run: &mut Recording) -> bool {
        match session {
            Some(Self::Guest(guest)) => return guest.step(run),
            Some(Self::Host(host)) => host.step(run),
            None => run.step(),
        }
        true
    }

    /// The local player's seat. A guest has none until its first update arrives.
    pub fn seat(&self) -> Option<u8> {
        match self {
            Self::Host(_) => Some(0),
            Self::Guest(guest) => guest.seat(),
        }
    }

    /// Why a guest was disconnected. `None` while it is connected, and always for a host.
    pub fn disconnect_reason(&self) -> Option<&DisconnectReason> {
        match self {
            Self::Host(_) => None,
            Self::Guest(guest) => guest.disconnect_reason(),
        }
    }

    /// Disconnects in good order. A guest first applies every update that it has buffered.
    pub fn close(&mut self, run: &mut Recording) {
        match self {
            Self::Host(host) => host.close(run.game_mut()),
            Self::Guest(guest) => guest.close(run.game_mut()),
        }
    }
}
