//! The editor's window.

mod composing;
mod matrix;
mod placing;
mod playing;
mod shell;
