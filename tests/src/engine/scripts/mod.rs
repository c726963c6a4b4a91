//! Rhai scripts.

mod generated;
mod library;
mod limits;
mod oracle;
mod results;
mod sharing;
mod sweep;
mod tracing;
