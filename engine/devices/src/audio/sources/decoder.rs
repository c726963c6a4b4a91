//! Decodes a sound file packet by packet.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use kira::Frame;
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;

use crate::audio::error::SoundDecodeError;

/// A file of floats can hold any number, and an infinite one would silence a bus's effects for good.
const MAX_SAMPLE: f32 = 16.0;

pub struct PacketDecoder {
    pub sample_rate: u32,
    /// The length, if the file's header tells it.
    pub frame_count: Option<u64>,
    format: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track_id: u32,
    interleaved: Vec<f32>,
}

impl PacketDecoder {
    /// Reads the headers.
    pub fn open(bytes: &Arc<[u8]>) -> Result<Self, SoundDecodeError> {
        catch_panic(|| {
            let source = MediaSourceStream::new(Box::new(Cursor::new(bytes.clone())), Default::default());
            let format = symphonia::default::get_probe()
                .probe(&Default::default(), source, Default::default(), Default::default())
                .map_err(decode_error)?;
            let track = format.default_track(TrackType::Audio).ok_or(SoundDecodeError::NoAudioTrack)?;
            let Some(CodecParameters::Audio(codec)) = &track.codec_params else {
                return Err(SoundDecodeError::NoAudioTrack);
            };
            if codec.codec == CODEC_ID_OPUS {
                return Err(SoundDecodeError::Opus);
            }
            if let Some(count) = codec.channels.as_ref().map(|channels| channels.count()).filter(|count| *count > 2) {
                return Err(SoundDecodeError::TooManyChannels(count));
            }
            let sample_rate = codec.sample_rate.filter(|rate| *rate > 0).ok_or(SoundDecodeError::NoSampleRate)?;
            let decoder = symphonia::default::get_codecs()
                .make_audio_decoder(codec, &Default::default())
                .map_err(decode_error)?;
            let (track_id, frame_count) = (track.id, track.num_frames);
            Ok(Self { sample_rate, frame_count, format, decoder, track_id, interleaved: Vec::new() })
        })
    }

    /// Appends the next packet that has samples to `frames`. Returns false at the end of the file.
    pub fn decode_into(&mut self, frames: &mut Vec<Frame>) -> Result<bool, SoundDecodeError> {
        let bounded = |sample: f32| if sample.is_nan() { 0.0 } else { sample.clamp(-MAX_SAMPLE, MAX_SAMPLE) };
        catch_panic(|| {
            while let Some(packet) = self.format.next_packet().map_err(decode_error)? {
                if packet.track_id != self.track_id {
                    continue;
                }
                let decoded = self.decoder.decode(&packet).map_err(decode_error)?;
                if decoded.frames() > 0 {
                    let channels = decoded.num_planes();
                    decoded.copy_to_vec_interleaved(&mut self.interleaved);
                    let samples = self.interleaved.chunks_exact(channels);
                    frames.extend(samples.map(|frame| Frame::new(bounded(frame[0]), bounded(frame[channels - 1]))));
                    return Ok(true);
                }
            }
            Ok(false)
        })
    }

    /// Reads the remaining packets without decoding them, which finds a truncation.
    pub fn skip_to_end(&mut self) -> Result<(), SoundDecodeError> {
        catch_panic(|| {
            while self.format.next_packet().map_err(decode_error)?.is_some() {}
            Ok(())
        })
    }
}

fn decode_error(error: Error) -> SoundDecodeError {
    match error {
        Error::Unsupported(_) => SoundDecodeError::UnknownFormat,
        Error::IoError(_) => SoundDecodeError::Truncated,
        Error::ResetRequired => SoundDecodeError::Chained,
        other => SoundDecodeError::Damaged(other.to_string()),
    }
}

/// Runs a decoder. Decoders panic on some damaged files, which must fail that file and nothing else.
pub fn catch_panic<T>(decode: impl FnOnce() -> Result<T, SoundDecodeError>) -> Result<T, SoundDecodeError> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or(Err(SoundDecodeError::DecoderPanicked))
}
