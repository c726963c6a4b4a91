//! A host's end of its UDP connections, with the limits that keep one peer from harming the others.

use std::collections::BTreeMap;
use std::io;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use renet::RenetClient;
use renetcode2::{NetcodeServer, ServerAuthentication, ServerConfig, ServerResult, ServerSocketConfig};

use super::channels::{host_channels, receive_messages};
use super::handshake::{TokenIssuer, is_handshake};
use super::netcode::{PROTOCOL_ID, TOKEN_HOST_ADDRESS, is_well_framed};
use super::socket::PolledSocket;
use crate::transport::link::{Delivery, HostLink, PeerEvent, PeerId};

const MAX_GUESTS: usize = 64;
/// The rate limit. An honest guest sends two packets in a tick, and at most 400 in a second.
const MAX_PACKETS_PER_SECOND: f32 = 1000.0;
/// A handshake may cost a key exchange, and a flood of them must not hold the tick up. A skipped guest asks again.
const MAX_HANDSHAKES_PER_TICK: usize = 16;
/// How long a closing connection stays open, so that its last messages arrive.
const LINGER_TIME: Duration = Duration::from_secs(3);

/// A host's UDP socket, which guests connect to.
pub struct UdpHost {
    socket: PolledSocket,
    issuer: TokenIssuer,
    netcode: NetcodeServer,
    connections: BTreeMap<PeerId, UdpConnection>,
}

struct UdpConnection {
    channels: RenetClient,
    /// A token bucket: how many more packets the peer may send right now.
    packet_budget: f32,
    closing_since: Option<Instant>,
}

impl UdpHost {
    /// Listens at `address` for guests that know the key.
    pub fn new(address: SocketAddr, key: &str) -> io::Result<Self> {
        let issuer = TokenIssuer::new(key)?;
        let netcode = NetcodeServer::new(ServerConfig {
            current_time: Duration::ZERO,
            // This guards against tokens from before a restart, which the new private key already does.
            max_token_lifetime: 0,
            max_clients: MAX_GUESTS,
            protocol_id: PROTOCOL_ID,
            sockets: vec![ServerSocketConfig::new(vec![TOKEN_HOST_ADDRESS])],
            authentication: ServerAuthentication::Secure { private_key: issuer.private_key },
        });
        Ok(Self { socket: PolledSocket::bind(address)?, issuer, netcode, connections: BTreeMap::new() })
    }

    /// The address that the host listens at, with the port that the system chose for port 0.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_address()
    }

    fn process_packet(&mut self, from: SocketAddr, packet: &mut [u8]) -> Option<(PeerId, PeerEvent)> {
        match self.netcode.process_packet(0, from, packet) {
            ServerResult::None | ServerResult::Error { .. } | ServerResult::ConnectionDenied { payload: None, .. } => {}
            ServerResult::PacketToSend { addr, payload, .. }
            | ServerResult::ConnectionAccepted { addr, payload, .. }
            | ServerResult::ConnectionDenied { addr, payload: Some(payload), .. } => self.socket.send(payload, addr),
            ServerResult::Payload { client_id, payload } => {
                let cause = self.connections.get_mut(&client_id)?.process_payload(payload).err()?;
                return Some((client_id, PeerEvent::Misbehaved(cause)));
            }
            ServerResult::ClientConnected { client_id, addr, payload, .. } => {
                self.socket.send(payload, addr);
                self.connections.insert(
                    client_id,
                    UdpConnection {
                        channels: host_channels(),
                        packet_budget: MAX_PACKETS_PER_SECOND,
                        closing_since: None,
                    },
                );
                return Some((client_id, PeerEvent::Connected(addr.to_string())));
            }
            ServerResult::ClientDisconnected { client_id, .. } => {
                self.connections.remove(&client_id);
                return Some((client_id, PeerEvent::Disconnected("it said goodbye")));
            }
        }
        None
    }
}

