//! Decodes the cells of a tile layer, or of one chunk of it.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use serde_json::Value as Json;

use super::source::{Fields, as_int};
use crate::output::LARGEST;

/// A tile's number among all of a map's tilesets, with its flips in the top four bits.
#[derive(Clone, Copy)]
pub(super) struct Gid(pub u32);

impl Gid {
    /// Some writers take the top bit for a sign.
    pub fn from_number(number: i64) -> Option<Self> {
        u32::try_from(number).ok().or_else(|| Some(i32::try_from(number).ok()?.cast_unsigned())).map(Self)
    }

    /// 0 is no tile.
    pub fn number(self) -> u32 {
        self.0 & 0x0fff_ffff
    }

    /// Diagonal, horizontal, vertical, and the hexagonal turn.
    pub fn flips(self) -> [bool; 4] {
        [29, 31, 30, 28].map(|bit| (self.0 >> bit) & 1 == 1)
    }

    pub fn flip_letters(self, is_hexagonal: bool) -> String {
        let letters = if is_hexagonal { "dxyr" } else { "dxy" };
        letters.chars().zip(self.flips()).filter_map(|(letter, is_set)| is_set.then_some(letter)).collect()
    }
}

/// The `count` cells in `data`, which `layer` says how to read. Data that is blank has none.
pub(super) fn decode(layer: &Json, data: &Json, count: u64) -> Result<Vec<Gid>, String> {
    if count > LARGEST / 4 {
        return Err(format!("its {count} cells would unpack to more than {} MB", LARGEST >> 20));
    }
    let cells = match (data, layer.text("encoding")) {
        (Json::Array(cells), _) => from_numbers(cells.iter().map(as_int))?,
        (Json::String(text), _) if text.trim().is_empty() => return Ok(Vec::new()),
        (Json::String(text), "csv") => {
            from_numbers(text.trim().split_terminator(',').map(|cell| cell.trim().parse().ok()))?
        }
        (Json::String(text), "base64") => unpack(&from_base64(text)?, layer.text("compression"), count)?,
        (Json::Null, _) => return Ok(Vec::new()),
        (_, encoding) => return Err(format!("its encoding `{encoding}` is unknown")),
    };
    if cells.len() as u64 != count {
        return Err(format!("it has {} cells, but its size calls for {count}", cells.len()));
    }
    Ok(cells)
}

pub(super) fn from_base64(text: &str) -> Result<Vec<u8>, String> {
    let digits: String = text.split_whitespace().collect();
    STANDARD_NO_PAD.decode(digits.trim_end_matches('=')).map_err(|error| format!("its base64 is damaged: {error}"))
}

fn from_numbers(numbers: impl Iterator<Item = Option<i64>>) -> Result<Vec<Gid>, String> {
    let cell = |(index, number): (usize, Option<i64>)| {
        number.and_then(Gid::from_number).ok_or_else(|| format!("its cell {} is not a tile's number", index + 1))
    };
    numbers.enumerate().map(cell).collect()
}

fn unpack(packed: &[u8], compression: &str, count: u64) -> Result<Vec<Gid>, String> {
    let damaged = |error: &dyn std::error::Error| format!("its {compression} data is damaged: {error}");
    let stream: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "gzip" => Box::new(flate2::read::GzDecoder::new(packed)),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(packed)),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(|error| damaged(&error))?),
        _ => return Err(format!("its compression `{compression}` is unknown")),
    };
    let mut bytes = Vec::new();
    stream.take(count * 4 + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    if bytes.len() as u64 > count * 4 {
        return Err(format!("it unpacks to more than the {count} cells that its size calls for"));
    }
    Ok(bytes.as_chunks().0.iter().map(|cell| Gid(u32::from_le_bytes(*cell))).collect())
}
