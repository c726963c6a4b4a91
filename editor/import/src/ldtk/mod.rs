//! Imports LDtk projects, from 0.9 to 1.5. Each level becomes a world, and each entity definition a type.

mod background;
mod entities;
mod ids;
mod images;
mod importer;
mod int_grid;
mod layers;
mod levels;
mod overrides;
mod project;
mod rules;
#[cfg(test)]
mod tests;
mod tileset;

use std::path::Path;

use serde_json::Value as Json;

use crate::common::files::read_json;
use crate::common::json::JsonExt;
use crate::common::output::Import;
use crate::error::{ImportContext, ImportResult, WithContext};
use entities::FieldComponent;
use importer::LdtkImporter;
use project::LdtkProject;

pub(crate) fn read(path: &Path, import: &mut Import) -> ImportResult<()> {
    let json = read_json(path)?;
    convert(path, json, import).in_file(path)
}

fn convert(path: &Path, json: Json, import: &mut Import) -> ImportResult<()> {
    let project = LdtkProject::load(path, json, import)?;
    for unit in ["worlds", "tiles", "objects"] {
        import.count(unit, 0);
    }
    let mut importer = LdtkImporter::new(&project, import);
    for tileset in project.defs.list("tilesets") {
        importer.tileset(&tileset["uid"])?;
    }
    let types = entities::define_types(&mut importer)?;
    let level_fields = project.defs.list("levelFields");
    let level_data = FieldComponent::define(&format!("{} level", project.name), "level", level_fields, &mut importer);
    for level in &project.levels {
        levels::convert(level, &types, level_data.as_ref(), &mut importer)
            .with_context(|| ImportContext::Level(level.json.text("identifier").into()))?;
    }
    import.world = project.levels.first().map(|level| level.world.clone());
    Ok(())
}
