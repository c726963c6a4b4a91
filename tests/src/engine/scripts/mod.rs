//! Rhai scripts.

mod library;
