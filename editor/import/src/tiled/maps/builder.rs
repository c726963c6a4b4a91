//! Collects the entities of one map. `layer`, `tile_layer`, `object` and `tile_object` add the methods that make them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::grid::MapGrid;
use super::ids::EntityIds;
use super::template::TemplateCache;
use crate::common::json::JsonExt;
use crate::common::math::Point;
use crate::error::ImportResult;
use crate::tiled::notes::{file_place, note_at, part_place};
use crate::tiled::properties::PropertyOwner;
use crate::tiled::tilesets::{TiledAssets, TilesetList};

/// The state of one map's conversion.
pub(super) struct WorldBuilder<'a, 'b> {
    pub assets: &'a mut TiledAssets<'b>,
    pub templates: &'a mut TemplateCache,
    pub file: &'a Path,
    pub map: &'a Json,
    pub grid: MapGrid<'a>,
    pub tilesets: TilesetList,
    pub ids: EntityIds,
    pub entities: Vec<MapEntity>,
    /// The `layer` field for the sprites and tilemaps of the current Tiled layer.
    pub draw_layer: usize,
}

/// A map's world, before its entities get what depends on the other maps: their types, properties and doors.
pub(super) struct ConvertedMap {
    pub file: PathBuf,
    /// The world's name.
    pub name: String,
    /// The world's file, but for its entities.
    pub settings: Json,
    pub cell_size: Point,
    pub entities: Vec<MapEntity>,
    /// The entity of each object, by its id in Tiled.
    pub object_ids: HashMap<u32, String>,
}

pub(super) struct MapEntity {
    pub json: Json,
    pub owner: PropertyOwner,
}

/// The components that show an object or cover its area.
pub(super) struct ObjectContent {
    /// The offset from the object's position to the entity's, before the object's rotation.
    pub center: Point,
    pub components: Json,
}

impl WorldBuilder<'_, '_> {
    /// Adds the entity of `source`, which is of the `kind` `map`, `layer` or `object`.
    pub fn add(
        &mut self,
        json: Json,
        kind: &'static str,
        source: &Json,
        class: &str,
        properties: Vec<Json>,
    ) -> ImportResult<()> {
        self.assets.budget.values.spend(1)?;
        let place = part_place(&file_place(self.file), kind, source);
        self.entities.push(MapEntity { json, owner: PropertyOwner { kind, class: class.into(), properties, place } });
        Ok(())
    }

    /// Adds a note on `source`, which is of the `kind` `layer` or `object`.
    pub fn note(&mut self, kind: &str, source: &Json, text: &str) {
        note_at(&part_place(&file_place(self.file), kind, source), text, self.assets.import);
    }

    pub fn note_on_map(&mut self, text: &str) {
        self.assets.import.note(format!("{}: {text}", file_place(self.file)));
    }
}

/// An entity with no components, and with the name that `source` has in Tiled.
pub(super) fn new_entity(id: &str, source: &Json, parent: Option<&str>) -> Json {
    let mut entity = json!({ "id": id });
    if !["", id].contains(&source.text("name")) {
        entity["name"] = source["name"].clone();
    }
    if let Some(parent) = parent {
        entity["parent"] = parent.into();
    }
    entity
}
