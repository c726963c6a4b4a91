//! Tells which item of a list is an edit of which, though they have no names. Rules often look much alike, so a pair
//! counts only if no other comes close.

use std::collections::BTreeSet;

use weft_engine::prelude::Value;

/// An item in which one of these has changed is another item.
const IDENTITY_KEYS: [&str; 4] = ["on", "kind", "type", "tick"];
/// These say what an item is about, and so count for more than its other values.
const SUBJECT_KEYS: [&str; 4] = ["by_tag", "name", "entity", "field"];
/// By how many shared values a pair must beat every rival.
const MARGIN: usize = 2;

/// How many values `new` shares with `old`, unless it is no edit of it.
pub(super) fn likeness(old: &Value, new: &Value) -> Option<usize> {
    score([old, new], [&leaves(old), &leaves(new)])
}

fn score([old, new]: [&Value; 2], [old_leaves, new_leaves]: [&BTreeSet<String>; 2]) -> Option<usize> {
    let is_same_item = old.as_record().is_some()
        && IDENTITY_KEYS.iter().all(|key| old.get(key) == new.get(key))
        && old.get("id").is_none_or(|id| new.get("id") == Some(id));
    let shared = old_leaves.intersection(new_leaves).count();
    let subjects = SUBJECT_KEYS.iter().filter(|key| old.get(key).is_some() && old.get(key) == new.get(key)).count();
    (is_same_item && (old.get("id").is_some() || shared * 3 >= old_leaves.len())).then_some(shared + MARGIN * subjects)
}

/// The indices of the old and new items that clearly belong together, in order.
pub(super) fn pair_up(old: &[Value], new: &[Value]) -> Vec<[usize; 2]> {
    /// Each old item is compared with each new one. A longer run was made by a program, and counts as one change.
    const MAX_PAIRS: usize = 10_000;
    if old.len() * new.len() > MAX_PAIRS {
        return Vec::new();
    }
    let [old_leaves, new_leaves] = [old, new].map(|items| Vec::from_iter(items.iter().map(leaves)));
    let row = |(old, old_leaves)| {
        Vec::from_iter(new.iter().zip(&new_leaves).map(|(new, new_leaves)| score([old, new], [old_leaves, new_leaves])))
    };
    let scores: Vec<_> = old.iter().zip(&old_leaves).map(row).collect();
    let mut pairs: Vec<[usize; 2]> = Vec::new();
    for (one, row) in scores.iter().enumerate() {
        let Some((other, &Some(best))) = row.iter().enumerate().max_by_key(|(_, score)| **score) else { continue };
        let in_row = row.iter().enumerate().filter(|(index, _)| *index != other).map(|(_, score)| *score);
        let in_column = scores.iter().enumerate().filter(|(index, _)| *index != one).map(|(_, row)| row[other]);
        // An item that has kept its place needs less proof.
        let margin = if one == other && old.len() == new.len() { 1 } else { MARGIN };
        let is_clear = in_row.chain(in_column).flatten().all(|rival| rival + margin <= best);
        if is_clear && pairs.last().is_none_or(|[_, last]| *last < other) {
            pairs.push([one, other]);
        }
    }
    pairs
}

/// Each plain value in an item, with its path.
fn leaves(item: &Value) -> BTreeSet<String> {
    let below = |step: String, inner| leaves(inner).into_iter().map(move |leaf| format!("{step}.{leaf}"));
    match item {
        Value::Record(record) => record.iter().flat_map(|(key, inner)| below(key.to_string(), inner)).collect(),
        Value::List(items) => {
            items.iter().enumerate().flat_map(|(index, inner)| below(index.to_string(), inner)).collect()
        }
        leaf => BTreeSet::from([leaf.to_string()]),
    }
}
