//! The input of all seats, and which seat's input drives an entity.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use weft_content::{GameSettings, InputChange};
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name};

use super::actions::Input;
use super::presses::Presses;
use crate::messages::message::Message;

/// The input of each seat that is taken. Seat 0 is always taken.
#[derive(Clone, Debug, PartialEq)]
pub struct SeatInputs {
    pub(crate) seats: BTreeMap<u8, Input>,
    /// All seats merged, for entities whose `seat` has `everyone` set.
    everyone: Input,
    /// Each seat that was taken (true) or left (false) since the last tick.
    pub(crate) seat_changes: Vec<(u8, bool)>,
    /// A guest has only its own input, as seat 0, and simulates only its own entities.
    pub(crate) is_replica: bool,
    /// During a tick in which input is held, all of it.
    pub(super) before_holds: Option<Arc<Self>>,
}

static NO_INPUT: Input = Input::NONE;

impl Default for SeatInputs {
    fn default() -> Self {
        Self {
            seats: [(0, Input::NONE)].into(),
            everyone: Input::NONE,
            seat_changes: Vec::new(),
            is_replica: false,
            before_holds: None,
        }
    }
}

impl SeatInputs {
    /// The input of one seat. An empty seat holds nothing down.
    #[inline]
    pub fn of_seat(&self, seat: u8) -> &Input {
        self.seats.get(&seat).unwrap_or(&NO_INPUT)
    }

    /// The input that drives the entity: that of the `seat` at or above it, or else that of seat 0.
    /// It does not borrow the context, so it works inside [`World::each_with_world`].
    #[inline]
    pub fn of_entity(&self, world: &World, entity: Entity) -> &Input {
        match world.seat_above(entity) {
            Some(seat) if !self.is_replica && seat.everyone => &self.everyone,
            Some(seat) if !self.is_replica => self.of_seat(seat.number as u8),
            _ => self.of_seat(0),
        }
    }

    /// The size of the view that `input` comes from. A seat with no window of its own has that of seat 0.
    pub fn view_for(&self, input: &Input, settings: &GameSettings) -> Vec2 {
        if settings.aspect.is_none() {
            return settings.view;
        }
        input.view.or(self.of_seat(0).view).map_or(settings.view, |wanted| settings.fitted_view(wanted))
    }

    /// Whether the seat is played on another machine, as it is if it has a window of its own.
    pub fn is_guest(&self, seat: u8) -> bool {
        seat > 0 && self.of_seat(seat).view.is_some()
    }

    /// The seat whose keys drive the entity, on the machine where it is played.
    pub fn keyboard_seat(&self, world: &World, entity: Entity) -> u8 {
        let seat = world.seat_above(entity).filter(|seat| !seat.everyone).map_or(0, |seat| seat.number as u8);
        if self.is_replica || self.is_guest(seat) { 0 } else { seat }
    }

    /// The seats that are taken, in ascending order.
    pub fn taken_seats(&self) -> impl Iterator<Item = u8> {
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

    /// The actions that went down since the last tick, with their seats.
    pub(crate) fn pressed(&self) -> impl Iterator<Item = (u8, Name)> {
        self.seats.iter().flat_map(|(&seat, input)| {
            input.edges.iter().filter(|(_, is_down)| *is_down).map(move |(action, _)| (seat, action.clone()))
        })
    }

    /// Puts earlier presses before the changes since the last tick, each with its release if it has had one.
    pub(crate) fn press_again(&mut self, presses: Presses) {
        for (seat, action) in presses.into_iter().rev() {
            let Some(input) = self.seats.get_mut(&seat) else { continue };
            if !input.was_held(&action) {
                input.edges.insert(0, (action.clone(), false));
            }
            input.edges.insert(0, (action, true));
        }
        self.merge_seats();
    }

    pub(crate) fn is_changed_by(&self, change: &InputChange) -> bool {
        let is_taken = self.seats.contains_key(&change.seat);
        change.is_present.is_some_and(|is_present| is_present != is_taken)
            || self.of_seat(change.seat).is_changed_by(change)
    }

    /// Applies a change. Any input for an empty seat takes that seat.
    pub(crate) fn apply(&mut self, change: &InputChange, at_last_tick: &Self) {
        let seat = change.seat;
        if change.is_present == Some(false) && seat != 0 {
            if self.seats.remove(&seat).is_some() {
                self.seat_changes.push((seat, false));
            }
        } else {
            if !self.seats.contains_key(&seat) {
                self.seat_changes.push((seat, true));
            }
            let input = self.seats.entry(seat).or_default();
            input.apply(change);
            input.pointer_moved = input.pointer != at_last_tick.of_seat(seat).pointer;
            if change.device.is_some() || !input.edges.is_empty() || !input.typed.is_empty() {
                self.everyone.device = input.device;
            }
        }
        self.merge_seats();
    }

    /// Rebuilds `everyone`. Its pointer and its view follow the first seat that clicks, or else the first whose pointer
    /// moved. Its device is that of the seat that acted last.
    pub(crate) fn merge_seats(&mut self) {
        let all = &mut self.everyone;
        all.strengths.clear();
        all.edges.clear();
        all.pointer_moved = false;
        for (action, strength) in self.seats.values().flat_map(|input| &input.strengths) {
            all.strengths.insert(action.clone(), all.strength(action).max(*strength));
        }
        all.edges.extend(self.seats.values().flat_map(|input| input.edges.clone()));
        all.typed = self.seats.values().flat_map(|input| input.typed.clone()).collect();
        all.wheel = self.seats.values().map(|input| input.wheel).sum::<Vec2>().clamp(Vec2::MIN, Vec2::MAX);
        all.fingers = self.seats.values().flat_map(|input| input.fingers.clone()).collect();
        all.control = self.seats.values().find_map(|input| input.control);
        let clicking = self.seats.values().find(|input| input.pressed("click"));
        let pointing = self.seats.values().find(|input| input.pointer_moved);
        if let Some(input) = clicking.or(pointing) {
            // With none of its own, it follows seat 0's window as that is resized.
            all.view = input.view.filter(|view| Some(*view) != self.seats.get(&0).and_then(|first| first.view));
            all.pointer = input.pointer;
            all.pointer_moved = input.pointer_moved;
        }
    }

    pub(crate) fn end_tick(&mut self) {
        for input in self.seats.values_mut() {
            input.end_tick();
        }
        self.everyone.end_tick();
    }
}

/// The `joined` or `left` message for a seat.
pub(crate) fn seat_message(seat: u8, is_taken: bool) -> Message {
    Message::new(if is_taken { "joined" } else { "left" }).with("seat", i64::from(seat))
}

#[cfg(test)]
mod tests {
    use weft_data::components::Seat;

    use super::*;

    #[test]
    fn an_entity_reads_the_input_of_its_seat_except_on_a_replica() {
        let mut world = World::default();
        let seated = world.spawn_as("seated".into());
        let unseated = world.spawn_as("unseated".into());
        let mut seat = Seat::default();
        seat.number = 1;
        world.insert(seated, seat);
        let mut inputs = SeatInputs::default();
        let change = InputChange { seat: 1, press: vec!["fire".into()], ..InputChange::default() };
        inputs.apply(&change, &SeatInputs::default());

        assert!(inputs.of_entity(&world, seated).held("fire"));
        assert!(!inputs.of_entity(&world, unseated).held("fire"));
        inputs.is_replica = true;
        assert!(!inputs.of_entity(&world, seated).held("fire"));
    }
}
