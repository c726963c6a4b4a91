//! Makes a world from its files and from its previous version, at a cost that goes with what differs. A first load is
//! the update of an empty world.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use weft_data::collections::{Rank, RankMap};
use weft_data::schema::{Name, NameMap, Value};

use super::WorldSpec;
use super::entry::{EntryLayer, WorldContext, WorldEntry, is_type_unchanged};
use super::item::{ItemProblem, WorldItem, id_of};
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_ENTITIES_PER_WORLD;
use crate::resolve::index::FileLayers;
use crate::resolve::reader::ValueReader;
use crate::resolve::settings::overlay_systems;

impl WorldSpec {
    /// `previous` must have been resolved against the same names and schemas.
    pub(crate) fn resolve(layers: &FileLayers, context: &WorldContext<'_>, previous: Option<&Self>) -> Self {
        let has_same_paths =
            |old: &&Self| old.layers.iter().map(|file| file.path()).eq(layers.iter().map(|file| file.path()));
        let empty = Self::default();
        let previous = previous.filter(has_same_paths).unwrap_or(&empty);
        let mut world = Self {
            layers: layers.clone(),
            items: layers
                .iter()
                .map(|file| file.document().map(|it| it.entries().clone()).unwrap_or_default())
                .collect(),
            far_entities: previous.far_entities.for_next_version(&previous.entities),
            ruled_layers: previous.ruled_layers.for_next_version(&previous.entities),
            bare_materials: previous.bare_materials.for_next_version(&previous.entities),
            doubtful_texts: previous.doubtful_texts.for_next_version(&previous.entities),
            painted_parts: previous.painted_parts.for_next_version(&previous.entities),
            painted_area: OnceLock::new(),
            ..previous.clone()
        };
        let mut readers: Vec<_> = layers.iter().map(|file| ValueReader::new(file, context.index)).collect();
        world.read_settings(&mut readers, context);

        let mut stale = world.stale_items(previous, context);
        let dropped = world.drop_entries(&mut stale, previous, context);
        let written = world.collect_entries(&stale, &mut readers);
        // Counted before any entity is built, so that refusing a huge world takes no memory.
        let size = |layer: &EntryLayer| {
            context.types.get(layer.record.get("type")?.as_text()?).map(|ty| ty.blueprint.entity_count())
        };
        let added: usize = written.values().map(|layers| layers.iter().rev().find_map(size).unwrap_or(1)).sum();
        let total = world.entities.len() + added;
        if total > MAX_ENTITIES_PER_WORLD {
            let text = format!("this world would have {total} entities, and the most is {MAX_ENTITIES_PER_WORLD}");
            readers[0].at("entities", |reader| reader.error(text));
            let Self { transparent, menu, map, systems, layers, .. } = world;
            world = Self { transparent, menu, map, systems, layers, ..Self::default() };
        } else {
            world.entities.reserve(added.saturating_sub(dropped.len()));
            let referring = world.add_entries(written, &dropped, &mut readers, context);
            world.check_references(referring, previous, context.game);
        }
        world.diagnostics = world.located_problems(readers);
        world
    }

