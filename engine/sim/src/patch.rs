//! Moves a running game to new content. Only values whose authored source changed are touched.

use std::collections::BTreeSet;
use std::sync::Arc;

use weft_content::{EntitySpec, GAME_ID, Renames};
use weft_data::components::Transform;
use weft_data::ecs::World;
use weft_data::schema::{Component, Entity, FieldSchema, FieldType, Name, Record, Schema, Schemas, Value};

use crate::game::Shared;
use crate::ids::{root_of, unmarked};
use crate::save::has_moved_entries;
use crate::scene::Scene;
use crate::sources::{as_seen_from, authored_id};
use crate::spawn::{Captured, Home, Origin, Specs, spawn_specs};
use crate::{Game, Message, Program, Sources};

impl Game {
    /// Goes on with other content: changed values are written, added entities appear and removed ones go.
    pub fn patch(&mut self, program: &Arc<Program>) {
        self.shared.outbox.forget_told();
        if self.tick > 0 && self.follow_identities(program) {
            return;
        }
        let seconds = self.play_time();
        let old = std::mem::replace(&mut self.program, program.clone());
        self.shared.played = (seconds * f64::from(program.game.tick_rate)).round() as u64;
        for scene in self.below.iter_mut().chain([&mut self.top]) {
            scene.patch(&old, program, &mut self.shared);
        }
    }

    /// A patch goes by names and ids. Where those have changed, this moves to `new` as a load would, and returns true.
    fn follow_identities(&mut self, new: &Arc<Program>) -> bool {
        let renames = Renames::between(&self.program, new);
        let travellers = self.scenes().flat_map(|scene| &scene.arrival.travellers.entities);
        let homes =
            travellers.filter_map(|traveller| if let Home::World(name) = &traveller.home { Some(name) } else { None });
        let worlds: BTreeSet<_> =
            self.scenes().map(|scene| &scene.state.name).chain(self.shared.memory.keys()).chain(homes).collect();
        let has_changed =
            !renames.is_empty() || worlds.iter().any(|world| has_moved_entries(&self.program, new, world));
        has_changed && self.migrate(new, &renames).is_ok()
    }
}

impl Scene {
    fn patch(&mut self, old: &Program, new: &Arc<Program>, shared: &mut Shared) {
        if old.schemas != new.schemas {
            migrate_columns(&mut self.world, old, new);
        }
        let own = Home::World(self.state.name.clone());
        self.configure(new);
        let mut homes = BTreeSet::from([(Home::Game, Name::from(GAME_ID)), (own.clone(), Name::default())]);
        // Where all that lives is the world's own or the game's, as in an editor, there is no need to look.
        let has_guests =
            self.world.spawn_count > 0 || self.state.tick > 0 || !self.arrival.travellers.entities.is_empty();
        homes.extend(
            self.world
                .iter::<&Origin>()
                .take_while(|_| has_guests)
                .filter(|(_, origin)| origin.home != own)
                .filter_map(|(entity, origin)| match &origin.home {
                    Home::Type(name)
                        if old
                            .entity_type(name)
                            .zip(new.entity_type(name))
                            .is_some_and(|(old, new)| !Arc::ptr_eq(old, new)) =>
                    {
                        Some((origin.home.clone(), self.world.id(entity)?.split('/').next()?.into()))
                    }
                    Home::World(_) => {
                        let id = self.world.id(entity)?;
                        let root = root_of(&id);
                        Some((origin.home.clone(), if unmarked(root) == root { Name::default() } else { root.into() }))
                    }
                    _ => None,
                }),
        );
        for (home, id) in homes {
            if let Some((before, after)) = home
                .specs(old, &id)
                .zip(home.specs(new, &id))
                .filter(|(before, after)| !std::ptr::eq(&**before, &**after))
            {
                let added = if authored_id(&home, &id) == id {
                    patch_home(&mut self.world, &home, home == own, &before, &after, &new.schemas)
                } else {
                    let [before, after] = [&before, &after].map(|specs| entry_as_seen_from(&id, specs, &home));
                    patch_home(&mut self.world, &home, false, &before, &after, &new.schemas)
                };
                self.context(new, shared).start(added, &Message::new("start"));
            }
        }
        for traveller in &mut Arc::make_mut(&mut self.arrival).travellers.entities {
            patch_captured(traveller, old, new);
        }
    }
}

/// The entities of one entry, under the marked number that it travels with.
fn entry_as_seen_from(id: &Name, specs: &Specs, home: &Home) -> Specs {
    let parts =
        specs.values().filter(|spec| root_of(&spec.id) == unmarked(id)).map(|spec| as_seen_from(id, spec, home));
    parts.map(|spec| (spec.id.clone(), Arc::new(spec))).collect()
}

/// Keeps the values of each component whose schema changed, as far as they can be converted.
fn migrate_columns(world: &mut World, old: &Program, new: &Program) {
    let is_same = |name: &Name| {
        old.schemas.get(name) == new.schemas.get(name)
            && old.component_file(name).is_some() == new.component_file(name).is_some()
    };
    let stale: Vec<_> =
        old.schemas.iter().filter(|schema| !is_same(&schema.name) || !schema.bases.iter().all(is_same)).collect();
    let mut rows = Vec::new();
    for entity in world.entities().collect::<Vec<_>>() {
        let held: Vec<_> =
            world.schemas_of(entity).filter(|held| stale.contains(held)).map(|held| held.name.clone()).collect();
        for name in held {
            rows.extend(world.stored_component(entity, &name).map(|record| (entity, name.clone(), record)));
            world.remove_component(entity, &name);
        }
    }
    stale.iter().for_each(|schema| world.undefine(&schema.name));
    for schema in new.schemas.iter() {
        if world.schema(&schema.name).is_none() {
            world.define(schema.clone(), new.storage(&schema.name));
        }
    }
    for (entity, name, record) in rows {
        if let Some(schema) = new.schemas.get(&name) {
            world.insert_component(entity, &schema.name, &schema.convert(&record));
        }
    }
}

