//! Rebuilds a saved world's entities from the current content: those that the save changes, those that it does not
//! name, and those that an update has added.

use std::collections::{BTreeMap, BTreeSet};

use weft_content::EntitySpec;
use weft_data::components::Transform;
use weft_data::schema::{Component as _, Name, NameMap, Value};

use crate::entities::captured::CapturedEntity;
use crate::entities::ids::{is_generated, is_positional, root_of};
use crate::entities::origin::EntitySource;
use crate::entities::source_cache::SourceCache;
use crate::entities::traveller::Traveller;
use crate::save::format::document::{SavedEntity, SourceFallback};
use crate::save::migrate::migration::Migration;

/// The saved entities of a scene, or the travellers with which the scene was entered.
pub(crate) struct EntityGroup<'a> {
    pub world: &'a Name,
    pub entities: &'a [SavedEntity],
    pub removed: &'a [(EntitySource, Name)],
    /// The root ids of the entities that arrived from another world.
    pub arrived: &'a BTreeSet<&'a str>,
    /// Whether the group includes the world's own entities and those of `game`.
    pub has_natives: bool,
    /// Whether `removed` covers the children of entities from other sources. In format 1 it does not.
    pub lists_all_removed: bool,
}

pub(crate) struct RebuiltEntities {
    pub entities: NameMap<CapturedEntity>,
    /// The ids of the entities that the save does not name: unchanged ones, and an update's additions.
    pub unnamed: Vec<Name>,
}

