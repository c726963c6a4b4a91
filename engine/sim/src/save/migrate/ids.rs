//! Gives every world, type and entity that a save names its current name or id, before anything is restored.

use std::collections::{BTreeMap, BTreeSet};

use weft_content::{Content, NameKind, RenameMap, is_tombstone, is_valid_id, tombstone};
use weft_data::schema::{Field as _, Name, Value};

use super::matching::EntryMatch;
use super::migration::Migration;
use crate::entities::ids::{is_positional, root_of, visit_links, with_root, with_visitor_marks, without_visitor_marks};
use crate::entities::origin::EntitySource;
use crate::entities::traveller::Traveller;
use crate::save::format::document::{SavedEntity, SavedGame, SavedScene};
use crate::save::format::roster::Roster;

/// By world, the current id for each saved positional id. An entity that is gone maps to a label that is no entity's
/// id.
pub(crate) type PositionalIdMap = BTreeMap<Name, BTreeMap<Name, Name>>;

pub(crate) fn rename_worlds_and_types(saved: &mut SavedGame, migration: &mut Migration<'_>) {
    let Migration { renames, content, .. } = *migration;
    let worlds =
        saved.stack.iter().map(|scene| &scene.world).chain(saved.memory.keys()).map(|name| (NameKind::World, name));
    let entities = saved.stack.iter().flat_map(|scene| &scene.entities);
    let types = entities.filter_map(|entity| {
        if let EntitySource::Type(name) = &entity.source { Some((NameKind::Type, name)) } else { None }
    });
    for (kind, name) in worlds.chain(types).filter(|(kind, name)| renames.is_replaced(*kind, name)) {
        let kind = kind.to_value();
        migration
            .warn(format!("the {kind} `{name}` was replaced by another of that name, which takes over its progress"));
    }
    let rename_source = |source: &mut EntitySource| match source {
        EntitySource::World(name) => *name = renames.world(name, content),
        EntitySource::Type(name) => *name = renames.entity_type(name, content),
        EntitySource::Game | EntitySource::Nowhere => {}
    };
    for scene in &mut saved.stack {
        scene.world = renames.world(&scene.world, content);
        for (source, _) in scene.removed.iter_mut().chain(&mut scene.travellers_removed) {
            rename_source(source);
        }
        for entity in scene.all_entities() {
            rename_source(&mut entity.source);
            if let Some(name) = entity.fallback.as_mut().and_then(|fallback| fallback.type_name.as_mut()) {
                *name = renames.entity_type(name, content);
            }
        }
    }
    rename_keys_of(&mut saved.rosters, |name| renames.world(name, content));
    for name in rename_keys_of(&mut saved.memory, |name| renames.world(name, content)) {
        migration.warn(format!("another world is now called `{name}`, so what the old one remembered is dropped"));
    }
}

/// Replaces each key by its current name. Returns the keys whose entries were displaced by a renamed one.
fn rename_keys_of<T>(map: &mut BTreeMap<Name, T>, current: impl Fn(&Name) -> Name) -> Vec<Name> {
    let mut entries: Vec<_> = std::mem::take(map).into_iter().map(|(old, value)| (current(&old), old, value)).collect();
    // Renamed entries are inserted last, so that they win.
    entries.sort_by_key(|(new, old, _)| new != old);
    let mut lost = Vec::new();
    for (new, _, value) in entries {
        if map.insert(new.clone(), value).is_some() {
            lost.push(new);
        }
    }
    lost
}

/// Matches each roster against its world, and reports the matches that are guesses.
pub(crate) fn match_positional_ids(rosters: &BTreeMap<Name, Roster>, migration: &mut Migration<'_>) -> PositionalIdMap {
    let mut positional_ids = PositionalIdMap::new();
    if !migration.is_updated {
        return positional_ids;
    }
    for (name, roster) in rosters {
        let world = migration.content.worlds.get(name).cloned().unwrap_or_default();
        for (old, found) in roster.find_in(&world, migration.renames, migration.content) {
            let new = match found {
                EntryMatch::Found(new) => new,
                EntryMatch::Guessed(new) => {
                    migration.set_subject(name, &roster.label(&old));
                    migration.report_loss(
                        "an entity with no id cannot be told for sure, so its progress goes to the likeliest",
                    );
                    new
                }
                EntryMatch::Gone => roster.label(&old),
            };
            positional_ids.entry(name.clone()).or_default().insert(old, new);
        }
    }
    positional_ids
}

