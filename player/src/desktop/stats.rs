//! `--stats`: how long the load, the ticks and the frames took.

use std::time::Duration;

#[derive(Default)]
pub struct Stats {
    pub load: Duration,
    pub ticks: Vec<Duration>,
    /// From one to the next.
    pub frames: Vec<Duration>,
}

impl Stats {
    pub fn print(mut self) {
        let milliseconds = |time: Duration| time.as_secs_f64() * 1000.0;
        eprintln!("load: {:.1} ms", milliseconds(self.load));
        for (name, times) in [("ticks", &mut self.ticks), ("frames", &mut self.frames)]
            .into_iter()
            .filter(|(_, times)| !times.is_empty())
        {
            times.sort();
            let [median, high, higher, worst] =
                [50, 95, 99, 100].map(|percent| milliseconds(times[(times.len() - 1) * percent / 100]));
            eprintln!(
                "{} {name}: p50 {median:.3} ms, p95 {high:.3} ms, p99 {higher:.3} ms, worst {worst:.3} ms",
                times.len()
            );
        }
    }
}
