//! Carries messages between a host and its guests, without reading them.

mod link;
mod local;
#[cfg(feature = "udp")]
#[expect(clippy::disallowed_types, clippy::disallowed_methods, reason = "timeouts are outside the tick")]
mod udp;

pub(crate) use link::MAX_UPDATE_BYTES;
pub use link::{Delivery, GuestLink, HostLink, LinkError, PeerEvent, PeerId};
pub use local::LocalNetwork;
#[cfg(feature = "udp")]
pub use udp::{UdpGuest, UdpHost, join_code};
