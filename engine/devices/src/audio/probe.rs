//! Checks whether a sound file will play, without the time and memory that decoding all of its samples takes.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rustysynth::{MidiFile, SoundFont};
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;
use weft_content::{ProjectFile, SOUND_FONT_EXTENSION};

use super::error::{SoundDecodeError, SoundFileError};

/// Checks that a sound, a MIDI file or a SoundFont can be played.
pub fn probe_sound(file: &ProjectFile) -> Result<(), SoundFileError> {
    let bytes = file.bytes().map_err(SoundFileError::Unreadable)?;
    if is_sound_font(file) {
        return read_sound_font(bytes).map(drop).map_err(SoundFileError::SoundFont);
    }
    let result = if is_midi(file) { read_midi(bytes).map(drop) } else { catch_panic(|| probe_samples(bytes)) };
    result.map_err(SoundFileError::Sound)
}

/// Opens the stream as the mixer does, decodes the first packet, and reads the rest to find a truncation.
fn probe_samples(bytes: &[u8]) -> Result<(), SoundDecodeError> {
    let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut format = symphonia::default::get_probe()
        .probe(&Default::default(), source, Default::default(), Default::default())
        .map_err(decode_error)?;
    let track = format.default_track(TrackType::Audio).ok_or(SoundDecodeError::NoAudioTrack)?;
    let track_id = track.id;
    let Some(CodecParameters::Audio(codec)) = &track.codec_params else { return Err(SoundDecodeError::NoAudioTrack) };
    if codec.codec == CODEC_ID_OPUS {
        return Err(SoundDecodeError::Opus);
    }
    if let Some(count) = codec.channels.as_ref().map(|channels| channels.count()).filter(|count| *count > 2) {
        return Err(SoundDecodeError::TooManyChannels(count));
    }
    if codec.sample_rate.is_none_or(|rate| rate == 0) {
        return Err(SoundDecodeError::NoSampleRate);
    }
    let mut decoder =
        symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default()).map_err(decode_error)?;
    let mut has_samples = false;
    while let Some(packet) = format.next_packet().map_err(decode_error)? {
        if packet.track_id == track_id && !has_samples {
            has_samples = decoder.decode(&packet).map_err(decode_error)?.frames() > 0;
        }
    }
    if has_samples { Ok(()) } else { Err(SoundDecodeError::NoSamples) }
}

fn decode_error(error: Error) -> SoundDecodeError {
    match error {
        Error::Unsupported(_) => SoundDecodeError::UnknownFormat,
        Error::IoError(_) => SoundDecodeError::Truncated,
        Error::ResetRequired => SoundDecodeError::Chained,
        other => SoundDecodeError::Damaged(other.to_string()),
    }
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

/// Runs a decoder. Decoders panic on some damaged files, which must fail that file and nothing else.
pub(super) fn catch_panic<T>(decode: impl FnOnce() -> Result<T, SoundDecodeError>) -> Result<T, SoundDecodeError> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or(Err(SoundDecodeError::DecoderPanicked))
}
