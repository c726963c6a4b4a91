//! How a guest who knows the key gets a netcode connect token, which netcode itself leaves to a web service.
//!
//! The guest asks for the host's salt, derives a secret from it and the key, and opens a Noise handshake with that.
//! The answer holds the token. So each connection has keys of its own, which not even another holder of the key can
//! overhear, and nothing that was sent to one run of a host means anything to the next.

use std::io;
use std::time::Duration;

use renetcode2::{ConnectToken, NETCODE_KEY_BYTES, generate_random_bytes};
use weft_content::nfc;

use super::{HOST_IN_TOKENS, PROTOCOL, SECONDS_OF_SILENCE};

const NOISE_PATTERN: &str = "Noise_NNpsk0_25519_ChaChaPoly_BLAKE2s";
/// Netcode's one packet that starts with a zero goes on with `NETCODE`.
const PREFIX: &[u8] = b"\0weft";
const SALT_BYTES: usize = 16;
/// A guest pads its packets to the size of the answers, so that a host amplifies no forged traffic.
const TOKEN_ROOM: usize = 1176;
/// What Noise adds to a payload: an ephemeral key and a tag.
const NOISE_BYTES: usize = 48;
const TOKEN_LIFETIME_SECONDS: u64 = 15;

#[derive(Clone, Copy)]
enum Kind {
    SaltRequest = 1,
    Salt,
    TokenRequest,
    Token,
    WrongKey,
}

impl Kind {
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

/// A random key of 100 bits, in letters and digits that cannot be taken for one another.
pub fn join_code() -> String {
    const ALPHABET: &[u8; 32] = b"23456789abcdefghijkmnpqrstuvwxyz";
    let letters = generate_random_bytes::<20>().map(|byte| char::from(ALPHABET[usize::from(byte) % ALPHABET.len()]));
    letters.chunks(4).map(String::from_iter).collect::<Vec<_>>().join("-")
}

/// Argon2id with the costs that RFC 9106 recommends for little memory, since whoever overhears a request for a token
/// can try keys against it at leisure.
fn derive_secret(key: &str, salt: &[u8]) -> io::Result<[u8; 32]> {
    const MEMORY_KIB: u32 = 64 << 10;
    let failure = |error: argon2::Error| io::Error::other(error.to_string());
    let mut secret = [0; 32];
    let argon2 = argon2::Argon2::from(argon2::Params::new(MEMORY_KIB, 3, 4, None).map_err(failure)?);
    argon2.hash_password_into(nfc(key).as_bytes(), salt, &mut secret).map_err(failure)?;
    Ok(secret)
}

fn noise(secret: &[u8; 32]) -> Result<snow::Builder<'_>, snow::Error> {
    snow::Builder::new(NOISE_PATTERN.parse()?).psk(0, secret)
}

/// The host's side. It keeps nothing for any guest.
pub(super) struct TokenIssuer {
    salt: [u8; SALT_BYTES],
    secret: [u8; 32],
    /// Seals the tokens, and never leaves this process.
    pub private_key: [u8; NETCODE_KEY_BYTES],
}

impl TokenIssuer {
    pub fn new(key: &str) -> io::Result<Self> {
        let salt = generate_random_bytes();
        Ok(Self { salt, secret: derive_secret(key, &salt)?, private_key: generate_random_bytes() })
    }

    /// `now` is the time of the netcode server.
    pub fn answer(&self, packet: &[u8], now: Duration) -> Option<Vec<u8>> {
        if Kind::SaltRequest.body(packet).is_some_and(|padding| padding.len() == SALT_BYTES) {
            return Some(Kind::Salt.packet(&self.salt));
        }
        let request = Kind::TokenRequest.body(packet).filter(|body| body.len() == TOKEN_ROOM + NOISE_BYTES)?;
        let mut state = noise(&self.secret).and_then(snow::Builder::build_responder).ok()?;
        let mut buffer = [0; TOKEN_ROOM + NOISE_BYTES];
        if state.read_message(request, &mut buffer).is_err() {
            return Some(Kind::WrongKey.packet(&[]));
        }
        let (id, hosts) = (u64::from_le_bytes(generate_random_bytes()), vec![HOST_IN_TOKENS]);
        let (lifetime, key) = (TOKEN_LIFETIME_SECONDS, &self.private_key);
        let token =
            ConnectToken::generate(now, PROTOCOL, lifetime, id, SECONDS_OF_SILENCE, 0, hosts, None, key).ok()?;
        let mut payload = Vec::new();
        token.write(&mut payload).ok()?;
        let length = state.write_message(&payload, &mut buffer).ok()?;
        Some(Kind::Token.packet(&buffer[..length]))
    }
}

