//! How a guest who knows the key gets a netcode connect token, which netcode itself leaves to a web service.
//!
//! The guest asks for the host's salt, derives a secret from it and the key, and opens a Noise handshake with that.
//! The answer holds the token. So each connection has keys of its own, which not even another holder of the key can
//! learn, and no packet from one run of a host can be replayed to the next.

use std::io;
use std::time::Duration;

use renetcode2::{ConnectToken, NETCODE_KEY_BYTES, generate_random_bytes};
use weft_content::nfc;

use super::netcode::{PROTOCOL_ID, TIMEOUT_SECONDS, TOKEN_HOST_ADDRESS};
use crate::transport::link::LinkError;

const NOISE_PATTERN: &str = "Noise_NNpsk0_25519_ChaChaPoly_BLAKE2s";
/// Marks a handshake packet. The only netcode packet that starts with a zero goes on with `NETCODE`.
const PREFIX: &[u8] = b"\0weft";
const SALT_BYTES: usize = 16;
/// A guest pads its packets to the size of the answers, so that a host cannot be used for traffic amplification.
const MAX_TOKEN_BYTES: usize = 1176;
/// What Noise adds to a payload: an ephemeral key and a tag.
const NOISE_OVERHEAD_BYTES: usize = 48;
const TOKEN_LIFETIME_SECONDS: u64 = 15;

#[derive(Clone, Copy)]
enum PacketKind {
    SaltRequest = 1,
    Salt,
    TokenRequest,
    Token,
    WrongKey,
}

impl PacketKind {
    fn packet(self, body: &[u8]) -> Vec<u8> {
        [PREFIX, &[self as u8], body].concat()
    }

    fn body(self, packet: &[u8]) -> Option<&[u8]> {
        packet.strip_prefix(PREFIX)?.strip_prefix(&[self as u8])
    }
}

pub(super) fn is_handshake(packet: &[u8]) -> bool {
    packet.starts_with(PREFIX)
}

/// A random key of 100 bits, in letters and digits that cannot be mistaken for one another.
pub fn join_code() -> String {
    const ALPHABET: &[u8; 32] = b"23456789abcdefghijkmnpqrstuvwxyz";
    let letters = generate_random_bytes::<20>().map(|byte| char::from(ALPHABET[usize::from(byte) % ALPHABET.len()]));
    letters.chunks(4).map(String::from_iter).collect::<Vec<_>>().join("-")
}

/// Argon2id with the costs that RFC 9106 recommends for little memory, since whoever overhears a request for a token
/// can guess keys against it offline.
fn derive_secret(key: &str, salt: &[u8]) -> Result<[u8; 32], argon2::Error> {
    const MEMORY_KIB: u32 = 64 << 10;
    let mut secret = [0; 32];
    let argon2 = argon2::Argon2::from(argon2::Params::new(MEMORY_KIB, 3, 4, None)?);
    argon2.hash_password_into(nfc(key).as_bytes(), salt, &mut secret)?;
    Ok(secret)
}

fn noise(secret: &[u8; 32]) -> Result<snow::Builder<'_>, snow::Error> {
    snow::Builder::new(NOISE_PATTERN.parse()?).psk(0, secret)
}

pub(super) fn crypto_error(error: impl ToString) -> LinkError {
    LinkError::Crypto(error.to_string())
}

/// The host's side of the handshake. It keeps no state for any guest.
pub(super) struct TokenIssuer {
    salt: [u8; SALT_BYTES],
    secret: [u8; 32],
    /// Seals the tokens, and never leaves this process.
    pub private_key: [u8; NETCODE_KEY_BYTES],
}

impl TokenIssuer {
    pub fn new(key: &str) -> io::Result<Self> {
        let salt = generate_random_bytes();
        let secret = derive_secret(key, &salt).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self { salt, secret, private_key: generate_random_bytes() })
    }

    /// The reply to a handshake packet, or `None` to ignore it. `now` is the time of the netcode server.
    pub fn answer(&self, packet: &[u8], now: Duration) -> Option<Vec<u8>> {
        if PacketKind::SaltRequest.body(packet).is_some_and(|padding| padding.len() == SALT_BYTES) {
            return Some(PacketKind::Salt.packet(&self.salt));
        }
        let request = PacketKind::TokenRequest
            .body(packet)
            .filter(|body| body.len() == MAX_TOKEN_BYTES + NOISE_OVERHEAD_BYTES)?;
        let mut state = noise(&self.secret).and_then(snow::Builder::build_responder).ok()?;
        let mut buffer = [0; MAX_TOKEN_BYTES + NOISE_OVERHEAD_BYTES];
        if state.read_message(request, &mut buffer).is_err() {
            return Some(PacketKind::WrongKey.packet(&[]));
        }
        let client_id = u64::from_le_bytes(generate_random_bytes());
        let token = ConnectToken::generate(
            now,
            PROTOCOL_ID,
            TOKEN_LIFETIME_SECONDS,
            client_id,
            TIMEOUT_SECONDS,
            0,
            vec![TOKEN_HOST_ADDRESS],
            None,
            &self.private_key,
        )
        .ok()?;
        let mut payload = Vec::new();
        token.write(&mut payload).ok()?;
        let length = state.write_message(&payload, &mut buffer).ok()?;
        Some(PacketKind::Token.packet(&buffer[..length]))
    }
}

