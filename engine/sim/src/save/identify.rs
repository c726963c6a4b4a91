//! Gives every world, type and entity that a save names its present name or id, before anything is restored.

use std::collections::{BTreeMap, BTreeSet};

use weft_content::{Content, NameKind, Renames, displaced, is_displaced, is_valid_id};
use weft_data::schema::{Field as _, Name, Value};

use super::document::{SavedEntity, SavedGame, SavedScene};
use super::fit::Migration;
use super::roster::{Match, Roster};
use crate::ids::{is_positional, marked, root_of, unmarked, visit_links, with_root};
use crate::{Home, Traveller};

/// By world, what each entity with no id is called now. One that is gone has a label that no entity has.
pub(super) type Positions = BTreeMap<Name, BTreeMap<Name, Name>>;

pub(super) fn follow_worlds_and_types(saved: &mut SavedGame, migration: &mut Migration<'_>) {
    let (renames, content) = (migration.renames, migration.content);
    let worlds =
        saved.stack.iter().map(|scene| &scene.world).chain(saved.memory.keys()).map(|name| (NameKind::World, name));
    let entities = saved.stack.iter().flat_map(|scene| &scene.entities);
    let types = entities
        .filter_map(|entity| if let Home::Type(name) = &entity.home { Some((NameKind::Type, name)) } else { None });
    for (kind, name) in worlds.chain(types).filter(|(kind, name)| renames.is_replaced(*kind, name)) {
        let kind = kind.to_value();
        migration
            .warn(format!("the {kind} `{name}` was replaced by another of that name, which takes over its progress"));
    }
    let follow = |home: &mut Home| match home {
        Home::World(name) => *name = renames.world(name, content),
        Home::Type(name) => *name = renames.entity_type(name, content),
        Home::Game | Home::Nowhere => {}
    };
    for scene in &mut saved.stack {
        scene.world = renames.world(&scene.world, content);
        for (home, _) in scene.removed.iter_mut().chain(&mut scene.travellers_removed) {
            follow(home);
        }
        for entity in scene.all_entities() {
            follow(&mut entity.home);
            if let Some(name) = entity.source.as_mut().and_then(|source| source.type_name.as_mut()) {
                *name = renames.entity_type(name, content);
            }
        }
    }
    saved.rosters = rekeyed(std::mem::take(&mut saved.rosters), |name| renames.world(name, content)).0;
    let lost;
    (saved.memory, lost) = rekeyed(std::mem::take(&mut saved.memory), |name| renames.world(name, content));
    for name in lost {
        migration.warn(format!("another world is now called `{name}`, so what the old one remembered is dropped"));
    }
}

/// `map` with other keys, and the keys that were displaced by one that has been renamed to them.
fn rekeyed<T>(map: BTreeMap<Name, T>, present: impl Fn(&Name) -> Name) -> (BTreeMap<Name, T>, Vec<Name>) {
    let mut entries: Vec<_> = map.into_iter().map(|(old, value)| (present(&old), old, value)).collect();
    entries.sort_by_key(|(new, old, _)| new != old);
    let (mut result, mut lost) = (BTreeMap::new(), Vec::new());
    for (new, _, value) in entries {
        if result.insert(new.clone(), value).is_some() {
            lost.push(new);
        }
    }
    (result, lost)
}

pub(super) fn find_positions(rosters: &BTreeMap<Name, Roster>, migration: &mut Migration<'_>) -> Positions {
    let mut positions = Positions::new();
    if !migration.is_updated {
        return positions;
    }
    for (name, roster) in rosters {
        let world = migration.content.worlds.get(name).cloned().unwrap_or_default();
        for (old, found) in roster.find_in(&world, migration.renames, migration.content) {
            let new = match found {
                Match::Found(new) => new,
                Match::Guessed(new) => {
                    migration.turn_to(name, &roster.label(&old));
                    migration
                        .lose("an entity with no id cannot be told for sure, so its progress goes to the likeliest");
                    new
                }
                Match::Gone => roster.label(&old),
            };
            positions.entry(name.clone()).or_default().insert(old, new);
        }
    }
    positions
}

pub(super) fn follow_ids(saved: &mut SavedGame, positions: &Positions, migration: &mut Migration<'_>) {
    let ids = Ids { positions, renames: migration.renames };
    for scene in &mut saved.stack {
        ids.follow_scene(scene, migration);
    }
    for (world, entities) in &mut saved.memory {
        let present = |id: &Name| with_root(id, &ids.present(world, root_of(id)));
        for fields in entities.values_mut() {
            visit_links(&mut fields.0, &mut |id| *id = present(id));
        }
        let lost;
        (*entities, lost) = rekeyed(std::mem::take(entities), present);
        for id in lost {
            migration.turn_to(world, &id);
            migration.lose("another entity has this id now, so what was remembered of the old one is dropped");
        }
    }
}

#[derive(Clone, Copy)]
struct Ids<'a> {
    positions: &'a Positions,
    renames: &'a Renames,
}

