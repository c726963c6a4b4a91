//! The player as a program with a command line.

mod alert;
mod headless;
mod host;
mod options;
mod settings;
mod stats;
mod window;

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::Parser;
use weft_engine::prelude::Engine;

use host::{Failure, Host};
use options::Options;

pub fn play(engine: &Engine) -> ExitCode {
    let Err(failure) = try_to_play(&Options::parse(), engine) else { return ExitCode::SUCCESS };
    eprintln!("weft-player: {failure}");
    // With arguments it is some script's or developer's call, which must end rather than wait for a click.
    if std::env::args_os().len() == 1 && !std::io::stderr().is_terminal() {
        alert::show(&failure);
    }
    failure.exit_code()
}

fn try_to_play(options: &Options, engine: &Engine) -> Result<(), Failure> {
    let began = std::time::Instant::now();
    let (mut host, run) = Host::open(options, engine)?;
    host.stats = options.stats.then(|| stats::Stats { load: began.elapsed(), ..Default::default() });
    let run = if options.headless {
        headless::play(&mut host, run, options)?
    } else {
        window::play(&mut host, run, options)?
    };
    host.stats.take().into_iter().for_each(stats::Stats::print);
    host::write_results(run, options)?;
    if options.headless && host.has_seen_errors { Err(Failure::WhileRunning) } else { Ok(()) }
}
