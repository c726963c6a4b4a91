//! Loads a project and positions and names all its levels and entities first, so that forward references resolve.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::ids::{claim_by_age, entity_ids};
use crate::common::files::{canonical, file_stem, read_json, resolve_path};
use crate::common::json::JsonExt;
use crate::common::math::{Point, per_axis};
use crate::common::names::{file_name, folder_name};
use crate::common::output::Import;
use crate::error::{ImportResult, LdtkError, ReadFileError};

/// The space between the levels of a linear layout, for which LDtk stores no positions.
const LINEAR_GAP_PX: f64 = 32.0;

pub(super) struct LdtkProject {
    /// The name of the folders that hold the project's worlds, types and assets.
    pub name: String,
    pub defs: Json,
    pub levels: Vec<LdtkLevel>,
    pub file: PathBuf,
    /// Where each entity is, by its `iid`: the indices of its level, of its layer there, and of itself in that.
    targets: BTreeMap<String, [usize; 3]>,
}

/// The entity that a reference leads to.
pub(super) struct ReferenceTarget<'a> {
    pub level: &'a LdtkLevel,
    pub id: &'a str,
    pub json: &'a Json,
}

pub(super) struct LdtkLevel {
    pub json: Json,
    /// The name of the world that the level becomes.
    pub world: String,
    /// The name of the world map that the level lies on.
    pub map: String,
    pub position: Point,
    /// For each layer, the id of each entity.
    pub entity_ids: Vec<Vec<String>>,
}

impl LdtkLevel {
    pub fn name(&self) -> &str {
        self.json.text("identifier")
    }

    /// What it is known by under any name. LDtk before 1.0 has no `iid`.
    pub fn identity(&self) -> String {
        format!("level {}", self.json["iid"].as_str().map_or_else(|| self.json["uid"].to_string(), Into::into))
    }

    pub fn entities(&self) -> impl Iterator<Item = &Json> {
        self.json.list("layerInstances").iter().flat_map(|layer| layer.list("entityInstances"))
    }
}

impl LdtkProject {
    pub fn load(path: &Path, mut json: Json, import: &mut Import) -> ImportResult<Self> {
        check_version(&json, import)?;
        let mut project = Self {
            name: folder_name(&file_stem(path)),
            defs: json["defs"].take(),
            levels: Vec::new(),
            file: path.to_owned(),
            targets: BTreeMap::new(),
        };
        // A project with one world keeps that world's keys at its root.
        let mut worlds = take_list(&mut json, "worlds");
        let has_several = worlds.len() > 1;
        worlds.insert(0, json);
        let mut files = BTreeSet::new();
        for mut world in worlds {
            let levels =
                take_list(&mut world, "levels").into_iter().map(|level| project.load_level(level, &mut files, import));
            let levels = levels.collect::<Result<_, _>>()?;
            let map = if has_several {
                format!("{}/{}", project.name, folder_name(world.text("identifier")))
            } else {
                project.name.clone()
            };
            project.add_levels(levels, &map, world.text("worldLayout"), import);
        }
        let names = claim_by_age(project.levels.iter().map(|level| (&level.json, level.world.clone())));
        for (level, name) in project.levels.iter_mut().zip(names) {
            level.world = name;
        }
        Ok(project)
    }

    /// Resolves a path that is relative to the project.
    pub fn path(&self, relative: &str) -> PathBuf {
        resolve_path(&self.file, relative)
    }

    /// The definition with this `uid` in the list `kind`, such as `layers`, or `null`.
    pub fn definition(&self, kind: &str, uid: &Json) -> &Json {
        self.defs.list(kind).iter().find(|definition| definition["uid"] == *uid).unwrap_or(&Json::Null)
    }

