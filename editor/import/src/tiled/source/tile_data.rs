//! Decodes the cells of a tile layer, or of one chunk of it.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use serde_json::Value as Json;

use super::attributes::as_int;
use crate::common::files::MAX_FILE_BYTES;
use crate::common::json::JsonExt;
use crate::error::{ImportLimit, ImportResult, TiledError};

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

/// Decodes the `count` cells in `data` by the encoding and compression of `layer`. Blank data gives no cells.
pub fn decode_cells(layer: &Json, data: &Json, count: u64) -> ImportResult<Vec<Gid>> {
    if count > MAX_FILE_BYTES / 4 {
        return Err(ImportLimit::LayerSize { cells: count, max_megabytes: MAX_FILE_BYTES >> 20 }.into());
    }
    let cells = match (data, layer.text("encoding")) {
        (Json::Array(cells), _) => parse_gids(cells.iter().map(as_int))?,
        (Json::String(text), _) if text.trim().is_empty() => return Ok(Vec::new()),
        (Json::String(text), "csv") => {
            parse_gids(text.trim().split_terminator(',').map(|cell| cell.trim().parse().ok()))?
        }
        (Json::String(text), "base64") => decompress(&decode_base64(text)?, layer.text("compression"), count)?,
        (Json::Null, _) => return Ok(Vec::new()),
        (_, encoding) => return Err(TiledError::UnknownEncoding(encoding.into()).into()),
    };
    if cells.len() as u64 != count {
        return Err(TiledError::WrongCellCount { found: cells.len(), expected: count }.into());
    }
    Ok(cells)
}

pub fn decode_base64(text: &str) -> Result<Vec<u8>, TiledError> {
    let digits: String = text.split_whitespace().collect();
    STANDARD_NO_PAD.decode(digits.trim_end_matches('=')).map_err(TiledError::Base64)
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
        "gzip" => Box::new(flate2::read::GzDecoder::new(compressed)),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(compressed)),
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
