//! Rhai scripts.

mod library;
mod shortcut;