    fn read_settings(&mut self, readers: &mut [ValueReader<'_>], context: &WorldContext<'_>) {
        (self.transparent, self.menu) = (false, false);
        (self.map, self.systems) = (None, context.game.systems.clone());
        for reader in readers {
            let root = reader.root(&["entities", "systems", "transparent", "menu", "map", "was"]);
            self.transparent = reader.member(&root, "transparent", ValueReader::parse).unwrap_or(self.transparent);
            self.menu = reader.member(&root, "menu", ValueReader::parse).unwrap_or(self.menu);
            self.map = reader.member(&root, "map", ValueReader::parse).or(self.map.take());
            reader.member(&root, "was", ValueReader::names);
            overlay_systems(reader, &root, context.definitions.catalog, &mut self.systems);
            // The items are read one by one. This reports a value that is no list.
            reader.member(&root, "entities", |reader, list| reader.items(list, |_, _| Some(())));
        }
    }

    /// The items that have changed, and those whose ids depend on other items.
    fn stale_items(&mut self, previous: &Self, context: &WorldContext<'_>) -> BTreeSet<WorldItem> {
        let mut stale: Vec<_> = std::mem::take(&mut self.item_problems).iter().map(|found| found.item).collect();
        let none = RankMap::default();
        for (layer, items) in self.items.iter().enumerate() {
            let mut first_shift = None;
            for change in items.changes_since(previous.items.get(layer).unwrap_or(&none), Value::eq) {
                let item = WorldItem::new(layer, change.rank);
                stale.push(item);
                first_shift = first_shift.or((change.old.is_some() != change.new.is_some()).then_some(item));
            }
            if let Some(first) = first_shift {
                let later = previous.without_id.ranks().rev().map(WorldItem).take_while(|item| *item > first);
                stale.extend(later.filter(|item| item.layer() == layer));
            }
        }
        if self.uses.iter().any(|(name, old)| !is_type_unchanged(context.types, name, old)) {
            let outdated = self.entries.iter().filter(|(_, entry)| !entry.has_current_types(context.types));
            stale.extend(outdated.map(|(rank, _)| WorldItem(rank)));
        }
        stale.into_iter().collect()
    }

    /// Removes each entry that has, or is about to get, a stale item. Its other items become stale too.
    fn drop_entries(
        &mut self,
        stale: &mut BTreeSet<WorldItem>,
        previous: &Self,
        context: &WorldContext<'_>,
    ) -> NameMap<Arc<WorldEntry>> {
        let mut dropped = NameMap::default();
        for &item in stale.iter().filter(|_| !previous.entries.is_empty()) {
            let versions = [previous, self].map(|world| world.written(item)?.get("id")?.as_text());
            let named = versions.into_iter().flatten().filter_map(|id| previous.entry(id));
            for entry in previous.entries.get(item.0).into_iter().chain(named) {
                dropped.insert(entry.specs[0].id.clone(), entry.clone());
            }
        }
        for entry in dropped.values() {
            stale.extend(entry.written.iter().map(|layer| layer.item));
            self.entries.remove(entry.rank());
            self.without_id.remove(entry.rank());
            self.faulty_entries.remove(entry.rank());
            for (rank, spec) in entry.ranked_specs() {
                self.entities.remove(&spec.id);
                self.forget_references(rank, spec);
            }
        }
        self.uses.retain(|name, old| is_type_unchanged(context.types, name, old));
        dropped
    }

    /// Groups the stale items that still exist by id.
    fn collect_entries(
        &mut self,
        stale: &BTreeSet<WorldItem>,
        readers: &mut [ValueReader<'_>],
    ) -> NameMap<Vec<EntryLayer>> {
        let mut entries = NameMap::<Vec<EntryLayer>>::with_capacity_and_hasher(stale.len(), Default::default());
        let mut problems = Vec::new();
        for (item, value) in stale.iter().filter_map(|&item| Some((item, self.written(item)?))) {
            let (layer, index) = (item.layer(), self.index_of(item));
            let is_taken =
                |id: &Name| entries.get(id).and_then(|all| all.last()).is_some_and(|last| last.item.layer() == layer);
            let found = item.read(index, &mut readers[layer], &mut problems, |reader| {
                let record = reader.record(value)?.clone();
                Some((id_of(reader, &record, (layer, index), is_taken), record))
            });
            if let Some((id, record)) = found {
                entries.entry(id).or_insert_with(|| Vec::with_capacity(1)).push(EntryLayer { item, record });
            }
        }
        self.item_problems = problems;
        entries
    }

    /// Resolves and adds entries. One that was dropped only because its item moved is reused. Returns the ranks of the
    /// added entities that have references.
    fn add_entries(
        &mut self,
        written: NameMap<Vec<EntryLayer>>,
        dropped: &NameMap<Arc<WorldEntry>>,
        readers: &mut [ValueReader<'_>],
        context: &WorldContext<'_>,
    ) -> BTreeSet<Rank> {
        let mut referring = BTreeSet::new();
        for (id, written) in written {
            let room = MAX_ENTITIES_PER_WORLD.saturating_sub(self.entities.len());
            let entry = Arc::new(match dropped.get(&id).filter(|old| old.is_reusable(&written, context.types)) {
                Some(old) => WorldEntry { written, ..WorldEntry::clone(old) },
                None => WorldEntry::resolve(&id, written, |item| self.index_of(item), readers, context, room),
            });
            for (rank, spec) in entry.ranked_specs() {
                self.entities.insert(rank, spec.clone());
                if self.note_references(rank, spec) {
                    referring.insert(rank);
                }
            }
            if id.starts_with('@') {
                self.without_id.insert(entry.rank(), ());
            }
            if !entry.problems.is_empty() {
                self.faulty_entries.insert(entry.rank(), entry.clone());
            }
            self.uses.extend(entry.uses.iter().cloned());
            self.entries.insert(entry.rank(), entry);
        }
        referring
    }

    /// What the readers found, and all problems of items at their present indices.
    fn located_problems(&self, mut readers: Vec<ValueReader<'_>>) -> Vec<Diagnostic> {
        let of_entries = self.faulty_entries.values().flat_map(|entry| &entry.problems);
        let of_references = self.reference_problems.values().flatten();
        for ItemProblem { item, diagnostic, part } in self.item_problems.iter().chain(of_entries).chain(of_references) {
            let index = self.index_of(*item);
            readers[item.layer()]
                .at("entities", |reader| reader.at(index, |reader| reader.report(diagnostic.clone(), *part)));
        }
        readers.into_iter().flat_map(ValueReader::finish).collect()
    }
}
