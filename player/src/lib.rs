//! Plays a Weft project, in a window or headless. It holds no editor code.

mod headless;
mod host;
mod options;
mod window;

use std::process::ExitCode;

use clap::Parser;
use weft_engine::prelude::{Engine, Registry};

use host::{Failure, Host};
use options::Options;

/// Reads the command line and plays, with the built-in components and whatever `plugin` registers.
pub fn run(plugin: impl FnOnce(&mut Registry)) -> ExitCode {
    match play(&Options::parse(), &Engine::new(plugin)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("weft-player: {failure}");
            failure.exit_code()
        }
    }
}

fn play(options: &Options, engine: &Engine) -> Result<(), Failure> {
    let (mut host, run) = Host::open(options, engine)?;
    let run = if options.headless {
        headless::play(&mut host, run, options)?
    } else {
        window::play(&mut host, run, options)?
    };
    host::write_results(run, options)?;
    if options.headless && host.has_seen_errors { Err(Failure::WhileRunning) } else { Ok(()) }
}
