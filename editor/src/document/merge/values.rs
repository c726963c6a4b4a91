//! The three-way merge of values: by entity id, field, tag and cell. Where both sides changed one thing, ours stands and the
//! clash is reported with theirs.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use weft_engine::prelude::{Cells, Field, Name, Value};

use super::lists::{self, Overlap};
use super::{Clash, links, renames, tilesets};
use crate::document::Model;

/// What these hold is made by naming it, so two that were added under one name are two different things.
const DEFINITIONS: [&str; 5] = ["entities", "fields", "variants", "animations", "terrains"];

pub(super) fn merge(model: &Model, base: Option<&Value>, ours: &Value, theirs: &Value) -> (Value, Vec<Clash>) {
    let mut merger = Merger { model, path: Vec::new(), clashes: Vec::new(), inherits: false };
    (merger.merge(base, Some(ours), Some(theirs)).unwrap_or_default(), merger.clashes)
}

struct Merger<'a> {
    model: &'a Model,
    path: Vec<Name>,
    clashes: Vec<Clash>,
    /// Whether the value in hand lies in an entity that has a type, whose children it may override.
    inherits: bool,
}

pub(super) type Parts<'a> = IndexMap<Name, &'a Value>;

impl Merger<'_> {
    fn merge(&mut self, base: Option<&Value>, ours: Option<&Value>, theirs: Option<&Value>) -> Option<Value> {
        if ours == theirs || base == theirs {
            return ours.cloned();
        }
        if base == ours {
            return theirs.cloned();
        }
        if tilesets::needs_alignment([base, ours, theirs]) && !self.is_in(&["fields"]) {
            return match tilesets::align([base, ours, theirs]) {
                Some([base, ours, theirs]) => self.merge_parts(Some(&base), Some(&ours), Some(&theirs)),
                None => self.clash(ours, theirs, true),
            };
        }
        if let Some(merged) = self.merge_cells([base, ours, theirs]).or_else(|| self.merge_parts(base, ours, theirs)) {
            return Some(merged);
        }
        match [base, ours, theirs].map(|side| side?.as_list()) {
            [Some(base), Some(our_items), Some(their_items)] => match self.merge_list([base, our_items, their_items]) {
                Ok(merged) => Some(merged),
                Err(overlap) => self.clash(ours, theirs, overlap == Overlap::Certain),
            },
            _ => self.clash(ours, theirs, false),
        }
    }

    fn is_in(&self, keys: &[&str]) -> bool {
        self.path.last().is_some_and(|key| keys.contains(&key.as_str()))
    }

    /// Notes a clash at the value in hand, and returns our side.
    fn clash(&mut self, ours: Option<&Value>, theirs: Option<&Value>, is_semantic: bool) -> Option<Value> {
        self.clashes.push(Clash { path: self.path.clone(), ours: ours.cloned(), theirs: theirs.cloned(), is_semantic });
        ours.cloned()
    }

    fn clash_at(&mut self, name: &str, ours: Option<&Value>, theirs: Option<&Value>) -> Option<Value> {
        self.path.push(name.into());
        let ours = self.clash(ours, theirs, true);
        self.path.pop();
        ours
    }

    /// An item has no name by which a clash inside it could be settled, so any clash is one of the whole list.
    fn merge_list(&self, sides: [&[Value]; 3]) -> Result<Value, Overlap> {
        let merged = lists::merge(sides, |[base, ours, theirs]| {
            let (item, clashes) = merge(self.model, Some(base), ours, theirs);
            clashes.is_empty().then_some(item)
        })?;
        let is_broken = self.is_in(&["entities"]) && links::has_new_faults(self.model, &merged, [sides[1], sides[2]]);
        if is_broken { Err(Overlap::Certain) } else { Ok(Value::List(merged.into_iter().collect())) }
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
                    [&ours, &theirs].map(|side| side.get(cell).map(|tile| Value::from(tile.to_string().as_str())));
                self.clash_at(&format!("{},{}", cell.x, cell.y), ours.as_ref(), theirs.as_ref());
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
        let inherited = self.inherits;
        self.inherits |= shape.get("type").or(shape.get("extends")).is_some();
        let merged = self.merge_each([&base_parts, &our_parts, &their_parts]);
        self.inherits = inherited;
        Some(match shape {
            Value::List(_) => Value::List(merged.into_values().collect()),
            _ => Value::Record(merged.into_iter().collect()),
        })
    }

    fn merge_each(&mut self, [base, ours, theirs]: [&Parts<'_>; 3]) -> IndexMap<Name, Value> {
        let (are_entities, mut contested) = (self.is_in(&["entities"]), BTreeSet::new());
        if are_entities {
            contested.extend(links::contested(self.model, base, ours, theirs));
            contested.extend(links::contested(self.model, base, theirs, ours));
        }
        if self.is_in(&DEFINITIONS) || self.is_in(&["children", "actions"]) {
            contested.extend(renames::contested(base, ours, theirs));
            contested.extend(renames::contested(base, theirs, ours));
        }
        let mut merged = IndexMap::new();
        for name in merged_order(base, ours, theirs) {
            let [base, ours, theirs] = [base, ours, theirs].map(|parts| parts.get(&name).copied());
            let are_namesakes =
                base.is_none() && ours.zip(theirs).is_some_and(|sides| self.are_different_things(sides));
            let value = if are_namesakes || contested.contains(&name) && ours != theirs {
                self.clash_at(&name, ours, theirs)
            } else {
                self.path.push(name.clone());
                let value = self.merge(base, ours, theirs);
                self.path.pop();
                value
            };
            merged.extend(value.map(|value| (name, value)));
        }
        if are_entities {
            for id in links::in_cycles(&merged, ours) {
                self.clash_at(&id, Some(ours[&id]), merged.get(&id));
                merged.insert(id.clone(), ours[&id].clone());
            }
        }
        merged
    }

    /// Of two parts that were added under one name. Overrides of what is inherited are parts of one thing.
    fn are_different_things(&self, (ours, theirs): (&Value, &Value)) -> bool {
        let is_new_child = !self.inherits || ours.get("type").or(theirs.get("type")).is_some();
        ours != theirs && (self.is_in(&DEFINITIONS) || self.is_in(&["children"]) && is_new_child)
    }
}

/// The members of an object, the entities of a world by id, the entries of the log of renames, or the names in a set.
pub(super) fn parts<'a>(key: &str, value: &'a Value) -> Option<Parts<'a>> {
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
