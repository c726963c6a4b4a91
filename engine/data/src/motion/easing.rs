//! The one table of easings, which tweens, sequences, `slide` and scripts share.

use std::f32::consts::{FRAC_PI_2, TAU};

use crate::schema::{Field, FieldType, Value};

macro_rules! easings {
    ($($(#[$doc:meta])* $case:ident = $name:literal, $curve:expr;)*) => {
        /// How a change speeds up and slows down.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Easing {
            $($(#[$doc])* $case,)*
        }

        impl Easing {
            /// Every easing, the plain ones first.
            pub const ALL: &[Self] = &[$(Self::$case),*];

            /// The names of [`Easing::ALL`].
            pub const NAMES: &[&str] = &[$($name),*];

            /// The easing of this name.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$case),)*
                    _ => None,
                }
            }

            fn curve(self) -> fn(f32) -> f32 {
                match self {
                    $(Self::$case => $curve,)*
                }
            }
        }
    };
}

easings! {
    /// At one speed.
    Linear = "linear", |time| time;
    /// A gentle start.
    In = "in", quad;
    /// A gentle end.
    Out = "out", |time| time * (2.0 - time);
    /// A gentle start and end.
    InOut = "in_out", |time| time * time * (3.0 - 2.0 * time);
    /// Nowhere until the end, and then all the way.
    Step = "step", |_| 0.0;
    /// A quarter of a sine wave at the start.
    SineIn = "sine_in", sine;
    /// A quarter of a sine wave at the end.
    SineOut = "sine_out", |time| mirrored(sine, time);
    /// A quarter of a sine wave at the start and the end.
    SineInOut = "sine_in_out", |time| paired(sine, time);
    /// The second power at the start.
    QuadIn = "quad_in", quad;
    /// The second power at the end.
    QuadOut = "quad_out", |time| mirrored(quad, time);
    /// The second power at the start and the end.
    QuadInOut = "quad_in_out", |time| paired(quad, time);
    /// The third power at the start.
    CubicIn = "cubic_in", cubic;
    /// The third power at the end.
    CubicOut = "cubic_out", |time| mirrored(cubic, time);
    /// The third power at the start and the end.
    CubicInOut = "cubic_in_out", |time| paired(cubic, time);
    /// The fourth power at the start.
    QuartIn = "quart_in", quart;
    /// The fourth power at the end.
    QuartOut = "quart_out", |time| mirrored(quart, time);
    /// The fourth power at the start and the end.
    QuartInOut = "quart_in_out", |time| paired(quart, time);
    /// The fifth power at the start.
    QuintIn = "quint_in", quint;
    /// The fifth power at the end.
    QuintOut = "quint_out", |time| mirrored(quint, time);
    /// The fifth power at the start and the end.
    QuintInOut = "quint_in_out", |time| paired(quint, time);
    /// An exponential at the start.
    ExpoIn = "expo_in", expo;
    /// An exponential at the end.
    ExpoOut = "expo_out", |time| mirrored(expo, time);
    /// An exponential at the start and the end.
    ExpoInOut = "expo_in_out", |time| paired(expo, time);
    /// A quarter of a circle at the start.
    CircIn = "circ_in", circ;
    /// A quarter of a circle at the end.
    CircOut = "circ_out", |time| mirrored(circ, time);
    /// A quarter of a circle at the start and the end.
    CircInOut = "circ_in_out", |time| paired(circ, time);
    /// An overshoot at the start.
    BackIn = "back_in", back;
    /// An overshoot at the end.
    BackOut = "back_out", |time| mirrored(back, time);
    /// An overshoot at the start and the end.
    BackInOut = "back_in_out", |time| paired(wide_back, time);
    /// A spring at the start.
    ElasticIn = "elastic_in", elastic;
    /// A spring at the end.
    ElasticOut = "elastic_out", |time| mirrored(elastic, time);
    /// A spring at the start and the end.
    ElasticInOut = "elastic_in_out", |time| paired(slow_elastic, time);
    /// A dropped ball at the start.
    BounceIn = "bounce_in", bounce;
    /// A dropped ball at the end.
    BounceOut = "bounce_out", |time| mirrored(bounce, time);
    /// A dropped ball at the start and the end.
    BounceInOut = "bounce_in_out", |time| paired(bounce, time);
}

impl Easing {
    /// The name in files and scripts.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The share of the way at a share of the time. It is exactly 0 until the start, and exactly 1 from the end on.
    #[inline]
    pub fn at(self, time: f32) -> f32 {
        if time >= 1.0 {
            1.0
        } else if time > 0.0 {
            self.curve()(time)
        } else {
            0.0
        }
    }
}

impl Default for Easing {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl Field for Easing {
    fn field_type() -> FieldType {
        FieldType::Enum(Self::NAMES.iter().map(|&name| name.into()).collect())
    }

    fn to_value(&self) -> Value {
        self.name().into()
    }

    fn from_value(value: &Value) -> Option<Self> {
        Self::from_name(value.as_text()?)
    }
}

fn mirrored(curve: fn(f32) -> f32, time: f32) -> f32 {
    1.0 - curve(1.0 - time)
}

fn paired(curve: fn(f32) -> f32, time: f32) -> f32 {
    if time < 0.5 { curve(2.0 * time) / 2.0 } else { 1.0 - curve(2.0 - 2.0 * time) / 2.0 }
}

fn sine(time: f32) -> f32 {
    1.0 - libm::cosf(time * FRAC_PI_2)
}

fn quad(time: f32) -> f32 {
    time * time
}

fn cubic(time: f32) -> f32 {
    time * time * time
}

fn quart(time: f32) -> f32 {
    quad(quad(time))
}

fn quint(time: f32) -> f32 {
    quart(time) * time
}

fn expo(time: f32) -> f32 {
    libm::exp2f(10.0 * (time - 1.0))
}

fn circ(time: f32) -> f32 {
    1.0 - libm::sqrtf(1.0 - time * time)
}

/// Gives an overshoot of a tenth of the way.
const PULL: f32 = 1.70158;

fn back(time: f32) -> f32 {
    pulled_back(time, PULL)
}

/// Each half covers half of the way, so it takes a stronger pull to overshoot by the same tenth.
fn wide_back(time: f32) -> f32 {
    pulled_back(time, PULL * 1.525)
}

fn pulled_back(time: f32, pull: f32) -> f32 {
    time * time * ((pull + 1.0) * time - pull)
}

fn elastic(time: f32) -> f32 {
    swinging(time, 0.3)
}

fn slow_elastic(time: f32) -> f32 {
    swinging(time, 0.45)
}

fn swinging(time: f32, period: f32) -> f32 {
    expo(time) * libm::cosf((1.0 - time) * TAU / period)
}

/// Four parabolas, each half as wide as the next. The widest is cut at its top.
fn bounce(time: f32) -> f32 {
    let fallen = (1.0 - time) * 2.75;
    let (middle, half_width) = match fallen {
        ..1.0 => (0.0, 1.0),
        ..2.0 => (1.5, 0.5),
        ..2.5 => (2.25, 0.25),
        _ => (2.625, 0.125),
    };
    quad(half_width) - quad(fallen - middle)
}
