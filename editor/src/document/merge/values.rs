//! The three-way merge of values: by entity id, field, tag and cell. Where both sides changed one value, ours is kept
//! and a clash is reported.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use weft_engine::prelude::{Cells, Field, Name, Value};

use super::clash::Clash;
use super::lists::ListConflict;
use super::parts::{NamedParts, named_parts};
use super::{links, lists, renames, tilesets};
use crate::document::model::Model;

/// Keys whose members define something, so two members that were added under one name are different things.
const DEFINITIONS: [&str; 5] = ["entities", "fields", "variants", "animations", "terrains"];

/// The merged value, and the clashes.
pub(super) fn merge(model: &Model, base: Option<&Value>, ours: &Value, theirs: &Value) -> (Value, Vec<Clash>) {
    let mut merger = ValueMerger { model, path: Vec::new(), clashes: Vec::new(), inherits: false };
    (merger.merge(base, Some(ours), Some(theirs)).unwrap_or_default(), merger.clashes)
}

struct ValueMerger<'a> {
    model: &'a Model,
    path: Vec<Name>,
    clashes: Vec<Clash>,
    /// Whether the current value is inside an entity with a type, whose children the entity may override.
    inherits: bool,
}

impl ValueMerger<'_> {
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
                Err(conflict) => self.clash(ours, theirs, conflict == ListConflict::Certain),
            },
            _ => self.clash(ours, theirs, false),
        }
    }

    fn is_in(&self, keys: &[&str]) -> bool {
        self.path.last().is_some_and(|key| keys.contains(&key.as_str()))
    }

    /// Records a clash at the current path, and returns our side.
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

    /// A clash cannot address an unnamed item, so any clash inside an item is a clash of the whole list.
    fn merge_list(&self, sides: [&[Value]; 3]) -> Result<Value, ListConflict> {
        let merged = lists::merge(sides, |[base, ours, theirs]| {
            let (item, clashes) = merge(self.model, Some(base), ours, theirs);
            clashes.is_empty().then_some(item)
        })?;
        let is_broken =
            self.is_in(&["entities"]) && links::has_new_id_errors(self.model, &merged, [sides[1], sides[2]]);
        if is_broken { Err(ListConflict::Certain) } else { Ok(Value::List(merged.into_iter().collect())) }
    }

    /// `None` unless all sides are the cells of a tile layer. A missing side counts as empty.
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
        // The editor drops an empty container, so a missing container only means that its parts were removed.
        let is_container = ["components", "children", "tags"].contains(&key);
        let (our_parts, their_parts) = match (ours, theirs) {
            (Some(ours), Some(theirs)) if ours.as_list().is_some() == theirs.as_list().is_some() => {
                (named_parts(key, ours)?, named_parts(key, theirs)?)
            }
            (Some(one), None) if is_container => (named_parts(key, one)?, NamedParts::new()),
            (None, Some(one)) if is_container => (NamedParts::new(), named_parts(key, one)?),
            _ => return None,
        };
        let base_parts = base.and_then(|base| named_parts(key, base)).unwrap_or_default();
        // An entity with no id is keyed by its text, and a keyframe by its time, so neither can be matched once both
        // sides have changed that.
        let are_keyframes = key == "keys" && shape.as_list().is_some();
        let is_lost = |name: &Name| {
            (name.starts_with('{') || are_keyframes) && !our_parts.contains_key(name) && !their_parts.contains_key(name)
        };
        if base_parts.keys().any(is_lost) {
            return None;
        }
        let inherited = self.inherits;
        self.inherits |= shape.get("type").or(shape.get("extends")).is_some();
        let mut merged = self.merge_each([&base_parts, &our_parts, &their_parts]);
        if are_keyframes && self.path.first().is_some_and(|key| key == "tracks") {
            let time = |key: &Value| key.get("time").and_then(Value::as_number).unwrap_or_default();
            merged.sort_by(|_, one, _, other| time(one).total_cmp(&time(other)));
        }
        self.inherits = inherited;
        Some(match shape {
            Value::List(_) => Value::List(merged.into_values().collect()),
            _ => Value::Record(merged.into_iter().collect()),
        })
    }

    fn merge_each(&mut self, [base, ours, theirs]: [&NamedParts<'_>; 3]) -> IndexMap<Name, Value> {
        let are_entities = self.is_in(&["entities"]);
        let mut contested = BTreeSet::new();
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
            let are_unrelated =
                base.is_none() && ours.zip(theirs).is_some_and(|sides| self.are_different_things(sides));
            let value = if are_unrelated || contested.contains(&name) && ours != theirs {
                self.clash_at(&name, ours, theirs)
            } else {
                self.path.push(name.clone());
                let value = self.merge(base, ours, theirs);
                self.path.pop();
                value
            };
            if let Some(value) = value {
                merged.insert(name, value);
            }
        }
        if are_entities {
            for id in links::in_cycles(&merged, ours) {
                self.clash_at(&id, Some(ours[&id]), merged.get(&id));
                merged.insert(id.clone(), ours[&id].clone());
            }
        }
        merged
    }

    /// Whether two parts that were added under one name are unrelated. Two overrides of an inherited child are related.
    fn are_different_things(&self, (ours, theirs): (&Value, &Value)) -> bool {
        let is_new_child = !self.inherits || ours.get("type").or(theirs.get("type")).is_some();
        ours != theirs
            && (self.is_in(&DEFINITIONS)
                || self.is_in(&["tracks"]) && ours.get("field") != theirs.get("field")
                || self.is_in(&["children"]) && is_new_child)
    }
}

/// The order of the side that reordered the parts. A part that only the other side has follows its predecessor there.
fn merged_order(base: &NamedParts<'_>, ours: &NamedParts<'_>, theirs: &NamedParts<'_>) -> Vec<Name> {
    let is_reordered = !theirs.keys().filter_map(|name| base.get_index_of(name)).is_sorted();
    let (leading, other) = if is_reordered { (theirs, ours) } else { (ours, theirs) };
    let mut sort_keys: Vec<_> = leading.keys().enumerate().map(|(index, name)| ((index + 1, 0), name)).collect();
    let mut after = 0;
    for (index, name) in other.keys().enumerate() {
        match leading.get_index_of(name) {
            Some(known) => after = known + 1,
            None => sort_keys.push(((after, index + 1), name)),
        }
    }
    sort_keys.sort();
    sort_keys.into_iter().map(|(_, name)| name.clone()).collect()
}
