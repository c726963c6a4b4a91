//! IntGrid values, as tiles of a tileset of flat colours, each tagged with its value's name.

use image::{Rgba, RgbaImage};
use serde_json::{Value as Json, json};

use super::Converter;
use super::json::{Lookup, rgb};
use super::layers::Layer;
use super::pictures::Pictures;
use crate::Import;
use crate::cells::Cells;
use crate::output::field_name;

const COLUMNS: u32 = 8;
const LARGEST_SIDE: u32 = 8192;

/// LDtk does not say which values block, so it is guessed from these words in their names.
const SOLID: [&str; 9] = ["wall", "solid", "collision", "collider", "ground", "dirt", "stone", "rock", "block"];

/// The path of the layer's tileset, and its cells.
pub(super) fn convert(layer: &Layer<'_>, converter: &mut Converter<'_>) -> Result<(String, Cells), String> {
    let make = |pictures: &mut Pictures<'_>, import: &mut Import| tileset(layer, pictures, import);
    let tileset = converter.pictures.tileset_once(layer.definition, converter.import, make)?;
    let (values, width) = (values(layer), layer.json.number_or("__cWid", 1.0).max(1.0) as i64);
    let mut cells = Cells::default();
    for (value, cell) in layer.json.list("intGridCsv").iter().zip(0..).filter(|(value, _)| **value != 0) {
        let Some(index) = values.iter().position(|known| known["value"] == *value) else {
            converter.import.note(format!("layer `{}`: the undefined value {value} is left out", layer.name()));
            continue;
        };
        cells.set([cell % width, cell / width], 0, place(index), "");
        converter.import.count("IntGrid cells", 1);
    }
    Ok((tileset, cells))
}

/// In rising order, so that rearranging them in LDtk moves no tile.
fn values<'a>(layer: &Layer<'a>) -> Vec<&'a Json> {
    let mut values: Vec<_> = layer.definition.list("intGridValues").iter().collect();
    values.sort_by_key(|value| value["value"].as_i64());
    values
}

fn place(index: usize) -> [u32; 2] {
    [index as u32 % COLUMNS, index as u32 / COLUMNS]
}

fn tileset(layer: &Layer<'_>, pictures: &mut Pictures<'_>, import: &mut Import) -> Result<Json, String> {
    let (values, side) = (values(layer), layer.grid() as u32);
    let count = values.len().max(1) as u32;
    let [width, height] = [count.min(COLUMNS), count.div_ceil(COLUMNS)].map(|tiles| tiles.saturating_mul(side));
    if width.max(height) > LARGEST_SIDE {
        return Err(format!("layer `{}`: {count} values of {side} px do not fit in one image", layer.name()));
    }
    let colors: Vec<_> = values.iter().map(|value| rgb(value.text("color"))).collect();
    let picture = RgbaImage::from_fn(width, height, |x, y| {
        let color = colors.get((y / side * COLUMNS + x / side) as usize);
        Rgba(color.map_or([0; 4], |&[red, green, blue]| [red, green, blue, 255]))
    });
    let tiles = values.iter().enumerate().map(|(index, value)| {
        let [column, row] = place(index);
        (format!("{column},{row}"), tile(layer, value, import))
    });
    let tiles: Json = tiles.collect();
    Ok(json!({ "image": pictures.add(layer.name(), &picture, import)?, "tile_size": [side, side], "tiles": tiles }))
}

fn tile(layer: &Layer<'_>, value: &Json, import: &mut Import) -> Json {
    let unnamed = format!("{} {}", layer.name(), value["value"]);
    let name = field_name(value["identifier"].as_str().unwrap_or(&unnamed));
    let group = layer.definition.list("intGridValuesGroups").iter().find(|group| group["uid"] == value["groupUid"]);
    let group = group.and_then(|group| group["identifier"].as_str()).map(field_name).filter(|group| *group != name);
    let tags: Vec<_> = std::iter::once(name).chain(group).collect();
    let mut words = tags.iter().flat_map(|tag| tag.split('_'));
    let collision = if words.any(|word| SOLID.contains(&word.trim_end_matches('s'))) { "solid" } else { "sensor" };
    import.note(format!(
        "layer `{}`: going by its name, `{}` has the collision `{collision}`; the tileset can change that",
        layer.name(),
        tags[0],
    ));
    json!({ "collision": collision, "tags": tags })
}
