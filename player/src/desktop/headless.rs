//! Plays with no window, GPU or sound.

use std::time::{Duration, Instant};

use weft_engine::net::NetSession;
use weft_engine::sim::Recording;

use super::error::PlayerError;
use super::options::PlayerOptions;
use super::runtime::DesktopRuntime;

/// After a longer stall the game resumes from the present, rather than racing to catch up.
const MAX_STALL: Duration = Duration::from_millis(250);

/// Runs for `--ticks`, or else to the end of the playtest, or else until the game ends or is stopped.
pub fn play(
    runtime: &mut DesktopRuntime,
    mut recording: Recording,
    mut session: Option<NetSession>,
    options: &PlayerOptions,
) -> Result<(Recording, Option<NetSession>), PlayerError> {
    if options.watches_files() {
        runtime.watch()?;
    }
    let mut next_tick = Instant::now();
    let recorded_ticks = options.input.is_some().then(|| recording.length() - recording.position());
    let mut ticks_left = options.ticks.or(recorded_ticks).unwrap_or(u64::MAX);
    let awaits_seat = |session: &NetSession| session.seat().is_none();
    while (ticks_left > 0 || session.as_ref().is_some_and(awaits_seat))
        && !recording.game().has_ended()
        && !runtime.stop.is_requested()
        && session.as_ref().and_then(NetSession::disconnect_reason).is_none()
    {
        if options.watch || session.is_some() {
            next_tick += Duration::from_secs_f32(1.0 / recording.game().program().game.tick_rate);
            std::thread::sleep(next_tick.saturating_duration_since(Instant::now()));
            if next_tick.elapsed() > MAX_STALL {
                next_tick = Instant::now();
            }
            runtime.reload(recording.game_mut());
        }
        let started = Instant::now();
        if NetSession::step(session.as_mut(), &mut recording) {
            ticks_left = ticks_left.saturating_sub(1);
            if let Some(stats) = &mut runtime.stats {
                stats.ticks.push(started.elapsed());
            }
        }
        runtime.log_outbox(&recording.game_mut().take_outbox());
        runtime.store_settings_throttled(recording.game());
    }
    Ok((recording, session))
}
