//! `--host` and `--join`.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};

use weft_engine::prelude::Game;
use weft_engine::tooling::{Guest, Host, Session, UdpGuest, UdpHost};

use super::options::Options;

#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error("`{0}` is no address ({1}); write a port, such as 7777, or a host and a port, such as 192.168.1.5:7777")]
    Address(String, io::Error),
    #[error("{0} is not loopback, so it needs --key TEXT, which the host and its guests share")]
    NoKey(String),
    #[error("cannot use {0}: {1}")]
    Socket(SocketAddr, io::Error),
}

pub fn open(options: &Options, game: &mut Game) -> Result<Option<Session>, NetworkError> {
    let Some(text) = options.host.as_ref().or(options.join.as_ref()) else { return Ok(None) };
    let key = options.key.as_deref().unwrap_or_default();
    let address = resolve(text, key)?;
    let failure = |error| NetworkError::Socket(address, error);
    if options.join.is_some() {
        let link = UdpGuest::new(address, key).map_err(failure)?;
        return Ok(Some(Session::Guest(Box::new(Guest::new(link, game.program())))));
    }
    let link = UdpHost::new(address, key).map_err(failure)?;
    eprintln!("hosting at {}", link.address().map_err(failure)?);
    Ok(Some(Session::Host(Box::new(Host::new(link, game)))))
}

/// No name is looked up before it is known that the address may be used.
fn resolve(text: &str, key: &str) -> Result<SocketAddr, NetworkError> {
    let invalid = |cause: &str| NetworkError::Address(text.into(), io::Error::other(cause));
    let (name, port) = text.rsplit_once(':').unwrap_or(("localhost", text));
    let port: u16 = port.parse().map_err(|_| invalid("it has no port from 0 to 65535"))?;
    let literal = if name.eq_ignore_ascii_case("localhost") {
        Some((Ipv4Addr::LOCALHOST, port).into())
    } else {
        text.parse::<SocketAddr>().ok()
    };
    match literal {
        Some(address) if address.ip().is_loopback() || !key.is_empty() => Ok(address),
        _ if key.is_empty() => Err(NetworkError::NoKey(text.into())),
        _ => {
            let found = text.to_socket_addrs().map_err(|error| NetworkError::Address(text.into(), error))?;
            // A host most often listens on IPv4 alone.
            found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| invalid("no machine has that name"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_port_is_loopback_and_all_else_needs_a_key() {
        let resolved =
            |text, key| resolve(text, key).map(|address| address.to_string()).map_err(|error| error.to_string());
        for (text, address) in [("7777", "127.0.0.1:7777"), ("localhost:1", "127.0.0.1:1"), ("[::1]:9", "[::1]:9")] {
            assert_eq!(resolved(text, "").unwrap(), address);
        }
        for text in ["0.0.0.0:7777", "[::]:7777", "192.0.2.1:7777", "game.invalid:7777"] {
            assert!(resolved(text, "").unwrap_err().contains("needs --key"), "{text}");
        }
        assert_eq!(resolved("0.0.0.0:7777", "secret").unwrap(), "0.0.0.0:7777");
        for text in ["", "65536", "-1", "127.0.0.1", "localhost:"] {
            assert!(resolved(text, "secret").unwrap_err().contains("is no address"), "{text}");
        }
    }
}
