//! What each finger on the screen does.

use std::collections::BTreeMap;

use egui::{Pos2, TouchPhase};
use glam::Vec2;
use weft_content::InputChange;
use weft_data::schema::Name;
use weft_features::StickPlan;
use weft_sim::Finger;

use super::layout::TouchLayout;
use crate::view::window_input::TouchEvent;

/// The shares of the stick's radius at which it begins to count, and at which it counts in full.
const STICK_TRAVEL: [f32; 2] = [0.15, 0.55];
/// A thumb is never quite level, so the lesser axis counts only from this share of the greater.
const OFF_AXIS_DEAD_ZONE: f32 = 0.35;
/// A stick's strength has this many steps, so that a trembling thumb does not fill a recording.
const STICK_STEPS: f32 = 16.0;

/// A finger keeps the role that it got as it went down.
enum FingerRole {
    Stick(Pos2),
    /// It slides from button to button, and presses this action now.
    Buttons(Option<Name>),
    /// It is on no control, and the game sees it under this number.
    Free {
        number: u8,
        position: Vec2,
    },
}

#[derive(Default)]
pub(in crate::view) struct TouchScreen {
    layout: TouchLayout,
    fingers: BTreeMap<u64, FingerRole>,
    /// The free finger that is the pointer, with the actions that it presses.
    pointing: Option<(u64, Vec<Name>)>,
}

impl TouchScreen {
    pub fn layout(&self) -> &TouchLayout {
        &self.layout
    }

    /// A button that has gone is released, and stays so if it comes back under the finger.
    pub fn set_layout(&mut self, layout: TouchLayout) {
        for role in self.fingers.values_mut() {
            if let FingerRole::Buttons(pressed) = role {
                pressed.take_if(|action| layout.buttons.iter().all(|(_, button)| button.action != *action));
            }
        }
        self.layout = layout;
    }

    /// Whether the event puts the pointer at its position.
    pub fn moves_pointer(&self, event: TouchEvent) -> bool {
        match (event.phase, &self.pointing) {
            (TouchPhase::Start, None) => self.role_on_controls(event.in_window).is_none(),
            (TouchPhase::Move | TouchPhase::End, Some((id, _))) => *id == event.id,
            _ => false,
        }
    }

    /// A new finger that becomes the pointer presses `tap_actions`.
    pub fn apply(&mut self, event: TouchEvent, tap_actions: &[Name]) {
        match event.phase {
            TouchPhase::Start => self.put_down(event, tap_actions),
            TouchPhase::Move => match self.fingers.get_mut(&event.id) {
                Some(FingerRole::Stick(position)) => *position = event.in_window,
                Some(FingerRole::Buttons(pressed)) => {
                    let action = self.layout.button_at(event.in_window).map(|button| &button.action);
                    // No slide pauses the game.
                    *pressed = action.filter(|action| *action != "pause" || pressed.as_ref() == Some(*action)).cloned();
                }
                Some(FingerRole::Free { position, .. }) => *position = event.in_view,
                None => {}
            },
            TouchPhase::End | TouchPhase::Cancel => self.lift(event.id),
        }
    }

    pub fn lift(&mut self, id: u64) {
        self.fingers.remove(&id);
        self.pointing.take_if(|(pointing, _)| *pointing == id);
    }

    pub fn lift_all(&mut self) {
        self.fingers.clear();
        self.pointing = None;
    }

    fn put_down(&mut self, event: TouchEvent, tap_actions: &[Name]) {
        if let Some(role) = self.role_on_controls(event.in_window) {
            // The newer finger takes the stick over, so that one whose end was lost cannot hold it.
            if matches!(role, FingerRole::Stick(_)) {
                self.fingers.retain(|_, other| !matches!(other, FingerRole::Stick(_)));
            }
            self.fingers.insert(event.id, role);
            return;
        }
        let is_unused = |number: &u8| self.free_fingers().all(|(taken, _)| taken != *number);
        if let Some(number) = (0..InputChange::MAX_FINGERS).find(is_unused) {
            self.fingers.insert(event.id, FingerRole::Free { number, position: event.in_view });
            self.pointing.get_or_insert_with(|| (event.id, tap_actions.to_vec()));
        }
    }

    fn role_on_controls(&self, point: Pos2) -> Option<FingerRole> {
        match self.layout.button_at(point) {
            Some(button) => Some(FingerRole::Buttons(Some(button.action.clone()))),
            None => self.layout.is_on_stick(point).then_some(FingerRole::Stick(point)),
        }
    }

    /// The number and the position in the view of each finger that is on no control.
    fn free_fingers(&self) -> impl Iterator<Item = (u8, Vec2)> {
        self.fingers.values().filter_map(|role| match role {
            FingerRole::Free { number, position } => Some((*number, *position)),
            _ => None,
        })
    }

    /// What brings a game's fingers in line with the free ones.
    pub fn changes_from(&self, known: &[Finger]) -> Vec<(u8, Option<Vec2>)> {
        let down = || known.iter().filter(|finger| !finger.ended);
        let lifted = down().filter(|finger| self.free_fingers().all(|(number, _)| number != finger.number));
        let moved = self.free_fingers().filter(|free| down().all(|finger| (finger.number, finger.position) != *free));
        lifted
            .map(|finger| (finger.number, None))
            .chain(moved.map(|(number, position)| (number, Some(position))))
            .collect()
    }

    pub fn is_button_down(&self, action: &str) -> bool {
        self.fingers.values().any(|role| matches!(role, FingerRole::Buttons(Some(pressed)) if pressed == action))
    }

    /// Where the stick is pushed, in radii from its middle, if a finger is on it.
    pub fn stick_push(&self) -> Option<Vec2> {
        let (disc, _) = self.layout.stick?;
        self.fingers.values().find_map(|role| match role {
            FingerRole::Stick(position) => {
                Some(Vec2::new(position.x - disc.center.x, position.y - disc.center.y) / disc.radius)
            }
            _ => None,
        })
    }

    pub fn strength(&self, action: &Name) -> f32 {
        if self.is_button_down(action) || self.pointing.as_ref().is_some_and(|(_, actions)| actions.contains(action)) {
            return 1.0;
        }
        let Some(((_, plan), push)) = self.layout.stick.zip(self.stick_push()) else { return 0.0 };
        let direction = plan.directions().find(|(name, _)| action == name);
        direction.map_or(0.0, |(_, direction)| tilt(plan, push).dot(direction).max(0.0))
    }
}

/// The strength on each axis, from -1 to 1. A diagonal gives full strength on both, as two keys do.
fn tilt(plan: StickPlan, push: Vec2) -> Vec2 {
    let push = push * plan.axes();
    let ramp = |value: f32, from: f32, to: f32| ((value - from) / (to - from)).clamp(0.0, 1.0);
    let amount = ramp(push.length(), STICK_TRAVEL[0], STICK_TRAVEL[1]);
    if amount == 0.0 {
        return Vec2::ZERO;
    }
    if !plan.is_free {
        let axis = if push.x.abs() >= push.y.abs() { Vec2::X } else { Vec2::Y };
        return if amount >= 0.5 { axis * push.signum() } else { Vec2::ZERO };
    }
    let shares = (push.abs() / push.abs().max_element()).map(|share| ramp(share, OFF_AXIS_DEAD_ZONE, 0.9));
    (shares * push.signum() * amount * STICK_STEPS).round() / STICK_STEPS
}
