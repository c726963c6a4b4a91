//! Names what is inside the placed files: a component's fields, a world's entities, and the maps that worlds lie on.

use std::collections::{BTreeMap, BTreeSet};

use weft_engine::prelude::{Name, Value};

use super::owners::FileOwner;
use super::{Adoption, FilePlacer, PlacedFile};
use crate::document::imports::classes::{can_join_fields, member, members};
use crate::document::imports::matching::{entities_by_id, own_id, pair_entities};
use crate::document::imports::names::{numbered, symbol_of};
use crate::document::imports::version::map_name;
use crate::document::mentions::{Symbol, SymbolKind};

impl<'a> FilePlacer<'a, '_, '_> {
    /// A field that cannot share its name with another import's field gets a name of its own.
    pub(super) fn name_fields(&mut self, placed: &PlacedFile<'a>) {
        let Some(own) = self.new.json(&placed.key).cloned() else { return };
        let class_files = self.new.class_files();
        let definition = |owner: &FileOwner<'_>| {
            Some((owner.content().json()?.clone(), !owner.version.class_files().is_disjoint(&class_files)))
        };
        let existing = self.model.files.get(&placed.path).filter(|_| placed.adoption == Some(Adoption::Join));
        let existing = existing.and_then(|file| Some((file.root()?.clone(), false)));
        let others: Vec<_> = placed.sharers.iter().filter_map(definition).chain(existing).collect();
        let name_in = |owner: &FileOwner<'_>, field: &str| {
            member(owner.version.json(owner.key)?, "fields", field).map(|_| owner.inner_name(SymbolKind::Field, field))
        };
        let before = |field: &str| placed.earlier.as_ref().and_then(|earlier| name_in(earlier, field));
        let old_fields = placed.earlier.and_then(|earlier| earlier.version.json(earlier.key));
        let mut taken = BTreeSet::from_iter(
            old_fields.into_iter().flat_map(|old| members(old, "fields")).filter_map(|(field, _)| before(field)),
        );
        let component = symbol_of(&placed.key).name;
        // The definitions are compared in the project's names, before this component's own fields have theirs.
        let translated = self.new.content_of(&placed.key);
        for (field, written) in members(&own, "fields") {
            let written = translated.json().and_then(|all| member(all, "fields", field)).unwrap_or(written);
            let fits = |name: &Name| {
                others.iter().all(|(other, is_one)| {
                    member(other, "fields", name).is_none_or(|known| can_join_fields(known, written, *is_one))
                })
            };
            let kind = SymbolKind::Field(component.clone());
            let numbered =
                numbered(&kind, field).filter(|name| name == field || member(&own, "fields", name).is_none());
            let mut candidates = placed.sharers.iter().filter_map(|sharer| name_in(sharer, field)).chain(numbered);
            let name =
                before(field).filter(fits).or_else(|| candidates.find(|name| !taken.contains(name) && fits(name)));
            let name = name.unwrap_or_else(|| field.clone());
            if name != *field && before(field).as_ref() != Some(&name) && !fits(field) {
                let component = symbol_of(&placed.path).name;
                self.findings.notes.push(format!(
                    "The property `{field}` comes in as `{component}.{name}`, since another import gives it another type or default"
                ));
            }
            taken.insert(name.clone());
            self.new.names.stored.set(kind.named(field), name);
        }
    }

    /// An entity keeps its id, and a new one takes no id that the designer has given.
    pub(super) fn name_entities(&mut self, placed: &PlacedFile<'a>) {
        let Some(earlier) = placed.earlier.or(placed.sharers.first().copied()) else { return };
        let (Some(old), Some(new)) = (earlier.version.json(earlier.key), self.new.json(&placed.key).cloned()) else {
            return;
        };
        let pairs = pair_entities(old, &new);
        let old_names: BTreeMap<_, _> =
            entities_by_id(old).into_keys().map(|id| (id, earlier.inner_name(SymbolKind::Id, id))).collect();
        let mut taken: BTreeSet<_> = old_names.values().cloned().collect();
        let present =
            self.model.files.get(&placed.path).and_then(|file| file.root()).map(entities_by_id).unwrap_or_default();
        let kind = SymbolKind::Id(symbol_of(&placed.key).name);
        let entities = entities_by_id(&new);
        for (id, entity) in &entities {
            let is_free = |name: &Name| {
                let is_same = |found: &&Value| name == id && (own_id(id).is_some() || found == entity);
                !taken.contains(name)
                    && (name == id || !entities.contains_key(name.as_str()))
                    && present.get(name.as_str()).is_none_or(is_same)
            };
            let name = match pairs.get(*id) {
                Some(old_id) => old_names[old_id.as_str()].clone(),
                None => numbered(&kind, id).find(is_free).unwrap_or_default(),
            };
            taken.insert(name.clone());
            self.new.names.stored.set(Symbol { kind: kind.clone(), name: (*id).into() }, name);
        }
    }

    /// New worlds get a map of their own, or they would lie on top of those of another source with the same name.
    pub(super) fn name_maps(&mut self, worlds: &[PlacedFile<'a>]) {
        let is_first =
            worlds.iter().all(|world| world.earlier.is_none() && self.model.files.get(&world.path).is_none());
        if let Some(old) = self.history.old.filter(|_| !is_first) {
            self.new.names.stored.maps.clone_from(&old.record.names.maps);
        }
        if !is_first {
            return;
        }
        let files = self.model.files.iter().filter(|file| file.path().starts_with("worlds/"));
        let mut taken: BTreeSet<Name> =
            files.filter_map(|file| map_name(file.document()?.head())).map(Name::from).collect();
        let wanted =
            BTreeSet::from_iter(worlds.iter().filter_map(|world| map_name(self.new.json(&world.key)?)).map(Name::from));
        for name in wanted {
            let free = numbered(&SymbolKind::World, &name).find(|free| taken.insert(free.clone())).unwrap_or_default();
            if free != name {
                self.new.names.stored.maps.insert(name, free);
            }
        }
    }
}
