//! The transport: renet's channels inside netcode's encrypted connections, over UDP. No other module names them.

mod guest;
mod handshake;
mod host;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4, UdpSocket};
use std::time::{Duration, Instant};

use renet::{ChannelConfig, ConnectionConfig, RenetClient, SendType};

pub use guest::UdpGuest;
pub use handshake::join_code;
pub use host::UdpHost;

use super::Delivery;

/// Keep it as it is, so that a later version still connects, and can be told why it is refused.
const PROTOCOL: u64 = u64::from_le_bytes(*b"weft-net");
/// What tokens call the host. Its real address is unknown to it behind a router.
const HOST_IN_TOKENS: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 1));
const SECONDS_OF_SILENCE: i32 = 5;
const CHANNELS: [Delivery; 2] = [Delivery::Reliable, Delivery::Unreliable];

/// One end of a connection. A guest has little to say, and so gets little of the host's memory.
fn channels(is_host: bool) -> RenetClient {
    let of_size = |max_memory_usage_bytes| {
        let config = |delivery: Delivery| ChannelConfig {
            channel_id: delivery as u8,
            max_memory_usage_bytes,
            send_type: match delivery {
                Delivery::Reliable => SendType::ReliableOrdered { resend_time: Duration::from_millis(250) },
                Delivery::Unreliable => SendType::Unreliable,
            },
        };
        CHANNELS.map(config).to_vec()
    };
    let (to_guest, to_host) = (of_size(super::host::LARGEST_UPDATE + (8 << 20)), of_size(64 << 10));
    let (sent, received) = if is_host { (to_guest, to_host) } else { (to_host, to_guest) };
    let mut end = RenetClient::new(ConnectionConfig {
        available_bytes_per_tick: 60_000,
        client_channels_config: sent,
        server_channels_config: received,
    });
    end.set_connected();
    end
}

fn messages(end: &mut RenetClient) -> Vec<Vec<u8>> {
    let mut all = Vec::new();
    for delivery in CHANNELS {
        all.extend(std::iter::from_fn(|| end.receive_message(delivery as u8)).map(|message| message.to_vec()));
    }
    all
}

/// Before it checks the key, netcode panics on a packet that is shorter than its first byte says, and on a sequence
/// number near the greatest. Only a host's denials and challenges have numbers of eight bytes.
fn is_well_framed(packet: &[u8]) -> bool {
    const MAC_BYTES: usize = 16;
    const DENIAL_AND_CHALLENGE: [u8; 2] = [0x81, 0x82];
    let Some(prefix) = packet.first() else { return false };
    let sequence_bytes = usize::from(prefix >> 4);
    (sequence_bytes < 8 || DENIAL_AND_CHALLENGE.contains(prefix)) && packet.len() > sequence_bytes + MAC_BYTES
}

struct Socket {
    socket: UdpSocket,
    last_poll: Option<Instant>,
}

impl Socket {
    fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        Ok(Self { socket, last_poll: None })
    }

    /// The time since the last call. After a stall of our own, the other end gets time to be heard again.
    fn elapsed(&mut self) -> Duration {
        let now = Instant::now();
        self.last_poll.replace(now).map_or(Duration::ZERO, |last| (now - last).min(Duration::from_secs(1)))
    }

    /// What has arrived, up to a bound, so that a flood cannot hold the tick up.
    fn arrivals(&self) -> Vec<(SocketAddr, Vec<u8>)> {
        const MOST: usize = 2048;
        let mut buffer = [0; renetcode2::NETCODE_MAX_PACKET_BYTES];
        let results = (0..MOST)
            .map(|_| self.socket.recv_from(&mut buffer).map(|(length, from)| (from, buffer[..length].to_vec())));
        // Other errors tell of one packet, such as an earlier one of ours that found no one.
        results
            .take_while(|result| result.as_ref().err().is_none_or(|error| error.kind() != io::ErrorKind::WouldBlock))
            .flatten()
            .collect()
    }

    /// A packet that cannot be sent is as one that is lost.
    fn send(&self, packet: &[u8], to: SocketAddr) {
        _ = self.socket.send_to(packet, to);
    }
}
