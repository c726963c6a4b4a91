//! Long sounds, which are decoded a packet at a time as they play. kira's own streams need a thread, which the web lacks,
//! and which would make offline rendering depend on timing.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use kira::Frame;
use weft_data::schema::Name;

use super::decoder::PacketDecoder;
use super::source::FrameSource;
use crate::audio::error::SoundDecodeError;

/// The path of a file that broke off as it played, and why.
pub type StreamFault = (Name, SoundDecodeError);

pub struct StreamSource {
    path: Name,
    bytes: Arc<[u8]>,
    decoder: PacketDecoder,
    packet: Vec<Frame>,
    next: usize,
    repeats: bool,
    faults: Sender<StreamFault>,
}

impl StreamSource {
    pub fn open(
        path: &Name,
        bytes: &Arc<[u8]>,
        repeats: bool,
        faults: Sender<StreamFault>,
    ) -> Result<Self, SoundDecodeError> {
        let decoder = PacketDecoder::open(bytes)?;
        Ok(Self { path: path.clone(), bytes: bytes.clone(), decoder, packet: Vec::new(), next: 0, repeats, faults })
    }

    fn decode_packet(&mut self) -> Result<(), SoundDecodeError> {
        self.packet.clear();
        self.next = 0;
        if !self.decoder.decode_into(&mut self.packet)? && self.repeats {
            // Opening it again gives exactly the first sample in every format, which a seek does not.
            self.decoder = PacketDecoder::open(&self.bytes)?;
            self.decoder.decode_into(&mut self.packet)?;
        }
        Ok(())
    }
}

impl FrameSource for StreamSource {
    fn sample_rate(&self) -> u32 {
        self.decoder.sample_rate
    }

    fn next_frame(&mut self) -> Option<Frame> {
        if self.next == self.packet.len()
            && let Err(error) = self.decode_packet()
        {
            _ = self.faults.send((self.path.clone(), error));
            return None;
        }
        let frame = *self.packet.get(self.next)?;
        self.next += 1;
        Some(frame)
    }
}
