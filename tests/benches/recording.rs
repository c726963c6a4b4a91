//! What recording, seeking and replaying cost in ten minutes of the platformer.

use std::alloc::System;
use std::path::Path;
use std::time::{Duration, Instant};

use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use weft_engine::prelude::*;
use weft_engine::tooling::{Keep, Playtest, Recording};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const TICKS: u64 = 10 * 60 * 60;
const RECORDED: Keep = Keep::Snapshots(256 << 20);
/// The two runs take turns of so many ticks, so that a busy machine slows both alike.
const TURN: u64 = 480;

fn bytes_in_use() -> f64 {
    let stats = ALLOCATOR.stats();
    stats.bytes_allocated as f64 - stats.bytes_deallocated as f64
}

/// The winning run again and again. Each time it is won, "Play again" starts it over.
fn ten_minutes(program: &Program) -> Playtest {
    let (mut script, _) = program.read_playtest(&program.playtests()["run/win"]);
    let (mut again, lap, once) = (InputChange::default(), script.ticks + 60, script.inputs.clone());
    (again.press, again.release) = (vec!["accept".into()], program.game.actions.keys().cloned().collect());
    let laps = (0..TICKS).step_by(lap as usize).flat_map(|start| {
        once.iter().map(move |(tick, change)| (start + tick, change.clone())).chain([(start + lap - 1, again.clone())])
    });
    (script.inputs, script.ticks) = (laps.collect(), TICKS);
    script
}

fn timed(work: impl FnOnce()) -> Duration {
    let began = Instant::now();
    work();
    began.elapsed()
}

fn main() {
    let content = Path::new(env!("CARGO_MANIFEST_DIR")).join("../content");
    let program = Engine::new(|_| {}).load(&Files::read(&content).unwrap());
    let mut runs =
        [Keep::Nothing, RECORDED].map(|keep| Recording::start(&program, ten_minutes(&program), keep).unwrap());
    let (mut times, mut in_levels, before) = ([Duration::ZERO; 2], 0, bytes_in_use());
    for end in (TURN..=TICKS).step_by(TURN as usize) {
        runs.iter_mut().zip(&mut times).for_each(|(run, time)| *time += timed(|| run.seek(end)));
        in_levels += u64::from(runs[0].game().stack().last().is_some_and(|world| world.starts_with("run/"))) * TURN;
    }
    let ([plain, mut recorded], megabytes) = (runs, (bytes_in_use() - before) / 1e6);
    assert_eq!(plain.game().hash(), recorded.game().hash());
    assert!(in_levels > TICKS * 9 / 10, "only {in_levels} ticks were played in a level");
    let tick = times[0] / TICKS as u32;
    println!("a tick: {tick:.1?}; recording adds {:.1}%", (times[1].div_duration_f64(times[0]) - 1.0) * 100.0);
    println!("the recording: {megabytes:.0} MB, which it reckons as {} MB", recorded.bytes() / 1_000_000);

    // Each seek comes from the far end, and the best of three leaves out what the machine did meanwhile.
    let mut random = fastrand::Rng::with_seed(1);
    let mut seek = |step| (0..3).map(|_| (recorded.seek(TICKS), timed(|| recorded.seek(step))).1).min().unwrap();
    let mut seeks: Vec<_> = (0..400).map(|_| seek(random.u64(..TICKS)).div_duration_f64(tick)).collect();
    seeks.sort_by(f64::total_cmp);
    println!("a seek, in ticks' time: median {:.0}, worst {:.0}", seeks[200], seeks[399]);

    let mut again = recorded.with_content(&program).unwrap();
    println!("playing it again: {:.0} times real speed", 600.0 / timed(|| again.seek(TICKS)).as_secs_f64());
    assert_eq!(again.game().hash(), plain.game().hash());
}
