//! Checks whether a sound file will play, without the time and memory that decoding all of its samples takes.

use std::sync::Arc;

use rustysynth::{MidiFile, SoundFont};
use weft_content::{ProjectFile, SOUND_FONT_EXTENSION};

use super::error::{SoundDecodeError, SoundFileError};
use super::sources::{PacketDecoder, catch_panic};

/// Checks that a sound, a MIDI file or a SoundFont can be played.
pub fn probe_sound(file: &ProjectFile) -> Result<(), SoundFileError> {
    let bytes = file.bytes().map_err(SoundFileError::Unreadable)?;
    if is_sound_font(file) {
        return read_sound_font(bytes).map(drop).map_err(SoundFileError::SoundFont);
    }
    let result = if is_midi(file) { read_midi(bytes).map(drop) } else { probe_samples(bytes) };
    result.map_err(SoundFileError::Sound)
}

/// Opens the stream as the mixer does, decodes the first packet, and reads the rest to find a truncation.
fn probe_samples(bytes: &Arc<[u8]>) -> Result<(), SoundDecodeError> {
    let mut decoder = PacketDecoder::open(bytes)?;
    if decoder.decode_into(&mut Vec::new())? { decoder.skip_to_end() } else { Err(SoundDecodeError::NoSamples) }
}

pub(super) fn is_sound_font(file: &ProjectFile) -> bool {
    file.path().to_ascii_lowercase().ends_with(SOUND_FONT_EXTENSION)
}

pub(super) fn is_midi(file: &ProjectFile) -> bool {
    file.path().to_ascii_lowercase().ends_with(".mid")
}

pub(super) fn read_midi(mut bytes: &[u8]) -> Result<MidiFile, SoundDecodeError> {
    catch_panic(|| {
        let midi = MidiFile::new(&mut bytes).map_err(SoundDecodeError::decoder)?;
        if midi.get_length() > 0.0 { Ok(midi) } else { Err(SoundDecodeError::NoNotes) }
    })
}

pub(super) fn read_sound_font(mut bytes: &[u8]) -> Result<SoundFont, SoundDecodeError> {
    catch_panic(|| SoundFont::new(&mut bytes).map_err(SoundDecodeError::decoder))
}
