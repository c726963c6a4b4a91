//! Counts what repeats at a period that need not be a whole number of updates. The sums are of whole numbers, so nothing drifts.

/// How often one timer rings, one spawner spawns or one animation reports a loop in an update. The rest is dropped.
pub(crate) const MAX_REPEATS: i64 = 100;
/// Periods and remainders are counted in so many parts of an update.
pub(crate) const PARTS: f64 = 1e6;

/// Counts one update of `dt` seconds, and returns how many periods of `seconds` end in it. A period of 0 is one update.
/// `waited` is the updates since a period last ended, and `carried` the parts of that update that were left over.
pub(crate) fn count_due(waited: &mut i64, carried: &mut i64, seconds: f32, dt: f32) -> i64 {
    let before = *waited as f64 * PARTS + *carried as f64;
    let updates = f64::from(seconds) / f64::from(dt);
    // Most updates are far from a period's end, and need no exact period.
    if before + 2.0 * PARTS < updates * PARTS * (1.0 - FLOAT_ERROR) {
        *waited += 1;
        return 0;
    }
    let period = if seconds > 0.0 { (meant(updates) * PARTS).round().max(1.0) } else { PARTS };
    // A period that was cut below the time already waited ends now, and owes nothing for that time.
    let is_cut_short = *waited > 0 && before >= period;
    let elapsed = if is_cut_short { period.max(PARTS) } else { before + PARTS };
    if elapsed < period {
        *waited += 1;
        return 0;
    }
    (*waited, *carried) = (0, (elapsed % period) as i64);
    ((elapsed / period) as i64).min(MAX_REPEATS)
}

/// The relative error that a few operations on `f32` may leave.
const FLOAT_ERROR: f64 = 1e-6;

/// The roundest decimal that `number` may stand for. As floats, 0.07 s over a sixtieth is a hair off 4.2.
pub(crate) fn meant(number: f64) -> f64 {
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
                    ended += count_due(&mut waited, &mut carried, seconds, dt);
                    assert_eq!(ended, update * 1000 / (milliseconds * rate), "{seconds} s, update {update} at {rate}");
                }
            }
        }
    }
}