impl UdpConnection {
    /// An error says which limit the peer broke.
    fn process_payload(&mut self, payload: &[u8]) -> Result<(), &'static str> {
        /// Renet's packet types for a slice of a large message. A guest needs none, and renet panics on bad slices.
        const SLICES: [u8; 2] = [2, 3];
        if self.packet_budget < 1.0 {
            return Err("it sent a flood of packets");
        }
        self.packet_budget -= 1.0;
        if payload.first().is_some_and(|kind| SLICES.contains(kind)) {
            return Err("it sent an oversized message");
        }
        self.channels.process_packet(payload);
        if self.channels.is_disconnected() { Err("it sent a malformed packet") } else { Ok(()) }
    }
}

impl HostLink for UdpHost {
    fn receive(&mut self) -> Vec<(PeerId, PeerEvent)> {
        let elapsed = self.socket.elapsed();
        self.netcode.update(elapsed);
        for connection in self.connections.values_mut() {
            connection.channels.update(elapsed);
            connection.packet_budget =
                (connection.packet_budget + elapsed.as_secs_f32() * MAX_PACKETS_PER_SECOND).min(MAX_PACKETS_PER_SECOND);
        }
        let (handshakes, packets): (Vec<_>, Vec<_>) =
            self.socket.receive().into_iter().partition(|(_, packet)| is_handshake(packet));
        for (from, packet) in handshakes.iter().take(MAX_HANDSHAKES_PER_TICK) {
            if let Some(answer) = self.issuer.answer(packet, self.netcode.current_time()) {
                self.socket.send(&answer, *from);
            }
        }
        let packets = packets.into_iter().filter(|(_, packet)| is_well_framed(packet));
        let mut events: Vec<_> =
            packets.filter_map(|(from, mut packet)| self.process_packet(from, &mut packet)).collect();
        for (slot, peer) in self.netcode.clients_id_with_slots() {
            let Some(connection) = self.connections.get_mut(&peer) else { continue };
            for message in receive_messages(&mut connection.channels) {
                events.push((peer, PeerEvent::Message(message)));
            }
            let is_closed = connection.channels.is_disconnected()
                || connection.closing_since.is_some_and(|since| since.elapsed() > LINGER_TIME);
            let result = if is_closed { self.netcode.disconnect(peer) } else { self.netcode.update_client(slot, peer) };
            if let ServerResult::ClientDisconnected { addr, payload, .. } = result {
                if let Some(payload) = payload {
                    self.socket.send(payload, addr);
                }
                events.push((peer, PeerEvent::Disconnected("it fell silent")));
                self.connections.remove(&peer);
            } else if let ServerResult::PacketToSend { addr, payload, .. } =
                self.netcode.generate_client_ping(slot, peer)
            {
                self.socket.send(payload, addr);
            }
        }
        events
    }

    fn send(&mut self, peer: PeerId, delivery: Delivery, message: Vec<u8>) {
        if let Some(connection) = self.connections.get_mut(&peer) {
            connection.channels.send_message(delivery as u8, message);
        }
    }

    fn flush(&mut self) {
        for (slot, peer) in self.netcode.clients_id_with_slots() {
            let Some(connection) = self.connections.get_mut(&peer) else { continue };
            for payload in connection.channels.get_packets_to_send() {
                if let Ok((_, to, packet)) = self.netcode.generate_payload_packet(slot, peer, &payload) {
                    self.socket.send(packet, to);
                }
            }
        }
    }

    fn disconnect(&mut self, peer: PeerId) {
        if let Some(connection) = self.connections.get_mut(&peer) {
            connection.closing_since.get_or_insert_with(Instant::now);
        }
    }

    fn close(&mut self) {
        while self.connections.values().any(|connection| connection.closing_since.is_some()) {
            self.flush();
            std::thread::sleep(Duration::from_millis(10));
            self.receive();
        }
    }
}