/// Replaces every entity id in the save by the current one.
pub(crate) fn rename_ids(saved: &mut SavedGame, positional_ids: &PositionalIdMap, migration: &mut Migration<'_>) {
    let ids = IdMapper { positional_ids, renames: migration.renames };
    for scene in &mut saved.stack {
        ids.rename_scene(scene, migration);
    }
    for (world, entities) in &mut saved.memory {
        let current = |id: &Name| with_root(id, &ids.current(world, root_of(id)));
        for fields in entities.values_mut() {
            visit_links(fields, &mut |id| *id = current(id));
        }
        for id in rename_keys_of(entities, current) {
            migration.set_subject(world, &id);
            migration.report_loss("another entity has this id now, so what was remembered of the old one is dropped");
        }
    }
}

#[derive(Clone, Copy)]
struct IdMapper<'a> {
    positional_ids: &'a PositionalIdMap,
    renames: &'a RenameMap,
}

impl IdMapper<'_> {
    /// The current id of an entry of a world.
    fn current(self, world: &str, root: &str) -> Name {
        let moved = self.positional_ids.get(world).and_then(|entries| entries.get(root));
        moved.cloned().unwrap_or_else(|| self.renames.within(NameKind::Id, world, root))
    }

    /// The current id of a traveller. If another entry was renamed to its id, the traveller continues as that entry.
    fn of_traveller(self, world: &str, root: &str) -> Name {
        let id = self.current(world, root);
        if is_tombstone(&id) { root.into() } else { id }
    }

    fn rename_scene(self, scene: &mut SavedScene, migration: &mut Migration<'_>) {
        let world = scene.world.clone();
        let own = EntitySource::World(world.clone());
        self.detach_lost_sources(scene, migration.content);
        let visitors = self.visitors(scene, migration);
        let travellers: BTreeSet<_> =
            scene.entities.iter().filter(|entity| entity.fallback.is_some()).map(|entity| entity.id.clone()).collect();
        // An entity that was deleted must not pass its progress to one that has been given its id.
        let mut mentioned = BTreeSet::new();
        scene.visit_ids(&mut |source, id| {
            if source.is_none_or(|source| *source == own) && !visitors.contains_key(root_of(id)) {
                mentioned.insert(Name::from(root_of(id)));
            }
        });
        let taken: BTreeSet<_> =
            mentioned.iter().filter_map(|root| self.renames.find(NameKind::Id, &world, root)).collect();
        let native = |root: &str| match self.renames.find(NameKind::Id, &world, root) {
            None if taken.contains(&Name::from(root)) => tombstone(root),
            _ if travellers.contains(root) && !taken.contains(&Name::from(root)) => self.of_traveller(&world, root),
            _ => self.current(&world, root),
        };
        scene.visit_ids(&mut |source, id| {
            let root = root_of(id);
            let current = match (source, visitors.get(root)) {
                (Some(source), _) if *source == own => native(root),
                (_, Some(current)) => current.clone(),
                (Some(EntitySource::World(source)), None) => self.current(source, root),
                _ => native(root),
            };
            *id = with_root(id, &current);
        });
        if let (Value::Record(data), Some(at)) = (&mut scene.data, &scene.at)
            && data.get("at").is_some()
        {
            data.set("at", Value::Text(at.clone()));
        }
    }

    /// Clears the source of each traveller whose entry had a positional id and is gone, since another entry may have
    /// that id.
    fn detach_lost_sources(self, scene: &mut SavedScene, content: &Content) {
        let arrived: BTreeSet<_> = scene
            .travellers
            .iter()
            .map(|traveller| (traveller.source.clone(), Name::from(root_of(&traveller.id))))
            .collect();
        let entities =
            scene.entities.iter_mut().chain(&mut scene.travellers).map(|entity| (&mut entity.source, &entity.id));
        let removed = scene.removed.iter_mut().chain(&mut scene.travellers_removed).map(|(source, id)| (source, &*id));
        for (source, id) in entities.chain(removed) {
            if is_positional(id)
                && arrived.contains(&(source.clone(), root_of(id).into()))
                && let EntitySource::World(name) = source
            {
                let current = self.current(name, without_visitor_marks(root_of(id)));
                if !content.worlds.get(name).is_some_and(|world| world.entities.contains_key(&current)) {
                    *name = Name::default();
                }
            }
        }
    }

    /// The current id of each entry that came from another world.
    fn visitors(self, scene: &SavedScene, migration: &mut Migration<'_>) -> BTreeMap<Name, Name> {
        let natives = migration.content.worlds.get(&scene.world).cloned().unwrap_or_default();
        let own = EntitySource::World(scene.world.clone());
        let removed = scene.removed.iter().filter(|(source, _)| *source == own);
        let removed: BTreeSet<_> =
            removed.map(|(_, id)| with_root(id, &self.current(&scene.world, root_of(id)))).collect();
        let mut visitors = BTreeMap::new();
        let mut taken = BTreeSet::<Name>::new();
        for entity in scene.entities.iter().chain(&scene.travellers).filter(|entity| entity.source != own) {
            let EntitySource::World(source) = &entity.source else { continue };
            let root = root_of(&entity.id);
            if visitors.contains_key(root) {
                continue;
            }
            let mut current = self.of_traveller(source, without_visitor_marks(root));
            if !migration.is_updated {
                current = root.into();
            } else if is_positional(&current) {
                let is_native = |id: &str| natives.entities.contains_key(id) && !removed.contains(id);
                current = with_visitor_marks(&current, |id| is_native(id) || taken.contains(id));
            } else if current == root
                && !migration.content.worlds.get(source).is_some_and(|source| source.entities.contains_key(root))
            {
                // The traveller's own entry is gone, so it follows the renames of the entry that it replaces here.
                current = self.of_traveller(&scene.world, root);
                if let Some(successor) = self.successor(entity, source, scene, migration.content) {
                    migration.set_subject(&scene.world, root);
                    migration.report_loss(format!(
                        "a traveller's id is gone, so it goes on as `{successor}`, which has its type"
                    ));
                    current = successor;
                }
            }
            taken.insert(current.clone());
            visitors.insert(root.into(), current);
        }
        visitors
    }

    /// For a traveller whose id no world has any more: the only new traveller of its type, here or in its source world.
    /// Without this, an id that was changed by hand would give the player two characters.
    fn successor(self, traveller: &SavedEntity, source: &Name, scene: &SavedScene, content: &Content) -> Option<Name> {
        let id = self.of_traveller(&scene.world, &traveller.id);
        let type_name = &traveller.fallback.as_ref()?.type_name;
        if traveller.id.contains('/') || content.worlds.values().any(|world| world.entities.contains_key(&id)) {
            return None;
        }
        let named = scene.entities.iter().map(|entity| &entity.id).chain(scene.removed.iter().map(|(_, id)| id));
        let known: BTreeSet<_> =
            named.flat_map(|id| [self.current(&scene.world, id), self.current(source, id)]).collect();
        let worlds = [&scene.world, source].into_iter().filter_map(|name| content.worlds.get(name));
        let alike = worlds
            .flat_map(|world| world.entities.values())
            .filter(|spec| Traveller::is_on(spec) && spec.type_name == *type_name && is_valid_id(&spec.id));
        let mut new: BTreeSet<_> = alike.map(|spec| spec.id.clone()).filter(|id| !known.contains(id)).collect();
        if new.len() == 1 { new.pop_first() } else { None }
    }
}
