//! Counts events that repeat at a period that need not be a whole number of updates. The sums are integers, so they do
//! not drift.

/// The most times that a timer rings, a spawner spawns or an animation reports a loop in one update. Further repeats
/// are dropped.
pub(crate) const MAX_REPEATS: i64 = 100;
/// Periods and remainders are counted in this many parts of an update.
pub(crate) const PARTS_PER_UPDATE: f64 = 1e6;

/// Counts one update of `dt` seconds, and returns how many periods of `seconds` end in it. A period of 0 is one update.
/// `waited` counts the updates since a period last ended, and `carried` the parts left over from that update.
pub(crate) fn count_periods(waited: &mut i64, carried: &mut i64, seconds: f32, dt: f32) -> i64 {
    let before = *waited as f64 * PARTS_PER_UPDATE + *carried as f64;
    let updates = f64::from(seconds) / f64::from(dt);
    // Most updates are far from a period's end, and need no exact period.
    if before + 2.0 * PARTS_PER_UPDATE < updates * PARTS_PER_UPDATE * (1.0 - FLOAT_ERROR) {
        *waited += 1;
        return 0;
    }
    let period =
        if seconds > 0.0 { (snap_to_decimal(updates) * PARTS_PER_UPDATE).round().max(1.0) } else { PARTS_PER_UPDATE };
    // A period that was shortened below the time already waited ends once, with no catching up.
    let is_cut_short = *waited > 0 && before >= period;
    let elapsed = if is_cut_short { period.max(PARTS_PER_UPDATE) } else { before + PARTS_PER_UPDATE };
    if elapsed < period {
        *waited += 1;
        return 0;
    }
    *waited = 0;
    *carried = (elapsed % period) as i64;
    ((elapsed / period) as i64).min(MAX_REPEATS)
}

/// The relative error that a few operations on `f32` may leave.
const FLOAT_ERROR: f64 = 1e-6;

/// The roundest decimal within rounding error of `number`. In floats, 0.07 s over a sixtieth is not quite 4.2.
pub(crate) fn snap_to_decimal(number: f64) -> f64 {
    for scale in [1.0, 10.0, 100.0, 1000.0] {
        let rounded = (number * scale).round() / scale;
        if (rounded - number).abs() <= number * FLOAT_ERROR {
            return rounded;
        }
    }
    number
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn for_an_hour_each_period_ends_in_the_very_update_that_it_falls_in() {
        for rate in [7, 30, 60, 144] {
            for milliseconds in [3, 25, 70, 100, 333, 1675, 90_010] {
                let (seconds, dt) = (milliseconds as f32 / 1000.0, 1.0 / rate as f32);
                let (mut waited, mut carried, mut ended) = (0, 0, 0);
                for update in 1..=3600 * rate {
                    ended += count_periods(&mut waited, &mut carried, seconds, dt);
                    assert_eq!(ended, update * 1000 / (milliseconds * rate), "{seconds} s, update {update} at {rate}");
                }
            }
        }
    }
}
