//! Names and ids that stay as they are when levels, definitions and entities are added or reordered.
//! Where two things want one name, the older keeps it.

use std::collections::HashSet;

use serde_json::Value as Json;

use crate::common::json::JsonExt;
use crate::common::names::{UniqueNames, folded, id_name};

/// How much of an `iid` an id holds, unless an older entity's starts alike.
const SHORT_IID_LENGTH: usize = 8;

/// A unique name for each definition or level, from the name that it wants. LDtk hands out each `uid` in turn.
pub(super) fn claim_by_age<'a>(wishes: impl Iterator<Item = (&'a Json, String)>) -> Vec<String> {
    let (uids, mut names): (Vec<_>, Vec<_>) = wishes.map(|(owner, name)| (owner["uid"].as_i64(), name)).unzip();
    let mut oldest_first = Vec::from_iter(0..names.len());
    oldest_first.sort_by_key(|index| uids[*index]);
    let mut used = UniqueNames::default();
    for index in oldest_first {
        names[index] = used.claim(&names[index]);
    }
    names
}

/// For each layer of a level, the id of each entity. An id includes the start of the entity's `iid`, so it survives
/// edits to the level. LDtk before 1.0 has no `iid`, so there the id includes the entity's position.
pub(super) fn entity_ids(level: &Json) -> Vec<Vec<String>> {
    let layers = level.list("layerInstances").iter().map(|layer| layer.list("entityInstances"));
    let mut ids: Vec<_> = layers.clone().map(|entities| vec![String::new(); entities.len()]).collect();
    let mut entities = Vec::new();
    for (layer, list) in layers.enumerate() {
        entities.extend(list.iter().enumerate().map(|(index, entity)| (entity, layer, index)));
    }
    entities.sort_by_cached_key(|(entity, ..)| age(entity.text("iid")));
    let mut short_ids = HashSet::new();
    let mut used = UniqueNames::default();
    for (entity, layer, index) in entities {
        let name = id_name(entity.text("__identifier"));
        let iid = entity.text("iid").replace(|letter: char| !letter.is_ascii_alphanumeric(), "");
        let [x, y] = entity.array("px").map(|pixel| pixel as i64);
        let short = format!("{name}-{}", &iid[..iid.len().min(SHORT_IID_LENGTH)]);
        let wanted = if iid.is_empty() {
            format!("{name}-{x}-{y}")
        } else if short_ids.insert(folded(&short)) {
            short
        } else {
            format!("{name}-{iid}")
        };
        ids[layer][index] = used.claim(&wanted);
    }
    ids
}

/// An `iid` is a UUID of version 1, whose first three groups are its time, the lowest digits first.
fn age(iid: &str) -> ([Option<&str>; 3], &str) {
    ([2, 1, 0].map(|group| iid.split('-').nth(group)), iid)
}
