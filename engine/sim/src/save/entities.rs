//! Rebuilds a saved world's entities from the present content: those that the save changes, those that it does not
//! name, and those that an update has added.

use std::collections::{BTreeMap, BTreeSet};

use weft_content::EntitySpec;
use weft_data::components::Transform;
use weft_data::schema::{Component as _, Name, NameMap, Value};

use super::document::{SavedEntity, SavedSource};
use super::fit::Migration;
use crate::ids::{is_generated, is_positional, root_of};
use crate::spawn::Captured;
use crate::{Home, Sources, Traveller};

/// The saved entities of a scene, or the travellers with which it was entered.
pub(super) struct Group<'a> {
    pub world: &'a Name,
    pub entities: &'a [SavedEntity],
    pub removed: &'a [(Home, Name)],
    /// The ids of those that came into the world from elsewhere.
    pub arrived: &'a BTreeSet<&'a str>,
    /// Whether the world's own entities and those of `game` belong to it.
    pub has_natives: bool,
    /// Whether `removed` covers the children of entities that came from elsewhere. In format 1 it does not.
    pub lists_all_removed: bool,
}

pub(super) struct Rebuilt {
    pub entities: NameMap<Captured>,
    /// The ids of those that the save does not name.
    pub unnamed: Vec<Name>,
}

