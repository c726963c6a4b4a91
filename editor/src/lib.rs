//! The Weft editor and its tool commands.

mod actions;
mod app;
mod cli;
mod document;
mod export;
mod integration;
mod painting;
mod panels;
mod play;
mod stage;
mod task;
mod theme;
mod tools;
mod widgets;
mod workspace;

pub use cli::run;

/// For Weft's own tests. It changes whenever they do.
#[doc(hidden)]
pub use app::Editor;
