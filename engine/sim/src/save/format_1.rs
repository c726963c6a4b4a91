//! Brings a save of format 1 up to format 2. That format says nothing of the content that it was made with, but its
//! opaque part lists the ids of all that lived, which tells an update's additions from the rest.

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use indexmap::IndexSet;
use serde::Deserialize;
use smol_str::format_smolstr;
use weft_content::{NameKind, WorldSpec};
use weft_data::schema::{Component as _, Name};

use super::document::{SavedGame, SavedScene, SavedSource};
use super::fit::Migration;
use super::identify::Positions;
use crate::ids::{is_positional, root_of};
use crate::{Home, Persist};

const UNSURE: &str = "this older save knows entities with no id only by their order in the file, and their number has \
    changed, so progress may be on the wrong one";

type Handle = (u32, u32);
/// Id, number, parent, children and rank.
type Node = (Option<Name>, u64, Option<Handle>, Vec<Handle>, u64);

/// The postcard layout of one world in `resume`, as format 1 wrote it.
#[derive(Deserialize)]
struct ResumedScene {
    _history: Vec<u32>,
    nodes: Vec<(Handle, Node)>,
    _newcomers: Vec<Handle>,
    _kept: Vec<Option<Vec<u8>>>,
}

/// Returns where the entities with no id are now, as far as that can be told.
pub(super) fn upgrade(saved: &mut SavedGame, migration: &mut Migration<'_>) -> Positions {
    let state = saved.resume["state"].as_str().and_then(|state| BASE64_STANDARD.decode(state).ok());
    let resumed: Vec<ResumedScene> = state.and_then(|state| postcard::from_bytes(&state).ok()).unwrap_or_default();
    let mut positions = Positions::new();
    for (scene, resumed) in saved.stack.iter_mut().zip(resumed) {
        scene.started = Some(resumed.nodes.into_iter().filter_map(|(_, (id, ..))| id).collect());
        if let Some(world) = migration.content.worlds.get(&scene.world) {
            positions.insert(scene.world.clone(), positions_in(world, scene, migration));
        }
    }
    for scene in &mut saved.stack {
        let own = Home::World(scene.world.clone());
        let came: BTreeSet<_> = scene.travellers.iter().map(|traveller| traveller.id.clone()).collect();
        for entity in scene.all_entities() {
            // It does not say which components play added, so all are kept.
            entity.changes.added = entity.changes.components.keys().cloned().collect();
            if matches!(entity.home, Home::World(_)) && (entity.home != own || came.contains(&entity.id)) {
                let (type_name, parent, without, changes) = Default::default();
                entity.source = Some(SavedSource { type_name, parent, without, changes });
            }
        }
    }
    for (name, entities) in &saved.memory {
        let Some(world) = migration.content.worlds.get(name).filter(|_| !positions.contains_key(name)) else {
            continue;
        };
        // Format 1 lists every persistent entity, changed or not.
        let persistent = world.entities.values().filter(|spec| spec.component(Persist::NAME).is_some());
        let new = persistent.map(|spec| root_of(&spec.id)).filter(|root| is_positional(root)).collect();
        let known = entities.keys().map(|id| root_of(id)).collect();
        positions.insert(name.clone(), align(name, world, &known, new, entities.keys(), migration));
    }
    positions
}

/// The add-on layer and the index that `@2` or `@1-2` stands for.
fn position(id: &str) -> Option<(usize, usize)> {
    let numbers = id.strip_prefix('@')?;
    let (layer, index) = numbers.split_once('-').unwrap_or(("0", numbers));
    Some((layer.parse().ok()?, index.parse().ok()?))
}

/// The id of the entry that is written at that position now.
fn at_position(world: &WorldSpec, id: &str) -> Option<Name> {
    let (layer, index) = position(id)?;
    let written = world.files().get(layer)?.root()?.get("entities")?.as_list()?.get(index)?;
    Some(written.get("id").and_then(weft_data::schema::Field::from_value).unwrap_or_else(|| id.into()))
}

fn positions_in(world: &WorldSpec, scene: &SavedScene, migration: &mut Migration<'_>) -> BTreeMap<Name, Name> {
    let own = Home::World(scene.world.clone());
    let visitors: BTreeSet<_> =
        scene.entities.iter().filter(|entity| entity.home != own).map(|entity| &entity.id).collect();
    let removed = scene.removed.iter().filter(|(home, _)| *home == own).map(|(_, id)| id);
    let living = scene.started.iter().flatten().filter(|id| !visitors.contains(id));
    let known: BTreeSet<_> = living.chain(removed.clone()).map(|id| root_of(id)).collect();
    let new = world.entities.keys().map(|id| root_of(id)).filter(|root| is_positional(root)).collect();
    let changed = scene.entities.iter().filter(|entity| entity.home == own).map(|entity| &entity.id);
    align(&scene.world, world, &known, new, changed.chain(removed), migration)
}

/// Pairs the entries with no id among `known`, which the save lists, with those of `new`. Where that is unsure, it
/// warns of each of `changed`.
fn align<'a>(
    name: &Name,
    world: &WorldSpec,
    known: &BTreeSet<&str>,
    new: IndexSet<&str>,
    changed: impl Iterator<Item = &'a Name>,
    migration: &mut Migration<'_>,
) -> BTreeMap<Name, Name> {
    let mut old: Vec<_> = known.iter().copied().filter(|id| is_positional(id)).collect();
    old.sort_by_key(|id| position(id));
    if old.len() == new.len() {
        return old.into_iter().map(Name::from).zip(new.into_iter().map(Name::from)).collect();
    }
    let known: BTreeSet<_> = known.iter().map(|id| migration.renames.within(NameKind::Id, name, id)).collect();
    let present = |id: &str| at_position(world, id).filter(|new| is_positional(new) || !known.contains(new));
    let found: BTreeMap<Name, Name> = old
        .iter()
        .map(|&id| (id.into(), present(id).unwrap_or_else(|| format_smolstr!("{id} (in the old file)"))))
        .collect();
    // The editor gives an entry an id without moving it. Any other change in their number may have shifted them.
    let given_ids = found.values().filter(|id| !is_positional(id)).count();
    if old.len() != new.len() + given_ids {
        for id in changed.filter(|id| is_positional(id)) {
            migration.turn_to(name, root_of(id));
            migration.lose(UNSURE);
        }
    }
    found
}
