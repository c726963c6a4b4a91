//! A non-blocking UDP socket that is polled once a tick.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

/// Bounds the work of one poll, so that a flood cannot hold the tick up.
const MAX_PACKETS_PER_POLL: usize = 2048;
/// A longer stall of this process counts as this long, so that it does not time the other end out.
const MAX_ELAPSED: Duration = Duration::from_secs(1);

pub(super) struct PolledSocket {
    socket: UdpSocket,
    last_poll: Option<Instant>,
}

impl PolledSocket {
    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        Ok(Self { socket, last_poll: None })
    }

    pub fn local_address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// The time since the last call.
    pub fn elapsed(&mut self) -> Duration {
        let now = Instant::now();
        self.last_poll.replace(now).map_or(Duration::ZERO, |last| (now - last).min(MAX_ELAPSED))
    }

    /// The packets that have arrived, each with its sender.
    pub fn receive(&self) -> Vec<(SocketAddr, Vec<u8>)> {
        let mut buffer = [0; renetcode2::NETCODE_MAX_PACKET_BYTES];
        let mut packets = Vec::new();
        for _ in 0..MAX_PACKETS_PER_POLL {
            match self.socket.recv_from(&mut buffer) {
                Ok((length, from)) => packets.push((from, buffer[..length].to_vec())),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                // Other errors concern a single packet, such as one that was sent to a closed port.
                Err(_) => {}
            }
        }
        packets
    }

    /// A packet that cannot be sent counts as lost.
    pub fn send(&self, packet: &[u8], to: SocketAddr) {
        _ = self.socket.send_to(packet, to);
    }
}
