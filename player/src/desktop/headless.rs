//! Plays with no window, GPU or sound.

use std::time::{Duration, Instant};

use weft_engine::tooling::{Recording, Session};

use super::options::Options;
use super::shell::{Failure, Shell};

/// Runs for `--ticks`, or else to the end of the playtest, or else until the game ends or is stopped.
pub fn play(
    shell: &mut Shell,
    mut run: Recording,
    mut session: Option<Session>,
    options: &Options,
) -> Result<(Recording, Option<Session>), Failure> {
    /// After a longer stall the game goes on from there, rather than racing to catch up.
    const LONGEST_STALL: Duration = Duration::from_millis(250);
    if options.follows_files() {
        shell.watch(|| {})?;
    }
    let (mut next_tick, recorded) = (Instant::now(), options.input.as_ref().map(|_| run.length() - run.position()));
    let mut ticks_left = options.ticks.or(recorded).unwrap_or(u64::MAX);
    let is_waiting = |session: &Session| session.seat().is_none();
    while (ticks_left > 0 || session.as_ref().is_some_and(is_waiting))
        && !run.game().has_ended()
        && !shell.stop.is_made()
        && session.as_ref().and_then(Session::ending).is_none()
    {
        if options.watch || session.is_some() {
            next_tick += Duration::from_secs_f32(1.0 / run.game().program().game.tick_rate);
            std::thread::sleep(next_tick.saturating_duration_since(Instant::now()));
            if next_tick.elapsed() > LONGEST_STALL {
                next_tick = Instant::now();
            }
            shell.reload(run.game_mut());
        }
        let began = Instant::now();
        if Session::step(session.as_mut(), &mut run) {
            ticks_left = ticks_left.saturating_sub(1);
            shell.stats.iter_mut().for_each(|stats| stats.ticks.push(began.elapsed()));
        }
        shell.tell(&run.game_mut().take_outbox());
        shell.follow_settings(run.game());
    }
    Ok((run, session))
}
