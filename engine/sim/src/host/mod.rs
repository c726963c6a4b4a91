//! The data that a game exchanges with its host: the player, the editor or a test that steps it.

pub(crate) mod faults;
pub(crate) mod language;
pub(crate) mod last_save;
pub(crate) mod outbox;
pub(crate) mod probe;
pub(crate) mod requests;
pub(crate) mod settings;
