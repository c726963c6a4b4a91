//! The Weft editor and its tool commands.

mod actions;
mod app;
mod cli;
mod document;
mod export;
mod flows;
mod integration;
mod language;
mod lsp;
mod painting;
mod panels;
mod play;
mod stage;
mod task;
mod theme;
mod tools;
mod widgets;
mod workspace;

pub use app::Editor;
pub use cli::run;
