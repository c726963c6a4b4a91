//! The host's copy of all that is synced, with the update in which each field last changed. It looks only at slots
//! that were written, so idle entities cost nothing.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_data::ecs::{BitSet, ChangeReader, World};
use weft_data::schema::{Entity, Name, Record, Replication, Schema, Value};
use weft_features::physics::driver;
use weft_sim::{Game, Home, Origin, Program, Sources, is_setting};

use crate::policy::{baseline, is_local, is_movement};
use crate::wire::{Flat, PartNews, Whole};

pub(crate) const CHANGES: ChangeReader = ChangeReader::new("replication");

#[derive(Default)]
pub(crate) struct Mirror {
    /// The number of the update that is being made.
    pub now: u64,
    /// From the bottom up.
    pub worlds: Vec<WorldMirror>,
    program: Option<Arc<Program>>,
}

#[derive(Default)]
pub(crate) struct WorldMirror {
    /// The update with which it began.
    pub epoch: u64,
    pub known: BTreeMap<u32, Known>,
    /// The slots with changed fields that some guest may lack, and the update of the last change.
    pub recent: BTreeMap<u32, u64>,
    /// The slots that this update must tell anew as a whole.
    pub reshaped: BitSet,
}

pub(crate) struct Known {
    shape: Shape,
    home: Home,
    parts: Vec<Part>,
}

/// All that decides who is told what of an entity.
#[derive(PartialEq)]
struct Shape {
    entity: Entity,
    id: Name,
    parent: Option<Entity>,
    tags: Vec<Name>,
    seat: u8,
    is_lent: bool,
    schemas: Vec<Name>,
}

struct Part {
    schema: Arc<Schema>,
    place: u32,
    is_private: bool,
    authored: Record,
    /// Each field's value, and the update in which it got that.
    fields: Vec<(Value, u64)>,
}

impl Mirror {
    /// Takes in what has changed since the last call, as the next update.
    pub fn follow(&mut self, game: &mut Game) {
        let program = game.program().clone();
        if self.program.replace(program.clone()).is_none_or(|old| !Arc::ptr_eq(&old, &program)) {
            self.worlds.clear();
        }
        self.now += 1;
        let mut depth = 0;
        for world in game.worlds_mut() {
            // A world that was entered, loaded or rewound does not bear the mark of the last update.
            let is_new = world.cursor(CHANGES) != self.now - 1 || depth == self.worlds.len();
            world.set_cursor(CHANGES, self.now);
            if is_new {
                self.worlds.truncate(depth);
                self.worlds.push(WorldMirror { epoch: self.now, ..WorldMirror::default() });
            }
            self.worlds[depth].follow(world, &program, self.now);
            depth += 1;
        }
        self.worlds.truncate(depth);
    }

    /// Forgets when things changed that all guests have.
    pub fn forget_up_to(&mut self, update: u64) {
        self.worlds.iter_mut().for_each(|world| world.recent.retain(|_, changed| *changed > update));
    }
}

impl WorldMirror {
    fn follow(&mut self, world: &mut World, program: &Program, now: u64) {
        let mut written = world.take_changed_structure(CHANGES);
        for schema in program.schemas.iter().filter(|schema| schema.sync != Replication::None || is_movement(schema)) {
            let columns = std::iter::once(&schema.name).chain(&schema.bases);
            let news =
                columns.fold(BitSet::default(), |news, name| news.or(&world.take_changed_component(name, CHANGES)));
            // Of all that moves, only what may be lent is of interest.
            written = written.or(&if is_movement(schema) {
                news.and(&weft_features::physics::lendable(world))
            } else {
                news
            });
        }
        if self.epoch == now {
            written = world.entities().map(|entity| entity.index).collect();
        }

        let mut reshaped = BitSet::default();
        for slot in written.iter() {
            let shape = told_entity(world, slot).map(|entity| Shape::of(world, entity));
            match self.known.get_mut(&slot) {
                Some(known) if Some(&known.shape) == shape.as_ref() => {
                    if known.follow(world, now) {
                        self.recent.insert(slot, now);
                    }
                }
                None if shape.is_none() => {}
                _ => _ = reshaped.insert(slot),
            }
        }
        // Seats and zones are inherited.
        self.reshaped = world.with_descendants(reshaped);
        let mut sources = Sources::new(program);
        for slot in self.reshaped.iter() {
            match told_entity(world, slot) {
                Some(entity) => self.known.insert(slot, Known::new(world, entity, program, &mut sources)),
                None => self.known.remove(&slot),
            };
        }
    }
}

