//! A map becomes a world.

use std::collections::HashMap;
use std::path::Path;

use serde_json::{Value as Json, json};

use super::budget::Cost;
use super::classes::Owner;
use super::grid::Grid;
use super::layer::Style;
use super::names::Names;
use super::source::{Color, Fields, Point, stem, vector};
use super::tileset::Palette;
use super::{Reader, properties};
use crate::Content;

/// Where a map lies among the others of a `.world` file.
pub(super) struct Place<'a> {
    pub name: &'a str,
    pub position: Point,
}

/// One map on its way in.
pub(super) struct MapReader<'a, 'b> {
    pub reader: &'a mut Reader<'b>,
    pub file: &'a Path,
    pub map: &'a Json,
    pub grid: Grid<'a>,
    pub palette: Palette,
    pub ids: Names,
    /// Known from the start, since a property may refer to a later object.
    objects: HashMap<u32, String>,
    entities: Vec<Json>,
    /// The drawing layer of the next layer.
    pub depth: usize,
}

impl Reader<'_> {
    pub fn map(&mut self, file: &Path, map: &Json, place: Option<Place<'_>>) -> Result<(), String> {
        let world = self.convert_map(file, map, place).map_err(|cause| format!("{}: {cause}", file.display()))?;
        let path = self.import.add("worlds", &stem(file), ".json", Content::Json(world));
        self.import.world.get_or_insert(stem(path.as_ref()));
        self.import.count("worlds", 1);
        Ok(())
    }

    fn convert_map(&mut self, file: &Path, map: &Json, place: Option<Place<'_>>) -> Result<Json, String> {
        let grid = Grid::of(map)?;
        // A map that is part of no `.world` lies alone on a map of its own name, which keeps its size.
        let own_name = stem(file);
        let Place { name, position } = place.unwrap_or(Place { name: &own_name, position: [0.0; 2] });
        let mut world = json!({});
        if name != own_name || !map.flag("infinite", false) {
            world["map"] = json!({ "name": name, "position": vector(position), "size": vector(grid.size()) });
        }
        if let Some(color) = Color::parse(map.text("backgroundcolor")) {
            world["systems"] = json!({ "draw": { "background": color.to_json() } });
        }
        let palette = self.palette(file, map.list("tilesets"))?;
        let (ids, entities, objects) = (Names::default(), Vec::new(), object_ids(map));
        let reader = MapReader { reader: self, file, map, grid, palette, ids, objects, entities, depth: 0 };
        world["entities"] = reader.into_entities()?.into();
        Ok(world)
    }
}

impl MapReader<'_, '_> {
    fn into_entities(mut self) -> Result<Vec<Json>, String> {
        if self.map.text("orientation") == "oblique" {
            self.note("its skew is left out");
        }
        self.ids.claim("game");
        let (class, properties) = (self.map.text("class"), &properties::of(self.map));
        if !class.is_empty() || !properties.is_empty() {
            let entity = json!({ "id": self.ids.claim("map") });
            self.add(entity, Owner { kind: "map", class, properties })?;
        }
        self.layers(self.map, None, Style::PLAIN)?;
        Ok(self.entities)
    }

    pub fn add(&mut self, mut entity: Json, owner: Owner<'_>) -> Result<(), String> {
        self.reader.budget.spend(Cost::Values, 1)?;
        self.reader.classify(&mut entity, owner, &self.objects)?;
        // A type reads best right after the id, and the components last.
        if let Some(fields) = entity.as_object_mut() {
            let components = fields.shift_remove_entry("components");
            fields.extend(components);
        }
        self.entities.push(entity);
        Ok(())
    }

    pub fn note(&mut self, text: &str) {
        self.reader.import.note(format!("Map `{}`: {text}", stem(self.file)));
    }
}

/// No layer's id has a hyphen, so none clashes with this.
pub(super) fn object_id(number: u32) -> String {
    format!("object-{number}")
}

fn object_ids(parent: &Json) -> HashMap<u32, String> {
    let numbers = parent.list("objects").iter().map(|object| object.natural("id")).filter(|number| *number != 0);
    numbers.map(|number| (number, object_id(number))).chain(parent.list("layers").iter().flat_map(object_ids)).collect()
}

/// An entity with the name that it has in Tiled.
pub(super) fn entity(id: &str, source: &Json, parent: Option<&str>) -> Json {
    let mut entity = json!({ "id": id });
    if !["", id].contains(&source.text("name")) {
        entity["name"] = source["name"].clone();
    }
    if let Some(parent) = parent {
        entity["parent"] = parent.into();
    }
    entity
}
