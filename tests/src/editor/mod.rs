//! The editor's window.

mod composing;
mod matrix;
mod painting;
mod placing;
mod playing;
mod shell;
mod time;
