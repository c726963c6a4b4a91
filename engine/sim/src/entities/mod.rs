//! Entities between their authored form (an `EntitySpec`, with ids) and their live form (in a `World`, with handles).

pub(crate) mod captured;
pub(crate) mod carried;
pub(crate) mod components;
pub(crate) mod diff;
pub(crate) mod field_path;
pub(crate) mod ids;
pub(crate) mod origin;
pub(crate) mod persist;
pub(crate) mod source_cache;
pub(crate) mod spawn;
pub(crate) mod traveller;
