//! The shape of the way from one key to the next.

use super::easing::Easing;
use crate::schema::{Field, Value};

/// A key's `ease`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyCurve {
    /// An easing by name.
    Named(Easing),
    /// The handles `[x1, y1, x2, y2]` of a cubic Bézier curve from (0, 0) to (1, 1). Each `x` is from 0 to 1.
    Bezier([f32; 4]),
}

impl Default for KeyCurve {
    fn default() -> Self {
        Self::Named(Easing::Linear)
    }
}

impl KeyCurve {
    /// The share of the way at a share of the time. It is exactly 0 until the start, and exactly 1 from the end on.
    pub fn at(self, time: f32) -> f32 {
        match self {
            Self::Named(easing) => easing.at(time),
            Self::Bezier(handles) if time > 0.0 && time < 1.0 => bezier_at(handles.map(f64::from), time.into()) as f32,
            Self::Bezier(_) => Easing::Linear.at(time),
        }
    }

    /// As a file writes it.
    pub fn to_value(self) -> Value {
        match self {
            Self::Named(easing) => easing.to_value(),
            Self::Bezier(handles) => handles.to_vec().to_value(),
        }
    }
}

/// Bisects, since Newton's method fails where a handle makes the curve upright.
fn bezier_at([x1, y1, x2, y2]: [f64; 4], time: f64) -> f64 {
    let along = |first: f64, second: f64, part: f64| {
        let rest = 1.0 - part;
        3.0 * rest * part * (rest * first + part * second) + part * part * part
    };
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..26 {
        let middle = (low + high) / 2.0;
        if along(x1, x2, middle) < time {
            low = middle;
        } else {
            high = middle;
        }
    }
    along(y1, y2, (low + high) / 2.0)
}