impl EntityGroup<'_> {
    pub fn rebuild(&self, migration: &mut Migration<'_>) -> RebuiltEntities {
        let mut source_cache = SourceCache::new(migration.content);
        let own = EntitySource::World(self.world.clone());
        let is_native = |source: &EntitySource| self.has_natives && [&own, &EntitySource::Game].contains(&source);
        let mut restored = Vec::new();
        for saved in self.entities.iter().filter(|saved| !is_generated(&saved.id)) {
            migration.set_subject(self.world, &saved.id);
            if let Some(entity) = self.restore(saved, &mut source_cache, migration) {
                restored.push((saved, entity));
            }
        }
        let removed: BTreeSet<_> = self.removed.iter().map(|(source, id)| (source, id)).collect();
        let content = migration.content;
        let mut entities = NameMap::default();
        let world = content.worlds.get(self.world).cloned().unwrap_or_default();
        // A traveller replaces the world's entity with the same id, and all descendants of that entity.
        let visitors = restored.iter().filter(|(_, entity)| self.lists_all_removed && !is_native(&entity.source));
        let mut pending: Vec<_> =
            visitors.map(|(saved, _)| saved.id.clone()).filter(|id| world.entities.contains_key(id)).collect();
        let mut replaced = BTreeSet::new();
        while let Some(id) = pending.pop() {
            if replaced.insert(id.clone()) {
                pending.extend(source_cache.children(&own, &id).into_iter().map(|(_, child)| child.id));
            }
        }
        if self.has_natives {
            for (source, specs) in [(&EntitySource::Game, &content.game.entities), (&own, &world.entities)] {
                for (rank, spec) in specs.ranked().iter() {
                    if !removed.contains(&(source, &spec.id)) && !replaced.contains(&spec.id) {
                        entities.insert(
                            spec.id.clone(),
                            CapturedEntity { spec: (**spec).clone(), source: source.clone(), rank },
                        );
                    }
                }
            }
        }
        let mut parents = Vec::new();
        for (saved, entity) in restored {
            if !is_native(&entity.source) && self.lists_all_removed {
                parents.push((saved, entity.source.clone(), saved.id.clone()));
            }
            entities.insert(saved.id.clone(), entity);
        }
        // Entities from other sources get the children that an update has added to them.
        while let Some((saved, source, parent)) = parents.pop() {
            let left_out: &[Name] = match &saved.fallback {
                Some(fallback) if source != saved.source && parent == saved.id => &fallback.without,
                _ => &[],
            };
            for (rank, spec) in source_cache.children(&source, &parent) {
                let is_left_out = left_out.iter().any(|name| spec.id.rsplit('/').next() == Some(name));
                if !entities.contains_key(&spec.id) && !removed.contains(&(&saved.source, &spec.id)) && !is_left_out {
                    parents.push((saved, source.clone(), spec.id.clone()));
                    entities.insert(spec.id.clone(), CapturedEntity { spec, source: source.clone(), rank });
                }
            }
        }

        let named: BTreeMap<_, _> = self.entities.iter().map(|saved| (&saved.id, saved)).collect();
        self.drop_orphans(&mut entities, &named, migration);
        for (source, id) in self.removed.iter().filter(|(source, _)| is_native(source)) {
            if source_cache.find(source, id).is_none() && !entities.contains_key(root_of(id)) {
                migration.set_subject(self.world, root_of(id));
                migration.report_loss("an entity that play had removed is no longer in its world");
            }
        }
        let unnamed = entities.keys().filter(|id| !named.contains_key(id)).cloned().collect();
        RebuiltEntities { entities, unnamed }
    }

    fn restore(
        &self,
        saved: &SavedEntity,
        source_cache: &mut SourceCache<'_>,
        migration: &mut Migration<'_>,
    ) -> Option<CapturedEntity> {
        let mut entity = match (&saved.source, &saved.fallback) {
            (EntitySource::Nowhere, _) => blank_entity(&saved.id),
            (_, Some(fallback))
                if self.has_lost_its_entry(saved, source_cache) && self.outlives_its_entry(saved, migration) =>
            {
                self.rebuild_from_fallback(saved, fallback, source_cache, migration)?
            }
            (source, _) => match source_cache.find(source, &saved.id) {
                Some((rank, spec)) => CapturedEntity { spec, source: source.clone(), rank },
                // Nothing is lost with a child that play has left alone.
                None if saved.id.contains('/') && saved.parent.is_none() && saved.changes.is_empty() => return None,
                None => {
                    migration.report_loss(match source {
                        EntitySource::Type(name) if migration.content.entity_type(name).is_none() => {
                            format!("the type `{name}` no longer exists, so its instances are dropped")
                        }
                        _ => "an entity no longer exists, so what was saved of it is dropped".into(),
                    });
                    return None;
                }
            },
        };
        if let Some(parent) = &saved.parent {
            entity.spec.parent = Some(parent.clone()).filter(|parent| !parent.is_empty());
        }
        migration.apply(&saved.changes, &mut entity.spec, false);
        Some(entity)
    }

    /// Whether the entry that a traveller was made from is gone, or is no longer a traveller.
    fn has_lost_its_entry(&self, saved: &SavedEntity, source_cache: &mut SourceCache<'_>) -> bool {
        let root: Name = root_of(&saved.id).into();
        let Some((_, entry)) = source_cache.find(&saved.source, &root) else { return true };
        if Traveller::is_on(&entry) || !self.arrived.contains(root.as_str()) {
            return false;
        }
        let Some(saved_root) = self.entities.iter().find(|entity| entity.id == root) else { return false };
        saved_root.fallback.as_ref().is_some_and(|fallback| {
            let of_type =
                fallback.type_name.clone().and_then(|name| source_cache.find(&EntitySource::Type(name), &root));
            match fallback.changes.components.get(Traveller::NAME) {
                Some(written) => *written != Value::Null,
                None => of_type.is_some_and(|(_, spec)| Traveller::is_on(&spec)),
            }
        })
    }

    /// A traveller that never left its world is dropped when an update deletes its entry, unless the entry moved to
    /// another world.
    fn outlives_its_entry(&self, saved: &SavedEntity, migration: &Migration<'_>) -> bool {
        let root = root_of(&saved.id);
        saved.source != EntitySource::World(self.world.clone())
            || self.arrived.contains(root)
            || self.new_source_world(root, migration).is_some()
    }

    /// A world that has a traveller with this id. The game's first world is preferred, then the current one.
    fn new_source_world(&self, root: &str, migration: &Migration<'_>) -> Option<Name> {
        let content = migration.content;
        let has_traveller = |name: &&Name| {
            let entry = content.worlds.get(*name).and_then(|world| world.entities.get(root));
            !is_positional(root) && entry.is_some_and(|entry| Traveller::is_on(entry))
        };
        content.game.start.iter().chain([self.world]).chain(content.worlds.keys()).find(has_traveller).cloned()
    }

    /// Applies a traveller's fallback to the entry with its id in the first world, or else to its type.
    fn rebuild_from_fallback(
        &self,
        saved: &SavedEntity,
        fallback: &SourceFallback,
        source_cache: &mut SourceCache<'_>,
        migration: &mut Migration<'_>,
    ) -> Option<CapturedEntity> {
        let other = self.new_source_world(root_of(&saved.id), migration);
        let is_first = other == migration.content.game.start;
        // A format-1 save has an empty fallback, so an entry with the same id in any world is better than nothing.
        let is_unknown = fallback.type_name.is_none() && fallback.changes.is_empty();
        let mut candidates = [other.map(EntitySource::World), fallback.type_name.clone().map(EntitySource::Type)];
        if !is_first && !is_unknown {
            candidates.reverse();
        }
        let found = candidates.into_iter().flatten().find_map(|source| {
            let (rank, spec) = source_cache.find(&source, &saved.id)?;
            Some(CapturedEntity { spec, source, rank })
        });
        if let (None, Some(name)) = (&found, &fallback.type_name) {
            migration.report_loss(format!(
                "neither its own world nor the type `{name}` has a traveller any more, so it is dropped"
            ));
            return None;
        }
        if found.is_none() && is_unknown && !self.lists_all_removed {
            migration.report_loss("a traveller's own world no longer has it, so it has only what play had changed");
        }
        let mut entity = found.unwrap_or_else(|| blank_entity(&saved.id));
        if self.lists_all_removed {
            entity.spec.parent = fallback.parent.clone();
        }
        migration.apply(&fallback.changes, &mut entity.spec, true);
        Some(entity)
    }

    /// Drops the children of a parent that is gone. A traveller is instead detached, and keeps its world position.
    fn drop_orphans(
        &self,
        entities: &mut NameMap<CapturedEntity>,
        named: &BTreeMap<&Name, &SavedEntity>,
        migration: &mut Migration<'_>,
    ) {
        let mut children = BTreeMap::<Name, Vec<Name>>::new();
        for spec in entities.values().map(|entity| &entity.spec) {
            if let Some(parent) = &spec.parent {
                children.entry(parent.clone()).or_default().push(spec.id.clone());
            }
        }
        let mut pending: Vec<_> = children.keys().filter(|parent| !entities.contains_key(*parent)).cloned().collect();
        let mut dropped = BTreeSet::new();
        while let Some(parent) = pending.pop() {
            for id in children.remove(&parent).unwrap_or_default() {
                let spec = &mut entities[&id].spec;
                let saved = named.get(&id);
                if saved.is_some() && Traveller::is_on(spec) {
                    spec.parent = None;
                    let transform = spec.components.iter_mut().find(|(name, _)| name == Transform::NAME);
                    if let Some(((_, transform), position)) = transform.zip(saved.and_then(|saved| saved.position)) {
                        transform.set("position", Value::Vec2(position));
                    }
                    continue;
                }
                if saved.is_some() {
                    migration.set_subject(self.world, &id);
                    migration.report_loss("an entity's parent is gone, so it is dropped too");
                }
                dropped.insert(id.clone());
                pending.push(id);
            }
        }
        entities.retain(|id, _| !dropped.contains(id));
    }
}

fn blank_entity(id: &Name) -> CapturedEntity {
    CapturedEntity {
        spec: EntitySpec { id: id.clone(), ..EntitySpec::default() },
        source: EntitySource::Nowhere,
        rank: 0,
    }
}
