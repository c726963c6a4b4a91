//! Merges a list whose items have no names, such as rules, as diff3 merges lines.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use weft_engine::prelude::Value;

/// A run of the base, and the items that one side has in its place.
#[derive(PartialEq)]
struct Hunk<'a> {
    range: Range<usize>,
    items: &'a [Value],
}

/// `None` if the sides' changes overlap. `merge_item` joins two changes of one item, if it can.
pub(super) fn merge(
    [base, ours, theirs]: [&[Value]; 3],
    mut merge_item: impl FnMut([&Value; 3]) -> Option<Value>,
) -> Option<Vec<Value>> {
    // The numbers of a vector or a rectangle mean something only together.
    if [base, ours, theirs].iter().flat_map(|items| *items).any(|item| matches!(item, Value::Int(_) | Value::Float(_)))
    {
        return None;
    }
    let mut all: Vec<_> = hunks(base, ours).into_iter().chain(hunks(base, theirs)).collect();
    all.sort_by_key(|hunk| (hunk.range.start, hunk.range.end));
    let (mut merged, mut done) = (Vec::new(), 0);
    for same_range in all.chunk_by(|one, other| one.range == other.range) {
        let range = same_range[0].range.clone();
        merged.extend_from_slice(base.get(done..range.start)?);
        match same_range {
            [one, other] if one != other => match (&base[range.clone()], one.items, other.items) {
                ([], ours, theirs) if ours.iter().chain(theirs).all(|item| item.get("on").is_some()) => {
                    merged.extend(ours.iter().chain(theirs.iter().filter(|rule| !ours.contains(rule))).cloned());
                }
                ([base], [ours], [theirs]) if is_same_item(base, ours) && is_same_item(base, theirs) => {
                    merged.push(merge_item([base, ours, theirs])?);
                }
                _ => return None,
            },
            _ => merged.extend_from_slice(same_range[0].items),
        }
        done = range.end;
    }
    merged.extend_from_slice(&base[done..]);
    has_right_counts([base, ours, theirs], &merged).then_some(merged)
}

/// Whether an item was edited, and not replaced by another.
fn is_same_item(base: &Value, side: &Value) -> bool {
    base.as_record().is_some()
        && ["on", "kind", "type", "tick"].iter().all(|key| base.get(key) == side.get(key))
        && base.get("id").is_none_or(|id| side.get("id") == Some(id))
}

/// Whether each item of the base is there as often as the two sides leave it. A diff takes a move for a deletion and
/// an insertion, which would bring back an item that the other side deleted, or double one that both moved.
pub(super) fn has_right_counts([base, ours, theirs]: [&[Value]; 3], merged: &[Value]) -> bool {
    let mut counts: BTreeMap<String, [usize; 4]> = BTreeMap::new();
    for (side, items) in [base, ours, theirs, merged].into_iter().enumerate() {
        for item in items {
            counts.entry(as_line(item)).or_default()[side] += 1;
        }
    }
    counts.into_values().all(|[base, ours, theirs, merged]| {
        base == 0 || merged == (ours + theirs).saturating_sub(base) || merged == ours && ours == theirs
    })
}

fn as_line(item: &Value) -> String {
    format!("{}\n", item.to_json())
}

/// An item that is edited or deleted gets a hunk of its own, so that neighbours can be changed by different sides.
fn hunks<'a>(base: &[Value], side: &'a [Value]) -> Vec<Hunk<'a>> {
    let [base_text, side_text] = [base, side].map(|items| items.iter().map(as_line).collect::<String>());
    let (mut hunks, mut done) = (Vec::new(), [0, 0]);
    for run in super::lines::runs(&base_text, &side_text) {
        let (start, end) = (done, [done[0] + run.old.lines().count(), done[1] + run.new.lines().count()]);
        if run.old != run.new {
            for [old, new] in pair_up(&base[start[0]..end[0]], &side[start[1]..end[1]]) {
                let [old, new] = [start[0] + old, start[1] + new];
                push_hunks(&mut hunks, done[0]..old, &side[done[1]..new]);
                push_hunks(&mut hunks, old..old + 1, &side[new..=new]);
                done = [old + 1, new + 1];
            }
            push_hunks(&mut hunks, done[0]..end[0], &side[done[1]..end[1]]);
        }
        done = end;
    }
    hunks
}

fn push_hunks<'a>(hunks: &mut Vec<Hunk<'a>>, range: Range<usize>, items: &'a [Value]) {
    if items.is_empty() || items.len() == range.len() {
        let one = |(step, index)| Hunk { range: index..index + 1, items: items.get(step..=step).unwrap_or_default() };
        hunks.extend(range.enumerate().map(one));
    } else {
        hunks.push(Hunk { range, items });
    }
}

/// The indices of the new items that are edits of old ones, in order: the pairs that have the most values in common.
fn pair_up(old: &[Value], new: &[Value]) -> Vec<[usize; 2]> {
    /// Each old item is compared with each new one. A longer run was made by a program, and counts as one change.
    const MAX_PAIRS: usize = 10_000;
    if old.len() * new.len() > MAX_PAIRS {
        return Vec::new();
    }
    let [old_leaves, new_leaves] = [old, new].map(|items| Vec::from_iter(items.iter().map(leaves)));
    let score = |one: usize, other: usize| {
        let shared = old_leaves[one].intersection(&new_leaves[other]).count();
        (is_same_item(&old[one], &new[other]) && shared * 2 >= old_leaves[one].len()).then_some(shared + 1)
    };
    // The best total for the items from each pair of indices on.
    let mut best = vec![vec![0; new.len() + 1]; old.len() + 1];
    for one in (0..old.len()).rev() {
        for other in (0..new.len()).rev() {
            let paired = score(one, other).map_or(0, |score| score + best[one + 1][other + 1]);
            best[one][other] = paired.max(best[one + 1][other]).max(best[one][other + 1]);
        }
    }
    let (mut pairs, mut one, mut other) = (Vec::new(), 0, 0);
    while best[one][other] > 0 {
        if score(one, other).is_some_and(|score| score + best[one + 1][other + 1] == best[one][other]) {
            pairs.push([one, other]);
            (one, other) = (one + 1, other + 1);
        } else if best[one + 1][other] == best[one][other] {
            one += 1;
        } else {
            other += 1;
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
