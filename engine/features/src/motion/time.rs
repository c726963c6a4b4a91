//! Time as a whole number of beats, since a sum of `dt` drifts and would end a tick late.

use weft_sim::Context;

/// The usual tick rates divide it, and so does 1000.
const BEATS_PER_SECOND: f64 = 7_056_000.0;

/// Bounds a count of beats that a save or a script gives, so that no sum overflows. It is over four years.
pub(super) const MAX_BEATS: f64 = 1e15;

/// The beat of a time that a designer wrote. It is never later than the time that was meant.
pub(super) fn beat_of(seconds: f32) -> i64 {
    let milliseconds = (f64::from(seconds) * 1000.0).round();
    let beats = if (milliseconds / 1000.0) as f32 == seconds {
        milliseconds * (BEATS_PER_SECOND / 1000.0)
    } else {
        f64::from(seconds) * BEATS_PER_SECOND * (1.0 - f64::from(f32::EPSILON))
    };
    beats.clamp(0.0, MAX_BEATS) as i64
}

/// The beats of an update. They are never fewer than were meant.
pub(super) fn beats_in(dt: f32, speed: f32) -> i64 {
    let beats = f64::from(dt) * f64::from(speed) * BEATS_PER_SECOND;
    let is_whole = (beats - beats.round()).abs() <= beats * 2.0 * f64::from(f32::EPSILON);
    (if is_whole { beats.round() } else { beats.ceil() }).clamp(0.0, MAX_BEATS) as i64
}

/// The real seconds that this update covers. What drives the clock counts these, or it would stall itself.
pub(super) fn real_dt(context: &Context<'_>) -> f32 {
    if context.due().counts_real_time() { context.dt } else { 0.0 }
}

/// Whether the path leads to a field of the clock.
pub(super) fn is_of_clock(field: &str) -> bool {
    field.starts_with("clock.")
}

/// Whether a tween of this field ignores the clock on any entity. A curtain is on the screen, even if its entity is not.
pub(crate) fn is_tweened_in_real_time(field: &str) -> bool {
    is_of_clock(field) || field.starts_with("curtain.")
}

/// The place of the running world in the stack. What `game` takes from a lower place into a menu waits there.
pub(super) fn stack_depth(context: &Context<'_>) -> i64 {
    context.worlds_below() as i64
}

/// Whether a tween of this field goes on in a menu, as the sound and the curtain that it changes do.
pub(super) fn is_tweened_in_menus(field: &str) -> bool {
    ["curtain.", "music.", "sound_bus.", "sound_loop."].iter().any(|component| field.starts_with(component))
}

pub(super) fn seconds_at(beat: i64) -> f32 {
    (beat as f64 / BEATS_PER_SECOND) as f32
}
