//! Builds a scene from its world's file, what the world remembers, and the entities that are carried in.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_content::{EntitySpec, suggestion};
use weft_data::components::{Seat, Transform};
use weft_data::schema::{Entity, Name, Value};

use super::handover::relinked;
use super::scene::{Arrival, Scene};
use super::shared::SharedState;
use crate::entities::captured::{CapturedEntity, from_unbound};
use crate::entities::carried::CarriedEntities;
use crate::entities::origin::EntitySource;
use crate::entities::spawn::spawn_specs;
use crate::entities::traveller::traveller_roots;
use crate::input::seats::{SeatInputs, seat_message};
use crate::messages::message::Message;
use crate::messages::queue::PendingBroadcast;
use crate::plugins::types::Program;

impl Scene {
    /// Loads a world afresh. `game` is that entity as the last world held it, or `None` in a new game.
    pub fn enter(
        program: &Arc<Program>,
        shared: &mut SharedState,
        name: &Name,
        arrival: Arc<Arrival>,
        game: Option<&CarriedEntities>,
    ) -> Self {
        let mut scene = Self::empty(program, name);
        scene.world.spawn_count = shared.spawn_count;
        let spec = scene.state.spec.clone();
        let source = EntitySource::World(name.clone());
        let remembered = shared.memory.get(name).cloned().unwrap_or_default();
        let travellers = &arrival.travellers.entities;
        let despawned = remembered.iter().filter(|(_, fields)| fields.is_none()).map(|(id, _)| id);
        let replaced = arrival.travellers.replaced_in(name, &spec, &program.hero_test());
        let renamed = replaced.iter().filter(|(own, native)| own != native);
        let successors: BTreeMap<_, _> = renamed.map(|(own, native)| (native.as_str(), own)).collect();
        let absent: BTreeSet<&Name> = despawned.chain(replaced.values()).collect();
        let is_present =
            |entity: &EntitySpec| absent.is_empty() || spec.lineage(entity).all(|entity| !absent.contains(&entity.id));
        let natives: Vec<_> = spec
            .entities
            .ranked()
            .iter()
            .filter(|(_, entity)| is_present(entity))
            .map(|(rank, entity)| (relinked(entity, &successors), rank))
            .collect();
        let game_entities: Vec<_> = match game {
            Some(game) => game.entities.iter().map(CapturedEntity::parts).collect(),
            None => program
                .game
                .entities
                .ranked()
                .iter()
                .map(|(rank, entity)| (&**entity, &EntitySource::Game, rank))
                .collect(),
        };
        let own = natives.iter().map(|(entity, rank)| (&**entity, &source, *rank));
        let all = game_entities.iter().copied().chain(own).chain(travellers.iter().map(CapturedEntity::parts));
        let mut to_start = spawn_specs(&mut scene.world, all);
        scene.state.newcomers = to_start.split_off(game_entities.len() + natives.len());
        if game.is_some() {
            // `game` and its children were started in an earlier world.
            to_start.drain(..game_entities.len());
        }
        to_start.extend(arrival.travellers.unstarted.iter().filter_map(|id| scene.world.find(id)));

        scene.recall(&remembered, program, &mut shared.outbox);
        scene.place_travellers(&arrival, &replaced, program, shared);
        scene.announce_missing_seats(&shared.inputs);
        if let Some(game) = game {
            scene.unpack_delayed(&game.delayed);
        }
        scene.unpack_delayed(&arrival.travellers.delayed);
        scene.state.presses.clone_from(&arrival.presses);
        scene.arrival = arrival;
        scene.start(to_start, program, shared);
        scene
    }

    /// Sends `start` to these entities, with the data that the world was entered with.
    pub fn start(&mut self, entities: Vec<Entity>, program: &Arc<Program>, shared: &mut SharedState) {
        let data: Option<Value> = from_unbound(&self.world, &Value::Record(self.arrival.data.clone()));
        let data = data.as_ref().and_then(Value::as_record).cloned().unwrap_or_default();
        self.context(program, shared).send_start(entities, &Message { data, ..Message::new("start") });
    }

    /// Moves travellers to the entity or the point that `arrival` names, or else to the position of the entity that each
    /// replaces.
    fn place_travellers(
        &mut self,
        arrival: &Arrival,
        replaced: &BTreeMap<Name, Name>,
        program: &Program,
        shared: &mut SharedState,
    ) {
        let spec = self.state.spec.clone();
        let authored = |id: &Name| spec.entities.get(id).map(|entity| spec.position_of(entity));
        let arrival_point = arrival.at.as_ref().and_then(|at| {
            authored(at).or_else(|| {
                let text = format!(
                    "there is no entity `{at}` for travellers to arrive at{}",
                    suggestion(at, spec.entities.keys())
                );
                shared.outbox.report(program.error_at(&self.state.name, "", text));
                None
            })
        });
        let arrival_point = match arrival.at {
            Some(_) => arrival_point.map(|place| place + arrival.point.unwrap_or_default()),
            None => arrival.point,
        };
        let arrived: Vec<_> = arrival.travellers.roots().filter_map(|root| self.world.find(&root.id)).collect();
        for entity in traveller_roots(&self.world, &arrived) {
            let id = self.world.id(entity).and_then(|id| replaced.get(&id).cloned()).unwrap_or_default();
            let has_arrived = self.state.newcomers.contains(&entity);
            if has_arrived {
                self.world.set_parent(
                    entity,
                    spec.entities.get(&id).and_then(|replaced| self.world.find(replaced.parent.as_ref()?)),
                );
            }
            let parent_transform = self.world.parent_transform(entity);
            // A world's own travellers move only if none arrived, as when a playtest starts there.
            let target = if has_arrived {
                arrival_point.or_else(|| authored(&id))
            } else if arrival.travellers.entities.is_empty() {
                arrival_point
            } else {
                None
            };
            if let Some((target, transform)) = target.zip(self.world.get_mut::<Transform>(entity)) {
                transform.position = parent_transform.unapply(target);
                if !has_arrived {
                    self.state.newcomers.extend(self.world.subtree(entity));
                }
            }
        }
    }

    /// Replaces the pending broadcasts by a `joined` for each seat, other than 0, that has no entity in this world.
    pub(crate) fn announce_missing_seats(&mut self, inputs: &SeatInputs) {
        let is_missing = |seat: &u8| self.world.iter::<&Seat>().all(|(_, own)| own.number != i64::from(*seat));
        let missing = inputs.taken_seats().skip(1).filter(is_missing);
        self.state.pending_broadcasts =
            missing.map(|seat| PendingBroadcast { message: seat_message(seat, true), is_for_game: false }).collect();
    }
}