impl Group<'_> {
    pub fn rebuild(&self, migration: &mut Migration<'_>) -> Rebuilt {
        let mut sources = Sources::new(migration.content);
        let own = Home::World(self.world.clone());
        let is_native = |home: &Home| self.has_natives && [&own, &Home::Game].contains(&home);
        let mut restored = Vec::new();
        for saved in self.entities.iter().filter(|saved| !is_generated(&saved.id)) {
            migration.turn_to(self.world, &saved.id);
            restored.extend(self.restore(saved, &mut sources, migration).map(|entity| (saved, entity)));
        }
        let removed: BTreeSet<_> = self.removed.iter().map(|(home, id)| (home, id)).collect();
        let (content, mut entities) = (migration.content, NameMap::default());
        let world = content.worlds.get(self.world).cloned().unwrap_or_default();
        // A traveller stands in for its namesake, and for all that is below that one.
        let visitors = restored.iter().filter(|(_, entity)| self.lists_all_removed && !is_native(&entity.home));
        let mut pending: Vec<_> =
            visitors.map(|(saved, _)| saved.id.clone()).filter(|id| world.entities.contains_key(id)).collect();
        let mut replaced = BTreeSet::new();
        while let Some(id) = pending.pop() {
            if replaced.insert(id.clone()) {
                pending.extend(sources.children(&own, &id).into_iter().map(|(_, child)| child.id));
            }
        }
        for (home, specs) in [(&Home::Game, &content.game.entities), (&own, &world.entities)] {
            for (place, spec) in specs.values().enumerate().filter(|_| self.has_natives) {
                if !removed.contains(&(home, &spec.id)) && !replaced.contains(&spec.id) {
                    entities.insert(spec.id.clone(), Captured { spec: (**spec).clone(), home: home.clone(), place });
                }
            }
        }
        let mut parents = Vec::new();
        for (saved, entity) in restored {
            if !is_native(&entity.home) && self.lists_all_removed {
                parents.push((saved, entity.home.clone(), saved.id.clone()));
            }
            entities.insert(saved.id.clone(), entity);
        }
        while let Some((saved, home, parent)) = parents.pop() {
            let left_out = saved.source.as_ref().filter(|_| home != saved.home && parent == saved.id);
            let left_out = left_out.map_or(&[][..], |source| &source.without);
            for (place, spec) in sources.children(&home, &parent) {
                let is_left_out = left_out.iter().any(|name| spec.id.rsplit('/').next() == Some(name));
                if !entities.contains_key(&spec.id) && !removed.contains(&(&saved.home, &spec.id)) && !is_left_out {
                    parents.push((saved, home.clone(), spec.id.clone()));
                    entities.insert(spec.id.clone(), Captured { spec, home: home.clone(), place });
                }
            }
        }

        let named: BTreeMap<_, _> = self.entities.iter().map(|saved| (&saved.id, saved)).collect();
        self.drop_orphans(&mut entities, &named, migration);
        for (home, id) in self.removed.iter().filter(|(home, _)| is_native(home)) {
            if sources.find(home, id).is_none() && !entities.contains_key(root_of(id)) {
                migration.turn_to(self.world, root_of(id));
                migration.lose("an entity that play had removed is no longer in its world");
            }
        }
        let unnamed = entities.keys().filter(|id| !named.contains_key(id)).cloned().collect();
        Rebuilt { entities, unnamed }
    }

    fn restore(
        &self,
        saved: &SavedEntity,
        sources: &mut Sources<'_>,
        migration: &mut Migration<'_>,
    ) -> Option<Captured> {
        let mut entity = match (&saved.home, &saved.source) {
            (Home::Nowhere, _) => blank(&saved.id),
            (_, Some(source))
                if self.has_lost_its_entry(saved, sources) && self.outlives_its_entry(saved, migration) =>
            {
                self.without_its_entry(saved, source, sources, migration)?
            }
            (home, _) => match sources.find(home, &saved.id) {
                Some((place, spec)) => Captured { spec, home: home.clone(), place },
                // Nothing is lost with a child that play has left alone.
                None if saved.id.contains('/') && saved.parent.is_none() && saved.changes.is_empty() => return None,
                None => {
                    migration.lose(match home {
                        Home::Type(name) if migration.content.entity_type(name).is_none() => {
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

    /// Whether the entry that a traveller was made from is gone, or is no traveller any more.
    fn has_lost_its_entry(&self, saved: &SavedEntity, sources: &mut Sources<'_>) -> bool {
        let root: Name = root_of(&saved.id).into();
        let Some((_, entry)) = sources.find(&saved.home, &root) else { return true };
        if Traveller::is_on(&entry) || !self.arrived.contains(root.as_str()) {
            return false;
        }
        let Some(whole) = self.entities.iter().find(|whole| whole.id == root) else { return false };
        whole.source.as_ref().is_some_and(|source| {
            let of_type = source.type_name.clone().and_then(|name| sources.find(&Home::Type(name), &root));
            match source.changes.components.get(Traveller::NAME) {
                Some(written) => written.0 != Value::Null,
                None => of_type.is_some_and(|(_, spec)| Traveller::is_on(&spec)),
            }
        })
    }

    /// A traveller that has never left its world goes when an update deletes it there, unless it was moved to another.
    fn outlives_its_entry(&self, saved: &SavedEntity, migration: &Migration<'_>) -> bool {
        let root = root_of(&saved.id);
        saved.home != Home::World(self.world.clone())
            || self.arrived.contains(root)
            || self.new_home(root, migration).is_some()
    }

    /// A world that has a traveller of this id, the first world before the others.
    fn new_home(&self, root: &str, migration: &Migration<'_>) -> Option<Name> {
        let content = migration.content;
        let has_it = |name: &&Name| {
            let entry = content.worlds.get(*name).and_then(|world| world.entities.get(root));
            !is_positional(root) && entry.is_some_and(|entry| Traveller::is_on(entry))
        };
        content.game.start.iter().chain([self.world]).chain(content.worlds.keys()).find(has_it).cloned()
    }

    /// Lays what a traveller's world said of it over its namesake in the first world, or else over its type.
    fn without_its_entry(
        &self,
        saved: &SavedEntity,
        source: &SavedSource,
        sources: &mut Sources<'_>,
        migration: &mut Migration<'_>,
    ) -> Option<Captured> {
        let other = self.new_home(root_of(&saved.id), migration);
        let is_first = other == migration.content.game.start;
        // A format-1 save says nothing of the source, so any namesake is better than nothing.
        let is_unknown = source.type_name.is_none() && source.changes.is_empty();
        let mut homes = [other.map(Home::World), source.type_name.clone().map(Home::Type)];
        if !is_first && !is_unknown {
            homes.reverse();
        }
        let found = homes.into_iter().flatten().find_map(|home| {
            let (place, spec) = sources.find(&home, &saved.id)?;
            Some(Captured { spec, home, place })
        });
        if let (None, Some(name)) = (&found, &source.type_name) {
            migration.lose(format!(
                "neither its own world nor the type `{name}` has a traveller any more, so it is dropped"
            ));
            return None;
        }
        if found.is_none() && is_unknown && !self.lists_all_removed {
            migration.lose("a traveller's own world no longer has it, so it has only what play had changed");
        }
        let mut entity = found.unwrap_or_else(|| blank(&saved.id));
        if self.lists_all_removed {
            entity.spec.parent = source.parent.clone();
        }
        migration.apply(&source.changes, &mut entity.spec, true);
        Some(entity)
    }

    /// Children go with a parent that is gone, but a traveller is only set down where it stood.
    fn drop_orphans(
        &self,
        entities: &mut NameMap<Captured>,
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
                let (spec, saved) = (&mut entities[&id].spec, named.get(&id));
                if saved.is_some() && Traveller::is_on(spec) {
                    spec.parent = None;
                    let transform = spec.components.iter_mut().find(|(name, _)| name == Transform::NAME);
                    if let Some(((_, transform), position)) = transform.zip(saved.and_then(|saved| saved.position)) {
                        transform.set("position", Value::Vec2(position));
                    }
                    continue;
                }
                if saved.is_some() {
                    migration.turn_to(self.world, &id);
                    migration.lose("an entity's parent is gone, so it is dropped too");
                }
                dropped.insert(id.clone());
                pending.push(id);
            }
        }
        entities.retain(|id, _| !dropped.contains(id));
    }
}

fn blank(id: &Name) -> Captured {
    Captured { spec: EntitySpec { id: id.clone(), ..EntitySpec::default() }, home: Home::Nowhere, place: 0 }
}
