//! Converts the layers of a level to entities. An IntGrid's values and its tiles by rule are an entity each.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::{Value as Json, json};
use weft_data::schema::Cells;

use super::instance::LayerInstance;
use super::{by_rule, tilemaps};
use crate::common::json::JsonExt;
use crate::common::names::{UniqueNames, id_name};
use crate::error::{ImportResult, WithContext};
use crate::ldtk::importer::LdtkImporter;
use crate::ldtk::int_grid::IntGridValues;

/// What the layers of one level know of each other.
pub(in crate::ldtk) struct LevelLayers<'a> {
    level: &'a Json,
    /// Each layer by the `uid` of its definition.
    layers: BTreeMap<Option<i64>, KnownLayer<'a>>,
}

struct KnownLayer<'a> {
    id: String,
    json: &'a Json,
    /// Of an IntGrid.
    painted: Option<(Rc<IntGridValues>, Cells)>,
}

impl<'a> LevelLayers<'a> {
    /// Names the layers and reads the IntGrids first, since rules may look at a layer above their own.
    pub fn new(level: &'a Json, ids: &mut UniqueNames, importer: &mut LdtkImporter<'_>) -> ImportResult<Self> {
        let mut oldest_first =
            Vec::from_iter(level.list("layerInstances").iter().filter(|it| it["__type"] != "Entities"));
        oldest_first.sort_by_key(|json| json["layerDefUid"].as_i64());
        let mut layers = BTreeMap::new();
        for json in oldest_first {
            let layer = LayerInstance {
                json,
                definition: importer.project.definition("layers", &json["layerDefUid"]),
                draw_layer: 0,
            };
            let mut painted = None;
            if json["__type"] == "IntGrid" {
                let values = importer.int_grid(layer.definition, layer.cell_size() as u32)?;
                let cells = values.cells(json, importer.import);
                importer.import.count("IntGrid cells", cells.iter().count());
                painted = Some((values, cells));
            }
            let known = || KnownLayer { id: ids.claim(&id_name(layer.name())), json, painted };
            layers.entry(json["layerDefUid"].as_i64()).or_insert_with(known);
        }
        Ok(Self { level, layers })
    }

    /// The entities for a layer's values and tiles, from the bottom up.
    pub fn convert(
        &self,
        layer: &LayerInstance<'_>,
        ids: &mut UniqueNames,
        importer: &mut LdtkImporter<'_>,
    ) -> ImportResult<Vec<Json>> {
        if layer.json["__type"] == "Entities" {
            return Ok(Vec::new());
        }
        let size = self.level.numbers(["pxWid", "pxHei"]).map(|side| side.max(1.0));
        let known = self.layers.get(&layer.json["layerDefUid"].as_i64()).filter(|it| std::ptr::eq(it.json, layer.json));
        let mut id = known.map_or_else(|| ids.claim(&id_name(layer.name())), |known| known.id.clone());
        let mut entities = Vec::new();
        if let Some((values, cells)) = known.and_then(|known| known.painted.as_ref()) {
            // As in LDtk, an IntGrid with a tileset shows only its tiles.
            let mut components = layer.placement([0.0; 2], size);
            components["tilemap"] = layer.tilemap(&values.path, 1.0, !layer.has_tileset(), cells);
            entities.push(json!({ "id": id, "components": tilemaps::without_defaults(&components) }));
            id = ids.claim(&format!("{id}_tiles"));
        }
        let Some(tileset) = importer.tileset(&layer.json["__tilesetDefUid"])? else {
            if !layer.json.list("autoLayerTiles").is_empty() || !layer.json.list("gridTiles").is_empty() {
                importer.import.note(format!("layer `{}`: its tiles have no tileset, and are left out", layer.name()));
            }
            return Ok(entities);
        };
        let stored = tilemaps::stored_tiles(layer, &tileset, importer.import);
        let auto_tiles = match self.inputs_of(layer, importer) {
            Some(inputs) => by_rule::auto_tiles(layer, &inputs, &tileset, &stored, importer)?,
            None => None,
        };
        let plain = if auto_tiles.is_some() { &[] } else { &stored[..] };
        let mut planes = tilemaps::entities(layer, &id, size, &tileset, plain, ids).in_layer(layer.name())?;
        if let Some(component) = auto_tiles {
            planes[0]["components"]["auto_tiles"] = component;
        }
        entities.extend(planes);
        Ok(entities)
    }

    /// What the rules of a layer look at. `None` if it is no auto layer, or its IntGrid is gone.
    fn inputs_of(&self, layer: &LayerInstance<'_>, importer: &LdtkImporter<'_>) -> Option<by_rule::RuleInputs<'_>> {
        let source_key = if layer.json["__type"] == "IntGrid" { "uid" } else { "autoSourceLayerDefUid" };
        let find = |key: &str| self.layers.get(&Some(layer.definition[key].as_i64()?));
        let source = find(source_key).filter(|_| layer.json["__type"] != "Tiles")?;
        let (values, cells) = source.painted.as_ref()?;
        let is_an_entity = |mask: &&KnownLayer<'_>| {
            mask.json["__type"] == "Tiles"
                && importer.project.definition("tilesets", &mask.json["__tilesetDefUid"]).has("relPath")
        };
        let mask = find("autoTilesKilledByOtherLayerUid").filter(is_an_entity);
        Some(by_rule::RuleInputs {
            level: self.level,
            source: (&source.id, source.json),
            values,
            cells,
            mask: mask.map(|mask| (&*mask.id, mask.json)),
        })
    }
}
