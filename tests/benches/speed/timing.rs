//! How work is timed and told.

use std::time::{Duration, Instant};

pub fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let began = Instant::now();
    let result = std::hint::black_box(work());
    let time = began.elapsed();
    drop(result);
    time
}

pub fn median(times: impl IntoIterator<Item = Duration>) -> Duration {
    let mut times: Vec<_> = times.into_iter().collect();
    times.sort();
    times[times.len() / 2]
}

/// The median time of each. They take turns, so that a busy machine slows all alike. The second of two passes is timed,
/// since the first only brings that contender's data back into the cache.
pub fn race<const N: usize>(rounds: usize, mut contenders: [&mut dyn FnMut(); N]) -> [Duration; N] {
    let turn = |work: &mut &mut dyn FnMut()| {
        work();
        timed(work)
    };
    let rounds: Vec<_> = (0..rounds).map(|_| contenders.each_mut().map(turn)).collect();
    std::array::from_fn(|contender| median(rounds.iter().map(|round| round[contender])))
}

pub fn report(work: &str, ours: Duration, against: &str, theirs: Duration) {
    println!("{work:<52} {ours:>9.2?}   {against:<26} {theirs:>9.2?} {:>8.3}x", ours.div_duration_f64(theirs));
}