/// The guest's side.
pub(super) struct TokenRequest {
    key: String,
    /// `None` until the salt is known.
    state: Option<snow::HandshakeState>,
    /// What to send until the host answers it.
    pub packet: Vec<u8>,
}

pub(super) enum Progress {
    None,
    /// There is a new packet to send.
    Salted,
    Token(Box<ConnectToken>),
}

impl TokenRequest {
    pub fn new(key: &str) -> Self {
        Self { key: key.into(), state: None, packet: Kind::SaltRequest.packet(&[0; SALT_BYTES]) }
    }

    /// Takes in a packet from the host. An error ends the attempt.
    pub fn receive(&mut self, packet: &[u8]) -> io::Result<Progress> {
        let mut buffer = [0; TOKEN_ROOM + NOISE_BYTES];
        let Some(state) = &mut self.state else {
            let Some(salt) = Kind::Salt.body(packet).filter(|salt| salt.len() == SALT_BYTES) else {
                return Ok(Progress::None);
            };
            let secret = derive_secret(&self.key, salt)?;
            let mut state = noise(&secret).and_then(snow::Builder::build_initiator).map_err(io::Error::other)?;
            state.write_message(&[0; TOKEN_ROOM], &mut buffer).map_err(io::Error::other)?;
            (self.state, self.packet) = (Some(state), Kind::TokenRequest.packet(&buffer));
            return Ok(Progress::Salted);
        };
        if Kind::WrongKey.body(packet).is_some() {
            return Err(io::Error::other("the host refused this guest's key; both need the same key or join code"));
        }
        let Some(length) = Kind::Token.body(packet).and_then(|body| state.read_message(body, &mut buffer).ok()) else {
            return Ok(Progress::None);
        };
        let token = ConnectToken::read(&mut &buffer[..length]).ok();
        // Netcode panics on a token that has no address, or that ends before it begins.
        let token = token
            .filter(|token| token.server_addresses[0].is_some() && token.create_timestamp <= token.expire_timestamp);
        token
            .map(|token| Progress::Token(token.into()))
            .ok_or_else(|| io::Error::other("the host sent a malformed packet"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The guest's request for a token, and what came of it.
    fn ask(issuer: &TokenIssuer, key: &str) -> (Vec<u8>, io::Result<Progress>) {
        let mut request = TokenRequest::new(key);
        let mut exchange = || {
            let answer = issuer.answer(&request.packet, Duration::ZERO).unwrap();
            assert!(answer.len() <= request.packet.len());
            request.receive(&answer)
        };
        assert!(matches!(exchange(), Ok(Progress::Salted)));
        let result = exchange();
        (request.packet, result)
    }

    #[test]
    fn the_key_gets_a_token_from_this_run_of_the_host_only() {
        let [host, restarted] = [(); 2].map(|()| TokenIssuer::new("caf\u{e9} au lait").unwrap());
        let (overheard, result) = ask(&host, "cafe\u{301} au lait");
        assert!(matches!(result, Ok(Progress::Token(_))));
        assert_eq!(restarted.answer(&overheard, Duration::ZERO), Some(Kind::WrongKey.packet(&[])));
        assert!(ask(&host, "tea").1.is_err_and(|error| error.to_string().contains("refused")));
    }

    #[test]
    fn another_holder_of_the_key_cannot_read_a_guests_token() {
        let host = TokenIssuer::new("shared").unwrap();
        let [mut guest, mut snoop] = [(); 2].map(|()| TokenRequest::new("shared"));
        let salt = host.answer(&guest.packet, Duration::ZERO).unwrap();
        assert!(guest.receive(&salt).is_ok() && snoop.receive(&salt).is_ok());
        let answer = host.answer(&guest.packet, Duration::ZERO).unwrap();
        assert!(matches!(snoop.receive(&answer), Ok(Progress::None)));
        assert!(matches!(guest.receive(&answer), Ok(Progress::Token(_))));
    }
}
