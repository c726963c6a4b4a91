//! `--stats`: how long the load, the ticks and the frames took.

use std::time::Duration;

use weft_engine::logging::print_line;

#[derive(Default)]
pub struct TimingStats {
    pub load: Duration,
    pub ticks: Vec<Duration>,
    /// The time from each frame to the next.
    pub frames: Vec<Duration>,
}

impl TimingStats {
    pub fn print(mut self) {
        let milliseconds = |time: Duration| time.as_secs_f64() * 1000.0;
        print_line(format_args!("load: {:.1} ms", milliseconds(self.load)));
        for (name, times) in [("ticks", &mut self.ticks), ("frames", &mut self.frames)] {
            if times.is_empty() {
                continue;
            }
            times.sort();
            let [p50, p95, p99, worst] =
                [50, 95, 99, 100].map(|percent| milliseconds(times[(times.len() - 1) * percent / 100]));
            print_line(format_args!(
                "{} {name}: p50 {p50:.3} ms, p95 {p95:.3} ms, p99 {p99:.3} ms, worst {worst:.3} ms",
                times.len()
            ));
        }
    }
}
