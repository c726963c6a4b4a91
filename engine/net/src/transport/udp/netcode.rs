//! The settings of the netcode protocol that both ends share, and a guard for its packet reader.

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};

/// Never change this: a guest of another version must still connect, to be told why it is refused.
pub(super) const PROTOCOL_ID: u64 = u64::from_le_bytes(*b"weft-net");
/// Stands for the host's address in connect tokens, since a host behind a router does not know its public address.
pub(super) const TOKEN_HOST_ADDRESS: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 1));
/// A connection ends after this much silence.
pub(super) const TIMEOUT_SECONDS: i32 = 5;

/// Before it checks the key, netcode panics on a packet that is shorter than its first byte says, and on a sequence
/// number near the maximum. Only a host's denials and challenges have sequence numbers of eight bytes.
pub(super) fn is_well_framed(packet: &[u8]) -> bool {
    const MAC_BYTES: usize = 16;
    const DENIAL_AND_CHALLENGE: [u8; 2] = [0x81, 0x82];
    let Some(prefix) = packet.first() else { return false };
    let sequence_bytes = usize::from(prefix >> 4);
    (sequence_bytes < 8 || DENIAL_AND_CHALLENGE.contains(prefix)) && packet.len() > sequence_bytes + MAC_BYTES
}