    /// The entity that the value of a field refers to.
    pub fn target(&self, reference: &Json) -> Option<ReferenceTarget<'_>> {
        let [level, layer, index] = *self.targets.get(reference.text("entityIid"))?;
        let level = &self.levels[level];
        let json = &level.json["layerInstances"][layer]["entityInstances"][index];
        Some(ReferenceTarget { level, id: &level.entity_ids[layer][index], json })
    }

    /// Reads a level from its external file, if it has one. `files` holds the external files that were read before.
    fn load_level(&self, level: Json, files: &mut BTreeSet<PathBuf>, import: &mut Import) -> ImportResult<Json> {
        let path = match level["externalRelPath"].as_str() {
            Some(relative) if !level.has("layerInstances") => self.path(relative),
            _ => return Ok(level),
        };
        if !files.insert(canonical(&path)) {
            return Err(LdtkError::SharedLevelFile(path).into());
        }
        match read_json(&path) {
            Ok(level) if level["layerInstances"].is_array() => Ok(level),
            Ok(_) => Err(LdtkError::NotALevel(path).into()),
            // The project's own file still has the level's place, size and fields.
            Err(ReadFileError::Io { source, .. }) if source.kind() == ErrorKind::NotFound => {
                let name = level.text("identifier");
                import.note(format!("level `{name}`: {} is missing, so the level has no layers", path.display()));
                Ok(level)
            }
            Err(error) => Err(error.into()),
        }
    }

    fn add_levels(&mut self, levels: Vec<Json>, map: &str, layout: &str, import: &mut Import) {
        let linear_axis = ["LinearHorizontal", "LinearVertical"].iter().position(|linear| *linear == layout);
        let mut next = [0.0; 2];
        for mut json in levels {
            let numbers = [("pxWid", 1.0), ("pxHei", 1.0), ("worldX", 0.0), ("worldY", 0.0), ("worldDepth", 0.0)];
            note_unreadable_numbers("level", &json, &numbers, import);
            self.drop_undefined_entities(&mut json, import);
            let stored = ["worldX", "worldY"].map(|key| json[key].as_f64().unwrap_or(0.0).round());
            let position = if linear_axis.is_some() { next } else { stored };
            let size = json.numbers(["pxWid", "pxHei"]);
            next =
                per_axis(|axis| if linear_axis == Some(axis) { next[axis] + size[axis] + LINEAR_GAP_PX } else { 0.0 });
            let world = format!("{map}/{}", file_name(json.text("identifier")));
            // Levels at different depths overlap, so each depth is a map of its own.
            let map = match json["worldDepth"].as_f64().unwrap_or(0.0) as i64 {
                0 => map.to_owned(),
                depth => format!("{map} depth {depth}"),
            };
            for (layer_index, layer) in json.list("layerInstances").iter().enumerate() {
                let entities = layer.list("entityInstances").iter().enumerate();
                for (index, entity) in entities.filter(|(_, entity)| !entity.text("iid").is_empty()) {
                    self.targets.insert(entity.text("iid").into(), [self.levels.len(), layer_index, index]);
                }
            }
            self.levels.push(LdtkLevel { entity_ids: entity_ids(&json), json, world, map, position });
        }
    }

    /// LDtk drops them too, as it opens the project. An external level can hold such entities for long.
    fn drop_undefined_entities(&self, level: &mut Json, import: &mut Import) {
        let name = level.text("identifier").to_owned();
        for layer in level.get_mut("layerInstances").and_then(Json::as_array_mut).into_iter().flatten() {
            let Some(entities) = layer.get_mut("entityInstances").and_then(Json::as_array_mut) else { continue };
            entities.retain(|entity| {
                let is_defined = !self.definition("entities", &entity["defUid"]).is_null();
                if !is_defined {
                    let entity = entity.text("__identifier");
                    import.note(format!("level `{name}`: the entity `{entity}` has no definition, and is left out"));
                }
                is_defined
            });
        }
    }
}

/// Notes each of the `keys` that `owner` has, but not as a number. Each key comes with the number that stands in.
pub(super) fn note_unreadable_numbers(kind: &str, owner: &Json, keys: &[(&str, f64)], import: &mut Import) {
    let name = owner.text("identifier");
    for (key, stand_in) in keys {
        if let Some(value) = owner.get(key).filter(|value| !value.is_number()) {
            import.note(format!("{kind} `{name}`: its `{key}` cannot be {value}, and is {stand_in} instead"));
        }
    }
}

fn check_version(json: &Json, import: &mut Import) -> ImportResult<()> {
    let version = match json["jsonVersion"].as_str() {
        Some(version) if json["defs"].is_object() => version,
        _ => return Err(LdtkError::NotAProject.into()),
    };
    let mut parts = version.split('.').map(|part| part.parse::<u32>().unwrap_or(0));
    match (parts.next().unwrap_or(0), parts.next().unwrap_or(0)) {
        (0, ..9) => return Err(LdtkError::OldVersion(version.into()).into()),
        (0, _) | (1, ..=5) => {}
        _ => import.note(format!("the project is from LDtk {version}; what is newer than 1.5 is left out")),
    }
    Ok(())
}

fn take_list(json: &mut Json, key: &str) -> Vec<Json> {
    json.get_mut(key).and_then(Json::as_array_mut).map(std::mem::take).unwrap_or_default()
}
