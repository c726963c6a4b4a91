//! Loads a project and positions and names all its levels and entities first, so that forward references resolve.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use crate::common::files::{canonical, file_stem, read_json, resolve_path};
use crate::common::json::JsonExt;
use crate::common::math::{Point, per_axis};
use crate::common::names::{UniqueNames, file_name, folder_name, id_name};
use crate::common::output::Import;
use crate::error::{ImportResult, LdtkError};

/// The space between the levels of a linear layout, for which LDtk stores no positions.
const LINEAR_GAP_PX: f64 = 32.0;

pub(super) struct LdtkProject {
    /// The name of the folders that hold the project's worlds, types and assets.
    pub name: String,
    pub defs: Json,
    pub levels: Vec<LdtkLevel>,
    file: PathBuf,
    /// The level's index and the id of each entity, by its `iid`.
    targets: BTreeMap<String, (usize, String)>,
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
        let mut names = UniqueNames::default();
        let mut files = BTreeSet::new();
        for mut world in worlds {
            let levels = take_list(&mut world, "levels").into_iter().map(|level| project.load_level(level, &mut files));
            let levels = levels.collect::<Result<_, _>>()?;
            let map = if has_several {
                format!("{}/{}", project.name, folder_name(world.text("identifier")))
            } else {
                project.name.clone()
            };
            project.add_levels(levels, &map, world.text("worldLayout"), &mut names);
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

    /// The level and the id of the entity that the value of a field refers to.
    pub fn target(&self, reference: &Json) -> Option<(&LdtkLevel, &str)> {
        let (level, id) = self.targets.get(reference.text("entityIid"))?;
        Some((self.levels.get(*level)?, id))
    }

    /// Reads a level from its external file, if it has one. `files` holds the external files that were read before.
    fn load_level(&self, level: Json, files: &mut BTreeSet<PathBuf>) -> ImportResult<Json> {
        let path = match level["externalRelPath"].as_str() {
            Some(relative) if !level.has("layerInstances") => self.path(relative),
            _ => return Ok(level),
        };
        if !files.insert(canonical(&path)) {
            return Err(LdtkError::SharedLevelFile(path).into());
        }
        let level = read_json(&path)?;
        if level["layerInstances"].is_array() { Ok(level) } else { Err(LdtkError::NotALevel(path).into()) }
    }

    fn add_levels(&mut self, levels: Vec<Json>, map: &str, layout: &str, names: &mut UniqueNames) {
        let linear_axis = ["LinearHorizontal", "LinearVertical"].iter().position(|linear| *linear == layout);
        let mut next = [0.0; 2];
        for json in levels {
            let stored = ["worldX", "worldY"].map(|key| json[key].as_i64().unwrap_or(0) as f64);
            let position = if linear_axis.is_some() { next } else { stored };
            let size = json.numbers(["pxWid", "pxHei"]);
            next =
                per_axis(|axis| if linear_axis == Some(axis) { next[axis] + size[axis] + LINEAR_GAP_PX } else { 0.0 });
            let world = names.claim(&format!("{map}/{}", file_name(json.text("identifier"))));
            // Levels at different depths overlap, so each depth is a map of its own.
            let map = match json["worldDepth"].as_i64().unwrap_or(0) {
                0 => map.to_owned(),
                depth => format!("{map} depth {depth}"),
            };
            let mut ids = UniqueNames::default();
            let entity_ids = json.list("layerInstances").iter().map(|layer| self.assign_entity_ids(layer, &mut ids));
            let entity_ids = entity_ids.collect();
            self.levels.push(LdtkLevel { json, world, map, position, entity_ids });
        }
    }

    /// An id includes the start of the entity's `iid`, so it survives edits to the level.
    /// LDtk before 1.0 has no `iid`, so there the id includes the entity's position.
    fn assign_entity_ids(&mut self, layer: &Json, ids: &mut UniqueNames) -> Vec<String> {
        let name = |entity: &Json| {
            let iid = entity.text("iid");
            let suffix: String = iid.chars().filter(char::is_ascii_alphanumeric).take(8).collect();
            let [x, y] = entity.array("px").map(|pixel| pixel as i64);
            let suffix = if suffix.is_empty() { format!("{x}-{y}") } else { suffix };
            let id = ids.claim(&format!("{}-{suffix}", id_name(entity.text("__identifier"))));
            if !iid.is_empty() {
                self.targets.insert(iid.to_owned(), (self.levels.len(), id.clone()));
            }
            id
        };
        layer.list("entityInstances").iter().map(name).collect()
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
