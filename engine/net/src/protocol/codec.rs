//! Messages as bytes, in postcard's format. Names of fields and variants are not sent, so their order is the format.

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).unwrap_or_default()
}

/// `None` unless the bytes are exactly one message.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (message, rest) = postcard::take_from_bytes(bytes).ok()?;
    rest.is_empty().then_some(message)
}
