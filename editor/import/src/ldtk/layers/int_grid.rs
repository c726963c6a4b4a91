//! Converts IntGrid values to tiles of a generated tileset of flat colours, each tagged with its value's name.

use image::{Rgba, RgbaImage};
use serde_json::{Value as Json, json};

use super::instance::LayerInstance;
use crate::common::budget::MAX_IMAGE_SIDE;
use crate::common::cells::{CellRuns, tile_key};
use crate::common::color::ImportColor;
use crate::common::json::JsonExt;
use crate::common::names::field_name;
use crate::common::options::{CollisionRow, ImportCollision};
use crate::common::output::Import;
use crate::error::{ImportLimit, ImportResult, WithContext};
use crate::ldtk::images::LdtkImages;
use crate::ldtk::importer::LdtkImporter;

const COLUMNS: u32 = 8;

/// LDtk does not say which values are solid, so that is guessed from these words in their names.
const SOLID_WORDS: [&str; 9] = ["wall", "solid", "collision", "collider", "ground", "dirt", "stone", "rock", "block"];

/// The path of the layer's tileset, and its cells.
pub(super) fn convert(layer: &LayerInstance<'_>, importer: &mut LdtkImporter<'_>) -> ImportResult<(String, CellRuns)> {
    let make = |images: &mut LdtkImages<'_>, import: &mut Import| make_tileset(layer, images, import);
    let tileset = importer.images.cached_tileset(layer.definition, importer.import, make)?;
    let values = sorted_values(layer);
    let width = layer.json.number_or("__cWid", 1.0).max(1.0) as i64;
    let mut cells = CellRuns::default();
    for (value, cell) in layer.json.list("intGridCsv").iter().zip(0..).filter(|(value, _)| **value != 0) {
        let Some(index) = values.iter().position(|known| known["value"] == *value) else {
            importer.import.note(format!("layer `{}`: the undefined value {value} is left out", layer.name()));
            continue;
        };
        cells.set([cell % width, cell / width], 0, tile_coords(index), "");
        importer.import.count("IntGrid cells", 1);
    }
    Ok((tileset, cells))
}

/// The layer's value definitions in ascending order, so that reordering them in LDtk moves no tile.
fn sorted_values<'a>(layer: &LayerInstance<'a>) -> Vec<&'a Json> {
    let mut values: Vec<_> = layer.definition.list("intGridValues").iter().collect();
    values.sort_by_key(|value| value["value"].as_i64());
    values
}

fn tile_coords(index: usize) -> [u32; 2] {
    [index as u32 % COLUMNS, index as u32 / COLUMNS]
}

fn make_tileset(layer: &LayerInstance<'_>, images: &mut LdtkImages<'_>, import: &mut Import) -> ImportResult<Json> {
    let values = sorted_values(layer);
    let side = layer.cell_size() as u32;
    let count = values.len().max(1) as u32;
    let [width, height] = [count.min(COLUMNS), count.div_ceil(COLUMNS)].map(|tiles| tiles.saturating_mul(side));
    if width.max(height) > MAX_IMAGE_SIDE {
        return Err(ImportLimit::IntGridImage { values: count, side }).in_layer(layer.name());
    }
    let colors: Vec<_> = values.iter().map(|value| ImportColor::parse_rgb(value.text("color")).to_rgba8()).collect();
    let image = RgbaImage::from_fn(width, height, |x, y| {
        let color = colors.get((y / side * COLUMNS + x / side) as usize);
        Rgba(color.copied().unwrap_or([0; 4]))
    });
    let tiles = values
        .iter()
        .enumerate()
        .map(|(index, value)| (tile_key(tile_coords(index)), describe_tile(layer, value, import)));
    let tiles: Json = tiles.collect();
    Ok(json!({ "image": images.add(layer.name(), &image, import)?, "tile_size": [side, side], "tiles": tiles }))
}

fn describe_tile(layer: &LayerInstance<'_>, value: &Json, import: &mut Import) -> Json {
    let unnamed = format!("{} {}", layer.name(), value["value"]);
    let name = field_name(value["identifier"].as_str().unwrap_or(&unnamed));
    let group = layer.definition.list("intGridValuesGroups").iter().find(|group| group["uid"] == value["groupUid"]);
    let group = group.and_then(|group| group["identifier"].as_str()).map(field_name).filter(|group| *group != name);
    let tags: Vec<_> = std::iter::once(name).chain(group).collect();
    let mut words = tags.iter().flat_map(|tag| tag.split('_'));
    let is_solid = words.any(|word| SOLID_WORDS.contains(&word.trim_end_matches('s')));
    let collision = import.choose_collision(CollisionRow {
        key: format!("{}:{}", layer.definition["uid"], value["value"]),
        layer: layer.name().into(),
        value: value["identifier"].as_str().map_or_else(|| value["value"].to_string(), Into::into),
        color: ImportColor::parse_rgb(value.text("color")).to_rgba8(),
        guess: if is_solid { ImportCollision::Solid } else { ImportCollision::Sensor },
    });
    json!({ "collision": collision.as_str(), "tags": tags })
}
