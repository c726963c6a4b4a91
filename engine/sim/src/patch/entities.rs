//! Applies the difference between two versions of authored entities to the live ones.

use std::collections::{BTreeMap, BTreeSet};

use weft_content::{EntityMap, EntitySpec};
use weft_data::components::Transform;
use weft_data::ecs::World;
use weft_data::schema::{Component as _, Entity, FieldSchema, FieldType, Hint, Name, Record, Schema, Schemas, Value};

use crate::entities::captured::CapturedEntity;
use crate::entities::origin::{EntitySource, Origin};
use crate::entities::source_cache::SourceCache;
use crate::entities::spawn::spawn_specs;
use crate::plugins::types::Program;

/// Patches the live entities that come from one source, and returns those that it spawned.
pub(crate) fn patch_source(
    world: &mut World,
    source: &EntitySource,
    is_own_world: bool,
    before: &EntityMap,
    after: &EntityMap,
    schemas: &Schemas,
) -> Vec<Entity> {
    let find_live = |world: &World, id: &str| {
        world.find(id).filter(|&entity| world.get::<Origin>(entity).is_some_and(|origin| origin.source == *source))
    };
    // Only some entities of a foreign source are in this world, so a new one is spawned only if its parent is here.
    let mut arriving = BTreeSet::new();
    let mut additions = Vec::new();
    let changes: Vec<_> = after.changes_since(before).collect();
    let incoming: Vec<_> = changes.iter().filter_map(|change| Some((change.rank, change.new?))).collect();
    for &(rank, spec) in
        incoming.iter().filter(|(_, spec)| !before.contains_key(&spec.id) && world.find(&spec.id).is_none())
    {
        let is_coming = |parent: &Name| {
            arriving.contains(parent) || is_own_world && !before.contains_key(parent) && !spec.id.contains('/')
        };
        if spec.parent.as_ref().map_or(is_own_world, |parent| find_live(world, parent).is_some() || is_coming(parent)) {
            arriving.insert(&spec.id);
            additions.push((&**spec, source, rank));
        }
    }
    let added = spawn_specs(world, additions.into_iter());

    let mut moves = Vec::new();
    // For each parent, how many of its last children may be out of order.
    let mut unordered = BTreeMap::<Entity, usize>::new();
    for (rank, new) in incoming {
        let Some((old, entity)) = before.get(&new.id).zip(find_live(world, &new.id)) else { continue };
        world.insert(entity, Origin::new(new, source, rank));
        if let Some(parent) = world.parent(entity).filter(|_| before.rank_of(&new.id) != Some(rank)) {
            unordered.insert(parent, usize::MAX);
        }
        if old != new {
            // Play positioned such an entity, when it spawned or arrived, so its authored position does not apply.
            let is_placed_by_play = !is_own_world && *source != EntitySource::Game && world.parent(entity).is_none();
            patch_entity(world, entity, old, new, schemas, is_placed_by_play);
            if old.parent != new.parent {
                moves.push((entity, &new.parent));
            }
        }
    }
    // All are detached first, so that a parent and a child can swap.
    for (entity, _) in &moves {
        world.set_parent(*entity, None);
    }
    for &(entity, parent) in &moves {
        world.set_parent(entity, parent.as_ref().and_then(|parent| world.find(parent)));
    }
    for parent in moves.iter().map(|(entity, _)| entity).chain(&added).filter_map(|entity| world.parent(*entity)) {
        let count = unordered.entry(parent).or_insert(1);
        *count = count.saturating_add(1);
    }
    for id in changes.iter().filter_map(|change| change.old).map(|spec| &spec.id).filter(|id| !after.contains_key(id)) {
        if let Some(entity) = find_live(world, id) {
            world.despawn(entity);
        }
    }
    for (parent, count) in unordered {
        restore_order(world, parent, count, after);
    }
    added
}

/// Gives the children that `specs` has the order that they have there, unless the last `count` of them are in order.
/// Other children keep their places.
fn restore_order(world: &mut World, parent: Entity, count: usize, specs: &EntityMap) {
    let rank_of = |child: &Entity| specs.rank_of(&world.id(*child)?);
    let children = world.children(parent);
    if children.iter().rev().filter_map(rank_of).take(count).is_sorted_by(|later, earlier| later >= earlier) {
        return;
    }
    let mut authored: Vec<_> = children.iter().filter_map(|child| Some((rank_of(child)?, *child))).collect();
    authored.sort();
    let mut authored = authored.into_iter().map(|(_, child)| child);
    let order: Vec<_> =
        children.iter().map(|child| rank_of(child).and_then(|_| authored.next()).unwrap_or(*child)).collect();
    world.order_children(parent, &order);
}

