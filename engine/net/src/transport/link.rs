//! What a host and a guest need of a transport: connections, with a reliable and an unreliable channel.

use std::net::SocketAddr;

/// The largest message that a transport must be able to carry to a guest.
pub(crate) const MAX_UPDATE_BYTES: usize = 24 << 20;

/// Identifies one of a host's connections.
pub type PeerId = u64;

/// The channel that a message is sent on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delivery {
    /// Resent until it is acknowledged, and delivered in order.
    Reliable,
    /// Sent once, and may be lost.
    Unreliable,
}

/// What a transport reports to a host about a peer.
#[derive(Debug, PartialEq, Eq)]
pub enum PeerEvent {
    /// The peer connected from this address.
    Connected(String),
    /// The peer sent this message.
    Message(Vec<u8>),
    /// The peer broke the transport's limits and must be disconnected. The text is for the log and the peer.
    Misbehaved(&'static str),
    /// The peer left or timed out. The text is for the log.
    Disconnected(&'static str),
}

/// Why a guest's connection failed or ended.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    /// No handshake was completed with this address.
    #[error(
        "no host answers at {0}; check the address, that its UDP port is open, and that it has this version of Weft"
    )]
    NoAnswer(SocketAddr),
    /// The host and the guest have different keys.
    #[error("the host refused this guest's key; both need the same key or join code")]
    WrongKey,
    /// A cryptography library failed during the handshake, with this message.
    #[error("{0}")]
    Crypto(String),
    /// The host has as many connections as it takes.
    #[error("the host is full")]
    HostFull,
    /// A packet from the host could not be read.
    #[error("the host sent a malformed packet")]
    MalformedPacket,
    /// The host stopped sending.
    #[error("the host has been silent for {seconds} seconds, and is lost")]
    TimedOut {
        /// How long the guest waited.
        seconds: i32,
    },
    /// The host disconnected the guest.
    #[error("the host closed the connection")]
    Closed,
}

/// The host's end of a transport.
pub trait HostLink {
    /// The events since the last call. The host calls this once a tick.
    fn receive(&mut self) -> Vec<(PeerId, PeerEvent)>;
    /// Queues a message.
    fn send(&mut self, peer: PeerId, delivery: Delivery, message: Vec<u8>);
    /// Sends the queued messages.
    fn flush(&mut self) {}
    /// Closes a peer's connection, once the messages that are queued for it have had time to arrive.
    fn disconnect(&mut self, peer: PeerId);
    /// Blocks briefly, until the connections given to [`HostLink::disconnect`] are closed.
    fn close(&mut self) {}
}

/// A guest's end of a transport.
pub trait GuestLink {
    /// The messages since the last call. The guest calls this once a tick, and gets an error only after the last
    /// message.
    fn receive(&mut self) -> Result<Vec<Vec<u8>>, LinkError>;
    /// Sends a message.
    fn send(&mut self, delivery: Delivery, message: Vec<u8>);
    /// Tells the host that the guest is leaving.
    fn close(&mut self);
}
