//! A value that the two sides of a merge changed differently.

use std::fmt;

use indexmap::IndexMap;
use weft_engine::prelude::{Cells, Name, Value};

use crate::document::plain;

/// Both sides' versions of one value. A side is `None` if it removed the value.
#[derive(Clone, Debug, PartialEq)]
pub struct Clash {
    /// The path to the value: object keys, and ids in a list of entities.
    pub(in crate::document) path: Vec<Name>,
    pub ours: Option<Value>,
    pub theirs: Option<Value>,
    /// The two changes contradict each other in meaning, so no merge by line can resolve the clash.
    pub(super) is_semantic: bool,
}

impl fmt::Display for Clash {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown =
            self.path.iter().filter(|key| !["entities", "components"].contains(&key.as_str()) || self.path.len() == 1);
        out.write_str(&shown.map(Name::as_str).collect::<Vec<_>>().join("."))
    }
}

impl Clash {
    /// Writes our version of the value into a file's root.
    pub(super) fn take_ours(&self, root: &mut Value) {
        write(root, &self.path, self.ours.as_ref());
    }

    /// Writes their version of the value into a file's root.
    pub(in crate::document) fn take_theirs(&self, root: &mut Value) {
        write(root, &self.path, self.theirs.as_ref());
    }

    /// [`Clash::take_theirs`] for many clashes, in one pass over a world's entities.
    pub(in crate::document) fn take_all_theirs<'a>(clashes: impl Iterator<Item = &'a Self>, root: &mut Value) {
        let mut by_id = IndexMap::<&str, Vec<&Self>>::new();
        for clash in clashes {
            match &clash.path[..] {
                [list, id, ..] if list == "entities" => by_id.entry(id.as_str()).or_default().push(clash),
                _ => clash.take_theirs(root),
            }
        }
        if by_id.is_empty() {
            return;
        }
        let entries = plain::items(plain::member(plain::record(root), "entities"));
        entries.retain_mut(|entry| {
            let id = entry.get("id").and_then(Value::as_text).unwrap_or_default();
            for clash in by_id.get_mut(id).map(std::mem::take).unwrap_or_default() {
                write(entry, &clash.path[2..], clash.theirs.as_ref());
            }
            *entry != Value::Null
        });
        let missing = by_id.into_values().flatten().filter(|clash| clash.path.len() == 2);
        entries.extend(missing.filter_map(|clash| clash.theirs.clone()));
    }

    /// Whether `root`, a later version of their file, still has their value.
    pub(in crate::document) fn is_still_theirs(&self, root: &Value) -> bool {
        let mut rewritten = root.clone();
        self.take_theirs(&mut rewritten);
        rewritten == *root
    }
}

fn write(value: &mut Value, path: &[Name], new: Option<&Value>) {
    let has_id = |entry: &Value, id: &str| entry.get("id").and_then(Value::as_text) == Some(id);
    match (value, path, new) {
        (value, [], new) => *value = new.cloned().unwrap_or_default(),
        (Value::Cells(cells), [cell], _) => {
            if let Some(cell) = Cells::parse_cell(cell) {
                cells.set(cell, new.and_then(|tile| tile.as_text()?.parse().ok()));
            }
        }
        (Value::List(entries), [id], None) => entries.items_mut().retain(|entry| !has_id(entry, id)),
        (Value::List(entries), [id, rest @ ..], _) => match entries.iter().position(|entry| has_id(entry, id)) {
            Some(index) => write(&mut entries.items_mut()[index], rest, new),
            None if rest.is_empty() => entries.items_mut().extend(new.cloned()),
            None => {}
        },
        (value, [key], None) => {
            plain::record(value).remove(key);
        }
        (value, [key, rest @ ..], _) => write(plain::member(plain::record(value), key), rest, new),
    }
}
