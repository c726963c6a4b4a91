//! Upgrades a save from format 1 to format 2. Format 1 does not describe the content that it was made with, but its
//! `resume` part lists the ids of all live entities, which tells an update's additions from the rest.

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use indexmap::IndexSet;
use serde::Deserialize;
use smol_str::format_smolstr;
use weft_content::{NameKind, WorldSpec};
use weft_data::schema::{Component as _, Field, Name};

use super::ids::PositionalIdMap;
use super::migration::Migration;
use crate::entities::ids::{is_positional, root_of};
use crate::entities::origin::EntitySource;
use crate::entities::persist::Persist;
use crate::save::format::document::{EntityDelta, SavedGame, SavedScene, SourceFallback};

const UNCERTAIN_MATCH: &str = "this older save knows entities with no id only by their order in the file, and their \
    number has changed, so progress may be on the wrong one";

type Format1Handle = (u32, u32);

/// Id, number, parent, children and rank.
type Format1Node = (Option<Name>, u64, Option<Format1Handle>, Vec<Format1Handle>, u64);

/// The postcard layout of one world in `resume`, as format 1 wrote it.
#[derive(Deserialize)]
struct Format1Scene {
    _history: Vec<u32>,
    nodes: Vec<(Format1Handle, Format1Node)>,
    _newcomers: Vec<Format1Handle>,
    _kept: Vec<Option<Vec<u8>>>,
}

/// Upgrades `saved` in place, and returns the current ids for its positional ids, as far as they can be told.
pub(crate) fn upgrade_format_1(saved: &mut SavedGame, migration: &mut Migration<'_>) -> PositionalIdMap {
    let state = saved.resume["state"].as_str().and_then(|state| BASE64_STANDARD.decode(state).ok());
    let resumed: Vec<Format1Scene> = state.and_then(|state| postcard::from_bytes(&state).ok()).unwrap_or_default();
    let mut positional_ids = PositionalIdMap::new();
    for (scene, resumed) in saved.stack.iter_mut().zip(resumed) {
        scene.started = Some(resumed.nodes.into_iter().filter_map(|(_, (id, ..))| id).collect());
        if let Some(world) = migration.content.worlds.get(&scene.world) {
            positional_ids.insert(scene.world.clone(), positional_ids_in(world, scene, migration));
        }
    }
    for scene in &mut saved.stack {
        let own = EntitySource::World(scene.world.clone());
        let arrived: BTreeSet<_> = scene.travellers.iter().map(|traveller| traveller.id.clone()).collect();
        for entity in scene.all_entities() {
            // Format 1 does not say which components play added, so all are kept.
            entity.changes.added = entity.changes.components.keys().cloned().collect();
            if matches!(entity.source, EntitySource::World(_)) && (entity.source != own || arrived.contains(&entity.id))
            {
                entity.fallback = Some(SourceFallback {
                    type_name: None,
                    parent: None,
                    without: Vec::new(),
                    changes: EntityDelta::default(),
                });
            }
        }
    }
    for (name, entities) in &saved.memory {
        if positional_ids.contains_key(name) {
            continue;
        }
        let Some(world) = migration.content.worlds.get(name) else { continue };
        // Format 1 lists every persistent entity, changed or not.
        let persistent = world.entities.values().filter(|spec| spec.component(Persist::NAME).is_some());
        let new = persistent.map(|spec| root_of(&spec.id)).filter(|root| is_positional(root)).collect();
        let known = entities.keys().map(|id| root_of(id)).collect();
        positional_ids.insert(name.clone(), align(name, world, &known, new, entities.keys(), migration));
    }
    positional_ids
}

/// The add-on layer and the index that `@2` or `@1-2` stands for.
fn file_position(id: &str) -> Option<(usize, usize)> {
    let numbers = id.strip_prefix('@')?;
    let (layer, index) = numbers.split_once('-').unwrap_or(("0", numbers));
    Some((layer.parse().ok()?, index.parse().ok()?))
}

/// The id of the entry that is written at that position now.
fn id_at_file_position(world: &WorldSpec, id: &str) -> Option<Name> {
    let (layer, index) = file_position(id)?;
    let written = world.files().get(layer)?.root()?.get("entities")?.as_list()?.get(index)?;
    Some(written.get("id").and_then(Field::from_value).unwrap_or_else(|| id.into()))
}

fn positional_ids_in(world: &WorldSpec, scene: &SavedScene, migration: &mut Migration<'_>) -> BTreeMap<Name, Name> {
    let own = EntitySource::World(scene.world.clone());
    let visitors: BTreeSet<_> =
        scene.entities.iter().filter(|entity| entity.source != own).map(|entity| &entity.id).collect();
    let removed = scene.removed.iter().filter(|(source, _)| *source == own).map(|(_, id)| id);
    let living = scene.started.iter().flatten().filter(|id| !visitors.contains(id));
    let known: BTreeSet<_> = living.chain(removed.clone()).map(|id| root_of(id)).collect();
    let new = world.entities.keys().map(|id| root_of(id)).filter(|root| is_positional(root)).collect();
    let changed = scene.entities.iter().filter(|entity| entity.source == own).map(|entity| &entity.id);
    align(&scene.world, world, &known, new, changed.chain(removed), migration)
}

/// Pairs the positional ids in `known`, which the save lists, with those in `new`. If the pairing is uncertain, it
/// warns about each of `changed`.
fn align<'a>(
    name: &Name,
    world: &WorldSpec,
    known: &BTreeSet<&str>,
    new: IndexSet<&str>,
    changed: impl Iterator<Item = &'a Name>,
    migration: &mut Migration<'_>,
) -> BTreeMap<Name, Name> {
    let mut old: Vec<_> = known.iter().copied().filter(|id| is_positional(id)).collect();
    old.sort_by_key(|id| file_position(id));
    if old.len() == new.len() {
        return old.into_iter().map(Name::from).zip(new.into_iter().map(Name::from)).collect();
    }
    let known: BTreeSet<_> = known.iter().map(|id| migration.renames.within(NameKind::Id, name, id)).collect();
    let present = |id: &str| id_at_file_position(world, id).filter(|new| is_positional(new) || !known.contains(new));
    let found: BTreeMap<Name, Name> = old
        .iter()
        .map(|&id| (id.into(), present(id).unwrap_or_else(|| format_smolstr!("{id} (in the old file)"))))
        .collect();
    // The editor gives an entry an id without moving it. Any other change in their number may have shifted them.
    let given_ids = found.values().filter(|id| !is_positional(id)).count();
    if old.len() != new.len() + given_ids {
        for id in changed.filter(|id| is_positional(id)) {
            migration.set_subject(name, root_of(id));
            migration.report_loss(UNCERTAIN_MATCH);
        }
    }
    found
}
