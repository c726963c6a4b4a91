//! The pixels of an Aseprite cel, in the file's colour depth: linked cels are followed, and tilemaps spelt out.

use std::collections::HashMap;

use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::raw_file::RawFile;
use aseprite_loader::loader::decompress;

use super::{Budget, too_large};

const DAMAGED: &str = "the pixels of a cel are damaged";

/// The bits of a tilemap's cell.
const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;

/// A width and height, and exactly the bytes that they call for.
type Pixels = ([u16; 2], Vec<u8>);

pub(super) struct Decoder<'a> {
    /// By frame and layer.
    cels: HashMap<(usize, u16), &'a CelChunk<'a>>,
    /// The size of a tile, and all tiles one below the other.
    tilesets: HashMap<u32, Pixels>,
    pixel_bytes: usize,
    budget: Budget,
}

impl<'a> Decoder<'a> {
    pub fn new(file: &'a RawFile<'a>) -> Result<Self, String> {
        let pixel_bytes = file.header.color_depth.pixel_size().ok_or("its colour depth is unknown")?;
        let (mut cels, mut tilesets, mut budget) = (HashMap::new(), HashMap::new(), Budget::new(1));
        for (index, frame) in file.frames.iter().enumerate() {
            cels.extend(frame.cels().map(|cel| ((index, cel.layer_index), cel)));
        }
        for chunk in file.frames.iter().flat_map(|frame| &frame.chunks) {
            if let Chunk::Tileset(set) = chunk
                && let Some(tiles) = &set.tiles
            {
                let size = [set.width, set.height].map(|side| side.max(1));
                (0..set.number_of_tiles).try_for_each(|_| budget.spend(size.map(u32::from)))?;
                let length = area(size) * set.number_of_tiles as usize * pixel_bytes;
                tilesets.insert(set.id, (size, inflate(tiles.data, length)?));
            }
        }
        Ok(Self { cels, tilesets, pixel_bytes, budget: Budget::new(16) })
    }

    pub fn pixels(&mut self, cel: &CelChunk<'_>, tileset: Option<u32>) -> Result<Pixels, String> {
        let content = match cel.content {
            CelContent::LinkedCel { frame_position } => {
                &self.cels.get(&(frame_position.into(), cel.layer_index)).ok_or(DAMAGED)?.content
            }
            _ => &cel.content,
        };
        match *content {
            CelContent::Image(ref image) => {
                let size = [image.width, image.height];
                self.budget.spend(size.map(u32::from))?;
                let length = area(size) * self.pixel_bytes;
                let raw = || image.data.get(..length).map(<[u8]>::to_vec).ok_or_else(|| DAMAGED.to_owned());
                Ok((size, if image.compressed { inflate(image.data, length) } else { raw() }?))
            }
            CelContent::CompressedTilemap { width, height, bitmask_tile_id, data, .. } => {
                self.tilemap([width, height], data, bitmask_tile_id, tileset)
            }
            _ => Err(DAMAGED.into()),
        }
    }

    fn tilemap(&mut self, cells: [u16; 2], data: &[u8], id_bits: u32, tileset: Option<u32>) -> Result<Pixels, String> {
        let tileset = tileset.and_then(|id| self.tilesets.get(&id));
        let (tile, tiles) = tileset.ok_or("a tilemap layer uses a tileset that is not in the file")?;
        let side = |axis: usize| cells[axis].checked_mul(tile[axis]).ok_or_else(too_large);
        let size = [side(0)?, side(1)?];
        self.budget.spend(size.map(u32::from))?;
        let map = inflate(data, area(cells) * 4)?;
        let (map, [width, height]) = (map.as_chunks::<4>().0, tile.map(usize::from));
        let mut pixels = Vec::new();
        for (x, y) in (0..usize::from(size[1])).flat_map(|y| (0..usize::from(size[0])).map(move |x| (x, y))) {
            let cell = u32::from_le_bytes(map[y / height * usize::from(cells[0]) + x / width]);
            let [x, y] = unflip(cell, [x % width, y % height], [width, height]);
            let start = (((cell & id_bits) as usize * height + y) * width + x) * self.pixel_bytes;
            // Tile 0 is the empty one.
            let pixel = tiles.get(start..start + self.pixel_bytes).or(tiles.get(..self.pixel_bytes));
            pixels.extend_from_slice(pixel.ok_or(DAMAGED)?);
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

/// Fails if there are more than `length` bytes, without unpacking them.
fn inflate(data: &[u8], length: usize) -> Result<Vec<u8>, String> {
    let mut bytes = vec![0; length];
    decompress(data, &mut bytes).map_err(|_| DAMAGED)?;
    Ok(bytes)
}
