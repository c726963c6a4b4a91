//! A guest's end of a connection.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use renet::RenetClient;
use renetcode::{ClientAuthentication, ConnectToken, DisconnectReason, NetcodeClient, generate_random_bytes};

use super::{
    HOST_IN_TOKENS, PROTOCOL, SECONDS_OF_SILENCE, Socket, WRONG_KEY, channels, is_well_framed, messages, secret,
};
use crate::net::{Delivery, GuestLink};

/// However fast the game ticks, this keeps a guest well below what a host takes for a flood.
const LEAST_PAUSE: Duration = Duration::from_millis(5);

/// A connection to a host.
pub struct UdpGuest {
    socket: Socket,
    host: SocketAddr,
    netcode: NetcodeClient,
    channels: RenetClient,
    last_sent: Instant,
    fault: Option<&'static str>,
}

impl UdpGuest {
    /// Nothing is sent before the first tick.
    pub fn new(host: SocketAddr, key: &str) -> io::Result<Self> {
        let own = match host {
            _ if host.ip().is_loopback() => host.ip(),
            SocketAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            SocketAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        // Both ends count time from their own start, so that their clocks need not agree.
        let (id, lifetime) = (u64::from_le_bytes(generate_random_bytes()), u32::MAX.into());
        let connect_token = ConnectToken::generate(
            Duration::ZERO,
            PROTOCOL,
            lifetime,
            id,
            SECONDS_OF_SILENCE,
            vec![HOST_IN_TOKENS],
            None,
            &secret(key)?,
        )
        .map_err(io::Error::other)?;
        let netcode = NetcodeClient::new(Duration::ZERO, ClientAuthentication::Secure { connect_token })
            .map_err(io::Error::other)?;
        Ok(Self {
            socket: Socket::bind((own, 0).into())?,
            host,
            netcode,
            channels: channels(false),
            last_sent: Instant::now(),
            fault: None,
        })
    }

    /// Sends bytes as a packet of the channels' own, and at once, for tests of the host's guards.
    #[doc(hidden)]
    pub fn send_packet(&mut self, payload: &[u8]) {
        if let Ok((_, packet)) = self.netcode.generate_payload_packet(payload) {
            self.socket.send(packet, self.host);
        }
    }

    fn flush(&mut self) {
        if self.netcode.is_connected() && self.last_sent.elapsed() >= LEAST_PAUSE {
            self.last_sent = Instant::now();
            self.channels.get_packets_to_send().iter().for_each(|payload| self.send_packet(payload));
        }
    }

    fn why_closed(&self) -> Option<String> {
        let host = self.host;
        Some(match (self.fault, self.netcode.disconnect_reason()) {
            (Some(fault), _) => fault.into(),
            (_, None) => return None,
            (_, Some(DisconnectReason::ConnectionTimedOut)) => {
                format!("the host has been silent for {SECONDS_OF_SILENCE} seconds, and is lost")
            }
            (_, Some(DisconnectReason::ConnectionDenied)) => "the host is full".into(),
            (_, Some(DisconnectReason::DisconnectedByServer | DisconnectReason::DisconnectedByClient)) => {
                "the host closed the connection".into()
            }
            (_, Some(_)) => format!("no host answers at {host}; check the address, and that its UDP port is open"),
        })
    }
}

impl GuestLink for UdpGuest {
    fn receive(&mut self) -> Result<Vec<Vec<u8>>, String> {
        if let Some(cause) = self.why_closed() {
            return Err(cause);
        }
        for (_, mut packet) in self.socket.arrivals().into_iter().filter(|(from, _)| *from == self.host) {
            if packet == WRONG_KEY && self.netcode.is_connecting() {
                self.fault = Some("the host refused this guest's key; both need the same --key");
            } else if let Some(payload) =
                is_well_framed(&packet).then(|| self.netcode.process_packet(&mut packet)).flatten()
            {
                // Renet panics on a slice whose number is beyond its message.
                let is_sound = catch_unwind(AssertUnwindSafe(|| self.channels.process_packet(payload))).is_ok();
                if !is_sound || self.channels.is_disconnected() {
                    self.fault = Some("the host sent a malformed packet");
                    return Ok(Vec::new());
                }
            }
        }
        let elapsed = self.socket.elapsed();
        self.channels.update(elapsed);
        self.netcode.update(elapsed).into_iter().for_each(|(packet, _)| self.socket.send(packet, self.host));
        let messages = messages(&mut self.channels);
        // Until it is seated a guest reports nothing, yet its hello and its receipts must go out.
        if self.last_sent.elapsed() > LEAST_PAUSE * 8 {
            self.flush();
        }
        Ok(messages)
    }

    fn send(&mut self, delivery: Delivery, message: Vec<u8>) {
        self.channels.send_message(delivery as u8, message);
        self.flush();
    }

    fn close(&mut self) {
        /// There is no receipt for it.
        const COPIES: usize = 4;
        if let Ok((_, packet)) = self.netcode.disconnect() {
            (0..COPIES).for_each(|_| self.socket.send(packet, self.host));
        }
    }
}
