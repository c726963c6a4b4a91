//! Reads the files that describe tilesets.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use weft_data::draw::{Rect, Terrain, Texture, TileDetails, Tileset, TilesetLayout};
use weft_data::schema::{AssetKind, ImagePath, Name, ParseTileError, Record, Tile, Value};

use crate::diagnostic::Diagnostic;
use crate::files::{ProjectFile, TextureStyle};
use crate::resolve::filters::texture;
use crate::resolve::index::ProjectIndex;
use crate::resolve::reader::ValueReader;

const LAYOUT_KEYS: [&str; 8] = ["image", "tile_size", "margin", "spacing", "color_key", "offset", "fit", "filter"];

/// Every tileset of the project, by path.
pub(crate) fn read_tilesets(index: &ProjectIndex, diagnostics: &mut Vec<Diagnostic>) -> BTreeMap<Name, Arc<Tileset>> {
    let read = |(path, file): (&Name, &Arc<ProjectFile>)| {
        let mut reader = ValueReader::new(file, index);
        let tileset = read_tileset(&mut reader);
        diagnostics.extend(reader.finish());
        (path.clone(), Arc::new(tileset))
    };
    index.assets.iter().filter(|(path, _)| AssetKind::Tileset.accepts(path)).map(read).collect()
}

fn read_tileset(reader: &mut ValueReader<'_>) -> Tileset {
    let root = reader.root(&[&LAYOUT_KEYS[..], &["tiles", "terrains"]].concat());
    let layout_members = root.iter().filter(|(key, _)| LAYOUT_KEYS.contains(&key.as_str()));
    let written = Value::Record(layout_members.map(|(key, value)| (key.clone(), value.clone())).collect());
    let mut layout: TilesetLayout = reader.parse(&written).unwrap_or_default();
    layout.tile_size = layout.tile_size.round();
    let mut tileset = Tileset { image: keyed_image(reader, &layout.image, &layout), layout, ..Tileset::default() };
    read_tiles(reader, &root, |reader, tile, written| {
        let details: TileDetails = reader.parse(written)?;
        if let Some(image) = keyed_image(reader, &details.image, &tileset.layout)
            && let Some(region) = reader.at("region", |reader| read_region(reader, &details.region, &image))
        {
            tileset.tile_images.insert(tile, (image, region));
        }
        if !details.frames.is_empty() {
            tileset.animations.insert(tile, read_animation(reader, &details));
        }
        tileset.details.insert(tile, details);
        Some(())
    });
    reader.member(&root, "terrains", |reader, written| {
        reader.members(written, |reader, name, written| {
            if let Some(terrain) = read_terrain(reader, written) {
                tileset.terrains.insert(name.clone(), terrain);
            }
        })
    });
    tileset
}

fn read_tiles(
    reader: &mut ValueReader<'_>,
    owner: &Record,
    mut read: impl FnMut(&mut ValueReader<'_>, Tile, &Value) -> Option<()>,
) {
    reader.member(owner, "tiles", |reader, tiles| {
        reader.members(tiles, |reader, name, written| match plain_tile(name) {
            Ok(tile) => _ = read(reader, tile, written),
            Err(error) => reader.error_at_key(error.to_string()),
        })
    });
}

/// Why a text does not name a tile of a tileset.
#[derive(Debug, thiserror::Error)]
enum TileKeyError {
    #[error(transparent)]
    Malformed(#[from] ParseTileError),
    /// The text has a tileset's index or flip flags.
    #[error("a tileset names a tile by column and row alone: `{}`", .0.plain())]
    NotPlain(Tile),
}

fn plain_tile(text: &str) -> Result<Tile, TileKeyError> {
    let tile = Tile::parse(text)?;
    if tile == tile.plain() { Ok(tile) } else { Err(TileKeyError::NotPlain(tile)) }
}

/// The image at `path`, with the layout's filter, and its colour key made transparent.
fn keyed_image(reader: &mut ValueReader<'_>, path: &ImagePath, layout: &TilesetLayout) -> Option<Arc<Texture>> {
    let path = path.0.as_ref()?;
    if path.ends_with(".json") {
        return reader.at("image", |reader| reader.fail("a tileset's image is a plain image, not a sheet"));
    }
    let [red, green, blue, alpha] = layout.color_key.0;
    let color_key = (alpha > 0).then_some([red, green, blue]);
    texture(reader.index, path, TextureStyle { filter: layout.filter.filter(), color_key })
}

fn read_region(reader: &mut ValueReader<'_>, numbers: &[i64], image: &Texture) -> Option<Rect> {
    let whole = Rect { min: Vec2::ZERO, max: image.size.as_vec2() };
    let part = match *numbers {
        [] => Some(whole),
        [x, y, width, height] if width > 0 && height > 0 => {
            let min = Vec2::new(x as f32, y as f32);
            Some(Rect { min, max: min + Vec2::new(width as f32, height as f32) })
        }
        _ => None,
    };
    part.filter(|part| whole.union(*part) == whole).or_else(|| {
        reader.fail(format!("a region is [x, y, width, height], inside the image, which is {}", image.size))
    })
}

/// Each frame with its end time in seconds.
fn read_animation(reader: &mut ValueReader<'_>, details: &TileDetails) -> Vec<(Tile, f32)> {
    let mut frames = Vec::new();
    let mut end = 0.0;
    for (index, frame) in details.frames.iter().enumerate() {
        end += frame.seconds;
        match plain_tile(&frame.tile) {
            Ok(tile) => frames.push((tile, end)),
            Err(error) => reader.at("frames", |reader| reader.at(index, |reader| reader.error(error.to_string()))),
        }
    }
    frames
}

fn read_terrain(reader: &mut ValueReader<'_>, written: &Value) -> Option<Terrain> {
    let record = reader.record(written)?;
    reader.check_keys(record, &["kind", "tiles", "doc"]);
    let mut terrain =
        Terrain { kind: reader.member(record, "kind", ValueReader::parse).unwrap_or_default(), ..Terrain::default() };
    read_tiles(reader, record, |reader, tile, written| {
        let mut mask = 0;
        for word in reader.text(written)?.split_whitespace() {
            let bit = Terrain::DIRECTIONS.iter().position(|(name, _)| word.eq_ignore_ascii_case(name));
            mask |= 1 << bit.or_else(|| reader.fail(format!("`{word}` is not one of n ne e se s sw w nw")))?;
        }
        terrain.tiles.insert(tile, mask);
        Some(())
    });
    Some(terrain)
}
