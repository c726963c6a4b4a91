//! A host's socket, with the guards that keep one peer from harming the others.

use std::collections::BTreeMap;
use std::io;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use renet::RenetClient;
use renetcode::{NetcodeServer, ServerAuthentication, ServerConfig, ServerResult};

use super::{HOST_IN_TOKENS, PROTOCOL, Socket, WRONG_KEY, channels, is_well_framed, messages, secret};
use crate::net::{Delivery, Event, HostLink, Peer};

const MOST_GUESTS: usize = 64;
/// A guest sends two packets in a tick, and at most 400 in a second.
const MOST_PACKETS_IN_A_SECOND: f32 = 1000.0;
/// How long a dismissed peer is given to hear why.
const FAREWELL: Duration = Duration::from_secs(3);

/// A socket that guests connect to.
pub struct UdpHost {
    socket: Socket,
    netcode: NetcodeServer,
    connections: BTreeMap<Peer, Connection>,
}

struct Connection {
    channels: RenetClient,
    /// The packets that it may still send at once.
    allowance: f32,
    dismissed: Option<Instant>,
}

impl UdpHost {
    /// Listens at `address` for guests that know the key.
    pub fn new(address: SocketAddr, key: &str) -> io::Result<Self> {
        let netcode = NetcodeServer::new(ServerConfig {
            current_time: Duration::ZERO,
            max_clients: MOST_GUESTS,
            protocol_id: PROTOCOL,
            public_addresses: vec![HOST_IN_TOKENS],
            authentication: ServerAuthentication::Secure { private_key: secret(key)? },
        });
        Ok(Self { socket: Socket::bind(address)?, netcode, connections: BTreeMap::new() })
    }

    /// Where it listens, with the port that the system chose for port 0.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.socket.local_addr()
    }

    fn take_in(&mut self, from: SocketAddr, packet: &mut [u8]) -> Option<(Peer, Event)> {
        const REQUEST_BYTES: usize = 1078;
        let is_request = packet.len() == REQUEST_BYTES && packet[0] == 0;
        let is_new = is_request && self.connections.keys().all(|peer| self.netcode.client_addr(*peer) != Some(from));
        match self.netcode.process_packet(from, packet) {
            ServerResult::None if is_new => self.socket.send(WRONG_KEY, from),
            ServerResult::None => {}
            ServerResult::PacketToSend { addr, payload } => self.socket.send(payload, addr),
            ServerResult::Payload { client_id, payload } => {
                return Some((
                    client_id,
                    Event::Misbehaved(self.connections.get_mut(&client_id)?.take_in(payload).err()?),
                ));
            }
            ServerResult::ClientConnected { client_id, addr, payload, .. } => {
                self.socket.send(payload, addr);
                self.connections.insert(
                    client_id,
                    Connection { channels: channels(true), allowance: MOST_PACKETS_IN_A_SECOND, dismissed: None },
                );
                return Some((client_id, Event::Came(addr.to_string())));
            }
            ServerResult::ClientDisconnected { client_id, .. } => {
                self.connections.remove(&client_id);
                return Some((client_id, Event::Went("it said goodbye")));
            }
        }
        None
    }
}

impl Connection {
    fn take_in(&mut self, payload: &[u8]) -> Result<(), &'static str> {
        /// Renet's packets that hold a part of a message. No message of a guest needs them, and renet panics on false ones.
        const SLICES: [u8; 2] = [2, 3];
        if self.allowance < 1.0 {
            return Err("it sent a flood of packets");
        }
        self.allowance -= 1.0;
        if payload.first().is_some_and(|kind| SLICES.contains(kind)) {
            return Err("it sent an oversized message");
        }
        self.channels.process_packet(payload);
        if self.channels.is_disconnected() { Err("it sent a malformed packet") } else { Ok(()) }
    }
}

impl HostLink for UdpHost {
    fn receive(&mut self) -> Vec<(Peer, Event)> {
        let elapsed = self.socket.elapsed();
        self.netcode.update(elapsed);
        for connection in self.connections.values_mut() {
            connection.channels.update(elapsed);
            connection.allowance =
                (connection.allowance + elapsed.as_secs_f32() * MOST_PACKETS_IN_A_SECOND).min(MOST_PACKETS_IN_A_SECOND);
        }
        let arrivals = self.socket.arrivals().into_iter().filter(|(_, packet)| is_well_framed(packet));
        let mut events: Vec<_> = arrivals.filter_map(|(from, mut packet)| self.take_in(from, &mut packet)).collect();
        self.connections.retain(|peer, connection| {
            events
                .extend(messages(&mut connection.channels).into_iter().map(|message| (*peer, Event::Message(message))));
            let is_over = connection.channels.is_disconnected()
                || connection.dismissed.is_some_and(|since| since.elapsed() > FAREWELL);
            match if is_over { self.netcode.disconnect(*peer) } else { self.netcode.update_client(*peer) } {
                ServerResult::PacketToSend { addr, payload } => self.socket.send(payload, addr),
                ServerResult::ClientDisconnected { addr, payload, .. } => {
                    payload.into_iter().for_each(|payload| self.socket.send(payload, addr));
                    events.push((*peer, Event::Went("it fell silent")));
                    return false;
                }
                _ => {}
            }
            true
        });
        events
    }

    fn send(&mut self, peer: Peer, delivery: Delivery, message: Vec<u8>) {
        self.connections
            .get_mut(&peer)
            .into_iter()
            .zip([message])
            .for_each(|(connection, message)| connection.channels.send_message(delivery as u8, message));
    }

    fn flush(&mut self) {
        for (peer, connection) in &mut self.connections {
            for payload in connection.channels.get_packets_to_send() {
                self.netcode
                    .generate_payload_packet(*peer, &payload)
                    .into_iter()
                    .for_each(|(to, packet)| self.socket.send(packet, to));
            }
        }
    }

    fn dismiss(&mut self, peer: Peer) {
        self.connections
            .get_mut(&peer)
            .into_iter()
            .for_each(|connection| _ = connection.dismissed.get_or_insert_with(Instant::now));
    }

    fn close(&mut self) {
        while self.connections.values().any(|connection| connection.dismissed.is_some()) {
            self.flush();
            std::thread::sleep(Duration::from_millis(10));
            self.receive();
        }
    }
}
