//! The player as a program with a command line.

mod alert;
mod headless;
mod network;
mod options;
mod shell;
mod signals;
mod stats;
mod user_data;
mod window;

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::Parser;
use weft_engine::prelude::Engine;
use weft_engine::tooling::{Ending, Session};

use options::Options;
use shell::{Failure, Shell};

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
    let (mut shell, mut run) = Shell::open(options, engine)?;
    shell.stats = options.stats.then(|| stats::Stats { load: began.elapsed(), ..Default::default() });
    let session = network::open(options, run.game_mut())?;
    let play = if options.headless { headless::play } else { window::play };
    let (mut run, mut session) = play(&mut shell, run, session, options)?;
    session.iter_mut().for_each(|session| session.close(&mut run));
    shell.tell(&run.game_mut().take_outbox());
    shell.store_settings(run.game());
    shell.stats.take().into_iter().for_each(stats::Stats::print);
    let seat = session.as_ref().and_then(Session::seat);
    // A guest that never got a seat knows nothing.
    if session.is_none() || seat.is_some() {
        shell::write_results(run, seat, options)?;
    }
    match session.as_ref().and_then(Session::ending) {
        Some(Ending::Failed(cause)) => return Err(Failure::CutOff(cause.clone())),
        Some(ending) => eprintln!("{ending}"),
        None => {}
    }
    if options.headless && shell.has_seen_errors { Err(Failure::WhileRunning) } else { Ok(()) }
}