impl Ids<'_> {
    /// The present id of an entry of a world.
    fn present(self, world: &str, root: &str) -> Name {
        let moved = self.positions.get(world).and_then(|entries| entries.get(root));
        moved.cloned().unwrap_or_else(|| self.renames.within(NameKind::Id, world, root))
    }

    /// The same for a traveller, who goes on as whoever has taken his id.
    fn of_traveller(self, world: &str, root: &str) -> Name {
        Some(self.present(world, root)).filter(|id| !is_displaced(id)).unwrap_or_else(|| root.into())
    }

    fn follow_scene(self, scene: &mut SavedScene, migration: &mut Migration<'_>) {
        let world = scene.world.clone();
        let own = Home::World(world.clone());
        self.cut_loose(scene, migration.content);
        let visitors = self.visitors(scene, migration);
        let travellers: BTreeSet<_> =
            scene.entities.iter().filter(|entity| entity.source.is_some()).map(|entity| entity.id.clone()).collect();
        // An entity that was deleted must not pass its progress to one that has been given its id.
        let mut mentioned = BTreeSet::new();
        scene.visit_ids(&mut |home, id| {
            if home.is_none_or(|home| *home == own) && !visitors.contains_key(root_of(id)) {
                mentioned.insert(Name::from(root_of(id)));
            }
        });
        let taken: BTreeSet<_> =
            mentioned.iter().filter_map(|root| self.renames.find(NameKind::Id, &world, root)).collect();
        let native = |root: &str| match self.renames.find(NameKind::Id, &world, root) {
            None if taken.contains(&Name::from(root)) => displaced(root),
            _ if travellers.contains(root) && !taken.contains(&Name::from(root)) => self.of_traveller(&world, root),
            _ => self.present(&world, root),
        };
        scene.visit_ids(&mut |home, id| {
            let root = root_of(id);
            let present = match (home, visitors.get(root)) {
                (Some(home), _) if *home == own => native(root),
                (_, Some(present)) => present.clone(),
                (Some(Home::World(home)), None) => self.present(home, root),
                _ => native(root),
            };
            *id = with_root(id, &present);
        });
        if let (Value::Record(data), Some(at)) = (&mut scene.data.0, &scene.at)
            && data.get("at").is_some()
        {
            data.set("at", Value::Text(at.clone()));
        }
    }

    /// Takes the home from each traveller whose entry had no id and is gone, since another entry may have its number.
    fn cut_loose(self, scene: &mut SavedScene, content: &Content) {
        let came: BTreeSet<_> = scene
            .travellers
            .iter()
            .map(|traveller| (traveller.home.clone(), Name::from(root_of(&traveller.id))))
            .collect();
        let entities =
            scene.entities.iter_mut().chain(&mut scene.travellers).map(|entity| (&mut entity.home, &entity.id));
        let removed = scene.removed.iter_mut().chain(&mut scene.travellers_removed).map(|(home, id)| (home, &*id));
        for (home, id) in entities.chain(removed) {
            if is_positional(id)
                && came.contains(&(home.clone(), root_of(id).into()))
                && let Home::World(name) = home
            {
                let present = self.present(name, unmarked(root_of(id)));
                if !content.worlds.get(name).is_some_and(|world| world.entities.contains_key(&present)) {
                    *name = Name::default();
                }
            }
        }
    }

    /// The present id of each entry that has come from another world.
    fn visitors(self, scene: &SavedScene, migration: &mut Migration<'_>) -> BTreeMap<Name, Name> {
        let natives = migration.content.worlds.get(&scene.world).cloned().unwrap_or_default();
        let own = Home::World(scene.world.clone());
        let removed = scene.removed.iter().filter(|(home, _)| *home == own);
        let removed: BTreeSet<_> =
            removed.map(|(_, id)| with_root(id, &self.present(&scene.world, root_of(id)))).collect();
        let (mut visitors, mut taken) = (BTreeMap::new(), BTreeSet::<Name>::new());
        for entity in scene.entities.iter().chain(&scene.travellers).filter(|entity| entity.home != own) {
            let (Home::World(home), root) = (&entity.home, root_of(&entity.id)) else { continue };
            if visitors.contains_key(root) {
                continue;
            }
            let mut present = self.of_traveller(home, unmarked(root));
            if !migration.is_updated {
                present = root.into();
            } else if is_positional(&present) {
                let is_native = |id: &str| natives.entities.contains_key(id) && !removed.contains(id);
                present = marked(&present, |id| is_native(id) || taken.contains(id));
            } else if present == root
                && !migration.content.worlds.get(home).is_some_and(|home| home.entities.contains_key(root))
            {
                // With its own entry gone, it goes by the one that it replaces here.
                present = self.of_traveller(&scene.world, root);
                if let Some(successor) = self.successor(entity, home, scene, migration.content) {
                    migration.turn_to(&scene.world, root);
                    migration
                        .lose(format!("a traveller's id is gone, so it goes on as `{successor}`, which has its type"));
                    present = successor;
                }
            }
            taken.insert(present.clone());
            visitors.insert(root.into(), present);
        }
        visitors
    }

    /// The one new traveller of its type, here or in its home, for a traveller whose id no world has any more.
    /// Without this, an id that was changed by hand would make two heroes.
    fn successor(self, traveller: &SavedEntity, home: &Name, scene: &SavedScene, content: &Content) -> Option<Name> {
        let (id, type_name) = (self.of_traveller(&scene.world, &traveller.id), &traveller.source.as_ref()?.type_name);
        if traveller.id.contains('/') || content.worlds.values().any(|world| world.entities.contains_key(&id)) {
            return None;
        }
        let named = scene.entities.iter().map(|entity| &entity.id).chain(scene.removed.iter().map(|(_, id)| id));
        let known: BTreeSet<_> =
            named.flat_map(|id| [self.present(&scene.world, id), self.present(home, id)]).collect();
        let worlds = [&scene.world, home].into_iter().filter_map(|name| content.worlds.get(name));
        let alike = worlds
            .flat_map(|world| world.entities.values())
            .filter(|spec| Traveller::is_on(spec) && spec.type_name == *type_name && is_valid_id(&spec.id));
        let mut new: BTreeSet<_> = alike.map(|spec| spec.id.clone()).filter(|id| !known.contains(id)).collect();
        new.pop_first().filter(|_| new.is_empty())
    }
}
