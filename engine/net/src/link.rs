//! What a host and a guest need of a transport.

/// A connection of a host.
pub type Peer = u64;

/// What becomes of a message that is lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delivery {
    /// It is sent again, and arrives after the reliable ones before it.
    Reliable,
    /// Nothing.
    Unreliable,
}

/// What a transport has to tell a host about a peer.
#[derive(Debug, PartialEq, Eq)]
pub enum Event {
    /// It has connected, from this place.
    Came(String),
    /// It sent this.
    Message(Vec<u8>),
    /// It must be dismissed, for this reason.
    Misbehaved(&'static str),
    /// It is gone, for this reason.
    Went(&'static str),
}

/// The host's end.
pub trait HostLink {
    /// All that has happened since the last call, which is made once a tick.
    fn receive(&mut self) -> Vec<(Peer, Event)>;
    /// Queues a message.
    fn send(&mut self, peer: Peer, delivery: Delivery, message: Vec<u8>);
    /// Sends what is queued.
    fn flush(&mut self) {}
    /// Hears no more of a peer, and parts with it once its messages have arrived.
    fn dismiss(&mut self, peer: Peer);
    /// Waits a little for the dismissed peers.
    fn close(&mut self) {}
}

/// A guest's end.
pub trait GuestLink {
    /// The messages since the last call, which is made once a tick; or, when none are left, why no more will come.
    fn receive(&mut self) -> Result<Vec<Vec<u8>>, String>;
    /// Sends a message.
    fn send(&mut self, delivery: Delivery, message: Vec<u8>);
    /// Tells the host that it goes.
    fn close(&mut self);
}
