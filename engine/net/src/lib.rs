//! One game on several machines. A host runs it and tells each guest what changed; a guest shows that, and sends its
//! input. Schemas decide what is told, so nothing here knows a game. Only `udp` touches a socket or a clock.

mod guest;
mod host;
mod link;
mod listener;
mod local;
mod manifest;
mod mirror;
mod policy;
mod prediction;
mod replica;
#[cfg(feature = "udp")]
mod udp;
mod visitor;
mod wire;

pub use guest::{Ending, Guest};
pub use host::Host;
pub use link::{Delivery, Event, GuestLink, HostLink, Peer};
pub use local::LocalNetwork;
#[cfg(feature = "udp")]
pub use udp::{UdpGuest, UdpHost, join_code};

use weft_sim::Recording;

/// A game's part in a shared one.
pub enum Session {
    /// It runs the game.
    Host(Box<Host>),
    /// It shows another's.
    Guest(Box<Guest>),
}

impl Session {
    /// Runs one tick of `run`, in a session or alone, and returns whether it could: a guest waits for its seat first.
    pub fn step(session: Option<&mut Self>, run: &mut Recording) -> bool {
        match session {
            Some(Self::Guest(guest)) => return guest.step(run),
            Some(Self::Host(host)) => host.step(run),
            None => run.step(),
        }
        true
    }

    /// The seat of whoever sits at this machine, once there is one.
    pub fn seat(&self) -> Option<u8> {
        if let Self::Guest(guest) = self { guest.seat() } else { Some(0) }
    }

    /// Why a guest is no longer part of the game.
    pub fn ending(&self) -> Option<&Ending> {
        if let Self::Guest(guest) = self { guest.ending() } else { None }
    }

    /// Says goodbye. A guest's game then holds all that it was told.
    pub fn close(&mut self, run: &mut Recording) {
        match self {
            Self::Host(host) => host.close(run.game_mut()),
            Self::Guest(guest) => guest.close(run.game_mut()),
        }
    }
}
