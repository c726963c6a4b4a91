//! Values that change over time: easings, the way from one value to another, and sequences of keyframes. All of it is
//! pure. `weft-content` reads the files, and `weft-features` plays them.

mod blend;
mod curve;
mod easing;
mod path;
mod sequence;
mod target;

pub use blend::{blend, difference, is_blendable, offset, typed};
pub use curve::KeyCurve;
pub use easing::Easing;
pub use path::{AnimatedFieldError, animated_field};
pub use sequence::{
    FieldTrack, HoldKey, Looping, MessageKey, Sequence, SequenceTrack, SoundKey, TrackKeys, TrackKind, ValueKey,
};
pub use target::TrackTarget;
