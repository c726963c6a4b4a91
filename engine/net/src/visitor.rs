//! One connection, and the only way by which what it sends reaches the game: as its own seat's input.

use std::collections::BTreeMap;

use glam::Vec2;
use weft_content::InputChange;
use weft_data::schema::Name;
use weft_features::physics::{Authority, driver};
use weft_sim::Game;

use crate::listener::Listener;
use crate::wire::{Deed, MOST_DEEDS, MOST_PLACES, Place, Report};

#[derive(Default)]
pub(crate) struct Visitor {
    pub address: String,
    /// `None` until it has said hello.
    pub listener: Option<Listener>,
    pub ticks_unseated: u32,
    pub deeds: u64,
    /// What it has sent for the next tick.
    pub input: Vec<InputChange>,
    held: BTreeMap<Name, f32>,
}

impl Report {
    pub(crate) fn is_sound(&self, newest_update: u64) -> bool {
        let is_finite = |deed: &Deed| match deed {
            Deed::Action(_, strength) => strength.is_finite(),
            Deed::Pointer(place) => place.is_finite(),
        };
        self.has <= newest_update
            && self.deeds.len() <= MOST_DEEDS
            && self.places.len() <= MOST_PLACES
            && self.deeds.iter().all(is_finite)
            && self.places.iter().all(|place| place.position.is_finite())
    }
}

impl Visitor {
    pub fn new(address: String) -> Self {
        Self { address, ..Self::default() }
    }

    pub fn play(&mut self, seat: u8, game: &mut Game) {
        game.input(&InputChange::presence(seat, true));
        // A click acts where it is, so a later move of the pointer waits for the next tick.
        let (mut has_pressed, mut later_move) = (false, None);
        for change in self.input.drain(..) {
            if has_pressed && change.pointer.is_some() {
                later_move = Some(change);
                continue;
            }
            let input = game.held_input(seat);
            has_pressed |= change.strength.iter().any(|(action, strength)| *strength == 1.0 && !input.held(action));
            game.input(&change);
        }
        self.input.extend(later_move);
        // After a rewind the game has the keys down that were down then.
        let wanted = game
            .program()
            .game
            .actions
            .keys()
            .map(|action| (action.clone(), self.held.get(action).copied().unwrap_or(0.0)));
        let strength =
            wanted.filter(|(action, strength)| game.held_input(seat).strength(action) != *strength).collect();
        game.input(&InputChange { seat, strength, ..InputChange::default() });
    }

    /// Its places count only in the world that it was last told of.
    pub fn take_in(&mut self, report: Report, game: &Game, is_world_as_told: bool) {
        let Some(listener) = &mut self.listener else { return };
        listener.confirm(report.has);
        let plain = InputChange { seat: listener.seat, ..InputChange::default() };
        // What does not fit into this tick is not confirmed, and so comes again.
        let room = MOST_DEEDS.saturating_sub(self.input.len());
        let known = self.deeds.checked_sub(report.first).map_or(usize::MAX, |known| known as usize);
        for deed in report.deeds.into_iter().skip(known).take(room) {
            self.deeds += 1;
            self.input.push(match deed {
                Deed::Action(place, strength) => {
                    let action = game.program().game.actions.get_index(place.into());
                    let strength = Vec::from_iter(action.map(|(name, _)| (name.clone(), strength.clamp(0.0, 1.0))));
                    self.held.extend(strength.clone());
                    InputChange { strength, ..plain.clone() }
                }
                Deed::Pointer(place) => {
                    InputChange { pointer: Some(place.clamp(Vec2::splat(-1e6), Vec2::splat(1e6))), ..plain.clone() }
                }
            });
        }
        if is_world_as_told && report.epoch == listener.epoch() {
            let places = report.places.iter().filter_map(|place| moved(place, listener, game)).collect();
            self.input.retain(|change| change.places.is_empty());
            self.input.extend(Some(InputChange { places, ..plain }).filter(|change| !change.places.is_empty()));
        }
    }
}

/// `None` if the entity is not the guest's to move, the host has moved it since, or it is there already.
fn moved(place: &Place, listener: &Listener, game: &Game) -> Option<(Name, Vec2)> {
    const TOO_SMALL_TO_SEE: f32 = 0.05;
    let world = game.world();
    let entity = world.entity_at(place.slot).filter(|entity| driver(world, *entity) == Some(listener.seat))?;
    let origin = match place.ground {
        Some(slot) => world.global_transform(world.entity_at(slot).filter(|_| listener.is_shown(slot))?).position,
        None => Vec2::ZERO,
    };
    let position = origin + place.position;
    let is_news = world.get::<Authority>(entity)?.corrections == place.corrections
        && position.is_finite()
        && position.distance(world.global_transform(entity).position) > TOO_SMALL_TO_SEE;
    is_news.then_some((world.id(entity)?, position))
}