fn patch_entity(
    world: &mut World,
    entity: Entity,
    old: &EntitySpec,
    new: &EntitySpec,
    schemas: &Schemas,
    keeps_position: bool,
) {
    let present = CapturedEntity::new(world, entity).spec;
    let patched = patched(&present, old, new, schemas, keeps_position);
    for tag in &present.tags {
        world.untag(entity, tag);
    }
    for tag in &patched.tags {
        world.tag(entity, tag);
    }
    for (name, _) in present.components.iter().filter(|(name, _)| patched.component(name).is_none()) {
        world.remove_component(entity, name);
    }
    for (name, record) in patched.components.iter().filter(|(name, record)| present.component(name) != Some(record)) {
        world.insert_component(entity, name, record);
    }
}

/// Patches the copy of a traveller that a restart spawns, which would otherwise bring the old values back.
pub(crate) fn patch_captured(traveller: &mut CapturedEntity, old: &Program, new: &Program) {
    let convert = |(name, record): &(Name, Record)| {
        new.schemas.get(name).map(|schema| (schema.name.clone(), schema.convert(record)))
    };
    let spec = &mut traveller.spec;
    spec.components = spec.components.iter().filter_map(convert).collect();
    let authored = |program: &Program| Some(SourceCache::new(program).find(&traveller.source, &spec.id)?.1);
    if let Some((before, after)) = authored(old).zip(authored(new)) {
        *spec = patched(spec, &before, &after, &new.schemas, spec.parent.is_none());
    }
}

/// `present` with the differences between `old` and `new` applied.
fn patched(
    present: &EntitySpec,
    old: &EntitySpec,
    new: &EntitySpec,
    schemas: &Schemas,
    keeps_position: bool,
) -> EntitySpec {
    let mut result = present.clone();
    result.tags.retain(|tag| new.tags.contains(tag) || !old.tags.contains(tag));
    result.tags.extend(new.tags.iter().filter(|tag| !old.tags.contains(tag) && !present.tags.contains(tag)).cloned());
    let authored_before = |name: &Name| {
        old.components.iter().find(|(old, _)| schemas.get(old).is_some_and(|schema| schema.name == *name))
    };
    result.components.retain(|(name, _)| new.component(name).is_some() || authored_before(name).is_none());
    for (name, after) in &new.components {
        let live = result.components.iter_mut().find(|(held, _)| held == name);
        match (authored_before(name), live, schemas.get(name)) {
            (Some((_, before)), Some((_, live)), Some(schema)) => {
                let before = convert_authored(schema, before, live, after);
                let position =
                    if keeps_position && name == Transform::NAME { live.get("position").cloned() } else { None };
                patch_record(&schema.fields, live, &before, after);
                if let Some(position) = position {
                    live.set("position", position);
                }
            }
            (None, None, _) => result.components.push((name.clone(), after.clone())),
            _ => {}
        }
    }
    result
}

/// The previously authored record `before`, converted to the new schema. A default that differs only because its field
/// changed type is not an authored change, and must not overwrite what play has written.
fn convert_authored(schema: &Schema, before: &Record, live: &Record, after: &Record) -> Record {
    let mut converted = schema.convert(before);
    for field in schema.fields.iter().filter(|field| after.get(&field.name) == Some(&field.default)) {
        let old = before.iter().find(|(name, _)| field.has_name(name)).map(|(_, old)| old);
        let is_retyped = old.is_some_and(|old| {
            field.convert(old).is_some_and(|new| std::mem::discriminant(&new) != std::mem::discriminant(old))
        });
        if is_retyped && live.get(&field.name) != converted.get(&field.name) {
            converted.set(&field.name, field.default.clone());
        }
    }
    converted
}

/// Writes into `live` each authored field that differs between `before` and `after`.
fn patch_record(fields: &[FieldSchema], live: &mut Record, before: &Record, after: &Record) {
    for field in fields.iter().filter(|field| !field.runtime) {
        match (&field.ty, live.get_mut(&field.name), before.get(&field.name), after.get(&field.name)) {
            (_, _, before, after) if before == after => {}
            (
                FieldType::Record(inner),
                Some(Value::Record(live)),
                Some(Value::Record(before)),
                Some(Value::Record(after)),
            ) => {
                patch_record(inner, live, before, after);
            }
            (_, Some(Value::Record(live)), Some(Value::Record(before)), Some(Value::Record(after)))
                if field.hint == Some(Hint::ShaderParams) =>
            {
                let patched = |(name, value): (&Name, &Value)| {
                    let played = live.get(name).filter(|_| before.get(name) == Some(value));
                    (name.clone(), played.unwrap_or(value).clone())
                };
                *live = after.iter().map(patched).collect();
            }
            (_, Some(Value::Cells(live)), Some(Value::Cells(before)), Some(Value::Cells(after))) => {
                // Only the edited cells are written, so that what play has dug or built elsewhere stays.
                if live == before {
                    live.clone_from(after);
                } else {
                    for cell in before.differences(after) {
                        live.set(cell, after.get(cell));
                    }
                }
            }
            (_, Some(live), _, Some(after)) => *live = after.clone(),
            _ => {}
        }
    }
}
