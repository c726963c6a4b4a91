//! The player as a desktop program with a command line.

mod error;
mod error_window;
mod headless;
mod network;
mod options;
mod results;
mod runtime;
mod signals;
mod stats;
mod user_data;
mod window;

use std::io::IsTerminal;
use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use weft_engine::net::{DisconnectReason, NetSession};
use weft_engine::prelude::{Diagnostic, Engine};
use weft_engine::sim::Fault;

use error::PlayerError;
use options::PlayerOptions;
use runtime::DesktopRuntime;
use stats::TimingStats;

pub fn play(engine: &Engine) -> ExitCode {
    weft_engine::logging::init();
    let Err(error) = try_play(&PlayerOptions::parse(), engine) else { return ExitCode::SUCCESS };
    tracing::error!("weft-player: {error}");
    // A call with arguments comes from a script or a developer, and must exit rather than wait for a click.
    if std::env::args_os().len() == 1 && !std::io::stderr().is_terminal() {
        error_window::show(&error);
    }
    error.exit_code()
}

fn try_play(options: &PlayerOptions, engine: &Engine) -> Result<(), PlayerError> {
    let started = Instant::now();
    let (mut runtime, mut recording) = DesktopRuntime::open(options, engine)?;
    runtime.stats = options.stats.then(|| TimingStats { load: started.elapsed(), ..Default::default() });
    let session = network::open(options, recording.game_mut())?;
    let play = if options.headless { headless::play } else { window::play };
    let (mut recording, mut session) = play(&mut runtime, recording, session, options)?;
    if let Some(session) = &mut session {
        session.close(&mut recording);
    }
    let outbox = recording.game_mut().take_outbox();
    runtime.log_outbox(&outbox);
    for Fault { diagnostic: Diagnostic { file, line, column, severity, .. }, count } in outbox.faults() {
        if *count > 1 {
            tracing::info!("{file}:{line}:{column}: note: this {severity} happened {count} times");
        }
    }
    runtime.store_settings(recording.game());
    if let Some(stats) = runtime.stats.take() {
        stats.print();
    }
    let seat = session.as_ref().and_then(NetSession::seat);
    // A guest that never got a seat has no state to write.
    if session.is_none() || seat.is_some() {
        results::write(recording, seat, options)?;
    }
    match session.as_ref().and_then(NetSession::disconnect_reason) {
        Some(DisconnectReason::Failed(reason)) => return Err(PlayerError::Disconnected(reason.clone())),
        Some(ending) => tracing::info!("{ending}"),
        None => {}
    }
    if options.headless && runtime.has_seen_errors { Err(PlayerError::RuntimeErrors) } else { Ok(()) }
}
