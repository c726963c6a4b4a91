//! A guest's end of a UDP connection: first the handshake for a connect token, then netcode and the channels.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use renet::RenetClient;
use renetcode2::{ClientAuthentication, DisconnectReason as NetcodeReason, NetcodeClient};

use super::channels::{guest_channels, receive_messages};
use super::handshake::{HandshakeProgress, TokenRequest, crypto_error};
use super::netcode::{TIMEOUT_SECONDS, is_well_framed};
use super::socket::PolledSocket;
use crate::transport::link::{Delivery, GuestLink, LinkError};

/// However fast the game ticks, this keeps a guest well below the host's rate limit.
const MIN_SEND_INTERVAL: Duration = Duration::from_millis(5);
const HANDSHAKE_RESEND_INTERVAL: Duration = Duration::from_millis(250);

/// A guest's UDP connection to a host.
pub struct UdpGuest {
    socket: PolledSocket,
    host: SocketAddr,
    request: TokenRequest,
    /// How long the present handshake packet has gone unanswered.
    unanswered_for: Duration,
    /// `None` until the host has sent a token.
    netcode: Option<NetcodeClient>,
    channels: RenetClient,
    last_sent: Option<Instant>,
    error: Option<LinkError>,
}

impl UdpGuest {
    /// Opens a socket for joining `host` with the shared `key`. Nothing is sent before the first tick.
    pub fn new(host: SocketAddr, key: &str) -> io::Result<Self> {
        let local_ip = match host {
            _ if host.ip().is_loopback() => host.ip(),
            SocketAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            SocketAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        Ok(Self {
            socket: PolledSocket::bind((local_ip, 0).into())?,
            host,
            request: TokenRequest::new(key),
            unanswered_for: Duration::ZERO,
            netcode: None,
            channels: guest_channels(),
            last_sent: None,
            error: None,
        })
    }

    /// Encrypts and sends one packet at once, past the channels. Tests use this to send what a host must refuse.
    pub fn send_packet(&mut self, payload: &[u8]) {
        if let Some(Ok((_, packet))) = self.netcode.as_mut().map(|netcode| netcode.generate_payload_packet(payload)) {
            self.socket.send(packet, self.host);
        }
    }

    fn is_idle_for(&self, interval: Duration) -> bool {
        self.last_sent.is_none_or(|sent| sent.elapsed() >= interval)
    }

    fn flush(&mut self) {
        if self.netcode.as_ref().is_some_and(NetcodeClient::is_connected) && self.is_idle_for(MIN_SEND_INTERVAL) {
            self.last_sent = Some(Instant::now());
            for payload in self.channels.get_packets_to_send() {
                self.send_packet(&payload);
            }
        }
    }

    fn process_packet(&mut self, packet: &mut [u8]) -> Result<(), LinkError> {
        let Some(netcode) = &mut self.netcode else {
            match self.request.receive(packet)? {
                HandshakeProgress::None => {}
                HandshakeProgress::GotSalt => {
                    self.unanswered_for = Duration::ZERO;
                    self.last_sent = None;
                }
                HandshakeProgress::Token(token) => {
                    let authentication = ClientAuthentication::Secure { connect_token: *token };
                    self.netcode = Some(NetcodeClient::new(Duration::ZERO, authentication).map_err(crypto_error)?);
                }
            }
            return Ok(());
        };
        if is_well_framed(packet)
            && let Some(payload) = netcode.process_packet(packet)
        {
            // Renet panics on a slice whose number is beyond its message.
            let has_panicked = catch_unwind(AssertUnwindSafe(|| self.channels.process_packet(payload))).is_err();
            if has_panicked || self.channels.is_disconnected() {
                return Err(LinkError::MalformedPacket);
            }
        }
        Ok(())
    }

    fn close_reason(&self) -> Option<LinkError> {
        if self.error.is_some() {
            return self.error.clone();
        }
        let reason = match &self.netcode {
            Some(netcode) => netcode.disconnect_reason()?,
            None if self.unanswered_for.as_secs() < TIMEOUT_SECONDS as u64 => return None,
            None => NetcodeReason::ConnectionRequestTimedOut,
        };
        Some(match reason {
            NetcodeReason::ConnectionTimedOut => LinkError::TimedOut { seconds: TIMEOUT_SECONDS },
            NetcodeReason::ConnectionDenied => LinkError::HostFull,
            NetcodeReason::DisconnectedByServer | NetcodeReason::DisconnectedByClient => LinkError::Closed,
            _ => LinkError::NoAnswer(self.host),
        })
    }
}

impl GuestLink for UdpGuest {
    fn receive(&mut self) -> Result<Vec<Vec<u8>>, LinkError> {
        if let Some(reason) = self.close_reason() {
            return Err(reason);
        }
        for (from, mut packet) in self.socket.receive() {
            if from == self.host
                && let Err(error) = self.process_packet(&mut packet)
            {
                self.error = Some(error);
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
            self.unanswered_for += elapsed;
            if self.is_idle_for(HANDSHAKE_RESEND_INTERVAL) {
                self.last_sent = Some(Instant::now());
                self.socket.send(&self.request.packet, self.host);
            }
        }
        let messages = receive_messages(&mut self.channels);
        // A guest sends no reports until it has a seat, yet its `Hello` and its acks must go out.
        if self.is_idle_for(MIN_SEND_INTERVAL * 8) {
            self.flush();
        }
        Ok(messages)
    }

    fn send(&mut self, delivery: Delivery, message: Vec<u8>) {
        self.channels.send_message(delivery as u8, message);
        self.flush();
    }

    fn close(&mut self) {
        /// The disconnect packet gets no ack, so it is sent several times.
        const COPIES: usize = 4;
        if let Some(Ok((_, packet))) = self.netcode.as_mut().map(NetcodeClient::disconnect) {
            for _ in 0..COPIES {
                self.socket.send(packet, self.host);
            }
        }
    }
}
