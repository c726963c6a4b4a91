//! Replication: one game on several machines. The host (the server) runs the game and sends each guest (a client) a
//! delta update in every tick. A guest shows those updates, predicts its own character, and sends its input.
//!
//! Schemas decide what is replicated, so nothing here knows a particular game. There is no lobby, NAT traversal or
//! rollback, and only `transport/udp` touches a socket or a clock.
//!
//! | folder | job |
//! |---|---|
//! | `transport` | Carries bytes, reliably or not: in memory, or over encrypted UDP (feature `udp`) |
//! | `protocol` | The messages and their encoding, the content check, and the rules for what is replicated |
//! | `host` | Connections, the snapshot with its dirty set, each guest's interest set, and deltas from its baseline |
//! | `guest` | The jitter buffer, the replica of the host's worlds, prediction, and input that awaits an ack |

mod guest;
mod host;
mod protocol;
mod session;
mod transport;

pub use guest::{DisconnectReason, Guest, GuestError};
pub use host::Host;
pub use session::NetSession;
pub use transport::{Delivery, GuestLink, HostLink, LinkError, LocalNetwork, PeerEvent, PeerId};
#[cfg(feature = "udp")]
pub use transport::{UdpGuest, UdpHost, join_code};
