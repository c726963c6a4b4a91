//! Converts a level to a world: its fields, its background, and its layers from the bottom up.

use serde_json::{Value as Json, json};

use super::entities::{self, FieldComponent, FieldOwner, ImportedTypes};
use super::importer::LdtkImporter;
use super::layers::{LayerInstance, LevelLayers};
use super::project::LdtkLevel;
use crate::common::color::ImportColor;
use crate::common::json::{JsonExt, vec2};
use crate::common::names::UniqueNames;
use crate::common::output::MadeName;
use crate::error::ImportResult;

/// `data` is the component for the fields of levels, if the project defines any.
pub(super) fn convert(
    level: &LdtkLevel,
    types: &ImportedTypes,
    data: Option<&FieldComponent>,
    importer: &mut LdtkImporter<'_>,
) -> ImportResult<()> {
    let size = level.json.numbers(["pxWid", "pxHei"]).map(|side| side.max(1.0));
    let mut ids = UniqueNames::default();
    let [_, data_id, background_id] = ["game", "level", "background_image"].map(|reserved| ids.claim(reserved));
    let mut items = Vec::new();
    if let Some(data) = data {
        let cell_size = level.json["layerInstances"][0].number_or("__gridSize", 16.0);
        let owner = FieldOwner { json: &level.json, id: None, level, cell_size, origin: [0.0; 2] };
        let values = data.values(&owner, importer)?;
        items.push(json!({ "id": data_id, "components": { &data.name: values } }));
    }
    if let Some(file) = level.json["bgRelPath"].as_str() {
        let LdtkImporter { project, backgrounds, import, .. } = importer;
        items.push(backgrounds.entity(&background_id, file, &level.json, size, project, import)?);
    }
    let layers = LevelLayers::new(&level.json, &mut ids, importer)?;
    let bottom_up = level.json.list("layerInstances").iter().zip(&level.entity_ids).rev();
    for (draw_layer, (json, entity_ids)) in bottom_up.enumerate() {
        let layer =
            LayerInstance { json, definition: importer.project.definition("layers", &json["layerDefUid"]), draw_layer };
        for (index, entity) in layers.convert(&layer, &mut ids, importer)?.into_iter().enumerate() {
            let identity = format!("{} layer {} part {index}", level.identity(), json["layerDefUid"]);
            importer.import.identify(identity, MadeName::Layer(level.world.clone(), entity.text("id").into()));
            items.push(entity);
        }
        items.extend(entities::convert(&layer, entity_ids, level, types, importer)?);
    }
    let mut world = json!({ "map": { "name": level.map, "position": vec2(level.position), "size": vec2(size) } });
    if let Some(color) = level.json["__bgColor"].as_str() {
        world["systems"] = json!({ "draw": { "background": ImportColor::parse_rgb(color).to_json() } });
    }
    world["entities"] = Json::Array(items);
    importer.import.insert_json("worlds", &level.world, world);
    let path = format!("worlds/{}.json", level.world);
    if let Some(iid) = level.json["iid"].as_str() {
        importer.import.set_origin(&path, &importer.project.file, iid.into());
    }
    importer.import.identify(level.identity(), MadeName::File(path));
    importer.import.count("worlds", 1);
    Ok(())
}
