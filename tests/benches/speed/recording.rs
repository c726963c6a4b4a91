//! What recording, seeking and replaying cost in ten minutes of the platformer.

use std::cmp::Reverse;
use std::time::Duration;

use weft_engine::sim::{Recording, RecordingLevel};

use crate::support::ten_minutes;
use crate::timing::{report, timed};

/// What is compared takes turns of so many ticks, so that a busy machine slows both sides alike.
const TURN: u64 = 480;
/// As in the editor.
const ROOMY: RecordingLevel = RecordingLevel::Snapshots(256 << 20);

pub fn run() {
    // Memory's first use is the system's cost, and far higher in a virtual machine that must ask its host for it.
    let first = record("a recorded tick of the platformer, in new memory", 0);
    let mut recorded = record("the same, in memory that has been used", 8 << 20);
    seek(&mut recorded);

    let mut again = recorded.with_content(first.game().program()).unwrap();
    report("playing ten minutes again", timed(|| again.seek(first.length())), "real time", Duration::from_secs(600));
    assert_eq!(again.game().hash(), first.game().hash());
}

fn turn_ends(run: &Recording) -> impl Iterator<Item = u64> + use<> {
    (TURN..=run.length()).step_by(TURN as usize)
}

/// Before each turn, `used` bytes are written and handed back to the allocator.
fn record(work: &str, used: usize) -> Recording {
    let mut runs = [RecordingLevel::Nothing, ROOMY].map(ten_minutes);
    let (mut times, mut in_levels, ticks) = ([Duration::ZERO; 2], 0, runs[0].length());
    for end in turn_ends(&runs[0]) {
        drop(std::hint::black_box(vec![1_u8; used]));
        for (run, time) in runs.iter_mut().zip(&mut times) {
            *time += timed(|| run.seek(end));
        }
        in_levels += u64::from(runs[0].game().stack().last().is_some_and(|world| world.starts_with("run/"))) * TURN;
    }
    let ([plain, recorded], [tick, recorded_tick]) = (runs, times.map(|time| time / ticks as u32));
    assert_eq!(plain.game().hash(), recorded.game().hash());
    assert!(in_levels > ticks * 9 / 10, "only {in_levels} ticks were played in a level");
    report(work, recorded_tick, "unrecorded", tick);
    recorded
}

/// Those that lie furthest from the snapshot before them.
fn steps_before_snapshots() -> Vec<u64> {
    let mut run = ten_minutes(ROOMY);
    let steps = 0..run.length();
    let is_last = |step: &u64| {
        let before = run.bytes();
        run.seek(step + 1);
        run.bytes() != before
    };
    steps.filter(is_last).collect()
}

/// The slowest of single times would be the machine's worst moment. So the likeliest seeks are timed again after
/// each turn of an unrecorded run, and a mean is set against a mean.
fn seek(recorded: &mut Recording) {
    let ticks = recorded.length();
    let mut from_the_end = |step| {
        recorded.seek(ticks);
        timed(|| recorded.seek(step))
    };
    let mut seeks: Vec<_> = steps_before_snapshots().into_iter().map(|step| (step, Duration::ZERO)).collect();
    for _ in 0..5 {
        for (step, time) in &mut seeks {
            *time += from_the_end(*step);
        }
    }
    seeks.sort_by_key(|(_, time)| Reverse(*time));

    let mut likeliest: Vec<_> = seeks[..20].iter().map(|(step, _)| (*step, Duration::ZERO)).collect();
    let (mut plain, mut played) = (ten_minutes(RecordingLevel::Nothing), Duration::ZERO);
    for end in turn_ends(&plain) {
        played += timed(|| plain.seek(end));
        for (step, time) in &mut likeliest {
            *time += from_the_end(*step);
        }
    }
    let slowest = likeliest.iter().map(|(_, time)| *time / (ticks / TURN) as u32).max().unwrap();
    report("the slowest seek", slowest, "a tick", played / ticks as u32);
}
