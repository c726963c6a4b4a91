//! The memory that large things take. It is a program of its own, since counting slows every allocation.

#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../src/support/mod.rs"]
mod support;

use weft_engine::sim::RecordingLevel;

use support::{crate_world, start, ten_minutes};

fn main() {
    for count in [10_000, 100_000] {
        let files = crate_world(count);
        let used = allocation_counter::measure(|| start(&files).step());
        println!("loading {count} instances to the first tick: at most {} MB", used.bytes_max / 1_000_000);
    }
    let mut run = ten_minutes(RecordingLevel::Snapshots(256 << 20));
    let used = allocation_counter::measure(|| run.seek(run.length()));
    println!(
        "ten minutes of the platformer, recorded: {} MB, reckoned as {}",
        used.bytes_current / 1_000_000,
        run.bytes() / 1_000_000
    );
}
