//! Opens the network session for `--host` or `--join`, and checks the key.

use std::collections::BTreeSet;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};

use weft_engine::logging::print_line;
use weft_engine::net::{Guest, Host, NetSession, UdpGuest, UdpHost, join_code};
use weft_engine::prelude::Game;

use super::options::PlayerOptions;

/// Unlike a command line, the environment is hidden from the machine's other users.
const KEY_VARIABLE: &str = "WEFT_KEY";
const MIN_KEY_LENGTH: usize = 12;
/// Keeps `aaaaaaaaaaaa` from counting as long.
const MIN_DIFFERENT_CHARACTERS: usize = 6;

#[derive(Debug, thiserror::Error)]
pub enum NetworkSetupError {
    #[error("`{0}` is no address ({1}); write a port, such as 7777, or a host and a port, such as 192.168.1.5:7777")]
    Address(String, io::Error),
    #[error("{0} is not loopback, so it needs the host's key or join code, in --key TEXT or in {KEY_VARIABLE}")]
    NoKey(String),
    #[error(
        "this key could be guessed. Off loopback a key needs {MIN_KEY_LENGTH} characters or more, \
         {MIN_DIFFERENT_CHARACTERS} of them different. A host with no key makes a strong join code"
    )]
    ShortKey,
    #[error("cannot use {0}: {1}")]
    Socket(SocketAddr, io::Error),
}

pub fn open(options: &PlayerOptions, game: &mut Game) -> Result<Option<NetSession>, NetworkSetupError> {
    let Some(text) = options.host.as_ref().or(options.join.as_ref()) else { return Ok(None) };
    let given_key = options.key.clone().or_else(|| Some(std::env::var_os(KEY_VARIABLE)?.to_string_lossy().into()));
    // A key that is pasted, or read from a file, often has a trailing space or newline.
    let given_key = given_key.as_deref().unwrap_or_default().trim();
    let literal = parse_address(text)?;
    // The key is checked first, so that a refused call makes no DNS query.
    let key = choose_key(text, literal, given_key, options.host.is_some())?;
    let address = literal.map_or_else(|| resolve_address(text), Ok)?;
    let to_error = |error| NetworkSetupError::Socket(address, error);
    if options.join.is_some() {
        let link = UdpGuest::new(address, &key).map_err(to_error)?;
        return Ok(Some(NetSession::Guest(Box::new(Guest::new(link, game.program())))));
    }
    let link = UdpHost::new(address, &key).map_err(to_error)?;
    let bound_address = link.address().map_err(to_error)?;
    print_line(format_args!("hosting at {bound_address}"));
    if key != given_key {
        print_line(format_args!("join code: {key}"));
    }
    Ok(Some(NetSession::Host(Box::new(Host::new(link, game)))))
}

/// `None` for an address whose name has to be looked up.
fn parse_address(text: &str) -> Result<Option<SocketAddr>, NetworkSetupError> {
    let (name, port) = text.rsplit_once(':').unwrap_or(("localhost", text));
    let no_port = |_| NetworkSetupError::Address(text.into(), io::Error::other("it has no port from 0 to 65535"));
    let port: u16 = port.parse().map_err(no_port)?;
    Ok(if name.eq_ignore_ascii_case("localhost") {
        Some((Ipv4Addr::LOCALHOST, port).into())
    } else {
        text.parse().ok()
    })
}

fn resolve_address(text: &str) -> Result<SocketAddr, NetworkSetupError> {
    let to_error = |error| NetworkSetupError::Address(text.into(), error);
    // A host most often listens on IPv4 alone.
    let found = text.to_socket_addrs().map_err(to_error)?.min_by_key(SocketAddr::is_ipv6);
    found.ok_or_else(|| to_error(io::Error::other("no machine has that name")))
}

/// The key to use. Off loopback the given key must be strong, and a host with no key gets a generated join code.
fn choose_key(
    text: &str,
    literal: Option<SocketAddr>,
    given_key: &str,
    is_host: bool,
) -> Result<String, NetworkSetupError> {
    let is_strong = given_key.chars().count() >= MIN_KEY_LENGTH
        && given_key.chars().collect::<BTreeSet<_>>().len() >= MIN_DIFFERENT_CHARACTERS;
    if is_strong || literal.is_some_and(|address| address.ip().is_loopback()) {
        Ok(given_key.into())
    } else if !given_key.is_empty() {
        Err(NetworkSetupError::ShortKey)
    } else if is_host {
        Ok(join_code())
    } else {
        Err(NetworkSetupError::NoKey(text.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OFF_LOOPBACK: [&str; 4] = ["0.0.0.0:7777", "[::]:7777", "192.0.2.1:7777", "game.invalid:7777"];

    fn key(text: &str, given_key: &str, is_host: bool) -> Result<String, NetworkSetupError> {
        choose_key(text, parse_address(text)?, given_key, is_host)
    }

    #[test]
    fn a_bare_port_is_loopback_where_any_key_or_none_will_do() {
        for (text, address) in [("7777", "127.0.0.1:7777"), ("localhost:1", "127.0.0.1:1"), ("[::1]:9", "[::1]:9")] {
            assert_eq!(parse_address(text).unwrap().unwrap().to_string(), address);
            assert_eq!([key(text, "", true).unwrap(), key(text, "a", false).unwrap()], ["", "a"]);
        }
        for text in ["", "65536", "-1", "127.0.0.1", "localhost:"] {
            assert!(matches!(parse_address(text), Err(NetworkSetupError::Address(..))), "{text}");
        }
    }

    #[test]
    fn off_loopback_a_short_key_is_refused_and_a_host_with_none_makes_a_code_that_a_guest_may_use() {
        let mut codes = BTreeSet::new();
        for text in OFF_LOOPBACK {
            for (given_key, is_host) in
                [("a", true), ("sesame", false), ("abcdefghijk", true), ("abababababababab", true)]
            {
                assert!(
                    matches!(key(text, given_key, is_host), Err(NetworkSetupError::ShortKey)),
                    "{text} {given_key}"
                );
            }
            assert!(matches!(key(text, "", false), Err(NetworkSetupError::NoKey(_))));
            assert_eq!(key(text, "long secret words", true).unwrap(), "long secret words");
            let code = key(text, "", true).unwrap();
            assert_eq!((key(text, &code, false).unwrap(), code.len()), (code.clone(), 24));
            codes.insert(code);
        }
        assert_eq!(codes.len(), OFF_LOOPBACK.len());
    }
}
