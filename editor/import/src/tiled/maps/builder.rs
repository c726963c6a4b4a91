//! Collects the entities of one map. `layer`, `tile_layer`, `object` and `tile_object` add the methods that make them.

use std::collections::HashMap;
use std::path::Path;

use serde_json::{Value as Json, json};

use super::grid::MapGrid;
use super::template::TemplateCache;
use crate::common::files::file_stem;
use crate::common::json::JsonExt;
use crate::common::math::Point;
use crate::common::names::UniqueNames;
use crate::error::ImportResult;
use crate::tiled::properties::{ClassTable, PropertyOwner};
use crate::tiled::source::TiledAttributes;
use crate::tiled::tilesets::{TiledAssets, TilesetList};

/// The state of one map's conversion.
pub(super) struct WorldBuilder<'a, 'b> {
    pub assets: &'a mut TiledAssets<'b>,
    pub classes: &'a mut ClassTable,
    pub templates: &'a mut TemplateCache,
    pub file: &'a Path,
    pub map: &'a Json,
    pub grid: MapGrid<'a>,
    pub tilesets: TilesetList,
    pub ids: UniqueNames,
    /// The entity id of each object. All are known from the start, since a property may refer to a later object.
    pub object_ids: HashMap<u32, String>,
    pub entities: Vec<Json>,
    /// The `layer` field for the sprites and tilemaps of the current Tiled layer.
    pub draw_layer: usize,
}

/// The components that show an object or cover its area.
pub(super) struct ObjectContent {
    /// The offset from the object's position to the entity's, before the object's rotation.
    pub center: Point,
    pub components: Json,
}

impl WorldBuilder<'_, '_> {
    /// Adds an entity, with the type and the properties of `owner`.
    pub fn add(&mut self, mut entity: Json, owner: PropertyOwner<'_>) -> ImportResult<()> {
        let budget = &mut self.assets.budget.values;
        budget.spend(1)?;
        self.classes.apply(&mut entity, owner, &self.object_ids, budget, self.assets.import)?;
        // The file reads best with the components last, after the type.
        if let Some(fields) = entity.as_object_mut()
            && let Some((key, components)) = fields.shift_remove_entry("components")
        {
            fields.insert(key, components);
        }
        self.entities.push(entity);
        Ok(())
    }

    pub fn note(&mut self, text: &str) {
        self.assets.import.note(format!("Map `{}`: {text}", file_stem(self.file)));
    }
}

/// The entity id for an object's id in Tiled. It cannot clash with a layer's id, which has no hyphen.
pub(super) fn object_id(number: u32) -> String {
    format!("object-{number}")
}

/// The entity ids of all objects in a map, a group or a layer.
pub(super) fn object_ids(parent: &Json) -> HashMap<u32, String> {
    let numbers = parent.list("objects").iter().map(|object| object.uint("id")).filter(|number| *number != 0);
    numbers.map(|number| (number, object_id(number))).chain(parent.list("layers").iter().flat_map(object_ids)).collect()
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
