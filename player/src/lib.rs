//! Plays a Weft project or pack: in a window, headless, or built for WebAssembly in a page. It holds no editor code.

mod browser_keys;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod fullscreen;
mod screen;
mod settings;
#[cfg(target_family = "wasm")]
mod web;

use std::process::ExitCode;

#[cfg(not(target_family = "wasm"))]
use desktop::play;
#[cfg(target_family = "wasm")]
use web::play;
use weft_engine::prelude::{Engine, Registry};

/// Plays what the command line or the page names, with the built-in components and whatever `plugin` registers.
pub fn run(plugin: impl FnOnce(&mut Registry)) -> ExitCode {
    play(&Engine::new(plugin))
}
