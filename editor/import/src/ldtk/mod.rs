//! LDtk projects, from 0.9 to 1.5. Each level becomes a world, and each entity definition a type.
//! Rules are not run: the tiles that LDtk's auto layers last made are in its files, and come in as plain tiles.

mod entities;
mod fields;
mod int_grid;
mod json;
mod layers;
mod levels;
mod looks;
mod pictures;
mod planes;
mod project;
#[cfg(test)]
mod tests;

use std::path::Path;

use serde_json::Value as Json;

use crate::output::read_json;
use crate::{Content, Import};
use json::{Lookup, Names};
use pictures::Pictures;
use project::Project;

pub(crate) fn read(path: &Path, import: &mut Import) -> Result<(), String> {
    let json = read_json(path)?;
    convert(path, json, import).map_err(|cause| format!("{}: {cause}", path.display()))
}

fn convert(path: &Path, json: Json, import: &mut Import) -> Result<(), String> {
    let project = Project::load(path, json, import)?;
    let pictures = Pictures::new(&project);
    let mut converter = Converter { project: &project, import, pictures, component_names: Names::default() };
    ["worlds", "tiles", "objects"].into_iter().for_each(|what| converter.import.count(what, 0));
    for tileset in project.defs.list("tilesets").iter().filter(|tileset| tileset["relPath"].is_string()) {
        converter.pictures.tileset(tileset, converter.import)?;
    }
    let types = entities::define_types(&mut converter)?;
    let level_fields = project.defs.list("levelFields");
    let level_data = fields::Component::define(&format!("{} level", project.name), level_fields, &mut converter);
    for level in &project.levels {
        levels::convert(level, &types, level_data.as_ref(), &mut converter)
            .map_err(|cause| format!("level `{}`: {cause}", level.json.text("identifier")))?;
    }
    import.world = project.levels.first().map(|level| level.world.clone());
    Ok(())
}

/// What every step of the conversion reads and adds to.
struct Converter<'a> {
    project: &'a Project,
    import: &'a mut Import,
    pictures: Pictures<'a>,
    component_names: Names,
}

impl Converter<'_> {
    /// Adds a file whose name is known to be free, since other files have to spell it exactly.
    fn write(&mut self, folder: &'static str, name: &str, json: Json) {
        self.import.files.insert(format!("{folder}/{name}.json"), Content::Json(json));
    }
}
