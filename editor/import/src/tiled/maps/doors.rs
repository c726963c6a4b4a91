//! Gives an object the behaviour `door` where its name and its properties leave no doubt about where it leads.
//! The properties stay as they are, for the scripts that read them.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde_json::{Value as Json, json};

use super::builder::{ConvertedMap, MapEntity};
use crate::common::doors::{is_control_name, is_door_name, is_lock_name};
use crate::common::files::file_stem;
use crate::common::json::{JsonExt, vec2};
use crate::common::names::field_name;
use crate::common::output::Import;
use crate::tiled::names::only;
use crate::tiled::notes::{note_at, plain_text, quoted};
use crate::tiled::properties::{CustomTypes, property_type};
use crate::tiled::source::{as_flag, as_whole, resolve_reference};

/// Words in the name of a property that holds a map or a place to go to.
const GOAL_WORDS: [&str; 8] = ["target", "destination", "dest", "to", "goto", "next", "link", "leads"];
/// Words in the name of a property that holds a map.
const MAP_WORDS: [&str; 5] = ["map", "level", "room", "world", "scene"];
/// Words for the place at which a hero arrives.
const ARRIVAL_WORDS: [&str; 7] = ["spawn", "spawnpoint", "start", "entry", "entrance", "arrival", "at"];
const MAP_EXTENSIONS: [&str; 2] = [".tmx", ".tmj"];

/// Where a door leads: the index of a map, and an entity there if one is named.
struct DoorGoal {
    map: usize,
    at: Option<String>,
}

/// Why an object that looks like a door stays data. `None` if nothing suggests that it leads anywhere.
type DoorDoubt = Option<String>;

pub(super) fn add_doors(maps: &mut [ConvertedMap], custom_types: &CustomTypes, import: &mut Import) {
    let finder = DoorFinder::new(maps);
    let mut goals = Vec::new();
    for (from, map) in maps.iter().enumerate() {
        for (index, entity) in map.entities.iter().enumerate().filter(|(_, entity)| looks_like_door(entity)) {
            let properties = custom_types.with_defaults(&entity.owner.class, "object", &entity.owner.properties);
            goals.push((from, index, finder.goal(from, entity, &properties)));
        }
    }
    let links: HashSet<_> = goals.iter().filter_map(|(from, _, goal)| Some((*from, goal.as_ref().ok()?.map))).collect();
    let mut doors = Vec::new();
    for (from, index, goal) in goals {
        match goal.and_then(|goal| finder.door(from, goal, &links)) {
            Ok(door) => doors.push((from, index, door)),
            Err(Some(doubt)) => {
                note_at(&maps[from].entities[index].owner.place, &format!("it gets no `door`, since {doubt}"), import);
            }
            Err(None) => {}
        }
    }
    for (from, index, door) in doors {
        let cell_size = vec2(maps[from].cell_size);
        let components = &mut maps[from].entities[index].json["components"];
        if !components.has("collider") {
            let size = components["sprite"].get("size").cloned().unwrap_or(cell_size);
            components["collider"] = json!({ "size": size });
        }
        components["collider"]["sensor"] = true.into();
        components["door"] = door;
        import.count("doors", 1);
    }
}

/// A line or a text has no area to walk into.
fn looks_like_door(MapEntity { json, owner }: &MapEntity) -> bool {
    let has_area = |component: &String| matches!(component.as_str(), "transform" | "collider" | "sprite" | "animator");
    owner.kind == "object"
        && (is_door_name(&owner.class) || is_door_name(json.text("name")) && !is_control_name(&owner.class))
        && json["components"].as_object().is_some_and(|components| components.keys().all(has_area))
}

/// The maps of an import, with what doors may name them and their objects by.
struct DoorFinder<'a> {
    maps: &'a [ConvertedMap],
    by_file: HashMap<&'a Path, usize>,
    by_stem: HashMap<String, Vec<usize>>,
    /// For each map, its objects by entity id, and the ids of those with each name.
    objects: Vec<HashMap<&'a str, &'a MapEntity>>,
    named: Vec<HashMap<&'a str, Vec<&'a str>>>,
    /// For each map, the only object whose class or name says that heroes arrive there.
    starts: Vec<Option<&'a str>>,
}

