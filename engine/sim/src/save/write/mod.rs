//! Turns a running game into a saved one, in which each entity is stored as it differs from its authored source.

pub(crate) mod capture;
mod delta;
