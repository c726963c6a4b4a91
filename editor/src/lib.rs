//! The Weft editor and its tool commands.

mod cli;

pub use cli::run;
