//! The editor's window.

mod assets;
mod composing;
mod controls;
mod dope_sheet;
mod everyday;
mod imports;
mod inspecting;
mod interface;
mod long_values;
mod manual;
mod matrix;
mod painting;
mod placing;
mod playing;
mod scripting;
mod seats;
mod shell;
mod size;
mod sound;
mod tile_rules;
mod time;
