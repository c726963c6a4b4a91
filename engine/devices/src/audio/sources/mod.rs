//! Where a voice gets its samples: from a decoded clip, from a file that is decoded as it plays, or from the synthesiser.

mod clip;
mod decoder;
mod default_sound_font;
mod source;
mod stream;
mod synth;

pub(super) use clip::{ClipSource, DecodedClip};
pub(super) use decoder::{PacketDecoder, catch_panic};
pub(super) use default_sound_font::default_sound_font;
pub(super) use source::FrameSource;
pub(super) use stream::{StreamFault, StreamSource};
pub(super) use synth::{MidiNote, SynthSound};
