//! Messages as plain data. `context::dispatch` delivers them.

pub(crate) mod audience;
pub(crate) mod limits;
pub(crate) mod message;
pub(crate) mod queue;
