//! Splits an `.aseprite` file into frames and chunks. `aseprite_loader` parses most chunks, but its own walk refuses a
//! whole file for a palette that is large or partial, or for a chunk that an import does not need.

use aseprite_loader::binary::chunk::{Chunk, parse_chunk};
use aseprite_loader::binary::chunks::palette::{PaletteChunk, parse_palette_entry};
use aseprite_loader::binary::header::parse_header;
use aseprite_loader::binary::raw_file::RawFile;
use aseprite_loader::binary::raw_frame::RawFrame;

const FRAME_MAGIC: u16 = 0xf1fa;
const FRAME_HEADER_BYTES: usize = 16;
const CHUNK_HEADER_BYTES: usize = 6;
/// Where the file's header has the duration of the frames that state none.
const SPEED_OFFSET: usize = 18;

const PALETTE: u16 = 0x2019;
const SLICE: u16 = 0x2022;
/// Old palettes, layers, cels, tags and tilesets.
const NEEDED: [u16; 6] = [0x0004, 0x0011, 0x2004, 0x2005, 0x2018, 0x2023];
/// These two come as [`Chunk::Unsupported`], and only if they hold something that an import leaves out.
pub(super) const COLOR_PROFILE: u16 = 0x2007;
pub(super) const USER_DATA: u16 = 0x2020;
const ICC_PROFILE: u16 = 2;
const TEXT_OR_PROPERTIES_FLAGS: u16 = 1 | 4;

/// `None` if the file is damaged.
pub(super) fn parse(bytes: &[u8]) -> Option<RawFile<'_>> {
    let (mut rest, header) = parse_header(bytes).ok()?;
    let mut frames = Vec::new();
    for _ in 0..header.frames {
        let (frame, after) = rest.split_at_checked(dword(rest, 0)?)?;
        frames.push(parse_frame(frame, word(bytes, SPEED_OFFSET)?)?);
        rest = after;
    }
    Some(RawFile { header, frames })
}

fn parse_frame(frame: &[u8], default_duration: u16) -> Option<RawFrame<'_>> {
    if word(frame, 4)? != FRAME_MAGIC {
        return None;
    }
    let count = match dword(frame, 12)? {
        0 => word(frame, 6)?.into(),
        count => count,
    };
    let mut rest = frame.get(FRAME_HEADER_BYTES..)?;
    let mut chunks = Vec::new();
    for _ in 0..count {
        let (chunk, after) = rest.split_at_checked(dword(rest, 0)?)?;
        let body = chunk.get(CHUNK_HEADER_BYTES..)?;
        match word(chunk, 4)? {
            kind if NEEDED.contains(&kind) => chunks.push(parse_chunk(chunk).ok()?.1),
            PALETTE => chunks.push(Chunk::Palette(parse_palette(body)?)),
            SLICE => chunks.extend(parse_chunk(chunk).ok().map(|(_, slice)| slice)),
            USER_DATA if word(body, 0)? & TEXT_OR_PROPERTIES_FLAGS != 0 => chunks.push(Chunk::Unsupported(USER_DATA)),
            COLOR_PROFILE if word(body, 0)? == ICC_PROFILE => chunks.push(Chunk::Unsupported(COLOR_PROFILE)),
            _ => {}
        }
        rest = after;
    }
    let duration = Some(word(frame, 8)?).filter(|duration| *duration > 0).unwrap_or(default_duration);
    Some(RawFrame { duration, chunks })
}

/// The changed entries among the first 256, which are all that an indexed pixel can name.
fn parse_palette(body: &[u8]) -> Option<PaletteChunk<'_>> {
    let [first, last] = [dword(body, 4)?, dword(body, 8)?];
    let mut rest = body.get(20..)?;
    let mut entries = Vec::new();
    for _ in first..=last.min(u8::MAX.into()) {
        let (after, entry) = parse_palette_entry(rest).ok()?;
        entries.push(entry);
        rest = after;
    }
    let [first, last] = [first, last].map(|index| u8::try_from(index).unwrap_or(u8::MAX));
    Some(PaletteChunk { indices: first..=last, entries })
}

fn word(bytes: &[u8], offset: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

fn dword(bytes: &[u8], offset: usize) -> Option<usize> {
    u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?).try_into().ok()
}
