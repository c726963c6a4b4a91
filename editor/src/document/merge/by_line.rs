//! Checks a clean merge by line. Lines can follow a change that values cannot, such as a renamed id, but a diff can
//! also carry a change over to another entity that merely looks alike.

use std::collections::BTreeSet;

use weft_engine::content::is_editor_generated_id;
use weft_engine::prelude::{Name, Value};

use super::clash::Clash;
use super::lists;
use super::parts::named_parts;
use super::renames::content_of;
use crate::document::plain;

/// Whether `by_line` equals `by_value`, except where the merge by value has a clash or a side has renamed something.
pub(super) fn agrees(base: &Value, by_value: &Value, clashes: &[Clash], by_line: &Value) -> bool {
    !clashes.iter().any(|clash| clash.is_semantic)
        && agrees_at(&mut Vec::new(), [Some(base), Some(by_value), Some(by_line)], clashes)
}

fn agrees_at(path: &mut Vec<Name>, [base, by_value, by_line]: [Option<&Value>; 3], clashes: &[Clash]) -> bool {
    if let Some(clash) = clashes.iter().find(|clash| clash.path == *path) {
        return match [base, clash.ours.as_ref(), clash.theirs.as_ref(), by_line].map(|value| value?.as_list()) {
            [Some(base), Some(ours), Some(theirs), Some(merged)] => {
                lists::has_expected_counts([base, ours, theirs], merged)
            }
            _ => true,
        };
    }
    if by_value == by_line {
        return true;
    }
    let key = path.last().map_or("", Name::as_str);
    let [Some(base), Some(by_value), Some(by_line)] = [base, by_value, by_line].map(|value| named_parts(key, value?))
    else {
        return false;
    };
    let names: BTreeSet<_> = by_value.keys().chain(by_line.keys()).collect();
    let removed = base.iter().filter(|(name, _)| !by_line.contains_key(*name)).map(|(_, part)| *part);
    let type_of = |part: &Value| part.get("type").map(Value::to_string);
    let (contents, types): (BTreeSet<_>, BTreeSet<_>) = removed.map(|part| (content_of(part), type_of(part))).unzip();
    // The other side's change may land in a renamed entity, but not in a new entity that took over its lines. The
    // editor generates the id of each new entity, so an id that a person chose marks a rename even if more has changed.
    let is_renamed = |name: &Name| {
        !base.contains_key(name)
            && by_line.contains_key(name)
            && by_value.get(name).is_some_and(|new| {
                contents.contains(&content_of(new)) || !is_editor_generated_id(name) && types.contains(&type_of(new))
            })
    };
    names.into_iter().filter(|name| by_value.get(*name) != by_line.get(*name) && !is_renamed(name)).all(|name| {
        path.push(name.clone());
        let agrees = agrees_at(path, [&base, &by_value, &by_line].map(|parts| parts.get(name).copied()), clashes);
        path.pop();
        agrees
    })
}

/// Whether two versions list the same tilesets, so that a cell means the same in both.
pub(super) fn have_same_tilesets(ours: &Value, theirs: &Value) -> bool {
    let lists_in =
        |root| BTreeSet::from_iter(plain::walk(root).filter_map(|value| value.get("tilesets")).map(Value::to_string));
    lists_in(ours) == lists_in(theirs)
}
