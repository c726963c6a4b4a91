//! One guest's connection. What a guest sends reaches the game only through here, as the input of its own seat.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use weft_content::{DeviceKind, InputChange, TextEdit};
use weft_data::schema::Name;
use weft_features::physics::{Authority, controlling_guest};
use weft_sim::Game;

use super::replication::ReplicationState;
use crate::protocol::messages::{
    DEVICES, GuestInputEvent, InputReport, MAX_COMPOSED_LETTERS, MAX_INPUT_EVENTS, PredictedPosition,
};

const MAX_POINTER_COORDINATE: Vec2 = Vec2::splat(1e6);
const MAX_WHEEL_NOTCHES: Vec2 = Vec2::splat(100.0);
/// A predicted position this close to the host's is not worth an input.
const POSITION_TOLERANCE_PX: f32 = 0.05;

#[derive(Default)]
pub(super) struct GuestConnection {
    pub address: String,
    /// `None` until the guest's `Hello` is accepted.
    pub replication: Option<ReplicationState>,
    pub ticks_without_hello: u32,
    /// How many of the guest's input events have been received.
    pub input_ack: u64,
    /// The input for the next tick.
    pending_input: Vec<InputChange>,
    state: GuestInputState,
}

/// The lasting part of a guest's input, as the guest last sent it.
#[derive(Default)]
struct GuestInputState {
    held: BTreeMap<Name, f32>,
    fingers: BTreeSet<u8>,
    device: Option<DeviceKind>,
    view: Option<Vec2>,
    composition: Vec<char>,
}

impl GuestInputState {
    /// The change that an event makes, within the bounds of what a device can give.
    fn take_event(&mut self, event: GuestInputEvent, seat: u8, game: &Game) -> InputChange {
        let mut change = InputChange { seat, ..InputChange::default() };
        let bounded = |position: Vec2| position.clamp(-MAX_POINTER_COORDINATE, MAX_POINTER_COORDINATE);
        match event {
            GuestInputEvent::Action(index, strength) => {
                if let Some((action, _)) = game.program().game.actions.get_index(index.into()) {
                    let strength = strength.clamp(0.0, 1.0);
                    self.held.insert(action.clone(), strength);
                    change.strength.push((action.clone(), strength));
                }
            }
            GuestInputEvent::Pointer(position) => change.pointer = Some(bounded(position)),
            GuestInputEvent::Wheel(notches) => change.wheel = notches.clamp(-MAX_WHEEL_NOTCHES, MAX_WHEEL_NOTCHES),
            GuestInputEvent::Letter(letter) => change.typed.push(TextEdit::Insert(Name::from_iter([letter]))),
            GuestInputEvent::Edit(index) => {
                change.typed.extend(TextEdit::KEYS.get(usize::from(index)).map(|(_, edit)| edit.clone()));
            }
            GuestInputEvent::ClearComposition => {
                self.composition.clear();
                change.typed.push(TextEdit::Compose(Name::default()));
            }
            GuestInputEvent::ComposedLetter(letter) => {
                self.composition.push(letter);
                self.composition.truncate(MAX_COMPOSED_LETTERS);
                change.typed.push(TextEdit::Compose(self.composition.iter().copied().collect()));
            }
            GuestInputEvent::Device(index) => {
                self.device = DEVICES.get(usize::from(index)).copied().or(self.device);
                change.device = self.device;
            }
            GuestInputEvent::FingerAt(finger, position) => {
                self.fingers.insert(finger);
                change.touches.push((finger, Some(bounded(position))));
            }
            GuestInputEvent::FingerLifted(finger) => {
                self.fingers.remove(&finger);
                change.touches.push((finger, None));
            }
            GuestInputEvent::View(size) => {
                self.view = Some(game.program().game.fitted_view(size));
                change.view = self.view;
            }
        }
        change
    }

