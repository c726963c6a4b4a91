//! The editor's window.

mod composing;
mod controls;
mod long_values;
mod manual;
mod matrix;
mod painting;
mod placing;
mod playing;
mod scripting;
mod seats;
mod shell;
mod time;
