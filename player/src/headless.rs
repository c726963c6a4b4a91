//! Plays with no window, GPU or sound.

use std::time::{Duration, Instant};

use weft_engine::prelude::Game;
use weft_engine::tooling::Runner;

use crate::host::{Failure, Host};
use crate::options::Options;

/// Runs for `--ticks`, or else to the end of the playtest, or else until the game ends.
pub fn play(host: &mut Host, mut runner: Runner, options: &Options) -> Result<Game, Failure> {
    if options.watch {
        host.watch(|| {})?;
    }
    let mut next_tick = Instant::now();
    for _ in 0..options.ticks.or(runner.steps_left()).unwrap_or(u64::MAX) {
        if runner.game.has_ended() {
            break;
        }
        if options.watch {
            next_tick += Duration::from_secs_f32(1.0 / runner.game.program().game.tick_rate);
            std::thread::sleep(next_tick.saturating_duration_since(Instant::now()));
            host.reload(&mut runner.game);
        }
        runner.step();
        host.tell(&runner.game.take_outbox());
    }
    host.tell(&runner.game.take_outbox());
    Ok(runner.game)
}
