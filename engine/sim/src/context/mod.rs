//! The methods of [`Context`](crate::Context): what a system or handler can do during a tick, and how messages reach
//! handlers.

mod access;
pub(crate) mod audience;
mod broadcast;
mod deliver;
mod dispatch;
mod input;
mod report;
mod requests;
mod spatial;
pub(crate) mod time;
