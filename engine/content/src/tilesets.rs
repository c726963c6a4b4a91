//! Reads the files that describe tilesets.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use weft_data::draw::{Image, Rect, Terrain, TileDetails, Tileset, TilesetLayout};
use weft_data::schema::{AssetKind, Color, ImagePath, Name, Record, Tile, Value};

use crate::index::Index;
use crate::reader::Reader;
use crate::{Diagnostic, File};

const LAYOUT_KEYS: [&str; 6] = ["image", "tile_size", "margin", "spacing", "color_key", "offset"];

/// Every tileset of the project, by path.
pub(crate) fn read_tilesets(index: &Index, diagnostics: &mut Vec<Diagnostic>) -> BTreeMap<Name, Arc<Tileset>> {
    let read = |(path, file): (&Name, &Arc<File>)| {
        let mut reader = Reader::new(file, index);
        let tileset = read_tileset(&mut reader);
        diagnostics.extend(reader.finish());
        (path.clone(), Arc::new(tileset))
    };
    index.assets.iter().filter(|(path, _)| AssetKind::Tileset.accepts(path)).map(read).collect()
}

fn read_tileset(reader: &mut Reader<'_>) -> Tileset {
    let root = reader.root(&[&LAYOUT_KEYS[..], &["tiles", "terrains"]].concat());
    let of_layout = root.iter().filter(|(key, _)| LAYOUT_KEYS.contains(&key.as_str()));
    let written = Value::Record(of_layout.map(|(key, value)| (key.clone(), value.clone())).collect());
    let mut layout: TilesetLayout = reader.parse(&written).unwrap_or_default();
    layout.tile_size = layout.tile_size.round();
    let mut tileset = Tileset { image: image(reader, &layout.image, layout.color_key), layout, ..Tileset::default() };
    each_tile(reader, &root, |reader, tile, written| {
        let details: TileDetails = reader.parse(written)?;
        let own = image(reader, &details.image, tileset.layout.color_key);
        let picture =
            own.and_then(|own| Some((reader.at("region", |reader| region(reader, &details.region, &own))?, own)));
        tileset.own_pictures.extend(picture.map(|(part, own)| (tile, (own, part))));
        tileset.animations.extend((!details.frames.is_empty()).then(|| (tile, animation(reader, &details))));
        tileset.details.insert(tile, details);
        Some(())
    });
    reader.member(&root, "terrains", |reader, written| {
        reader.members(written, |reader, name, written| {
            tileset.terrains.extend(terrain(reader, written).map(|terrain| (name.clone(), terrain)));
        })
    });
    tileset
}

fn each_tile(
    reader: &mut Reader<'_>,
    owner: &Record,
    mut read: impl FnMut(&mut Reader<'_>, Tile, &Value) -> Option<()>,
) {
    reader.member(owner, "tiles", |reader, tiles| {
        reader.members(tiles, |reader, name, written| match plain_tile(name) {
            Ok(tile) => _ = read(reader, tile, written),
            Err(cause) => reader.error_of_key(cause),
        })
    });
}

fn plain_tile(name: &str) -> Result<Tile, String> {
    let tile: Tile = name.parse()?;
    if tile == tile.plain() {
        Ok(tile)
    } else {
        Err(format!("a tileset names a tile by column and row alone: `{}`", tile.plain()))
    }
}

fn image(reader: &mut Reader<'_>, path: &ImagePath, key: Color) -> Option<Arc<Image>> {
    let path = path.0.as_ref()?;
    if path.ends_with(".json") {
        return reader.at("image", |reader| reader.fail("a tileset's image is a PNG, not a sheet"));
    }
    let image = reader.index.assets.get(path)?.image().clone().ok()?;
    if key.opacity() == 0.0 {
        return Some(image);
    }
    let mut keyed = Image::clone(&image);
    keyed.rgba.chunks_mut(4).filter(|pixel| pixel[..3] == key.0[..3]).for_each(|pixel| pixel.fill(0));
    Some(Arc::new(keyed))
}

fn region(reader: &mut Reader<'_>, numbers: &[i64], image: &Image) -> Option<Rect> {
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

fn animation(reader: &mut Reader<'_>, details: &TileDetails) -> Vec<(Tile, f32)> {
    let (mut frames, mut end) = (Vec::new(), 0.0);
    for (place, frame) in details.frames.iter().enumerate() {
        end += frame.seconds;
        match plain_tile(&frame.tile) {
            Ok(tile) => frames.push((tile, end)),
            Err(cause) => reader.at("frames", |reader| reader.at(place, |reader| reader.error(cause))),
        }
    }
    frames
}

fn terrain(reader: &mut Reader<'_>, written: &Value) -> Option<Terrain> {
    let record = reader.record(written)?;
    reader.check_keys(record, &["kind", "tiles", "doc"]);
    let mut terrain =
        Terrain { kind: reader.member(record, "kind", Reader::parse).unwrap_or_default(), ..Terrain::default() };
    each_tile(reader, record, |reader, tile, written| {
        let mut ways = 0;
        for word in reader.text(written)?.split_whitespace() {
            let bit = Terrain::WAYS.iter().position(|(name, _)| word.eq_ignore_ascii_case(name));
            ways |= 1 << bit.or_else(|| reader.fail(format!("`{word}` is not one of n ne e se s sw w nw")))?;
        }
        terrain.tiles.insert(tile, ways);
        Some(())
    });
    Some(terrain)
}
