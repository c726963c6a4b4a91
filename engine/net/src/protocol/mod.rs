//! What a host and its guests must agree on: the messages, their encoding, the content, and what is replicated.

pub(crate) mod codec;
pub(crate) mod manifest;
pub(crate) mod messages;
pub(crate) mod policy;
