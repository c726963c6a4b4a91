//! What crosses from one world to the next: the entity `game`, travellers, and the memory of what persists.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_derive::Component;

use super::game::Shared;
use super::message::Delayed;
use super::scene::Scene;
use super::spawn::{Captured, Home, bound, fill_existing, spawn_specs, unbound};
use super::{FieldPath, Message, Program, Subject, Transform};
use crate::content::{Check, EntitySpec, GAME_ID, suggestion};
use crate::ecs::World;
use crate::schema::{Component as _, Entity, Name, Record, Value};

/// Goes along on `goto`, with its children, and replaces any entity there that has its id.
#[derive(Component, Clone)]
#[component(group = "Worlds")]
#[non_exhaustive]
pub struct Traveller {}

/// Its removal, and the listed fields, are remembered across visits to its world and in saved games.
#[derive(Component, Clone)]
#[component(group = "Worlds")]
#[non_exhaustive]
pub struct Persist {
    /// Each is `component.field`.
    #[field(hint = Field)]
    pub fields: Vec<Name>,
}

impl Persist {
    pub(super) fn check(&self, check: &mut Check<'_>) {
        for (index, field) in self.fields.iter().enumerate() {
            let own = |path: FieldPath<'_>| {
                if path.subject == Subject::This {
                    path.resolve(check.schemas())
                } else {
                    Err("only the entity's own fields persist".into())
                }
            };
            if let Err(cause) = FieldPath::parse(field).and_then(own) {
                check.error(&format!("fields.{index}"), cause);
            }
        }
    }
}

/// For each world and each persistent entity in it: its fields by path, or `None` once it is gone.
pub(super) type Memory = BTreeMap<Name, BTreeMap<Name, Option<Record>>>;

/// Entities between two worlds, with the messages that they have yet to send themselves.
#[derive(Clone, Debug, Default)]
pub(super) struct Luggage {
    pub entities: Vec<Captured>,
    pub delayed: Vec<Value>,
}

/// How a world is entered.
#[derive(Clone, Debug, Default)]
pub(super) struct Arrival {
    pub travellers: Luggage,
    /// The id of the entity where they arrive.
    pub at: Option<Name>,
    /// The data of `start`.
    pub data: Record,
}

impl Scene {
    /// Loads a world afresh. `game` is what the last world held of that entity; with none, the game is new.
    pub fn enter(
        program: &Arc<Program>,
        shared: &mut Shared,
        name: &Name,
        arrival: Arc<Arrival>,
        game: Option<&Luggage>,
    ) -> Self {
        let mut scene = Self::empty(program, name);
        scene.world.numbered = shared.numbered;
        let (spec, home) = (scene.state.spec.clone(), Home::World(name.clone()));
        let remembered = shared.memory.get(name).cloned().unwrap_or_default();
        let travellers = &arrival.travellers.entities;
        let gone = remembered.iter().filter(|(_, fields)| fields.is_none()).map(|(id, _)| id);
        let absent: BTreeSet<&Name> = gone.chain(travellers.iter().map(|traveller| &traveller.spec.id)).collect();
        let is_present = |entity: &EntitySpec| {
            let mut lineage = std::iter::successors(Some(entity), |entity| {
                spec.entities.get(entity.parent.as_ref()?).map(Arc::as_ref)
            });
            absent.is_empty() || lineage.all(|entity| !absent.contains(&entity.id))
        };
        let natives: Vec<_> = spec
            .entities
            .values()
            .enumerate()
            .filter(|(_, entity)| is_present(entity))
            .map(|(place, entity)| (&**entity, &home, place))
            .collect();
        let lasting: Vec<_> = match game {
            Some(game) => game.entities.iter().map(Captured::parts).collect(),
            None => program
                .game
                .entities
                .values()
                .enumerate()
                .map(|(place, entity)| (&**entity, &Home::Game, place))
                .collect(),
        };
        let all = lasting.iter().chain(&natives).copied().chain(travellers.iter().map(Captured::parts));
        let mut fresh = spawn_specs(&mut scene.world, all);
        scene.state.newcomers = fresh.split_off(lasting.len() + natives.len());
        fresh.drain(..if game.is_some() { lasting.len() } else { 0 });

        scene.recall(&remembered);
        scene.place_travellers(&arrival, program, shared);
        scene.expect_seats(&shared.inputs);
        game.into_iter().chain([&arrival.travellers]).for_each(|luggage| scene.unpack_delayed(&luggage.delayed));
        let data: Option<Value> = bound(&scene.world, &Value::Record(arrival.data.clone()));
        let data = data.as_ref().and_then(Value::as_record).cloned().unwrap_or_default();
        scene.context(program, shared).start(fresh, &Message { data, ..Message::new("start") });
        Self { arrival, ..scene }
    }

    fn recall(&mut self, remembered: &BTreeMap<Name, Option<Record>>) {
        for (id, fields) in remembered {
            let (Some(entity), Some(fields)) =
                (self.world.find(id).filter(|entity| !self.state.newcomers.contains(entity)), fields)
            else {
                continue;
            };
            for (path, value) in fields.iter() {
                FieldPath::parse(path).ok().and_then(|path| path.write(&mut self.world, entity, value.clone()));
            }
        }
    }

