//! Finds the renamed classes and properties of a source that knows them only by name, as Tiled does. It is a rename only
//! if the same objects have all gone from one name, which is gone, to another, which is new.

use std::collections::{BTreeMap, BTreeSet};

use weft_engine::prelude::{Name, Value};

use super::enums::find_renamed_values;
use super::finding::{EntitySides, RenameFinder};
use crate::document::imports::classes::{member, members};
use crate::document::imports::matching::{entities_by_id, file_identities, pair_entities};
use crate::document::imports::names::{key_of, symbol_of};
use crate::document::mentions::SymbolKind;

pub(super) fn find_renamed_classes(finder: &mut RenameFinder<'_>) {
    let (old, new) = (finder.old, finder.new);
    let stated = file_identities(&old.record);
    let is_changed_class = |key: &Name| {
        matches!(symbol_of(key).kind, SymbolKind::Type | SymbolKind::Component) && old.json(key) != new.json(key)
    };
    if !old.record.files.iter().any(|(key, file)| !file.is_dropped && is_changed_class(key)) {
        return;
    }
    let mut objects = Vec::new();
    for (_, old_root, new_root) in finder.worlds() {
        let [old_ids, new_ids] = [old_root, new_root].map(entities_by_id);
        let pairs = pair_entities(old_root, new_root);
        objects.extend(pairs.iter().map(|(new, old)| [old_ids[old.as_str()], new_ids[new.as_str()]]));
    }
    let moves =
        BTreeSet::from_iter(objects.iter().map(|sides| sides.map(|it| it.get("type").and_then(Value::as_text))));
    for pair in &moves {
        let [Some(from), Some(to)] = *pair else { continue };
        if from != to
            && !stated.contains_key(&key_of(&SymbolKind::Type.named(from)))
            && moves.iter().all(|other| other == pair || other[0] != pair[0] && other[1] != pair[1])
        {
            rename_class(finder, [from, to]);
        }
    }
    let mut components = finder.pairs.clone();
    components.retain(|new_key, old_key| old_key.starts_with("components/") && old.json(old_key) != new.json(new_key));
    for (new_key, old_key) in components.iter().filter(|(_, old_key)| !stated.contains_key(*old_key)) {
        rename_properties(finder, [old_key, new_key], &objects);
    }
    find_renamed_values(finder, &components, &objects);
}

/// Pairs two files, if the one is gone and the other is new.
fn pair_files(finder: &mut RenameFinder<'_>, kind: SymbolKind, names: [&str; 2]) -> bool {
    let [from, to] = names.map(|name| kind.clone().named(name));
    let [old_key, new_key] = [&from, &to].map(key_of);
    let has = |key: &Name| [finder.old, finder.new].map(|version| version.record.files.contains_key(key));
    let is_renamed = (has(&old_key), has(&new_key)) == ([true, false], [false, true])
        && finder.pairs.iter().all(|(new, old)| *new != new_key && *old != old_key)
        && finder.is_certain(&from, &to.name);
    if is_renamed {
        finder.pairs.insert(new_key, old_key);
    }
    is_renamed
}

/// A class is a type, a component and a tag.
fn rename_class(finder: &mut RenameFinder<'_>, names: [&str; 2]) {
    let (old, new) = (finder.old, finder.new);
    let [old_key, new_key] = names.map(|name| key_of(&SymbolKind::Type.named(name)));
    let Some(types) = old.json(&old_key).zip(new.json(&new_key)).map(<[_; 2]>::from) else { return };
    if !pair_files(finder, SymbolKind::Type, names) {
        return;
    }
    let components = types.map(|it| members(it, "components").map(|(name, _)| name.as_str()).collect());
    if let Some(names) = only_replaced(&components) {
        pair_files(finder, SymbolKind::Component, names);
    }
    let tags = types.map(|it| it.get("tags").and_then(Value::as_list).unwrap_or_default());
    if let Some(names) = only_replaced(&tags.map(|tags| tags.iter().filter_map(Value::as_text).collect())) {
        let [from, to] = names.map(|name| SymbolKind::Tag.named(name));
        if !new.symbols().contains(&from) && !old.symbols().contains(&to) {
            finder.renames.set(from, to.name);
        }
    }
}

/// The name that only the old set has, and the one that only the new set has, if there is one of each.
fn only_replaced<'a>([old, new]: &[BTreeSet<&'a str>; 2]) -> Option<[&'a str; 2]> {
    match (&Vec::from_iter(old.difference(new))[..], &Vec::from_iter(new.difference(old))[..]) {
        ([from], [to]) => Some([**from, **to]),
        _ => None,
    }
}

/// A property's values by the index of their object. `None` stands for its default.
type PropertyValues = BTreeMap<Option<usize>, String>;

fn rename_properties(finder: &mut RenameFinder<'_>, keys: [&Name; 2], objects: &[EntitySides<'_>]) {
    let Some(files) = finder.old.json(keys[0]).zip(finder.new.json(keys[1])).map(<[_; 2]>::from) else { return };
    let components = keys.map(|key| symbol_of(key).name);
    let [gone, fresh] = [0, 1].map(|side| {
        let values = |name: &str, field: &Value| -> PropertyValues {
            let of_object = |(index, sides): (usize, &EntitySides<'_>)| {
                Some((
                    Some(index),
                    member(sides[side], "components", &components[side])?.get(name)?.to_json().to_string(),
                ))
            };
            let default = field.get("default").map(|default| (None, default.to_json().to_string()));
            objects.iter().enumerate().filter_map(of_object).chain(default).collect()
        };
        let own = members(files[side], "fields").filter(|(name, _)| member(files[1 - side], "fields", name).is_none());
        Vec::from_iter(own.map(|(name, field)| (name, field.get("type"), values(name, field))))
    });
    // The same objects have it, and not all of them have a new value. That tells it from a property that replaces another.
    let mut likely = Vec::new();
    for (from, old_type, old) in &gone {
        for (to, _, new) in fresh.iter().filter(|(_, ty, new)| ty == old_type && new.keys().eq(old.keys())) {
            let kept = old.values().zip(new.values()).filter(|(old, new)| old == new).count();
            if kept > 0 {
                likely.push((*from, *to, kept));
            }
        }
    }
    for pair @ (from, to, kept) in &likely {
        let is_best = likely.iter().all(|other| other == pair || other.0 != *from && other.1 != *to || other.2 < *kept);
        let field = SymbolKind::Field(components[0].clone()).named(from);
        if is_best && finder.is_certain(&field, to) {
            finder.renames.set(field, (*to).clone());
        }
    }
}
