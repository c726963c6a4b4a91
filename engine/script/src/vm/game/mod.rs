//! How a running script reaches the game: as a transaction, through fields and components, and with converted values.

mod components;
mod convert;
mod entity_types;
mod field_parts;
mod fields;
mod transaction;
