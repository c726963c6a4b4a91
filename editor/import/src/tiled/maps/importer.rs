//! Converts a map, or each map of a `.world` file, to a world.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::builder::{ConvertedMap, MapEntity, WorldBuilder};
use super::doors::add_doors;
use super::grid::MapGrid;
use super::ids::{EntityIds, MAP_ID};
use super::style::LayerStyle;
use super::template::TemplateCache;
use super::world_file::{self, WorldMember};
use crate::common::files::{canonical, file_stem};
use crate::common::inputs::track_failure;
use crate::common::json::{JsonExt, vec2};
use crate::common::names::file_name;
use crate::common::output::{Import, ImportedFile};
use crate::error::{ImportResult, TiledError, WithContext};
use crate::tiled::properties::{ClassTable, CustomTypes, properties_of};
use crate::tiled::source::{self, MAX_COORDINATE, TiledAttributes, as_color};
use crate::tiled::tilesets::TiledAssets;

/// The counts of what a map holds, as opposed to the files that it needs.
const MAP_COUNTS: [&str; 3] = ["layers", "objects", "tiles"];

pub fn import_map(file: &Path, map: &Json, import: &mut Import) -> ImportResult<()> {
    let mut importer = TiledImporter::new([file], import);
    let name = file_stem(file);
    // A map outside any `.world` gets a world map of its own, which records its size.
    let world_map = Some(name.as_str()).filter(|_| !map.flag("infinite", false));
    let member = WorldMember { file: file.into(), name: file_name(&name), position: [0.0; 2] };
    importer.add_map(&member, map, world_map).in_file(file)?;
    importer.finish(file)
}

/// A map that is missing or damaged is a note, as Tiled shows the rest of such a world.
pub fn import_world(file: &Path, world: &Json, import: &mut Import) -> ImportResult<()> {
    if !properties_of(world).is_empty() {
        import.note(format!("{}: the properties of the world itself are left out", file.display()));
    }
    import.count("worlds", 0);
    let members = world_file::members(file, world, import);
    let first_map = members.first().map(|member| member.file.as_path());
    let mut importer = TiledImporter::new([file].into_iter().chain(first_map), import);
    for member in &members {
        let counts = &importer.assets.import.counts;
        let counts_before = MAP_COUNTS.map(|unit| (unit, counts.get(unit).copied().unwrap_or(0)));
        match importer.add_member(member, &file_stem(file)) {
            Ok(()) => {}
            Err(error) if error.is_limit() => return Err(error),
            Err(error) => {
                importer.assets.import.counts.extend(counts_before);
                importer.assets.import.note(format!("{error}; that map is left out"));
                track_failure(&member.file, error);
            }
        }
    }
    importer.finish(file)
}

/// What all the maps of one import share.
struct TiledImporter<'a> {
    assets: TiledAssets<'a>,
    templates: TemplateCache,
    maps: Vec<ConvertedMap>,
}

impl<'a> TiledImporter<'a> {
    /// An importer with the custom types of the first of `files` that is in a Tiled project.
    fn new<'f>(files: impl IntoIterator<Item = &'f Path>, import: &'a mut Import) -> Self {
        let custom_types = CustomTypes::find(files, import);
        Self { assets: TiledAssets::new(import, custom_types), templates: TemplateCache::default(), maps: Vec::new() }
    }

    fn add_member(&mut self, member: &WorldMember, world_map: &str) -> ImportResult<()> {
        let map = source::load(&member.file, self.assets.import)?;
        if !map.has("layers") && map.text("type") != "map" {
            return Err(TiledError::NotATileset(member.file.clone()).into());
        }
        self.add_map(member, &map, Some(world_map)).in_file(&member.file)
    }

    /// Converts a map. `world_map` names the map of worlds that it lies on.
    fn add_map(&mut self, member: &WorldMember, map: &Json, world_map: Option<&str>) -> ImportResult<()> {
        let WorldMember { file, name, position } = member;
        let grid = MapGrid::of(map)?;
        let mut settings = json!({});
        if let Some(name) = world_map {
            settings["map"] = json!({ "name": name, "position": vec2(*position) });
            // With no size, a world covers what it shows.
            if grid.size().iter().all(|side| (1.0..=MAX_COORDINATE).contains(side)) {
                settings["map"]["size"] = vec2(grid.size());
            }
        }
        if let Some(color) = as_color(&map["backgroundcolor"]) {
            settings["systems"] = json!({ "draw": { "background": color.to_json() } });
        }
        let tilesets = self.assets.tileset_list(file, map.list("tilesets"))?;
        let mut builder = WorldBuilder {
            assets: &mut self.assets,
            templates: &mut self.templates,
            file,
            map,
            grid,
            tilesets,
            ids: EntityIds::of(map),
            entities: Vec::new(),
            draw_layer: 0,
        };
        if map.text("orientation") == "oblique" {
            builder.note_on_map("its skew is left out");
        }
        let (class, properties) = (map.text("class"), properties_of(map));
        if !class.is_empty() || !properties.is_empty() {
            builder.add(json!({ "id": MAP_ID }), "map", &Json::Null, class, properties)?;
        }
        builder.add_layers(map, None, LayerStyle::ROOT)?;
        let WorldBuilder { grid, ids, entities, .. } = builder;
        self.maps.push(ConvertedMap {
            file: canonical(file),
            name: name.clone(),
            settings,
            cell_size: grid.cell_size,
            entities,
            object_ids: ids.objects,
        });
        Ok(())
    }

    /// Adds what depends on all the maps of the imported `file`, and writes the worlds.
    fn finish(self, file: &Path) -> ImportResult<()> {
        let Self { assets: TiledAssets { import, mut budget, custom_types, .. }, mut maps, .. } = self;
        let mut classes = ClassTable::new(file, &custom_types);
        for map in &maps {
            for entity in &map.entities {
                classes.collect(&entity.owner).in_file(&map.file)?;
            }
        }
        classes.name_all(import);
        add_doors(&mut maps, &custom_types, import);
        let line_component = ClassTable::line_component(import);
        let has_lines =
            maps.iter().flat_map(|map| &map.entities).any(|entity| entity.json["components"].has(&line_component));
        for ConvertedMap { file, name, settings: mut world, entities, object_ids, .. } in maps {
            let mut finished = Vec::new();
            for MapEntity { mut json, owner } in entities {
                classes.apply(&mut json, &owner, &object_ids, &mut budget.values, import).in_file(&file)?;
                finished.push(with_components_last(json));
            }
            world["entities"] = finished.into();
            let path = import.add("worlds", &name, ".json", ImportedFile::Json(world));
            import.set_origin(&path, &file, String::new());
            import.world.get_or_insert(file_stem(path));
            import.count("worlds", 1);
        }
        classes.write(has_lines, import);
        Ok(())
    }
}

/// The file reads best with the components after the type.
fn with_components_last(mut entity: Json) -> Json {
    if let Some(fields) = entity.as_object_mut()
        && let Some((key, components)) = fields.shift_remove_entry("components")
    {
        fields.insert(key, components);
    }
    entity
}
