//! The stored form of a saved game. Every serde name and hash here is part of the format.

pub(crate) mod document;
pub(crate) mod entry_hash;
pub(crate) mod hash_list;
pub(crate) mod parse;
pub(crate) mod roster;
