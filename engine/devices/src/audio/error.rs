//! Why the mixer cannot start, or a sound file cannot be played.

use weft_content::FileReadError;

const KNOWN_FORMATS: &str = "save it as Ogg Vorbis, WAV, MP3 or FLAC";

/// Why a mixer cannot be made.
#[derive(Debug, thiserror::Error)]
pub enum MixerError {
    /// The backend failed to start, with this message.
    #[error("{0}")]
    Backend(String),
    /// kira has no room for a track or a clock.
    #[error(transparent)]
    NoTracks(#[from] kira::ResourceLimitReached),
}

impl MixerError {
    pub(super) fn backend(error: impl ToString) -> Self {
        Self::Backend(error.to_string())
    }
}

/// Why a sound, a MIDI file or a SoundFont cannot be played.
#[derive(Debug, thiserror::Error)]
pub enum SoundFileError {
    /// The file cannot be read, for this reason.
    #[error("{0}")]
    Unreadable(FileReadError),
    /// The file is a sound or a MIDI file that cannot be decoded.
    #[error("this sound cannot be played: {0}")]
    Sound(SoundDecodeError),
    /// The file is a long sound that could be decoded only up to some point.
    #[error("this sound broke off: {0}")]
    BrokeOff(SoundDecodeError),
    /// The file is a SoundFont that cannot be decoded.
    #[error("this SoundFont cannot be used: {0}")]
    SoundFont(SoundDecodeError),
}

/// What is wrong with the bytes of a sound file.
#[derive(Debug, thiserror::Error)]
pub enum SoundDecodeError {
    /// The container or the codec is not supported.
    #[error("its format is not one that Weft can decode; {KNOWN_FORMATS}")]
    UnknownFormat,
    /// The container has no audio track.
    #[error("it holds no sound that Weft can decode; {KNOWN_FORMATS}")]
    NoAudioTrack,
    /// The codec is Opus, which is named since it shares the ending `.ogg` with Vorbis.
    #[error("it is Opus, which Weft cannot decode; {KNOWN_FORMATS}")]
    Opus,
    /// The sound has this many channels, which is more than two.
    #[error("it has {0} channels; save it as mono or stereo")]
    TooManyChannels(usize),
    /// The sample rate is missing or zero.
    #[error("it has no sample rate")]
    NoSampleRate,
    /// The audio track is empty.
    #[error("it has no samples")]
    NoSamples,
    /// The MIDI file has no length.
    #[error("it has no notes")]
    NoNotes,
    /// The file is shorter than its header says.
    #[error("it ends too early, or its header has no length; save it again")]
    Truncated,
    /// The file is a chain of streams.
    #[error("it is several recordings in a row; save it as one")]
    Chained,
    /// The stream is invalid, in the way that the text says.
    #[error("it is damaged ({0})")]
    Damaged(String),
    /// The decoder panicked.
    #[error("the file is damaged")]
    DecoderPanicked,
    /// The synthesiser refused the file, with this message.
    #[error("{0}")]
    Decoder(String),
}

impl SoundDecodeError {
    pub(super) fn decoder(error: impl ToString) -> Self {
        Self::Decoder(error.to_string())
    }
}
