//! A level as a world: its background, its layers from the bottom up, and its own fields.

use serde_json::{Value as Json, json};

use super::Converter;
use super::entities::{self, Types};
use super::fields::{Component, Owner};
use super::json::{Lookup, Names, color, per_axis, rgb, vec2};
use super::layers::{self, Layer};
use super::project::Level;

pub(super) fn convert(
    level: &Level,
    types: &Types,
    data: Option<&Component>,
    converter: &mut Converter<'_>,
) -> Result<(), String> {
    let size = level.json.numbers(["pxWid", "pxHei"]).map(|side| side.max(1.0));
    let mut ids = Names::default();
    let [_, data_id, background_id] = ["game", "level", "background_image"].map(|reserved| ids.claim(reserved));
    let mut items = Vec::new();
    if let Some(data) = data {
        let grid = level.json["layerInstances"][0].number_or("__gridSize", 16.0);
        let values = data.values(&Owner { json: &level.json, level, grid, origin: [0.0; 2] }, converter)?;
        items.push(json!({ "id": data_id, "components": { &data.name: values } }));
    }
    if let Some(file) = level.json["bgRelPath"].as_str() {
        items.push(json!({ "id": background_id, "components": background(file, &level.json, size, converter)? }));
    }
    let bottom_up = level.json.list("layerInstances").iter().zip(&level.entity_ids).rev();
    for (height, (json, entity_ids)) in bottom_up.enumerate() {
        let layer = Layer { json, definition: converter.project.definition("layers", &json["layerDefUid"]), height };
        items.extend(layers::convert(&layer, size, &mut ids, converter)?);
        items.extend(entities::convert(&layer, entity_ids, level, types, converter)?);
    }
    let mut world = json!({ "map": { "name": level.map, "position": vec2(level.position), "size": vec2(size) } });
    if let Some(behind) = level.json["__bgColor"].as_str() {
        world["systems"] = json!({ "draw": { "background": color(rgb(behind), 1.0) } });
    }
    world["entities"] = Json::Array(items);
    converter.write("worlds", &level.world, world);
    converter.import.count("worlds", 1);
    Ok(())
}

fn background(file: &str, level: &Json, level_size: [f64; 2], converter: &mut Converter<'_>) -> Result<Json, String> {
    let (fit, repeats) = (&level["__bgPos"], level["bgPos"] == "Repeat");
    // LDtk leaves out `__bgPos` when it cannot find the image itself.
    let (corner, size, crop) = if repeats || !fit.is_object() {
        ([0.0; 2], level_size, [0.0, 0.0, f64::MAX, f64::MAX])
    } else {
        let (crop, scale) = (fit.array::<4>("cropRect"), fit.array::<2>("scale"));
        (fit.array("topLeftPx"), per_axis(|axis| (crop[axis + 2] * scale[axis]).clamp(1.0, level_size[axis])), crop)
    };
    let image = converter.pictures.part(file, level_size, crop, converter.import)?;
    Ok(json!({
        "transform": { "position": vec2(per_axis(|axis| corner[axis] + size[axis] / 2.0)) },
        "sprite": { "image": image, "size": vec2(size), "repeat": repeats, "layer": -1 },
    }))
}