    /// Travellers arrive at the named entity, or else where the entity that they replace would have stood.
    fn place_travellers(&mut self, arrival: &Arrival, program: &Program, shared: &mut Shared) {
        let spec = self.state.spec.clone();
        let authored = |id: &Name| {
            let lineage = std::iter::successors(Some(spec.entities.get(id)?), |entity| {
                spec.entities.get(entity.parent.as_ref()?)
            });
            let locals = lineage.filter_map(|entity| entity.component(Transform::NAME).map(Transform::from_record));
            Some(locals.reduce(|inner, outer| outer.then(&inner)).unwrap_or_default().position)
        };
        let door = arrival.at.as_ref().and_then(|at| {
            authored(at).or_else(|| {
                let text = format!(
                    "there is no entity `{at}` for travellers to arrive at{}",
                    suggestion(at, spec.entities.keys())
                );
                shared.outbox.report(program.error_at(&self.state.name, "", text));
                None
            })
        });
        for entity in traveller_roots(&self.world) {
            let Some(id) = self.world.id(entity) else { continue };
            let came = self.state.newcomers.contains(&entity);
            if came {
                self.world.set_parent(
                    entity,
                    spec.entities.get(&id).and_then(|replaced| self.world.find(replaced.parent.as_ref()?)),
                );
            }
            let frame = self.world.parent_transform(entity);
            // A world's own travellers move only when none came, as when a playtest starts there.
            let target = if came {
                door.or_else(|| authored(&id))
            } else {
                door.filter(|_| arrival.travellers.entities.is_empty())
            };
            if let Some((target, transform)) = target.zip(self.world.get_mut::<Transform>(entity)) {
                transform.position = frame.unapply(target);
                if !came {
                    self.state.newcomers.extend(self.world.subtree(entity));
                }
            }
        }
    }

    fn pack(&self, roots: &[Entity]) -> Luggage {
        let entities: Vec<_> = roots.iter().flat_map(|&root| self.world.subtree(root)).collect();
        let delayed = self.messages.delayed.iter().filter(|((entity, _), _)| entities.contains(entity));
        Luggage {
            delayed: delayed.map(|(_, delayed)| unbound(&self.world, delayed)).collect(),
            entities: entities.iter().map(|&entity| Captured::new(&self.world, entity)).collect(),
        }
    }

    pub fn unpack_delayed(&mut self, delayed: &[Value]) {
        let bound = delayed.iter().filter_map(|delayed| bound::<Delayed>(&self.world, delayed));
        self.messages
            .delayed
            .extend(bound.filter_map(|delayed| Some(((delayed.to?, delayed.message.name.clone()), delayed))));
    }

    pub fn pack_game(&self) -> Luggage {
        self.pack(&Vec::from_iter(self.world.find(GAME_ID)))
    }

    /// Takes the travellers out of this world.
    pub fn take_travellers(&mut self) -> Luggage {
        let roots = traveller_roots(&self.world);
        for &root in &roots {
            let global = self.world.global_transform(root);
            self.world.set_parent(root, None);
            self.world.get_mut::<Transform>(root).into_iter().for_each(|transform| *transform = global);
        }
        let luggage = self.pack(&roots);
        roots.into_iter().for_each(|root| self.world.despawn(root));
        luggage
    }

    /// Brings this world's copy of `game` and its children up to date, keeping the handles that point at them.
    pub fn unpack_game(&mut self, game: &Luggage) {
        let world = &mut self.world;
        for stale in world.find(GAME_ID).map(|root| world.subtree(root)).unwrap_or_default() {
            self.messages.delayed.retain(|(entity, _), _| *entity != stale);
            if !game.entities.iter().any(|kept| Some(&kept.spec.id) == world.id(stale).as_ref()) {
                world.despawn(stale);
            }
        }
        let entities: Vec<_> = game
            .entities
            .iter()
            .map(|kept| world.find(&kept.spec.id).unwrap_or_else(|| world.spawn_as(kept.spec.id.clone())))
            .collect();
        for (entity, kept) in entities.into_iter().zip(&game.entities) {
            let present = Captured::new(world, entity).spec;
            present.tags.iter().for_each(|tag| world.untag(entity, tag));
            present.components.iter().for_each(|(name, _)| _ = world.remove_component(entity, name));
            fill_existing(world, kept);
        }
        self.unpack_delayed(&game.delayed);
    }

    /// Notes what persists of this world.
    pub fn remember(&self, memory: &mut Memory) {
        let persistent =
            self.state.spec.entities.values().filter_map(|spec| Some((spec, spec.component(Persist::NAME)?)));
        let notes = persistent.map(|(spec, persist)| {
            let fields = |entity| {
                let paths = Persist::from_record(persist).fields.into_iter();
                let read =
                    |path: &Name| Some(unbound(&self.world, &FieldPath::parse(path).ok()?.read(&self.world, entity)?));
                paths.filter_map(|path| Some((path.clone(), read(&path)?))).collect()
            };
            (spec.id.clone(), self.world.find(&spec.id).map(fields))
        });
        memory.insert(self.state.name.clone(), notes.collect());
    }
}

/// The travellers that no other traveller, nor `game`, carries.
fn traveller_roots(world: &World) -> Vec<Entity> {
    let game = world.find(GAME_ID);
    let is_carried = |entity| {
        Some(entity) == game
            || world.lineage(entity).skip(1).any(|above| world.has::<Traveller>(above) || Some(above) == game)
    };
    world.iter::<&Traveller>().map(|(entity, _)| entity).filter(|&entity| !is_carried(entity)).collect()
}