/// A guest makes its own generated entities.
fn told_entity(world: &World, slot: u32) -> Option<Entity> {
    world.entity_at(slot).filter(|&entity| !world.is_generated(entity))
}

impl Shape {
    fn of(world: &World, entity: Entity) -> Self {
        let is_lent = driver(world, entity).is_some();
        let id = world.id(entity).unwrap_or_default();
        let travels = |schema: &&Arc<Schema>| {
            !is_setting(&id, schema) && if is_movement(schema) { is_lent } else { schema.sync != Replication::None }
        };
        Self {
            entity,
            parent: world.parent(entity),
            tags: world.tags(entity).cloned().collect(),
            seat: world.seat_of(entity),
            is_lent,
            schemas: world.schemas_of(entity).filter(travels).map(|schema| schema.name.clone()).collect(),
            id,
        }
    }
}

/// A field as it travels: links are ids, and what each machine works out is left as authored.
fn told(world: &World, entity: Entity, part: &Part, field: usize) -> Value {
    let schema = &part.schema;
    let mut value = match is_local(schema, &schema.fields[field]) {
        true => part.authored.at(field).cloned(),
        false => world.field_at(entity, &schema.name, field),
    }
    .unwrap_or_default();
    value.visit_references(&mut |reference| world.unbind(reference));
    value
}

impl Known {
    fn new(world: &World, entity: Entity, program: &Program, sources: &mut Sources<'_>) -> Self {
        let (shape, home) = (
            Shape::of(world, entity),
            world.get::<Origin>(entity).map(|origin| origin.home.clone()).unwrap_or_default(),
        );
        let (_, authored) = sources.find(&home, &shape.id).unwrap_or_default();
        let part = |name: &Name| {
            let (place, schema) = program.schemas.numbered(name)?;
            let is_private = schema.sync == Replication::Owner || is_movement(schema);
            let mut part = Part {
                schema: schema.clone(),
                place: place as u32,
                is_private,
                authored: baseline(&authored, schema),
                fields: Vec::new(),
            };
            part.fields = (0..schema.fields.len()).map(|field| (told(world, entity, &part, field), 0)).collect();
            Some(part)
        };
        Self { parts: shape.schemas.iter().filter_map(part).collect(), shape, home }
    }

    /// Returns whether a field has changed.
    fn follow(&mut self, world: &World, now: u64) -> bool {
        let mut has_changed = false;
        for part in &mut self.parts {
            for field in 0..part.fields.len() {
                let value = told(world, self.shape.entity, part, field);
                if value != part.fields[field].0 {
                    (part.fields[field], has_changed) = ((value, now), true);
                }
            }
        }
        has_changed
    }

    pub fn entity(&self) -> Entity {
        self.shape.entity
    }

    pub fn whole(&self, seat: u8) -> Whole {
        let Shape { entity, id, parent, tags, .. } = &self.shape;
        Whole {
            generation: entity.generation,
            id: id.clone(),
            parent: parent.map(|parent| parent.index),
            home: self.home.clone(),
            tags: tags.clone(),
            parts: self.news(seat, |value, _, authored| value != authored).collect(),
        }
    }

    pub fn changed_after(&self, base: u64, seat: u8) -> Vec<PartNews> {
        self.news(seat, |_, changed, _| changed > base).filter(|part| !part.fields.is_empty()).collect()
    }

    /// The only way by which a value leaves the host.
    fn news(&self, seat: u8, is_news: impl Fn(&Value, u64, &Value) -> bool) -> impl Iterator<Item = PartNews> {
        self.parts.iter().filter(move |part| !part.is_private || self.shape.seat == seat).map(move |part| {
            let fields = (0..).zip(part.fields.iter().zip(part.authored.values()));
            let fields = fields.filter(|(_, ((value, changed), authored))| is_news(value, *changed, authored));
            PartNews {
                schema: part.place,
                fields: fields.map(|(place, ((value, _), authored))| (place, Flat::new(value, authored))).collect(),
            }
        })
    }
}
