//! Who is playing, and whose input drives what.

use std::collections::BTreeMap;

use weft_content::InputChange;
use weft_data::components::Seat;
use weft_data::schema::Entity;

use crate::notice::Notice;
use crate::presses::Presses;
use crate::scene::Scene;
use crate::{Context, Game, Input, Message};

/// The input of each seat that is taken. Seat 0 always is.
#[derive(Clone, Debug, PartialEq)]
pub struct Inputs {
    pub(crate) seats: BTreeMap<u8, Input>,
    /// All of them as one.
    everyone: Input,
    /// Each seat that was taken (true) or left since the last tick.
    pub(crate) news: Vec<(u8, bool)>,
}

static NO_INPUT: Input = Input::NONE;

impl Default for Inputs {
    fn default() -> Self {
        Self { seats: [(0, Input::NONE)].into(), everyone: Input::NONE, news: Vec::new() }
    }
}

impl Inputs {
    pub fn of(&self, seat: u8) -> &Input {
        self.seats.get(&seat).unwrap_or(&NO_INPUT)
    }

    pub fn taken(&self) -> impl Iterator<Item = u8> {
        self.seats.keys().copied()
    }

    /// The actions that are held, with their seats.
    pub(crate) fn held(&self) -> Presses {
        let mut held = Presses::new();
        for (&seat, input) in &self.seats {
            held.extend(
                input.strengths.keys().filter(|action| input.held(action)).map(|action| (seat, action.clone())),
            );
        }
        held
    }

    pub(crate) fn is_changed_by(&self, change: &InputChange) -> bool {
        let is_taken = self.seats.contains_key(&change.seat);
        change.is_present.is_some_and(|is_present| is_present != is_taken) || self.of(change.seat).is_changed_by(change)
    }

    /// Any input takes an empty seat. `at_tick` is how things were at the last tick.
    pub(crate) fn apply(&mut self, change: &InputChange, at_tick: &Self) {
        let seat = change.seat;
        if change.is_present == Some(false) && seat != 0 {
            self.news.extend(self.seats.remove(&seat).map(|_| (seat, false)));
        } else {
            self.news.extend((!self.seats.contains_key(&seat)).then_some((seat, true)));
            let input = self.seats.entry(seat).or_default();
            input.apply(change);
            input.pointer_moved = input.pointer != at_tick.of(seat).pointer;
        }
        self.merge();
    }

    pub(crate) fn merge(&mut self) {
        let all = &mut self.everyone;
        (all.strengths, all.edges, all.pointer_moved) = Default::default();
        for (action, strength) in self.seats.values().flat_map(|input| &input.strengths) {
            all.strengths.insert(action.clone(), all.strength(action).max(*strength));
        }
        all.edges.extend(self.seats.values().flat_map(|input| input.edges.clone()));
        let clicking = self.seats.values().find(|input| input.pressed("click"));
        if let Some(input) = clicking.or_else(|| self.seats.values().find(|input| input.pointer_moved)) {
            (all.pointer, all.pointer_moved) = (input.pointer, input.pointer_moved);
        }
    }

    pub(crate) fn end_tick(&mut self) {
        self.seats.values_mut().chain([&mut self.everyone]).for_each(Input::end_tick);
    }
}

fn seat_message(seat: u8, is_taken: bool) -> Message {
    Message::new(if is_taken { "joined" } else { "left" }).with("seat", i64::from(seat))
}

impl<'a> Context<'a> {
    /// The input that drives the entity: that of its `seat`, or else of seat 0.
    pub fn input_of(&self, entity: Entity) -> &'a Input {
        // A guest has only its own, and moves only what is its own.
        match self.world.seat_above(entity).filter(|_| !self.is_replica) {
            Some(seat) if seat.everyone => &self.inputs.everyone,
            Some(seat) => self.inputs.of(seat.number as u8),
            None => self.input,
        }
    }

    /// The same for each entity whose `T` is steered, to use inside a query.
    pub fn inputs_of<T: weft_data::ecs::Storable>(&self, is_steered: fn(&T) -> bool) -> BTreeMap<Entity, &'a Input> {
        self.world
            .iter::<&T>()
            .filter(|(_, part)| is_steered(part))
            .map(|(entity, _)| (entity, self.input_of(entity)))
            .collect()
    }

    /// The seats that are taken, from 0 up.
    pub fn seats(&self) -> impl Iterator<Item = u8> + use<'a> {
        self.inputs.taken()
    }
}

impl Scene {
    /// A world that is entered or loaded hears of each guest who has no entity in it.
    pub(crate) fn expect_seats(&mut self, inputs: &Inputs) {
        let is_missing = |seat: &u8| self.world.iter::<&Seat>().all(|(_, own)| own.number != i64::from(*seat));
        let missing = inputs.taken().skip(1).filter(is_missing);
        self.state.notices =
            missing.map(|seat| Notice { message: seat_message(seat, true), is_for_game: false }).collect();
    }
}

impl Game {
    /// The seats that are taken, from 0 up.
    pub fn seats(&self) -> impl Iterator<Item = u8> {
        self.shared.inputs.taken()
    }

    pub(crate) fn spread_seat_news(&mut self) {
        for (seat, is_taken) in std::mem::take(&mut self.shared.inputs.news) {
            self.notify_all(&seat_message(seat, is_taken));
        }
    }
}
