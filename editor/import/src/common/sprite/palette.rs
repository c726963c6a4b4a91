//! The palette of an Aseprite file, which any frame may change for itself and the later frames.

use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::old_palette::OldPaletteChunk;

pub(super) struct FramePalette {
    /// `None` until the file has given a palette.
    pub colors: Option<[[u8; 4]; 256]>,
    /// The old chunks count only until the first new one, since files hold both for older programs.
    has_new_chunk: bool,
}

impl FramePalette {
    pub const NONE: Self = Self { colors: None, has_new_chunk: false };

    /// Applies the changes among the chunks of the next frame.
    pub fn advance(&mut self, chunks: &[Chunk<'_>]) {
        for chunk in chunks {
            match chunk {
                Chunk::Palette(chunk) => {
                    self.has_new_chunk = true;
                    for (index, entry) in chunk.indices.clone().zip(&chunk.entries) {
                        let color = entry.color;
                        self.set(index.into(), [color.red, color.green, color.blue, color.alpha]);
                    }
                }
                Chunk::Palette0004(chunk) if !self.has_new_chunk => self.apply_old(chunk, |channel| channel),
                // These channels have six bits.
                Chunk::Palette0011(chunk) if !self.has_new_chunk => {
                    self.apply_old(chunk, |channel| (channel << 2) | (channel >> 4));
                }
                _ => {}
            }
        }
    }

    fn apply_old(&mut self, chunk: &OldPaletteChunk, widen: fn(u8) -> u8) {
        let mut index = 0;
        for packet in &chunk.packets {
            index += usize::from(packet.entries_to_skip);
            for color in &packet.colors {
                self.set(index, [widen(color.red), widen(color.green), widen(color.blue), u8::MAX]);
                index += 1;
            }
        }
    }

    fn set(&mut self, index: usize, color: [u8; 4]) {
        if let Some(entry) = self.colors.get_or_insert([[0; 4]; 256]).get_mut(index) {
            *entry = color;
        }
    }
}
