//! Decodes an Aseprite cel in the file's colour depth. Linked cels are followed, and tilemap cels are rendered.

use std::collections::HashMap;

use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::raw_file::RawFile;
use aseprite_loader::loader::decompress;

use super::model::{SHEET_TOO_LARGE, sheet_budget};
use crate::common::budget::ImportBudget;
use crate::error::{ImportResult, SpriteError};

/// Flip flags of a tilemap's cell.
const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;

/// A width and height, and exactly the bytes of an image of that size.
type CelPixels = ([u16; 2], Vec<u8>);

pub(super) struct CelDecoder<'a> {
    /// All cels, by frame index and layer index.
    cels: HashMap<(usize, u16), &'a CelChunk<'a>>,
    /// For each tileset id, the size of a tile and the pixels of all tiles in one column.
    tilesets: HashMap<u32, CelPixels>,
    bytes_per_pixel: usize,
    budget: ImportBudget,
}

impl<'a> CelDecoder<'a> {
    pub fn new(file: &'a RawFile<'a>) -> ImportResult<Self> {
        let bytes_per_pixel = file.header.color_depth.pixel_size().ok_or(SpriteError::UnknownColorDepth)?;
        let mut cels = HashMap::new();
        for (index, frame) in file.frames.iter().enumerate() {
            cels.extend(frame.cels().map(|cel| ((index, cel.layer_index), cel)));
        }
        let mut tilesets = HashMap::new();
        let mut budget = sheet_budget(1);
        for chunk in file.frames.iter().flat_map(|frame| &frame.chunks) {
            if let Chunk::Tileset(set) = chunk
                && let Some(tiles) = &set.tiles
            {
                let size = [set.width, set.height].map(|side| side.max(1));
                for _ in 0..set.number_of_tiles {
                    budget.spend_image(size.map(u32::from))?;
                }
                let length = area(size) * set.number_of_tiles as usize * bytes_per_pixel;
                tilesets.insert(set.id, (size, inflate(tiles.data, length)?));
            }
        }
        Ok(Self { cels, tilesets, bytes_per_pixel, budget: sheet_budget(16) })
    }

    pub fn pixels(&mut self, cel: &CelChunk<'_>, tileset: Option<u32>) -> ImportResult<CelPixels> {
        let content = match cel.content {
            CelContent::LinkedCel { frame_position } => {
                &self.cels.get(&(frame_position.into(), cel.layer_index)).ok_or(SpriteError::DamagedCel)?.content
            }
            _ => &cel.content,
        };
        match *content {
            CelContent::Image(ref image) => {
                let size = [image.width, image.height];
                self.budget.spend_image(size.map(u32::from))?;
                let length = area(size) * self.bytes_per_pixel;
                let bytes = if image.compressed {
                    inflate(image.data, length)?
                } else {
                    image.data.get(..length).ok_or(SpriteError::DamagedCel)?.to_vec()
                };
                Ok((size, bytes))
            }
            CelContent::CompressedTilemap { width, height, bitmask_tile_id, data, .. } => {
                self.tilemap([width, height], data, bitmask_tile_id, tileset)
            }
            _ => Err(SpriteError::DamagedCel.into()),
        }
    }

    fn tilemap(&mut self, cells: [u16; 2], data: &[u8], id_mask: u32, tileset: Option<u32>) -> ImportResult<CelPixels> {
        let tileset = tileset.and_then(|id| self.tilesets.get(&id));
        let (tile, tiles) = tileset.ok_or(SpriteError::MissingTileset)?;
        let side = |axis: usize| cells[axis].checked_mul(tile[axis]).ok_or(SHEET_TOO_LARGE);
        let size = [side(0)?, side(1)?];
        self.budget.spend_image(size.map(u32::from))?;
        let map = inflate(data, area(cells) * 4)?;
        let map = map.as_chunks::<4>().0;
        let [width, height] = tile.map(usize::from);
        let mut pixels = Vec::new();
        for (x, y) in (0..usize::from(size[1])).flat_map(|y| (0..usize::from(size[0])).map(move |x| (x, y))) {
            let cell = u32::from_le_bytes(map[y / height * usize::from(cells[0]) + x / width]);
            let [x, y] = unflip(cell, [x % width, y % height], [width, height]);
            let start = (((cell & id_mask) as usize * height + y) * width + x) * self.bytes_per_pixel;
            // An unknown tile falls back to tile 0, which is empty.
            let pixel = tiles.get(start..start + self.bytes_per_pixel).or(tiles.get(..self.bytes_per_pixel));
            pixels.extend_from_slice(pixel.ok_or(SpriteError::DamagedCel)?);
        }
        Ok((size, pixels))
    }
}

/// The pixel of its tile that a cell shows at `x, y`.
fn unflip(cell: u32, [x, y]: [usize; 2], [width, height]: [usize; 2]) -> [usize; 2] {
    let x = if cell & FLIP_X == 0 { x } else { width - 1 - x };
    let y = if cell & FLIP_Y == 0 { y } else { height - 1 - y };
    if cell & FLIP_DIAGONAL == 0 { [x, y] } else { [y.min(width - 1), x.min(height - 1)] }
}

fn area([width, height]: [u16; 2]) -> usize {
    usize::from(width) * usize::from(height)
}

/// Decompresses into `length` bytes. Longer data fails without being decompressed.
fn inflate(data: &[u8], length: usize) -> ImportResult<Vec<u8>> {
    let mut bytes = vec![0; length];
    decompress(data, &mut bytes).map_err(|_| SpriteError::DamagedCel)?;
    Ok(bytes)
}
