//! What recording, seeking and replaying cost in ten minutes of the platformer.

use std::time::Duration;

use weft_engine::tooling::Keep;

use crate::support::ten_minutes;
use crate::timing::{report, timed};

/// The two runs take turns of so many ticks, so that a busy machine slows both alike.
const TURN: u64 = 480;

pub fn run() {
    let mut runs = [Keep::Nothing, Keep::Snapshots(256 << 20)].map(ten_minutes);
    let (mut times, mut in_levels, ticks) = ([Duration::ZERO; 2], 0, runs[0].length());
    for end in (TURN..=ticks).step_by(TURN as usize) {
        runs.iter_mut().zip(&mut times).for_each(|(run, time)| *time += timed(|| run.seek(end)));
        in_levels += u64::from(runs[0].game().stack().last().is_some_and(|world| world.starts_with("run/"))) * TURN;
    }
    let ([plain, mut recorded], [tick, recorded_tick]) = (runs, times.map(|time| time / ticks as u32));
    assert_eq!(plain.game().hash(), recorded.game().hash());
    assert!(in_levels > ticks * 9 / 10, "only {in_levels} ticks were played in a level");
    report("a recorded tick of the platformer", recorded_tick, "unrecorded", tick);

    // Each seek comes from the far end, and the best of three leaves out what the machine did meanwhile.
    let mut random = fastrand::Rng::with_seed(1);
    let mut seek = |step| (0..3).map(|_| (recorded.seek(ticks), timed(|| recorded.seek(step))).1).min().unwrap();
    report("the slowest of 400 seeks", (0..400).map(|_| seek(random.u64(..ticks))).max().unwrap(), "a tick", tick);

    let mut again = recorded.with_content(plain.game().program()).unwrap();
    report("playing ten minutes again", timed(|| again.seek(ticks)), "real time", Duration::from_secs(600));
    assert_eq!(again.game().hash(), plain.game().hash());
}
