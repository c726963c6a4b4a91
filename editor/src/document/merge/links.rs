//! Keeps a merged world consistent: no entity has a deleted parent, links to a deleted entity, or is its own ancestor.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use weft_engine::prelude::{Name, Value};

use super::parts::NamedParts;
use crate::document::model::Model;

/// The items of a world's `entities`.
pub fn entries_of(root: &Value) -> &[Value] {
    root.get("entities").and_then(Value::as_list).unwrap_or_default()
}

fn parent_of(entry: &Value) -> Option<&str> {
    entry.get("parent")?.as_text()?.split('/').next()
}

/// The entities that `other` has deleted and that the changes of `side` need, and the new descendants of those
/// entities.
pub(super) fn contested(
    model: &Model,
    base: &NamedParts<'_>,
    side: &NamedParts<'_>,
    other: &NamedParts<'_>,
) -> BTreeSet<Name> {
    let is_deleted = |id: &str| base.contains_key(id) && side.contains_key(id) && !other.contains_key(id);
    let mut contested = BTreeSet::new();
    if !base.keys().any(|id| is_deleted(id)) {
        return contested;
    }
    let changed = || side.iter().filter(|(name, entry)| base.get(*name) != Some(entry));
    for (name, entry) in changed() {
        // The side that deleted an entity has dealt with the links that the base had to it.
        let known = match base.get(name) {
            Some(old) if other.contains_key(name) => model.ids_named_by(old),
            _ => BTreeSet::new(),
        };
        for id in model.ids_named_by(entry).difference(&known) {
            let mut next = Some(id.as_str());
            while let Some(id) = next.filter(|id| is_deleted(id) && contested.insert(Name::from(*id))) {
                next = parent_of(side[id]);
            }
        }
    }
    let mut new: Vec<_> =
        changed().filter(|(name, entry)| !base.contains_key(*name) && entry.get("id").is_some()).collect();
    loop {
        let is_below = |(_, entry): &mut (&Name, &&Value)| parent_of(entry).is_some_and(|id| contested.contains(id));
        let below: Vec<_> = new.extract_if(.., is_below).map(|(name, _)| name.clone()).collect();
        if below.is_empty() {
            return contested;
        }
        contested.extend(below);
    }
}

/// The entities that have become their own ancestors through their side's change of parent.
pub(super) fn in_cycles(merged: &IndexMap<Name, Value>, ours: &NamedParts<'_>) -> Vec<Name> {
    let is_in_cycle = |id: &Name| {
        let ancestors = std::iter::successors(Some(id.as_str()), |id| parent_of(merged.get(*id)?));
        ancestors.skip(1).take(merged.len()).any(|ancestor| ancestor == id)
    };
    let is_moved = |(id, entry): &(&Name, &Value)| ours.get(*id).is_some_and(|own| parent_of(own) != parent_of(entry));
    merged.iter().filter(is_moved).map(|(id, _)| id).filter(|id| is_in_cycle(id)).cloned().collect()
}

/// Whether a merged list of entities repeats an id or refers to a lost entity, where neither side does.
pub(super) fn has_new_id_errors(model: &Model, merged: &[Value], sides: [&[Value]; 2]) -> bool {
    let id_of = |entry: &Value| entry.get("id")?.as_text().map(Name::from);
    let known: BTreeSet<Name> = sides.into_iter().flatten().filter_map(id_of).collect();
    let faulty_ids = |entries: &[Value]| {
        let mut present = BTreeSet::new();
        let mut faulty: BTreeSet<_> =
            entries.iter().filter_map(id_of).filter(|id| !present.insert(id.clone())).collect();
        let named = entries.iter().flat_map(|entry| model.ids_named_by(entry));
        faulty.extend(named.filter(|id| known.contains(id) && !present.contains(id)));
        faulty
    };
    let old: BTreeSet<_> = sides.into_iter().flat_map(faulty_ids).collect();
    !faulty_ids(merged).is_subset(&old)
}
