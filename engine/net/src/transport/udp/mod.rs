//! The UDP transport: renet's channels inside netcode's encrypted connections. No other module names those libraries.

mod channels;
mod guest;
mod handshake;
mod host;
mod netcode;
mod socket;

pub use guest::UdpGuest;
pub use handshake::join_code;
pub use host::UdpHost;
