//! Decodes the cells of a tile layer, or of one chunk of it.

use std::io::{self, Read};

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use serde_json::Value as Json;

use super::attributes::as_whole;
use crate::common::files::MAX_FILE_BYTES;
use crate::common::json::JsonExt;
use crate::error::{ImportLimit, ImportResult, TiledError};

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// A global tile id: a tile's number among all of a map's tilesets, with flip flags in the top four bits.
#[derive(Clone, Copy)]
pub struct Gid(u32);

impl Gid {
    /// Accepts negative numbers, since some tools write a gid as a signed integer.
    pub fn from_number(number: i64) -> Option<Self> {
        u32::try_from(number).ok().or_else(|| Some(i32::try_from(number).ok()?.cast_unsigned())).map(Self)
    }

    /// The tile number, where 0 is an empty cell.
    pub fn without_flags(self) -> u32 {
        self.0 & 0x0fff_ffff
    }

    /// The flags for a diagonal, horizontal and vertical flip, and for a hexagonal rotation.
    pub fn flips(self) -> [bool; 4] {
        [29, 31, 30, 28].map(|bit| (self.0 >> bit) & 1 == 1)
    }

    pub fn flip_letters(self, is_hexagonal: bool) -> String {
        let letters = if is_hexagonal { "dxyr" } else { "dxy" };
        letters.chars().zip(self.flips()).filter_map(|(letter, is_set)| is_set.then_some(letter)).collect()
    }
}

/// Decodes the `count` cells of a `chunk`, which may be the `layer` itself. Blank data gives no cells.
pub fn decode_cells(layer: &Json, chunk: &Json, count: u64) -> ImportResult<Vec<Gid>> {
    if count > MAX_FILE_BYTES / 4 {
        return Err(ImportLimit::LayerSize { cells: count, max_megabytes: MAX_FILE_BYTES >> 20 }.into());
    }
    // Only a list of `<tile>` elements may end early.
    let may_be_short = chunk.has("cells");
    let cells = match (&chunk[if may_be_short { "cells" } else { "data" }], layer.text("encoding")) {
        (Json::Array(cells), _) => parse_gids(cells.iter().map(as_whole))?,
        (Json::String(text), _) if text.trim().is_empty() => return Ok(Vec::new()),
        (Json::String(text), "csv") => parse_csv(text, count)?,
        (Json::String(text), "base64") => decompress(&decode_base64(text)?, layer.text("compression"), count)?,
        (Json::Null, _) => return Ok(Vec::new()),
        (_, encoding) => return Err(TiledError::UnknownEncoding(encoding.into()).into()),
    };
    let found = cells.len();
    if found as u64 > count || (found as u64) < count && !may_be_short {
        return Err(TiledError::WrongCellCount { found, expected: count }.into());
    }
    Ok(cells)
}

/// As in Tiled, whatever is no digit of base64 is skipped.
pub fn decode_base64(text: &str) -> Result<Vec<u8>, TiledError> {
    const LENIENT: GeneralPurpose = GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
    let digits: Vec<_> = text.bytes().filter(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(byte)).collect();
    LENIENT.decode(digits).map_err(TiledError::Base64)
}

/// A blank between two commas is an empty cell, and so is one after the last comma if the layer lacks that cell.
fn parse_csv(text: &str, count: u64) -> Result<Vec<Gid>, TiledError> {
    let number = |cell: &str| if cell.is_empty() { Some(0) } else { cell.parse().ok() };
    let mut cells = parse_gids(text.split(',').map(|cell| number(cell.trim())))?;
    if cells.len() as u64 != count && text.trim_end().ends_with(',') {
        cells.pop();
    }
    Ok(cells)
}

fn parse_gids(numbers: impl Iterator<Item = Option<i64>>) -> Result<Vec<Gid>, TiledError> {
    numbers
        .zip(1..)
        .map(|(number, cell)| number.and_then(Gid::from_number).ok_or(TiledError::InvalidGid(cell)))
        .collect()
}

fn decompress(compressed: &[u8], compression: &str, count: u64) -> Result<Vec<Gid>, TiledError> {
    let damaged = |source| TiledError::Decompression { compression: compression.into(), source };
    let stream: Box<dyn Read> = match compression {
        "" => Box::new(compressed),
        // Tiled reads either under both names.
        "gzip" | "zlib" if compressed.starts_with(&GZIP_MAGIC) => Box::new(flate2::read::GzDecoder::new(compressed)),
        "gzip" | "zlib" => Box::new(flate2::read::ZlibDecoder::new(compressed)),
        "zstd" => Box::new(
            ruzstd::decoding::StreamingDecoder::new(compressed).map_err(|error| damaged(io::Error::other(error)))?,
        ),
        _ => return Err(TiledError::UnknownCompression(compression.into())),
    };
    let mut bytes = Vec::new();
    stream.take(count * 4 + 1).read_to_end(&mut bytes).map_err(damaged)?;
    if bytes.len() as u64 > count * 4 {
        return Err(TiledError::ExcessCells(count));
    }
    Ok(bytes.as_chunks().0.iter().map(|cell| Gid(u32::from_le_bytes(*cell))).collect())
}
