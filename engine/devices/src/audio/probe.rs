//! Tells whether a sound will play, without the time and memory that decoding all of it takes.

use std::io::Cursor;

use rustysynth::{MidiFile, SoundFont};
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;
use weft_content::{File, SOUND_FONT_ENDING};

const KNOWN_FORMATS: &str = "save it as Ogg Vorbis, WAV, MP3 or FLAC";

/// Why a sound, a piece of MIDI or a SoundFont cannot be played, if it cannot.
pub fn probe_sound(file: &File) -> Result<(), String> {
    let bytes = file.bytes()?;
    if file.path().to_ascii_lowercase().ends_with(SOUND_FONT_ENDING) {
        return guarded(|| SoundFont::new(&mut &bytes[..]).map(drop))
            .map_err(|cause| format!("this SoundFont cannot be used: {cause}"));
    }
    let result = if is_midi(file) { read_midi(bytes).map(drop) } else { guarded(|| probe_samples(bytes)) };
    result.map_err(|cause| format!("this sound cannot be played: {cause}"))
}

/// Opens the stream as the mixer does, decodes the first packet, and walks the others to find a cut.
fn probe_samples(bytes: &[u8]) -> Result<(), String> {
    let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut format = symphonia::default::get_probe()
        .probe(&Default::default(), source, Default::default(), Default::default())
        .map_err(describe)?;
    let unknown = || format!("it holds no sound that Weft can decode; {KNOWN_FORMATS}");
    let track = format.default_track(TrackType::Audio).ok_or_else(unknown)?;
    let (id, Some(CodecParameters::Audio(codec))) = (track.id, &track.codec_params) else { return Err(unknown()) };
    if codec.codec == CODEC_ID_OPUS {
        return Err(format!("it is Opus, which Weft cannot decode; {KNOWN_FORMATS}"));
    }
    if let Some(count) = codec.channels.as_ref().map(|channels| channels.count()).filter(|count| *count > 2) {
        return Err(format!("it has {count} channels; save it as mono or stereo"));
    }
    codec.sample_rate.filter(|rate| *rate > 0).ok_or("it has no sample rate")?;
    let mut decoder =
        symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default()).map_err(describe)?;
    let mut has_samples = false;
    while let Some(packet) = format.next_packet().map_err(describe)? {
        if packet.track_id == id && !has_samples {
            has_samples = decoder.decode(&packet).map_err(describe)?.frames() > 0;
        }
    }
    if has_samples { Ok(()) } else { Err("it has no samples".into()) }
}

fn describe(error: Error) -> String {
    match error {
        Error::Unsupported(_) => format!("its format is not one that Weft can decode; {KNOWN_FORMATS}"),
        Error::IoError(_) => "it ends too early, or its header has no length; save it again".into(),
        Error::ResetRequired => "it is several recordings in a row; save it as one".into(),
        other => format!("it is damaged ({other})"),
    }
}

pub(super) fn is_midi(file: &File) -> bool {
    file.path().to_ascii_lowercase().ends_with(".mid")
}

pub(super) fn read_midi(mut bytes: &[u8]) -> Result<MidiFile, String> {
    let (length, midi) = guarded(|| MidiFile::new(&mut bytes).map(|midi| (midi.get_length(), midi)))?;
    if length > 0.0 { Ok(midi) } else { Err("it has no notes".into()) }
}

/// Runs a decoder. They panic on some damaged files, which must be a fault of that file and no more.
pub(super) fn guarded<T, E: ToString>(decode: impl FnOnce() -> Result<T, E>) -> Result<T, String> {
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode));
    result.map_err(|_| "the file is damaged".to_owned())?.map_err(|error| error.to_string())
}