/// Those of `specs`, with their places, that are not the very ones that `other` has there.
fn changed<'a>(specs: &'a Specs, other: &Specs) -> Vec<(usize, &'a Arc<EntitySpec>)> {
    let is_kept = |(place, spec): &(usize, &Arc<EntitySpec>)| {
        other.get_index(*place).is_some_and(|(_, known)| Arc::ptr_eq(known, spec))
    };
    specs.values().enumerate().filter(|entry| !is_kept(entry)).collect()
}

/// Patches the entities that come from one home, and returns those that it added.
fn patch_home(
    world: &mut World,
    home: &Home,
    is_own_world: bool,
    before: &Specs,
    after: &Specs,
    schemas: &Schemas,
) -> Vec<Entity> {
    let living = |world: &World, id: &str| {
        world.find(id).filter(|&entity| world.get::<Origin>(entity).is_some_and(|origin| origin.home == *home))
    };
    // Of another home only a part is here, so a new entity comes only to a parent that is.
    let mut arriving = BTreeSet::new();
    let mut additions = Vec::new();
    let (incoming, outgoing) = (changed(after, before), changed(before, after));
    for &(place, spec) in
        incoming.iter().filter(|(_, spec)| !before.contains_key(&spec.id) && world.find(&spec.id).is_none())
    {
        let is_coming = |parent: &Name| {
            arriving.contains(parent) || is_own_world && !before.contains_key(parent) && !spec.id.contains('/')
        };
        if spec.parent.as_ref().map_or(is_own_world, |parent| living(world, parent).is_some() || is_coming(parent)) {
            arriving.insert(&spec.id);
            additions.push((&**spec, home, place));
        }
    }
    let added = spawn_specs(world, additions.into_iter());

    let mut moves = Vec::new();
    for (place, new) in incoming {
        let Some((old, entity)) = before.get(&new.id).zip(living(world, &new.id)) else { continue };
        world.insert(entity, Origin::new(new, home, place));
        if old != new {
            // Such an instance was put where it is by whoever made it, or by the door that it came through.
            let is_placed_by_play = !is_own_world && *home != Home::Game && world.parent(entity).is_none();
            patch_entity(world, entity, old, new, schemas, is_placed_by_play);
            moves.extend((old.parent != new.parent).then_some((entity, &new.parent)));
        }
    }
    // All are cut loose first, so that a parent and a child can swap.
    moves.iter().for_each(|(entity, _)| _ = world.set_parent(*entity, None));
    moves.iter().for_each(|(entity, parent)| {
        _ = world.set_parent(*entity, parent.as_ref().and_then(|parent| world.find(parent)))
    });
    for id in outgoing.iter().map(|(_, spec)| &spec.id).filter(|id| !after.contains_key(*id)) {
        living(world, id).into_iter().for_each(|entity| world.despawn(entity));
    }
    added
}

fn patch_entity(
    world: &mut World,
    entity: Entity,
    old: &EntitySpec,
    new: &EntitySpec,
    schemas: &Schemas,
    keeps_position: bool,
) {
    let present = Captured::new(world, entity).spec;
    let patched = patched(&present, old, new, schemas, keeps_position);
    present.tags.iter().for_each(|tag| world.untag(entity, tag));
    patched.tags.iter().for_each(|tag| world.tag(entity, tag));
    for (name, _) in present.components.iter().filter(|(name, _)| patched.component(name).is_none()) {
        world.remove_component(entity, name);
    }
    for (name, record) in patched.components.iter().filter(|(name, record)| present.component(name) != Some(record)) {
        world.insert_component(entity, name, record);
    }
}

/// A traveller as it was on entry follows the content too, or a restart would bring the old values back.
fn patch_captured(traveller: &mut Captured, old: &Program, new: &Program) {
    let convert = |(name, record): &(Name, Record)| {
        new.schemas.get(name).map(|schema| (schema.name.clone(), schema.convert(record)))
    };
    let spec = &mut traveller.spec;
    spec.components = spec.components.iter().filter_map(convert).collect();
    let authored = |program: &Program| Some(Sources::new(program).find(&traveller.home, &spec.id)?.1);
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
                let before = comparable(schema, before, live, after);
                let position = live.get("position").cloned().filter(|_| keeps_position && name == Transform::NAME);
                patch_record(&schema.fields, live, &before, after);
                position.into_iter().for_each(|position| live.set("position", position));
            }
            (None, None, _) => result.components.push((name.clone(), after.clone())),
            _ => {}
        }
    }
    result
}

/// What was authored `before`, in the present schema. A default that differs only because its field has another type
/// is no authored change, and must not replace what play has written.
fn comparable(schema: &Schema, before: &Record, live: &Record, after: &Record) -> Record {
    let mut converted = schema.convert(before);
    for field in schema.fields.iter().filter(|field| after.get(&field.name) == Some(&field.default)) {
        let old = before.iter().find(|(name, _)| field.answers_to(name)).map(|(_, old)| old);
        let is_retyped = old.is_some_and(|old| {
            field.convert(old).is_some_and(|new| std::mem::discriminant(&new) != std::mem::discriminant(old))
        });
        if is_retyped && live.get(&field.name) != converted.get(&field.name) {
            converted.set(&field.name, field.default.clone());
        }
    }
    converted
}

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
            (_, Some(Value::Cells(live)), Some(Value::Cells(before)), Some(Value::Cells(after))) => {
                // What play has dug or built elsewhere in the layer stays.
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
