//! Finds the renamed values of enums, which have no id in any source, by the objects that have them.

use std::collections::{BTreeMap, BTreeSet};

use weft_engine::prelude::{Name, Value};

use super::finding::{EntitySides, RenameFinder};
use crate::document::imports::classes::{member, members};
use crate::document::imports::matching::NamePairs;
use crate::document::imports::names::{key_of, symbol_of};
use crate::document::imports::version::ImportVersion;
use crate::document::mentions::SymbolKind;

/// A field of an enum, or of a list of one, in one version of an import.
struct ImportedEnumField<'a> {
    version: &'a ImportVersion,
    component: Name,
    name: &'a Name,
    schema: &'a Value,
}

impl<'a> ImportedEnumField<'a> {
    fn choices(&self) -> Vec<Name> {
        let values = self.schema.get("of").unwrap_or(self.schema).get("values").and_then(Value::as_list);
        texts(values.unwrap_or_default())
    }

    /// What an entity has in the field, be it by its type or by default.
    fn values_of(&self, entity: &'a Value) -> Vec<Name> {
        let type_name = entity.get("type").and_then(Value::as_text);
        let of_type = type_name.and_then(|name| self.version.json(&key_of(&SymbolKind::Type.named(name))));
        let layers = [Some(entity), of_type].map(|layer| member(layer?, "components", &self.component));
        let default = self.schema.get("default").or_else(|| self.schema.get("values")?.as_list()?.first());
        let written = layers.iter().flatten().find_map(|layer| layer.get(self.name));
        let value = written.or(default.filter(|_| layers.iter().any(Option::is_some)));
        value.map_or_else(Vec::new, |value| texts(value.as_list().unwrap_or(std::slice::from_ref(value))))
    }
}

fn texts(values: &[Value]) -> Vec<Name> {
    values.iter().filter_map(Value::as_text).map(Name::from).collect()
}

/// `components` are the pairs that have changed.
pub(super) fn find_renamed_values(finder: &mut RenameFinder<'_>, components: &NamePairs, objects: &[EntitySides<'_>]) {
    // Fields with the same choices before and after have one enum, so what any of them shows holds for all.
    let mut enums = BTreeMap::<[Vec<Name>; 2], (Vec<Name>, BTreeSet<(Name, Name)>)>::new();
    for (new_key, old_key) in components {
        let Some((old_file, new_file)) = finder.old.json(old_key).zip(finder.new.json(new_key)) else { continue };
        for (name, schema) in members(old_file, "fields") {
            let old = ImportedEnumField { version: finder.old, component: symbol_of(old_key).name, name, schema };
            let symbol = SymbolKind::Field(old.component.clone()).named(name);
            let name = finder.renames.symbols.get(&symbol).unwrap_or(name);
            let Some(schema) = member(new_file, "fields", name) else { continue };
            let new = ImportedEnumField { version: finder.new, component: symbol_of(new_key).name, name, schema };
            if old.choices() != new.choices() {
                let (fields, moves) = enums.entry([old.choices(), new.choices()]).or_default();
                fields.push(symbol.to_string().into());
                moves.extend(objects.iter().flat_map(|it| old.values_of(it[0]).into_iter().zip(new.values_of(it[1]))));
            }
        }
    }
    for ([old, new], (fields, moves)) in enums {
        let is_renamed = |pair: &&(Name, Name)| {
            let (from, to) = pair;
            !new.contains(from)
                && !old.contains(to)
                && moves.iter().all(|other| other == *pair || other.0 != *from && other.1 != *to)
        };
        for (from, to) in moves.iter().filter(is_renamed) {
            for value in fields.iter().map(|field| SymbolKind::Case(field.clone()).named(from)) {
                if finder.is_certain(&value, to) {
                    finder.renames.set(value, to.clone());
                }
            }
        }
    }
}
