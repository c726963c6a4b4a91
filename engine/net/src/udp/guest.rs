//! A guest's end of a connection.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use renet::RenetClient;
use renetcode2::{ClientAuthentication, DisconnectReason, NetcodeClient};

use super::handshake::{Progress, TokenRequest};
use super::{SECONDS_OF_SILENCE, Socket, channels, is_well_framed, messages};
use crate::{Delivery, GuestLink};

/// However fast the game ticks, this keeps a guest well below what a host takes for a flood.
const LEAST_PAUSE: Duration = Duration::from_millis(5);
const RESEND_PAUSE: Duration = Duration::from_millis(250);

/// A connection to a host.
pub struct UdpGuest {
    socket: Socket,
    host: SocketAddr,
    request: TokenRequest,
    /// How long the host has left the request's present packet unanswered.
    unanswered: Duration,
    /// `None` until the host has sent a token.
    netcode: Option<NetcodeClient>,
    channels: RenetClient,
    last_sent: Option<Instant>,
    fault: Option<String>,
}

impl UdpGuest {
    /// Nothing is sent before the first tick.
    pub fn new(host: SocketAddr, key: &str) -> io::Result<Self> {
        let own = match host {
            _ if host.ip().is_loopback() => host.ip(),
            SocketAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            SocketAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        Ok(Self {
            socket: Socket::bind((own, 0).into())?,
            host,
            request: TokenRequest::new(key),
            unanswered: Duration::ZERO,
            netcode: None,
            channels: channels(false),
            last_sent: None,
            fault: None,
        })
    }

    /// Sends bytes as a packet of the channels' own, and at once, for tests of the host's guards.
    pub fn send_packet(&mut self, payload: &[u8]) {
        if let Some(Ok((_, packet))) = self.netcode.as_mut().map(|netcode| netcode.generate_payload_packet(payload)) {
            self.socket.send(packet, self.host);
        }
    }

    fn has_paused(&self, pause: Duration) -> bool {
        self.last_sent.is_none_or(|sent| sent.elapsed() >= pause)
    }

    fn flush(&mut self) {
        if self.netcode.as_ref().is_some_and(NetcodeClient::is_connected) && self.has_paused(LEAST_PAUSE) {
            self.last_sent = Some(Instant::now());
            self.channels.get_packets_to_send().iter().for_each(|payload| self.send_packet(payload));
        }
    }

    fn take_in(&mut self, packet: &mut [u8]) -> io::Result<()> {
        let Some(netcode) = &mut self.netcode else {
            match self.request.receive(packet)? {
                Progress::None => {}
                Progress::Salted => (self.unanswered, self.last_sent) = (Duration::ZERO, None),
                Progress::Token(token) => {
                    let authentication = ClientAuthentication::Secure { connect_token: *token };
                    self.netcode = Some(NetcodeClient::new(Duration::ZERO, authentication).map_err(io::Error::other)?);
                }
            }
            return Ok(());
        };
        if let Some(payload) = is_well_framed(packet).then(|| netcode.process_packet(packet)).flatten() {
            // Renet panics on a slice whose number is beyond its message.
            let is_sound = catch_unwind(AssertUnwindSafe(|| self.channels.process_packet(payload))).is_ok();
            if !is_sound || self.channels.is_disconnected() {
                return Err(io::Error::other("the host sent a malformed packet"));
            }
        }
        Ok(())
    }

    fn why_closed(&self) -> Option<String> {
        if self.fault.is_some() {
            return self.fault.clone();
        }
        let reason = match &self.netcode {
            Some(netcode) => netcode.disconnect_reason()?,
            None if self.unanswered.as_secs() < SECONDS_OF_SILENCE as u64 => return None,
            None => DisconnectReason::ConnectionRequestTimedOut,
        };
        Some(match reason {
            DisconnectReason::ConnectionTimedOut => {
                format!("the host has been silent for {SECONDS_OF_SILENCE} seconds, and is lost")
            }
            DisconnectReason::ConnectionDenied => "the host is full".into(),
            DisconnectReason::DisconnectedByServer | DisconnectReason::DisconnectedByClient => {
                "the host closed the connection".into()
            }
            _ => format!(
                "no host answers at {}; check the address, that its UDP port is open, and that it has this version of Weft",
                self.host
            ),
        })
    }
}

impl GuestLink for UdpGuest {
    fn receive(&mut self) -> Result<Vec<Vec<u8>>, String> {
        if let Some(cause) = self.why_closed() {
            return Err(cause);
        }
        for (from, mut packet) in self.socket.arrivals() {
            if from == self.host
                && let Err(fault) = self.take_in(&mut packet)
            {
                self.fault = Some(fault.to_string());
                return Ok(Vec::new());
            }
        }
        let elapsed = self.socket.elapsed();
        self.channels.update(elapsed);
        if let Some(netcode) = &mut self.netcode {
            netcode.update(elapsed);
            if let Some((packet, _)) = netcode.generate_ping() {
                self.socket.send(packet, self.host);
            }
        } else {
            self.unanswered += elapsed;
            if self.has_paused(RESEND_PAUSE) {
                self.last_sent = Some(Instant::now());
                self.socket.send(&self.request.packet, self.host);
            }
        }
        let messages = messages(&mut self.channels);
        // Until it is seated a guest reports nothing, yet its hello and its receipts must go out.
        if self.has_paused(LEAST_PAUSE * 8) {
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
        if let Some(Ok((_, packet))) = self.netcode.as_mut().map(NetcodeClient::disconnect) {
            (0..COPIES).for_each(|_| self.socket.send(packet, self.host));
        }
    }
}