impl<'a> DoorFinder<'a> {
    fn new(maps: &'a [ConvertedMap]) -> Self {
        let mut finder = Self {
            maps,
            by_file: HashMap::new(),
            by_stem: HashMap::new(),
            objects: Vec::new(),
            named: Vec::new(),
            starts: Vec::new(),
        };
        for (index, map) in maps.iter().enumerate() {
            finder.by_file.insert(&map.file, index);
            finder.by_stem.entry(file_stem(&map.file)).or_default().push(index);
            let objects = map.entities.iter().filter(|entity| entity.owner.kind == "object");
            let mut named = HashMap::<_, Vec<_>>::new();
            for MapEntity { json, .. } in objects.clone() {
                named.entry(json.text("name")).or_default().push(json.text("id"));
            }
            finder.named.push(named);
            finder
                .starts
                .push(only(objects.clone().filter(|entity| is_start(entity))).map(|start| start.json.text("id")));
            finder.objects.push(objects.map(|entity| (entity.json.text("id"), entity)).collect());
        }
        finder
    }

    fn goal(&self, from: usize, door: &MapEntity, properties: &[Json]) -> Result<DoorGoal, DoorDoubt> {
        let set: Vec<_> = properties.iter().filter(|property| is_set(property)).collect();
        let leading = || set.iter().copied().filter(|property| !is_control_name(property.text("name")));
        let mut named_maps = Vec::new();
        let mut arrivals = Vec::new();
        for property in leading() {
            match self.named_map(from, property)? {
                Some(map) => named_maps.push(map),
                None if names_arrival(property) => arrivals.push(property),
                None => {}
            }
        }
        named_maps.dedup();
        let map = match named_maps[..] {
            [] if arrivals.iter().any(|property| property_type(property) == "object") => from,
            [] => return Err(None),
            [map] => map,
            _ => return Err(Some("it names several maps".into())),
        };
        if let Some(lock) = set.iter().find(|property| is_lock_name(property.text("name"))) {
            return Err(Some(format!("{} may keep it shut", quoted(lock.text("name")))));
        }
        if leading().any(is_coordinate) {
            return Err(Some("it names its arrival by coordinates".into()));
        }
        let at = match arrivals[..] {
            [] if map == from => return Err(None),
            [] => None,
            [arrival] => Some(self.arrival(from, map, arrival)?),
            _ => return Err(Some("it names several places to arrive at".into())),
        };
        if map == from && at.as_deref() == Some(door.json.text("id")) {
            return Err(None);
        }
        Ok(DoorGoal { map, at })
    }

    /// The map that a file property names, or a text under a name such as `target` or `next_level`.
    fn named_map(&self, from: usize, property: &Json) -> Result<Option<usize>, DoorDoubt> {
        let (name, value) = (property.text("name"), property.text("value"));
        let says_map = has_word(name, &MAP_WORDS);
        let is_path = property_type(property) == "file" || says_map || has_word(name, &GOAL_WORDS);
        if value.is_empty() || !is_path || !matches!(property_type(property), "file" | "string") {
            return Ok(None);
        }
        let by_path = self.by_file.get(resolve_reference(&self.maps[from].file, value).as_path());
        match by_path.or_else(|| only(self.by_stem.get(value)?.iter())) {
            Some(map) => Ok(Some(*map)),
            None if MAP_EXTENSIONS.iter().any(|extension| value.ends_with(extension)) => {
                Err(Some(format!("{} is not imported with it; a `.world` file imports maps together", quoted(value))))
            }
            // It leads to some map, so its other properties name nothing in this one.
            None if property_type(property) == "file" && has_word(name, &GOAL_WORDS) => Err(None),
            None if says_map && !has_word(name, &ARRIVAL_WORDS) => Err(None),
            None => Ok(None),
        }
    }

