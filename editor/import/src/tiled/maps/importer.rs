//! Converts a map, or each map of a `.world` file, to a world.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::builder::{WorldBuilder, object_ids};
use super::grid::MapGrid;
use super::style::LayerStyle;
use super::template::TemplateCache;
use super::world_file;
use crate::common::color::ImportColor;
use crate::common::files::file_stem;
use crate::common::json::{JsonExt, vec2};
use crate::common::math::Point;
use crate::common::names::UniqueNames;
use crate::common::output::{Import, ImportedFile};
use crate::error::{ImportResult, WithContext};
use crate::tiled::properties::{ClassTable, PropertyOwner, properties_of};
use crate::tiled::source::{self, TiledAttributes};
use crate::tiled::tilesets::TiledAssets;

/// What all the maps of one import share.
pub struct TiledImporter<'a> {
    pub assets: TiledAssets<'a>,
    classes: ClassTable,
    templates: TemplateCache,
}

/// Where a map lies among the other maps of a `.world` file.
pub struct WorldPlacement<'a> {
    /// The name of the `.world` file, which becomes the name of the world map.
    name: &'a str,
    position: Point,
}

impl<'a> TiledImporter<'a> {
    pub fn new(file: &Path, import: &'a mut Import) -> Self {
        let classes = ClassTable::new(file, import);
        Self { assets: TiledAssets::new(import), classes, templates: TemplateCache::default() }
    }

    pub fn import_world(&mut self, file: &Path, world: &Json) -> ImportResult<()> {
        let name = &file_stem(file);
        for (path, position) in world_file::existing_maps(file, world, self.assets.import)? {
            self.import_map(&path, &source::load(&path)?, Some(WorldPlacement { name, position }))?;
        }
        Ok(())
    }

    pub fn import_map(&mut self, file: &Path, map: &Json, placement: Option<WorldPlacement<'_>>) -> ImportResult<()> {
        let world = self.convert_map(file, map, placement).in_file(file)?;
        let import = &mut *self.assets.import;
        let path = import.add("worlds", &file_stem(file), ".json", ImportedFile::Json(world));
        import.world.get_or_insert(file_stem(path));
        import.count("worlds", 1);
        Ok(())
    }

    /// Writes the types and components, which depend on all the maps.
    pub fn finish(self) {
        self.classes.write(self.assets.import);
    }

    fn convert_map(&mut self, file: &Path, map: &Json, placement: Option<WorldPlacement<'_>>) -> ImportResult<Json> {
        let grid = MapGrid::of(map)?;
        // A map outside any `.world` gets a world map of its own, which records its size.
        let own_name = file_stem(file);
        let WorldPlacement { name, position } =
            placement.unwrap_or(WorldPlacement { name: &own_name, position: [0.0; 2] });
        let mut world = json!({});
        if name != own_name || !map.flag("infinite", false) {
            world["map"] = json!({ "name": name, "position": vec2(position), "size": vec2(grid.size()) });
        }
        if let Some(color) = ImportColor::parse_argb(map.text("backgroundcolor")) {
            world["systems"] = json!({ "draw": { "background": color.to_json() } });
        }
        let tilesets = self.assets.tileset_list(file, map.list("tilesets"))?;
        let builder = WorldBuilder {
            assets: &mut self.assets,
            classes: &mut self.classes,
            templates: &mut self.templates,
            file,
            map,
            grid,
            tilesets,
            ids: UniqueNames::default(),
            object_ids: object_ids(map),
            entities: Vec::new(),
            draw_layer: 0,
        };
        world["entities"] = build_entities(builder)?.into();
        Ok(world)
    }
}

fn build_entities(mut builder: WorldBuilder<'_, '_>) -> ImportResult<Vec<Json>> {
    let map = builder.map;
    if map.text("orientation") == "oblique" {
        builder.note("its skew is left out");
    }
    // The engine reserves this id.
    builder.ids.claim("game");
    let class = map.text("class");
    let properties = &properties_of(map);
    if !class.is_empty() || !properties.is_empty() {
        let entity = json!({ "id": builder.ids.claim("map") });
        builder.add(entity, PropertyOwner { kind: "map", class, properties })?;
    }
    builder.add_layers(map, None, LayerStyle::ROOT)?;
    Ok(builder.entities)
}
