//! A host's socket, with the guards that keep one peer from harming the others.

use std::collections::BTreeMap;
use std::io;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use renet::RenetClient;
use renetcode2::{NetcodeServer, ServerAuthentication, ServerConfig, ServerResult, ServerSocketConfig};

use super::handshake::{TokenIssuer, is_handshake};
use super::{HOST_IN_TOKENS, PROTOCOL, Socket, channels, is_well_framed, messages};
use crate::{Delivery, Event, HostLink, Peer};

const MOST_GUESTS: usize = 64;
/// A guest sends two packets in a tick, and at most 400 in a second.
const MOST_PACKETS_IN_A_SECOND: f32 = 1000.0;
/// Each may cost a key exchange, and a flood of them must not hold the tick up. A guest who is passed over asks again.
const MAX_HANDSHAKES_IN_A_TICK: usize = 16;
/// How long a dismissed peer is given to hear why.
const FAREWELL: Duration = Duration::from_secs(3);

/// A socket that guests connect to.
pub struct UdpHost {
    socket: Socket,
    issuer: TokenIssuer,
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
        let issuer = TokenIssuer::new(key)?;
        let netcode = NetcodeServer::new(ServerConfig {
            current_time: Duration::ZERO,
            // It guards against tokens from before this start, and the private key is new.
            max_token_lifetime: 0,
            max_clients: MOST_GUESTS,
            protocol_id: PROTOCOL,
            sockets: vec![ServerSocketConfig::new(vec![HOST_IN_TOKENS])],
            authentication: ServerAuthentication::Secure { private_key: issuer.private_key },
        });
        Ok(Self { socket: Socket::bind(address)?, issuer, netcode, connections: BTreeMap::new() })
    }

    /// Where it listens, with the port that the system chose for port 0.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.socket.local_addr()
    }

    fn take_in(&mut self, from: SocketAddr, packet: &mut [u8]) -> Option<(Peer, Event)> {
        match self.netcode.process_packet(0, from, packet) {
            ServerResult::None | ServerResult::Error { .. } | ServerResult::ConnectionDenied { payload: None, .. } => {}
            ServerResult::PacketToSend { addr, payload, .. }
            | ServerResult::ConnectionAccepted { addr, payload, .. }
            | ServerResult::ConnectionDenied { addr, payload: Some(payload), .. } => self.socket.send(payload, addr),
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
        let (handshakes, arrivals): (Vec<_>, Vec<_>) =
            self.socket.arrivals().into_iter().partition(|(_, packet)| is_handshake(packet));
        for (from, packet) in handshakes.iter().take(MAX_HANDSHAKES_IN_A_TICK) {
            if let Some(answer) = self.issuer.answer(packet, self.netcode.current_time()) {
                self.socket.send(&answer, *from);
            }
        }
        let arrivals = arrivals.into_iter().filter(|(_, packet)| is_well_framed(packet));
        let mut events: Vec<_> = arrivals.filter_map(|(from, mut packet)| self.take_in(from, &mut packet)).collect();
        for (slot, peer) in self.netcode.clients_id_with_slots() {
            let Some(connection) = self.connections.get_mut(&peer) else { continue };
            events
                .extend(messages(&mut connection.channels).into_iter().map(|message| (peer, Event::Message(message))));
            let is_over = connection.channels.is_disconnected()
                || connection.dismissed.is_some_and(|since| since.elapsed() > FAREWELL);
            let result = if is_over { self.netcode.disconnect(peer) } else { self.netcode.update_client(slot, peer) };
            if let ServerResult::ClientDisconnected { addr, payload, .. } = result {
                if let Some(payload) = payload {
                    self.socket.send(payload, addr);
                }
                events.push((peer, Event::Went("it fell silent")));
                self.connections.remove(&peer);
            } else if let ServerResult::PacketToSend { addr, payload, .. } =
                self.netcode.generate_client_ping(slot, peer)
            {
                self.socket.send(payload, addr);
            }
        }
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
        for (slot, peer) in self.netcode.clients_id_with_slots() {
            let Some(connection) = self.connections.get_mut(&peer) else { continue };
            for payload in connection.channels.get_packets_to_send() {
                if let Ok((_, to, packet)) = self.netcode.generate_payload_packet(slot, peer, &payload) {
                    self.socket.send(packet, to);
                }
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