    /// The entity in the map `to` that a property names by a reference, an id or a name.
    fn arrival(&self, from: usize, to: usize, property: &Json) -> Result<String, DoorDoubt> {
        let (value, object_ids) = (&property["value"], &self.maps[to].object_ids);
        let by_id = || Some(object_ids.get(&as_whole(value)?.try_into().ok()?)?.as_str());
        let id = match property_type(property) {
            // A reference can only be picked in its own map.
            "object" if from != to => return Err(Some("it names both a map and an object of its own map".into())),
            "object" => by_id(),
            // A number may as well count the entrances.
            "int" => by_id().filter(|id| is_start(self.objects[to][id]) || looks_like_door(self.objects[to][id])),
            _ => self.named[to].get(property.text("value")).and_then(|ids| only(ids.iter().copied())),
        };
        let Some(target) = id.map(|id| self.objects[to][id]) else {
            let (map, value) = (quoted(&self.maps[to].name), quoted(&plain_text(value)));
            return Err(Some(format!("{map} has no single object {value} to arrive at")));
        };
        if is_control_name(&target.owner.class) || is_control_name(target.json.text("name")) {
            return Err(None);
        }
        Ok(target.json.text("id").into())
    }

    /// The fields of a `door`. One with no `at` needs a door back, so `links` has the maps that doors join.
    fn door(&self, from: usize, goal: DoorGoal, links: &HashSet<(usize, usize)>) -> Result<Json, DoorDoubt> {
        let world = &self.maps[goal.map].name;
        match goal.at {
            Some(at) if goal.map == from => Ok(json!({ "at": at })),
            Some(at) => Ok(json!({ "world": world, "at": at })),
            None if links.contains(&(goal.map, from)) => Ok(json!({ "world": world })),
            None => match self.starts[goal.map] {
                Some(at) => Ok(json!({ "world": world, "at": at })),
                None => Err(Some(format!("{} has no door back and no start to arrive at", quoted(world)))),
            },
        }
    }
}

/// Whether a property holds more than its type's empty value.
fn is_set(property: &Json) -> bool {
    match property_type(property) {
        "bool" | "int" | "float" | "object" => as_flag(&property["value"]) == Some(true),
        _ => !matches!(plain_text(&property["value"]).as_str(), "" | "false" | "[]"),
    }
}

/// Any reference may name an arrival, and a text or a number does under a name such as `spawn` or `target_door`.
fn names_arrival(property: &Json) -> bool {
    let name = property.text("name");
    match property_type(property) {
        "object" => true,
        "string" | "int" => has_word(name, &ARRIVAL_WORDS) || has_word(name, &GOAL_WORDS),
        _ => false,
    }
}

fn is_coordinate(property: &Json) -> bool {
    has_word(property.text("name"), &["x", "y"])
}

/// Whether an object is where the hero starts, as `Spawn` and `PlayerStart` are and `EnemySpawn` is not.
fn is_start(entity: &MapEntity) -> bool {
    let says_so = |name: &str| {
        let is_neutral = |word: &String| ["player", "hero", "point"].contains(&word.as_str());
        let words: Vec<_> = words_of(name).into_iter().filter(|word| !is_neutral(word)).collect();
        !words.is_empty() && words.iter().all(|word| ARRIVAL_WORDS.contains(&word.as_str()))
    };
    let name = entity.json.text("name");
    if entity.owner.class.is_empty() { says_so(name) } else { says_so(&entity.owner.class) }
}

fn has_word(name: &str, words: &[&str]) -> bool {
    words_of(name).iter().any(|word| words.contains(&word.as_str()))
}

fn words_of(name: &str) -> Vec<String> {
    let spelt = field_name(name);
    let words = spelt.split('_').map(|word| word.trim_end_matches(|letter: char| letter.is_ascii_digit()));
    words.filter(|word| !word.is_empty()).map(Into::into).collect()
}
