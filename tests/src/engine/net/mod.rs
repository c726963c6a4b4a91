//! Several players in one game, on one machine or over a network with no clock.

mod bad_messages;
mod replication;
mod seats;
