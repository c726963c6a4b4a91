//! Finds the inline children that one side removes while the other side makes them a parent or the target of a link.
//! Such a child is named by a path, such as `ship/mast` or `./lid`.

use std::collections::{BTreeMap, BTreeSet};

use weft_engine::prelude::{Name, Record, Value};

use super::clash::Clash;
use super::links::entries_of;
use crate::document::plain;

struct InlineChild<'a> {
    path: Vec<Name>,
    written: &'a Value,
    /// The entry may only override a child of the type, and that child remains when the entry is removed.
    may_be_inherited: bool,
}

type InlineChildren<'a> = BTreeMap<String, InlineChild<'a>>;

fn collect<'a>(layer: &'a Value, id: &str, path: &[Name], inherits: bool, all: &mut InlineChildren<'a>) {
    let inherits = inherits || layer.get("type").or(layer.get("extends")).is_some();
    for (name, written) in layer.get("children").and_then(Value::as_record).into_iter().flat_map(Record::iter) {
        let id = format!("{id}/{name}");
        let path = [path, &["children".into(), name.clone()]].concat();
        collect(written, &id, &path, inherits, all);
        all.insert(id, InlineChild { path, written, may_be_inherited: inherits && written.get("type").is_none() });
    }
}

fn children(root: &Value) -> InlineChildren<'_> {
    let mut all = InlineChildren::new();
    collect(root, ".", &[], false, &mut all);
    for entry in entries_of(root) {
        if let Some(id) = entry.get("id").and_then(Value::as_text) {
            collect(entry, id, &["entities".into(), id.into()], false, &mut all);
        }
    }
    all
}

/// Each text with a `/` in a value, and each prefix of such a text up to a `/`.
fn paths_in(value: &Value) -> BTreeSet<&str> {
    let texts = plain::walk(value).filter_map(Value::as_text).filter(|text| text.contains('/'));
    texts.flat_map(|text| text.match_indices('/').map(|(end, _)| &text[..end]).chain([text])).collect()
}

/// A clash for each child that one side removes and the other newly refers to. `roots` are base, ours and theirs.
pub(super) fn contested(roots: [&Value; 3]) -> Vec<Clash> {
    let [base, ours, theirs] = roots.map(children);
    let removed = |side: &InlineChildren<'_>| {
        let is_null = |child: &InlineChild<'_>| *child.written == Value::Null;
        let deleted = base.iter().filter(|(id, old)| !side.contains_key(*id) && !old.may_be_inherited && !is_null(old));
        let nulled = side.iter().filter(|(id, new)| is_null(new) && !base.get(*id).is_some_and(is_null));
        Vec::from_iter(deleted.chain(nulled).map(|(id, child)| (id.clone(), child.path.clone())))
    };
    let mut clashes = Vec::new();
    for (removed, other) in [(removed(&ours), roots[2]), (removed(&theirs), roots[1])] {
        if removed.is_empty() {
            continue;
        }
        let known = paths_in(roots[0]);
        let named = paths_in(other);
        for (id, path) in
            removed.into_iter().filter(|(id, _)| named.contains(id.as_str()) && !known.contains(id.as_str()))
        {
            let [ours, theirs] = [&ours, &theirs].map(|side| side.get(&id).map(|child| child.written.clone()));
            if ours != theirs {
                clashes.push(Clash { path, ours, theirs, is_semantic: true });
            }
        }
    }
    clashes
}
