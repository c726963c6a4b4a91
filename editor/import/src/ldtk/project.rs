//! A project with all its levels read, placed and named, so that a reference can be followed before its target is converted.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::json::{Lookup, Names, per_axis};
use crate::Import;
use crate::output::{field_name, file_name, read_json};

/// The space between the levels of a linear layout, for which LDtk stores no positions.
const LINEAR_GAP: f64 = 32.0;

pub(super) struct Project {
    /// Of the folders that hold its worlds, types and assets.
    pub name: String,
    pub defs: Json,
    pub levels: Vec<Level>,
    folder: PathBuf,
    /// The level's index and the id of each entity, by its `iid`.
    targets: BTreeMap<String, (usize, String)>,
}

pub(super) struct Level {
    pub json: Json,
    /// The world that it becomes.
    pub world: String,
    pub map: String,
    pub position: [f64; 2],
    /// For each layer, the id of each entity.
    pub entity_ids: Vec<Vec<String>>,
}

impl Project {
    pub fn load(path: &Path, mut json: Json, import: &mut Import) -> Result<Self, String> {
        check_version(&json, import)?;
        let mut project = Self {
            name: file_name(&path.file_stem().unwrap_or_default().to_string_lossy()),
            defs: json["defs"].take(),
            levels: Vec::new(),
            folder: path.parent().unwrap_or(Path::new("")).to_owned(),
            targets: BTreeMap::new(),
        };
        // A project with one world keeps that world's keys at its root.
        let mut worlds = take_list(&mut json, "worlds");
        let has_several = worlds.len() > 1;
        worlds.insert(0, json);
        let (mut names, mut files) = (Names::default(), BTreeSet::new());
        for mut world in worlds {
            let levels = take_list(&mut world, "levels").into_iter().map(|level| project.complete(level, &mut files));
            let levels = levels.collect::<Result<_, _>>()?;
            let part = has_several.then(|| format!("/{}", file_name(world.text("identifier"))));
            let map = format!("{}{}", project.name, part.unwrap_or_default());
            project.add_levels(levels, &map, world.text("worldLayout"), &mut names);
        }
        Ok(project)
    }

    /// Where a file is that the project names.
    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.join(relative.replace('\\', "/"))
    }

    /// The definition of a `kind`, such as `layers`, or `null`.
    pub fn definition(&self, kind: &str, uid: &Json) -> &Json {
        self.defs.list(kind).iter().find(|definition| definition["uid"] == *uid).unwrap_or(&Json::Null)
    }

    /// The level and the id of the entity that the value of a field refers to.
    pub fn target(&self, reference: &Json) -> Option<(&Level, &str)> {
        let (level, id) = self.targets.get(reference.text("entityIid"))?;
        Some((self.levels.get(*level)?, id))
    }

    /// Reads a level from its own file, if it has one.
    fn complete(&self, level: Json, files: &mut BTreeSet<PathBuf>) -> Result<Json, String> {
        let Some(relative) = level["externalRelPath"].as_str().filter(|_| level["layerInstances"].is_null()) else {
            return Ok(level);
        };
        let path = self.path(relative);
        if !files.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
            return Err(format!("two levels are kept in {}", path.display()));
        }
        let level = read_json(&path)?;
        if level["layerInstances"].is_array() { Ok(level) } else { Err(format!("{} is no level", path.display())) }
    }

    fn add_levels(&mut self, levels: Vec<Json>, map: &str, layout: &str, names: &mut Names) {
        let linear_axis = ["LinearHorizontal", "LinearVertical"].iter().position(|linear| *linear == layout);
        let mut next = [0.0; 2];
        for json in levels {
            let stored = ["worldX", "worldY"].map(|key| json[key].as_i64().unwrap_or(0) as f64);
            let position = if linear_axis.is_some() { next } else { stored };
            let size = json.numbers(["pxWid", "pxHei"]);
            next = per_axis(|axis| if linear_axis == Some(axis) { next[axis] + size[axis] + LINEAR_GAP } else { 0.0 });
            let world = names.claim(&format!("{map}/{}", file_name(json.text("identifier"))));
            // Levels at different depths overlap, so each depth is a map of its own.
            let map = match json["worldDepth"].as_i64().unwrap_or(0) {
                0 => map.to_owned(),
                depth => format!("{map} depth {depth}"),
            };
            let mut ids = Names::default();
            let entity_ids = json.list("layerInstances").iter().map(|layer| self.name_entities(layer, &mut ids));
            let entity_ids = entity_ids.collect();
            self.levels.push(Level { json, world, map, position, entity_ids });
        }
    }

    /// An id has the start of the `iid`, so it outlasts changes to the level. Before 1.0 its position stands in.
    fn name_entities(&mut self, layer: &Json, ids: &mut Names) -> Vec<String> {
        let name = |entity: &Json| {
            let iid = entity.text("iid");
            let mark: String = iid.chars().filter(char::is_ascii_alphanumeric).take(8).collect();
            let [x, y] = entity.array("px").map(|pixel| pixel as i64);
            let mark = if mark.is_empty() { format!("{x}-{y}") } else { mark };
            let id = ids.claim(&format!("{}-{mark}", field_name(entity.text("__identifier"))));
            if !iid.is_empty() {
                self.targets.insert(iid.to_owned(), (self.levels.len(), id.clone()));
            }
            id
        };
        layer.list("entityInstances").iter().map(name).collect()
    }
}

fn check_version(json: &Json, import: &mut Import) -> Result<(), String> {
    let Some(version) = json["jsonVersion"].as_str().filter(|_| json["defs"].is_object()) else {
        return Err("it is no LDtk project, as it lacks `jsonVersion` or `defs`".into());
    };
    let mut parts = version.split('.').map(|part| part.parse::<u32>().unwrap_or(0));
    match (parts.next().unwrap_or(0), parts.next().unwrap_or(0)) {
        (0, ..9) => return Err(format!("it is from LDtk {version}; open and save it in LDtk 0.9 or later")),
        (0, _) | (1, ..=5) => {}
        _ => import.note(format!("the project is from LDtk {version}; what is newer than 1.5 is left out")),
    }
    Ok(())
}

fn take_list(json: &mut Json, key: &str) -> Vec<Json> {
    json.get_mut(key).and_then(Json::as_array_mut).map(std::mem::take).unwrap_or_default()
}
