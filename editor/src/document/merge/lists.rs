//! Merges a list whose items have no names, such as rules, as diff3 merges lines.

use std::collections::BTreeMap;
use std::ops::Range;

use weft_engine::prelude::Value;

use super::lines;
use super::pairing::{pair_up, similarity};

/// A range of the base, and the items that one side replaces it with.
#[derive(PartialEq)]
struct ListHunk<'a> {
    range: Range<usize>,
    items: &'a [Value],
}

/// Why two changes of a list cannot be joined.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ListConflict {
    /// The changes contradict each other.
    Certain,
    /// It is not clear which item has become which.
    Unclear,
}

/// Merges base, ours and theirs. `merge_item` joins two changes of one item, or returns `None`.
pub(super) fn merge(
    [base, ours, theirs]: [&[Value]; 3],
    mut merge_item: impl FnMut([&Value; 3]) -> Option<Value>,
) -> Result<Vec<Value>, ListConflict> {
    // The numbers of a vector or a rectangle mean something only together.
    if [base, ours, theirs].iter().flat_map(|items| *items).any(|item| matches!(item, Value::Int(_) | Value::Float(_)))
    {
        return Err(ListConflict::Unclear);
    }
    let mut all: Vec<_> = hunks(base, ours).into_iter().chain(hunks(base, theirs)).collect();
    all.sort_by_key(|hunk| (hunk.range.start, hunk.range.end));
    let mut merged = Vec::new();
    let mut done = 0;
    for same_range in all.chunk_by(|one, other| one.range == other.range) {
        let range = same_range[0].range.clone();
        merged.extend_from_slice(base.get(done..range.start).ok_or(ListConflict::Unclear)?);
        match same_range {
            [one, other] if one != other => match (&base[range.clone()], one.items, other.items) {
                ([], ours, theirs) if ours.iter().chain(theirs).all(|item| item.get("on").is_some()) => {
                    merged.extend(ours.iter().chain(theirs.iter().filter(|rule| !ours.contains(rule))).cloned());
                }
                ([base], [ours], [theirs]) if similarity(base, ours).and(similarity(base, theirs)).is_some() => {
                    merged.push(merge_item([base, ours, theirs]).ok_or(ListConflict::Certain)?);
                }
                ([_], [], _) | ([_], _, []) => return Err(ListConflict::Certain),
                _ => return Err(ListConflict::Unclear),
            },
            _ => merged.extend_from_slice(same_range[0].items),
        }
        done = range.end;
    }
    merged.extend_from_slice(&base[done..]);
    if has_expected_counts([base, ours, theirs], &merged) { Ok(merged) } else { Err(ListConflict::Certain) }
}

/// Whether `merged` has each item as often as the two sides' changes imply. A diff takes a move for a deletion and an
/// insertion, which would restore an item that the other side deleted, or duplicate an item that both moved.
pub(super) fn has_expected_counts([base, ours, theirs]: [&[Value]; 3], merged: &[Value]) -> bool {
    let mut counts: BTreeMap<String, [usize; 4]> = BTreeMap::new();
    for (side, items) in [base, ours, theirs, merged].into_iter().enumerate() {
        for item in items {
            counts.entry(as_line(item)).or_default()[side] += 1;
        }
    }
    counts.into_values().all(|[base, ours, theirs, merged]| {
        match base {
            // An item that both sides added is there once. An item that both edited is in neither side's list.
            0 => merged <= ours.max(theirs) || ours + theirs == 0,
            _ => merged == (ours + theirs).saturating_sub(base) || merged == ours && ours == theirs,
        }
    })
}

fn as_line(item: &Value) -> String {
    format!("{}\n", item.to_json())
}

/// An item that is edited or deleted gets a hunk of its own, so that neighbours can be changed by different sides.
fn hunks<'a>(base: &[Value], side: &'a [Value]) -> Vec<ListHunk<'a>> {
    let [base_text, side_text] = [base, side].map(|items| items.iter().map(as_line).collect::<String>());
    let mut hunks = Vec::new();
    let mut done = [0, 0];
    for run in lines::runs(&base_text, &side_text) {
        let start = done;
        let end = [done[0] + run.old.lines().count(), done[1] + run.new.lines().count()];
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

fn push_hunks<'a>(hunks: &mut Vec<ListHunk<'a>>, range: Range<usize>, items: &'a [Value]) {
    if items.is_empty() || items.len() == range.len() && items.iter().all(|item| item.as_record().is_none()) {
        let one =
            |(step, index)| ListHunk { range: index..index + 1, items: items.get(step..=step).unwrap_or_default() };
        hunks.extend(range.enumerate().map(one));
    } else {
        hunks.push(ListHunk { range, items });
    }
}
