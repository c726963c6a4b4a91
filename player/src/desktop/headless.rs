//! Plays with no window, GPU or sound.

use std::time::{Duration, Instant};

use weft_engine::tooling::Recording;

use super::host::{Failure, Host};
use super::options::Options;

/// Runs for `--ticks`, or else to the end of the playtest, or else until the game ends.
pub fn play(host: &mut Host, mut run: Recording, options: &Options) -> Result<Recording, Failure> {
    if options.watch {
        host.watch(|| {})?;
    }
    let (mut next_tick, recorded) = (Instant::now(), options.input.as_ref().map(|_| run.length() - run.position()));
    for _ in 0..options.ticks.or(recorded).unwrap_or(u64::MAX) {
        if run.game().has_ended() {
            break;
        }
        if options.watch {
            next_tick += Duration::from_secs_f32(1.0 / run.game().program().game.tick_rate);
            std::thread::sleep(next_tick.saturating_duration_since(Instant::now()));
            host.reload(run.game_mut());
        }
        let began = Instant::now();
        run.step();
        host.stats.iter_mut().for_each(|stats| stats.ticks.push(began.elapsed()));
        host.tell(&run.game_mut().take_outbox());
    }
    host.tell(&run.game_mut().take_outbox());
    Ok(run)
}
