//! The three-way merge: by entity id, field, tag and cell. Where both sides changed one thing, ours stands and the
//! clash is reported with theirs.

use std::fmt;

use indexmap::IndexMap;
use weft_engine::prelude::{Cells, Field, Name, Value};

use super::plain;

/// One place that the two sides changed differently. `None` is a side that removed it.
#[derive(Clone, Debug, PartialEq)]
pub struct Clash {
    /// Keys, and in a list of entities their ids.
    path: Vec<Name>,
    pub ours: Option<Value>,
    pub theirs: Option<Value>,
}

impl fmt::Display for Clash {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let telling =
            self.path.iter().filter(|key| !["entities", "components"].contains(&key.as_str()) || self.path.len() == 1);
        out.write_str(&telling.map(Name::as_str).collect::<Vec<_>>().join("."))
    }
}

impl Clash {
    pub(super) fn take_theirs(&self, root: &mut Value) {
        write(root, &self.path, self.theirs.as_ref());
    }
}

fn write(value: &mut Value, path: &[Name], new: Option<&Value>) {
    let has_id = |entry: &Value, id: &str| entry.get("id").and_then(Value::as_text) == Some(id);
    match (value, path, new) {
        (value, [], new) => *value = new.cloned().unwrap_or_default(),
        (Value::Cells(cells), [cell], _) => {
            let tile = new.and_then(|tile| tile.as_text()?.parse().ok());
            Cells::cell_named(cell).into_iter().for_each(|cell| cells.set(cell, tile));
        }
        (Value::List(entries), [id], None) => entries.items_mut().retain(|entry| !has_id(entry, id)),
        (Value::List(entries), [id, rest @ ..], _) => match entries.iter().position(|entry| has_id(entry, id)) {
            Some(place) => write(&mut entries.items_mut()[place], rest, new),
            None => entries.items_mut().extend(new.filter(|_| rest.is_empty()).cloned()),
        },
        (value, [key], None) => _ = plain::record(value).remove(key),
        (value, [key, rest @ ..], _) => write(plain::member(plain::record(value), key), rest, new),
    }
}

pub(super) fn values(base: Option<&Value>, ours: &Value, theirs: &Value) -> (Value, Vec<Clash>) {
    let mut merger = Merger::default();
    (merger.merge(base, Some(ours), Some(theirs)).unwrap_or_default(), merger.clashes)
}

#[derive(Default)]
struct Merger {
    path: Vec<Name>,
    clashes: Vec<Clash>,
}

type Parts<'a> = IndexMap<Name, &'a Value>;

impl Merger {
    fn merge(&mut self, base: Option<&Value>, ours: Option<&Value>, theirs: Option<&Value>) -> Option<Value> {
        if ours == theirs || base == theirs {
            return ours.cloned();
        }
        if base == ours {
            return theirs.cloned();
        }
        self.merge_cells([base, ours, theirs]).or_else(|| self.merge_parts(base, ours, theirs)).or_else(|| {
            self.clashes.push(Clash { path: self.path.clone(), ours: ours.cloned(), theirs: theirs.cloned() });
            ours.cloned()
        })
    }

    /// `None` unless all are the cells of a layer. One that writes none has none.
    fn merge_cells(&mut self, sides: [Option<&Value>; 3]) -> Option<Value> {
        let [base, ours, theirs] = sides.map(|side| side.map_or(Some(Cells::default()), Cells::from_value));
        let (base, mut ours, theirs) = (base?, ours?, theirs?);
        for cell in base.differences(&theirs) {
            if ours.get(cell) == base.get(cell) {
                ours.set(cell, theirs.get(cell));
            } else if ours.get(cell) != theirs.get(cell) {
                let [ours, theirs] =
                    [&ours, &theirs].map(|side| side.get(cell).map(|tile| tile.to_string().as_str().into()));
                let path = [&self.path[..], &[format!("{},{}", cell.x, cell.y).into()]].concat();
                self.clashes.push(Clash { path, ours, theirs });
            }
        }
        Some(Value::Cells(ours))
    }

    /// `None` unless both sides consist of parts that can be told apart.
    fn merge_parts(&mut self, base: Option<&Value>, ours: Option<&Value>, theirs: Option<&Value>) -> Option<Value> {
        let key = self.path.last().map_or("", Name::as_str);
        let shape = ours.or(theirs)?;
        // The editor drops these when they become empty, which removes their parts and nothing more.
        let is_container = ["components", "children", "tags"].contains(&key);
        let (ours_or_empty, theirs_or_empty) = match (ours, theirs) {
            (Some(ours), Some(theirs)) if ours.as_list().is_some() == theirs.as_list().is_some() => {
                (parts(key, ours)?, parts(key, theirs)?)
            }
            (Some(one), None) if is_container => (parts(key, one)?, Parts::new()),
            (None, Some(one)) if is_container => (Parts::new(), parts(key, one)?),
            _ => return None,
        };
        let (base_parts, our_parts, their_parts) =
            (base.and_then(|base| parts(key, base)).unwrap_or_default(), ours_or_empty, theirs_or_empty);
        // An entity with no id is known by its text, so one that both sides changed cannot be followed.
        let is_lost =
            |name: &Name| name.starts_with('{') && !our_parts.contains_key(name) && !their_parts.contains_key(name);
        if base_parts.keys().any(is_lost) {
            return None;
        }
        let mut merged = Vec::new();
        for name in merged_order(&base_parts, &our_parts, &their_parts) {
            self.path.push(name.clone());
            let [base, ours, theirs] = [&base_parts, &our_parts, &their_parts].map(|parts| parts.get(&name).copied());
            merged.extend(self.merge(base, ours, theirs).map(|value| (name, value)));
            self.path.pop();
        }
        Some(match shape {
            Value::List(_) => Value::List(merged.into_iter().map(|(_, value)| value).collect()),
            _ => Value::Record(merged.into_iter().collect()),
        })
    }
}

/// The members of an object, the entities of a world by id, the entries of the log of renames, or the names in a set.
fn parts<'a>(key: &str, value: &'a Value) -> Option<Parts<'a>> {
    let Value::List(items) = value else {
        return Some(value.as_record()?.iter().map(|(key, value)| (key.clone(), value)).collect());
    };
    let mut parts = Parts::new();
    for item in items.iter() {
        let name = match (key, item.get("id").unwrap_or(item)) {
            ("entities" | "tags" | "requires" | "was" | "addons", Value::Text(name)) => name.clone(),
            ("entities" | "renames", entry @ Value::Record(_)) => {
                (0..).map(|twin| Name::from(format!("{entry}{twin}"))).find(|name| !parts.contains_key(name))?
            }
            _ => return None,
        };
        if parts.insert(name, item).is_some() {
            return None;
        }
    }
    Some(parts)
}

/// The order of the side that changed it, with what only the other has placed after its predecessor there.
fn merged_order(base: &Parts<'_>, ours: &Parts<'_>, theirs: &Parts<'_>) -> Vec<Name> {
    let is_reordered = !theirs.keys().filter_map(|name| base.get_index_of(name)).is_sorted();
    let (leading, other) = if is_reordered { (theirs, ours) } else { (ours, theirs) };
    let mut places: Vec<_> = leading.keys().enumerate().map(|(place, name)| ((place + 1, 0), name)).collect();
    let mut after = 0;
    for (place, name) in other.keys().enumerate() {
        match leading.get_index_of(name) {
            Some(known) => after = known + 1,
            None => places.push(((after, place + 1), name)),
        }
    }
    places.sort();
    places.into_iter().map(|(_, name)| name.clone()).collect()
}
