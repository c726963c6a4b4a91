//! Matches the unnamed items of a list with their edited versions. Rules often look much alike, so a pair counts only
//! if no other pair comes close.

use std::collections::BTreeSet;

use weft_engine::prelude::Value;

/// Two items that differ in any of these keys are different items.
const IDENTITY_KEYS: [&str; 4] = ["on", "kind", "type", "tick"];
/// Keys that say what an item is about, and so count for more than its other values.
const WEIGHTED_KEYS: [&str; 4] = ["by_tag", "name", "entity", "field"];
/// By how many shared values a pair must beat every rival.
const MARGIN: usize = 2;

/// How many values `new` shares with `old`. `None` if `new` is no edit of `old`.
pub(super) fn similarity(old: &Value, new: &Value) -> Option<usize> {
    score([old, new], [&leaves(old), &leaves(new)])
}

fn score([old, new]: [&Value; 2], [old_leaves, new_leaves]: [&BTreeSet<String>; 2]) -> Option<usize> {
    let is_same_item = old.as_record().is_some()
        && IDENTITY_KEYS.iter().all(|key| old.get(key) == new.get(key))
        && old.get("id").is_none_or(|id| new.get("id") == Some(id));
    let shared = old_leaves.intersection(new_leaves).count();
    let weighted = WEIGHTED_KEYS.iter().filter(|key| old.get(key).is_some() && old.get(key) == new.get(key)).count();
    (is_same_item && (old.get("id").is_some() || shared * 3 >= old_leaves.len())).then_some(shared + MARGIN * weighted)
}

/// The indices of the old and new items that clearly belong together, in order.
pub(super) fn pair_up(old: &[Value], new: &[Value]) -> Vec<[usize; 2]> {
    /// Pairing takes quadratic time. A longer run was written by a program, and counts as one change.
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
    for (old_index, row) in scores.iter().enumerate() {
        let Some((new_index, &Some(best))) = row.iter().enumerate().max_by_key(|(_, score)| **score) else { continue };
        let in_row = row.iter().enumerate().filter(|(index, _)| *index != new_index).map(|(_, score)| *score);
        let in_column =
            scores.iter().enumerate().filter(|(index, _)| *index != old_index).map(|(_, row)| row[new_index]);
        // An item that has kept its index needs a smaller margin.
        let margin = if old_index == new_index && old.len() == new.len() { 1 } else { MARGIN };
        let is_clear = in_row.chain(in_column).flatten().all(|rival| rival + margin <= best);
        if is_clear && pairs.last().is_none_or(|[_, last]| *last < new_index) {
            pairs.push([old_index, new_index]);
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
