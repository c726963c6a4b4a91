//! What recording, seeking and replaying cost in ten minutes of the platformer.

use std::time::Duration;

use weft_engine::tooling::{Keep, Recording};

use crate::support::ten_minutes;
use crate::timing::{best_of_each, report, timed};

/// The two runs take turns of so many ticks, so that a busy machine slows both alike.
const TURN: u64 = 480;
const ROUNDS: usize = 3;

pub fn run() {
    // All stay alive, so that no recording is spared the cost of new memory.
    let mut pairs = [(); ROUNDS].map(|()| [Keep::Nothing, Keep::Snapshots(256 << 20)].map(ten_minutes));
    let turns = best_of_each(pairs.each_mut().map(play_in_turns));
    let [[plain, mut recorded], ..] = pairs;
    let ticks = plain.length();
    let [tick, recorded_tick] = [0, 1].map(|run| turns.iter().skip(run).step_by(2).sum::<Duration>() / ticks as u32);
    assert_eq!(plain.game().hash(), recorded.game().hash());
    report("a recorded tick of the platformer", recorded_tick, "unrecorded", tick);

    let seeks = best_of_each([(); ROUNDS].map(|()| seek_at_random(&mut recorded)));
    report("the slowest of 400 seeks", seeks.into_iter().max().unwrap(), "a tick", tick);

    let mut again = recorded.with_content(plain.game().program()).unwrap();
    report("playing ten minutes again", timed(|| again.seek(ticks)), "real time", Duration::from_secs(600));
    assert_eq!(again.game().hash(), plain.game().hash());
}

/// The time of each turn, in the order in which they were taken.
fn play_in_turns(runs: &mut [Recording; 2]) -> Vec<Duration> {
    let (mut times, mut in_levels, ticks) = (Vec::new(), 0, runs[0].length());
    for end in (TURN..=ticks).step_by(TURN as usize) {
        times.extend(runs.each_mut().map(|run| timed(|| run.seek(end))));
        in_levels += u64::from(runs[0].game().stack().last().is_some_and(|world| world.starts_with("run/"))) * TURN;
    }
    assert!(in_levels > ticks * 9 / 10, "only {in_levels} ticks were played in a level");
    times
}

/// Each seek comes from the far end, so that it has to restore a snapshot.
fn seek_at_random(run: &mut Recording) -> Vec<Duration> {
    let (mut random, end) = (fastrand::Rng::with_seed(1), run.length());
    let seek = |step| {
        run.seek(end);
        timed(|| run.seek(step))
    };
    (0..400).map(|_| random.u64(..end)).map(seek).collect()
}
