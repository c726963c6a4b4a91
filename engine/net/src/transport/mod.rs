//! Carries messages between a host and its guests, without reading them.

mod link;
mod local;
#[cfg(feature = "udp")]
mod udp;

pub(crate) use link::MAX_UPDATE_BYTES;
pub use link::{Delivery, GuestLink, HostLink, LinkError, PeerEvent, PeerId};
pub use local::LocalNetwork;
#[cfg(feature = "udp")]
pub use udp::{UdpGuest, UdpHost, join_code};
