//! Merges a list whose items have no names, such as rules, as diff3 merges lines.

use std::collections::BTreeMap;
use std::ops::Range;

use weft_engine::prelude::Value;

use super::pairing::{likeness, pair_up};

/// A run of the base, and the items that one side has in its place.
#[derive(PartialEq)]
struct Hunk<'a> {
    range: Range<usize>,
    items: &'a [Value],
}

/// Why two changes of a list cannot be joined.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Overlap {
    /// They contradict each other.
    Certain,
    /// It is not clear which item has become which.
    Unclear,
}

/// `merge_item` joins two changes of one item, if it can.
pub(super) fn merge(
    [base, ours, theirs]: [&[Value]; 3],
    mut merge_item: impl FnMut([&Value; 3]) -> Option<Value>,
) -> Result<Vec<Value>, Overlap> {
    // The numbers of a vector or a rectangle mean something only together.
    if [base, ours, theirs].iter().flat_map(|items| *items).any(|item| matches!(item, Value::Int(_) | Value::Float(_)))
    {
        return Err(Overlap::Unclear);
    }
    let mut all: Vec<_> = hunks(base, ours).into_iter().chain(hunks(base, theirs)).collect();
    all.sort_by_key(|hunk| (hunk.range.start, hunk.range.end));
    let (mut merged, mut done) = (Vec::new(), 0);
    for same_range in all.chunk_by(|one, other| one.range == other.range) {
        let range = same_range[0].range.clone();
        merged.extend_from_slice(base.get(done..range.start).ok_or(Overlap::Unclear)?);
        match same_range {
            [one, other] if one != other => match (&base[range.clone()], one.items, other.items) {
                ([], ours, theirs) if ours.iter().chain(theirs).all(|item| item.get("on").is_some()) => {
                    merged.extend(ours.iter().chain(theirs.iter().filter(|rule| !ours.contains(rule))).cloned());
                }
                ([base], [ours], [theirs]) if likeness(base, ours).and(likeness(base, theirs)).is_some() => {
                    merged.push(merge_item([base, ours, theirs]).ok_or(Overlap::Certain)?);
                }
                ([_], [], _) | ([_], _, []) => return Err(Overlap::Certain),
                _ => return Err(Overlap::Unclear),
            },
            _ => merged.extend_from_slice(same_range[0].items),
        }
        done = range.end;
    }
    merged.extend_from_slice(&base[done..]);
    if has_right_counts([base, ours, theirs], &merged) { Ok(merged) } else { Err(Overlap::Certain) }
}

/// Whether each item is there as often as the two sides leave it. A diff takes a move for a deletion and
/// an insertion, which would bring back an item that the other side deleted, or double one that both moved.
pub(super) fn has_right_counts([base, ours, theirs]: [&[Value]; 3], merged: &[Value]) -> bool {
    let mut counts: BTreeMap<String, [usize; 4]> = BTreeMap::new();
    for (side, items) in [base, ours, theirs, merged].into_iter().enumerate() {
        for item in items {
            counts.entry(as_line(item)).or_default()[side] += 1;
        }
    }
    counts.into_values().all(|[base, ours, theirs, merged]| {
        match base {
            // What both have added is there once. Where both have edited an item, it is neither's version.
            0 => merged <= ours.max(theirs) || ours + theirs == 0,
            _ => merged == (ours + theirs).saturating_sub(base) || merged == ours && ours == theirs,
        }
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
    if items.is_empty() || items.len() == range.len() && items.iter().all(|item| item.as_record().is_none()) {
        let one = |(step, index)| Hunk { range: index..index + 1, items: items.get(step..=step).unwrap_or_default() };
        hunks.extend(range.enumerate().map(one));
    } else {
        hunks.push(Hunk { range, items });
    }
}