    /// The change that brings the seat's input in the game to this state.
    fn difference(&self, seat: u8, game: &Game) -> InputChange {
        let input = game.held_input(seat);
        let actions = game.program().game.actions.keys();
        let strength = actions
            .map(|action| (action.clone(), self.held.get(action).copied().unwrap_or(0.0)))
            .filter(|(action, strength)| input.strength(action) != *strength)
            .collect();
        let lifted = input.fingers().iter().filter(|finger| !finger.ended && !self.fingers.contains(&finger.number));
        let touches = lifted.map(|finger| (finger.number, None)).collect();
        // A view of its own is what marks the seat as a guest's.
        let view = self.view.or(Some(game.program().game.view));
        InputChange { seat, strength, touches, device: self.device, view, ..InputChange::default() }
    }
}

impl GuestConnection {
    pub fn new(address: String) -> Self {
        Self { address, ..Self::default() }
    }

    pub fn seat(&self) -> Option<u8> {
        self.replication.as_ref().map(|replication| replication.seat)
    }

    /// Gives the game the pending input.
    pub fn apply_input(&mut self, seat: u8, game: &mut Game) {
        game.input(&InputChange::presence(seat, true));
        // A click keeps its own position, so a later move of the pointer waits for the next tick.
        let mut has_pressed = false;
        let mut deferred_move = None;
        for change in self.pending_input.drain(..) {
            if has_pressed && change.pointer.is_some() {
                deferred_move = Some(change);
                continue;
            }
            let input = game.held_input(seat);
            has_pressed |= change.strength.iter().any(|(action, strength)| *strength == 1.0 && !input.held(action));
            game.input(&change);
        }
        self.pending_input.extend(deferred_move);

        // A rewind restores the input of that time, so set it to what the guest has now.
        let difference = self.state.difference(seat, game);
        game.input(&difference);
    }

    pub fn discard_input(&mut self) {
        self.pending_input.clear();
    }

    /// Takes the report's ack and queues its new input. Its positions count only if the top world is still the one in
    /// the last snapshot, and the guest is in that world too.
    pub fn receive_report(&mut self, report: InputReport, game: &Game, is_snapshot_current: bool) {
        let Some(replication) = &mut self.replication else { return };
        replication.acknowledge(report.ack);
        let no_change = InputChange { seat: replication.seat, ..InputChange::default() };
        // Events that do not fit into this tick are not acknowledged, so the guest sends them again.
        let room = MAX_INPUT_EVENTS.saturating_sub(self.pending_input.len());
        let duplicates = self.input_ack.checked_sub(report.first_input).map_or(usize::MAX, |count| count as usize);
        for event in report.inputs.into_iter().skip(duplicates).take(room) {
            self.input_ack += 1;
            self.pending_input.push(self.state.take_event(event, replication.seat, game));
        }

        if is_snapshot_current && report.epoch == replication.top_epoch() {
            let positions =
                report.positions.iter().filter_map(|predicted| accept_position(predicted, replication, game));
            let change = InputChange { places: positions.collect(), ..no_change };
            // The newest positions replace those of earlier reports.
            self.pending_input.retain(|earlier| earlier.places.is_empty());
            if !change.places.is_empty() {
                self.pending_input.push(change);
            }
        }
    }
}

/// The entity's id and its new position in the world. `None` if the guest has no authority over the entity, has not
/// seen the latest correction, or has not moved the entity.
fn accept_position(predicted: &PredictedPosition, replication: &ReplicationState, game: &Game) -> Option<(Name, Vec2)> {
    let world = game.world();
    let entity = world
        .entity_at(predicted.entity)
        .filter(|entity| controlling_guest(world, *entity) == Some(replication.seat))?;
    let origin = match predicted.ground {
        Some(ground) if replication.is_in_interest(ground) => world.global_transform(world.entity_at(ground)?).position,
        Some(_) => return None,
        None => Vec2::ZERO,
    };
    let position = origin + predicted.position;
    let is_accepted = world.get::<Authority>(entity)?.corrections == predicted.corrections
        && position.is_finite()
        && position.distance(world.global_transform(entity).position) > POSITION_TOLERANCE_PX;
    is_accepted.then_some((world.id(entity)?, position))
}