/// The guest's side of the handshake.
pub(super) struct TokenRequest {
    key: String,
    /// `None` until the salt is known.
    state: Option<snow::HandshakeState>,
    /// The packet to resend until the host answers.
    pub packet: Vec<u8>,
}

pub(super) enum HandshakeProgress {
    /// The packet was ignored.
    None,
    /// The request has a new packet to send.
    GotSalt,
    Token(Box<ConnectToken>),
}

impl TokenRequest {
    pub fn new(key: &str) -> Self {
        Self { key: key.into(), state: None, packet: PacketKind::SaltRequest.packet(&[0; SALT_BYTES]) }
    }

    /// Handles a packet from the host. An error ends the attempt.
    pub fn receive(&mut self, packet: &[u8]) -> Result<HandshakeProgress, LinkError> {
        let mut buffer = [0; MAX_TOKEN_BYTES + NOISE_OVERHEAD_BYTES];
        let Some(state) = &mut self.state else {
            let Some(salt) = PacketKind::Salt.body(packet).filter(|salt| salt.len() == SALT_BYTES) else {
                return Ok(HandshakeProgress::None);
            };
            let secret = derive_secret(&self.key, salt).map_err(crypto_error)?;
            let mut state = noise(&secret).and_then(snow::Builder::build_initiator).map_err(crypto_error)?;
            state.write_message(&[0; MAX_TOKEN_BYTES], &mut buffer).map_err(crypto_error)?;
            self.state = Some(state);
            self.packet = PacketKind::TokenRequest.packet(&buffer);
            return Ok(HandshakeProgress::GotSalt);
        };
        if PacketKind::WrongKey.body(packet).is_some() {
            return Err(LinkError::WrongKey);
        }
        let Some(length) = PacketKind::Token.body(packet).and_then(|body| state.read_message(body, &mut buffer).ok())
        else {
            return Ok(HandshakeProgress::None);
        };
        let token = ConnectToken::read(&mut &buffer[..length]).map_err(|_| LinkError::MalformedPacket)?;
        // Netcode panics on a token that has no address, or that expires before it was created.
        if token.server_addresses[0].is_none() || token.create_timestamp > token.expire_timestamp {
            return Err(LinkError::MalformedPacket);
        }
        Ok(HandshakeProgress::Token(token.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The guest's request for a token, and what came of it.
    fn ask(issuer: &TokenIssuer, key: &str) -> (Vec<u8>, Result<HandshakeProgress, LinkError>) {
        let mut request = TokenRequest::new(key);
        let mut exchange = || {
            let answer = issuer.answer(&request.packet, Duration::ZERO).unwrap();
            assert!(answer.len() <= request.packet.len());
            request.receive(&answer)
        };
        assert!(matches!(exchange(), Ok(HandshakeProgress::GotSalt)));
        let result = exchange();
        (request.packet, result)
    }

    #[test]
    fn the_key_gets_a_token_from_this_run_of_the_host_only() {
        let [host, restarted] = [(); 2].map(|()| TokenIssuer::new("caf\u{e9} au lait").unwrap());
        let (overheard, result) = ask(&host, "cafe\u{301} au lait");
        assert!(matches!(result, Ok(HandshakeProgress::Token(_))));
        assert_eq!(restarted.answer(&overheard, Duration::ZERO), Some(PacketKind::WrongKey.packet(&[])));
        assert!(ask(&host, "tea").1.is_err_and(|error| error.to_string().contains("refused")));
    }

    #[test]
    fn another_holder_of_the_key_cannot_read_a_guests_token() {
        let host = TokenIssuer::new("shared").unwrap();
        let [mut guest, mut snoop] = [(); 2].map(|()| TokenRequest::new("shared"));
        let salt = host.answer(&guest.packet, Duration::ZERO).unwrap();
        assert!(guest.receive(&salt).is_ok() && snoop.receive(&salt).is_ok());
        let answer = host.answer(&guest.packet, Duration::ZERO).unwrap();
        assert!(matches!(snoop.receive(&answer), Ok(HandshakeProgress::None)));
        assert!(matches!(guest.receive(&answer), Ok(HandshakeProgress::Token(_))));
    }
}
