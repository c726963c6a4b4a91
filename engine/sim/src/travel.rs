//! What crosses from one world to the next: the entity `game`, and travellers.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_content::{EntitySpec, GAME_ID, suggestion};
use weft_data::components::Transform;
use weft_data::ecs::World;
use weft_data::schema::{Component as _, Entity, Name, Record, Value};
use weft_derive::Component;

use crate::game::Shared;
use crate::ids::root_of;
use crate::luggage::Luggage;
use crate::message::Delayed;
use crate::presses::Presses;
use crate::scene::Scene;
use crate::spawn::{Captured, Home, bound, fill_existing, spawn_specs, unbound};
use crate::{Message, Program};

/// Goes along on `goto`, with its children, and replaces any entity there that has its id.
#[derive(Component, Clone)]
#[component(group = "Worlds")]
#[non_exhaustive]
pub struct Traveller {}

impl Traveller {
    pub(crate) fn is_on(spec: &EntitySpec) -> bool {
        spec.component(Self::NAME).is_some()
    }
}

/// How a world is entered.
#[derive(Clone, Debug, Default)]
pub(crate) struct Arrival {
    pub travellers: Luggage,
    /// What they had heard `pressed`, and not yet `released`.
    pub presses: Presses,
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
        scene.world.spawn_count = shared.numbered;
        let (spec, home) = (scene.state.spec.clone(), Home::World(name.clone()));
        let remembered = shared.memory.get(name).cloned().unwrap_or_default();
        let travellers = &arrival.travellers.entities;
        let gone = remembered.iter().filter(|(_, fields)| fields.is_none()).map(|(id, _)| id);
        let replaced = arrival.travellers.replaced_in(name, &spec);
        let absent: BTreeSet<&Name> = gone.chain(replaced.values()).collect();
        let is_present =
            |entity: &EntitySpec| absent.is_empty() || spec.lineage(entity).all(|entity| !absent.contains(&entity.id));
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
        fresh.extend(arrival.travellers.unstarted.iter().filter_map(|id| scene.world.find(id)));

        scene.recall(&remembered, program, &mut shared.outbox);
        scene.place_travellers(&arrival, &replaced, program, shared);
        scene.expect_seats(&shared.inputs);
        game.into_iter().chain([&arrival.travellers]).for_each(|luggage| scene.unpack_delayed(&luggage.delayed));
        scene.state.presses.clone_from(&arrival.presses);
        scene.arrival = arrival;
        scene.start(fresh, program, shared);
        scene
    }

    /// Sends `start` to these entities, with the data that the world was entered with.
    pub fn start(&mut self, entities: Vec<Entity>, program: &Arc<Program>, shared: &mut Shared) {
        let data: Option<Value> = bound(&self.world, &Value::Record(self.arrival.data.clone()));
        let data = data.as_ref().and_then(Value::as_record).cloned().unwrap_or_default();
        self.context(program, shared).start(entities, &Message { data, ..Message::new("start") });
    }

    /// Travellers arrive at the named entity, or else where the entity that they replace would have stood.
    fn place_travellers(
        &mut self,
        arrival: &Arrival,
        replaced: &BTreeMap<Name, Name>,
        program: &Program,
        shared: &mut Shared,
    ) {
        let spec = self.state.spec.clone();
        let authored = |id: &Name| spec.entities.get(id).map(|entity| spec.position_of(entity));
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
            let id = self.world.id(entity).and_then(|id| replaced.get(&id).cloned()).unwrap_or_default();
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
        let family = roots.iter().flat_map(|&root| self.world.subtree(root));
        let entities: Vec<_> = family.filter(|&entity| !self.world.is_generated(entity)).collect();
        let delayed = self.messages.delayed.iter().filter(|((entity, _), _)| entities.contains(entity));
        Luggage {
            delayed: delayed.map(|(_, delayed)| unbound(&self.world, delayed)).collect(),
            entities: entities.iter().map(|&entity| Captured::new(&self.world, entity)).collect(),
            unstarted: Vec::new(),
        }
    }

    pub fn unpack_delayed(&mut self, delayed: &[Value]) {
        let bound = delayed.iter().filter_map(|delayed| bound::<Delayed>(&self.world, delayed));
        self.messages
            .delayed
            .extend(bound.filter_map(|delayed| Some(((delayed.to?, delayed.message.name.clone()), delayed))));
    }

    pub fn pack_game(&self, destination: &Name) -> Luggage {
        let mut game = self.pack(&Vec::from_iter(self.world.find(GAME_ID)));
        if *destination != self.state.name {
            let carried = game.entities.iter().map(|entity| Name::from(root_of(&entity.spec.id)));
            game.renumber(&carried.map(|root| (root.clone(), root)).collect());
        }
        game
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
            let mut kept = kept.clone();
            for (name, record) in &mut kept.spec.components {
                if let Some(own) = present.component(name) {
                    mend_links(record, own);
                }
            }
            fill_existing(world, &kept);
        }
        self.unpack_delayed(&game.delayed);
    }
}

/// An overlay sees the links of `game` into the world below as dead. Back there, they are as that world kept them.
fn mend_links(returned: &mut Record, own: &Record) {
    fn mend(returned: &mut Value, own: &Value) {
        match (returned, own) {
            (Value::Link(id), Value::Link(kept)) if id.is_empty() => id.clone_from(kept),
            (Value::Record(returned), Value::Record(own)) => mend_links(returned, own),
            (Value::List(returned), Value::List(own)) if returned.len() >= own.len() => {
                for (returned, own) in returned.items_mut().iter_mut().zip(own.iter()) {
                    mend(returned, own);
                }
            }
            _ => {}
        }
    }
    for (name, own) in own.iter().filter(|(_, own)| own.any_reference(&mut |_| true)) {
        if let Some(returned) = returned.get_mut(name) {
            mend(returned, own);
        }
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
