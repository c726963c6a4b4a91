//! A child is named by a path, such as `ship/mast` or `./lid`. One that a side removes must not be what the other side
//! has made a parent or the target of a link.

use std::collections::{BTreeMap, BTreeSet};

use weft_engine::prelude::{Name, Record, Value};

use super::Clash;
use super::links::entries_of;
use crate::document::plain;

struct Child<'a> {
    path: Vec<Name>,
    written: &'a Value,
    /// It may only override a child that the type brings, which is still there when this is taken out.
    may_be_inherited: bool,
}

type Children<'a> = BTreeMap<String, Child<'a>>;

fn collect<'a>(layer: &'a Value, id: &str, path: &[Name], inherits: bool, all: &mut Children<'a>) {
    let inherits = inherits || layer.get("type").or(layer.get("extends")).is_some();
    for (name, written) in layer.get("children").and_then(Value::as_record).into_iter().flat_map(Record::iter) {
        let (id, path) = (format!("{id}/{name}"), [path, &["children".into(), name.clone()]].concat());
        collect(written, &id, &path, inherits, all);
        all.insert(id, Child { path, written, may_be_inherited: inherits && written.get("type").is_none() });
    }
}

fn children(root: &Value) -> Children<'_> {
    let mut all = Children::new();
    collect(root, ".", &[], false, &mut all);
    for entry in entries_of(root) {
        if let Some(id) = entry.get("id").and_then(Value::as_text) {
            collect(entry, id, &["entities".into(), id.into()], false, &mut all);
        }
    }
    all
}

/// Each text in a value, and each start of it up to a `/`.
fn paths_in(value: &Value) -> BTreeSet<&str> {
    let texts = plain::walk(value).filter_map(Value::as_text).filter(|text| text.contains('/'));
    texts.flat_map(|text| text.match_indices('/').map(|(end, _)| &text[..end]).chain([text])).collect()
}

/// A clash for each such child, with the two sides' versions of it.
pub(super) fn contested(roots: [&Value; 3]) -> Vec<Clash> {
    let [base, ours, theirs] = roots.map(children);
    let removed = |side: &Children<'_>| {
        let is_null = |child: &Child<'_>| *child.written == Value::Null;
        let deleted = base.iter().filter(|(id, old)| !side.contains_key(*id) && !old.may_be_inherited && !is_null(old));
        let nulled = side.iter().filter(|(id, new)| is_null(new) && !base.get(*id).is_some_and(is_null));
        Vec::from_iter(deleted.chain(nulled).map(|(id, child)| (id.clone(), child.path.clone())))
    };
    let mut clashes = Vec::new();
    for (removed, other) in [(removed(&ours), roots[2]), (removed(&theirs), roots[1])] {
        if removed.is_empty() {
            continue;
        }
        let (known, named) = (paths_in(roots[0]), paths_in(other));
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
