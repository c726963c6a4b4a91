//! The action state of one seat.

use std::collections::BTreeMap;

use glam::Vec2;
use weft_content::{DeviceKind, InputBinding, InputChange, TextEdit};
use weft_data::schema::Name;

use super::fingers::{Finger, move_finger, settle_fingers};

/// An action counts as held from this strength on.
const HELD_THRESHOLD: f32 = 0.5;

/// The state of a player's actions during a tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    pub(crate) strengths: BTreeMap<Name, f32>,
    pub(crate) pointer: Vec2,
    /// Each action that went down (true) or up since the last tick, in order.
    pub(crate) edges: Vec<(Name, bool)>,
    pub(crate) pointer_moved: bool,
    pub(crate) typed: Vec<TextEdit>,
    pub(crate) wheel: Vec2,
    pub(crate) device: DeviceKind,
    pub(crate) fingers: Vec<Finger>,
    pub(crate) control: Option<InputBinding>,
    /// The size that the seat's window has room for. [`SeatInputs::view_for`](crate::SeatInputs::view_for) bounds it.
    pub(crate) view: Option<Vec2>,
    /// The positions that a guest reported since the last tick for the entities that it moves itself, by entity id.
    pub guest_positions: Vec<(Name, Vec2)>,
}

impl Input {
    pub(crate) const NONE: Self = Self {
        strengths: BTreeMap::new(),
        pointer: Vec2::ZERO,
        edges: Vec::new(),
        pointer_moved: false,
        typed: Vec::new(),
        wheel: Vec2::ZERO,
        device: DeviceKind::Keyboard,
        fingers: Vec::new(),
        control: None,
        view: None,
        guest_positions: Vec::new(),
    };

    /// How far the action is pressed, from 0 to 1. A key gives only 0 or 1.
    #[inline]
    pub fn strength(&self, action: &str) -> f32 {
        self.strengths.get(action).copied().unwrap_or(0.0)
    }

    /// Whether the action is at half strength or more.
    #[inline]
    pub fn held(&self, action: &str) -> bool {
        self.strength(action) >= HELD_THRESHOLD
    }

    /// Whether the action went down since the last tick.
    #[inline]
    pub fn pressed(&self, action: &str) -> bool {
        self.edges.iter().any(|(name, down)| *down && name == action)
    }

    /// Whether the action went up since the last tick.
    #[inline]
    pub fn released(&self, action: &str) -> bool {
        self.edges.iter().any(|(name, down)| !*down && name == action)
    }

    /// The strength of `positive` minus that of `negative`, from -1 to 1.
    #[inline]
    pub fn axis(&self, negative: &str, positive: &str) -> f32 {
        self.strength(positive) - self.strength(negative)
    }

    /// The pointer's position, from the view's top left corner.
    #[inline]
    pub fn pointer(&self) -> Vec2 {
        self.pointer
    }

    /// Whether the pointer moved since the last tick.
    pub fn pointer_moved(&self) -> bool {
        self.pointer_moved
    }

    /// What was typed since the last tick, in order.
    pub fn typed(&self) -> &[TextEdit] {
        &self.typed
    }

    /// How far the wheel was turned since the last tick, in notches. Positive is right and down.
    pub fn wheel(&self) -> Vec2 {
        self.wheel
    }

    /// The kind of device that was used last.
    pub fn device(&self) -> DeviceKind {
        self.device
    }

    /// The fingers that are on the screen and on no touch control, and those that lifted since the last tick.
    pub fn fingers(&self) -> &[Finger] {
        &self.fingers
    }

    /// The first key or button that was pressed since the last tick. A host sends that only while a `rebind` listens.
    pub fn control(&self) -> Option<InputBinding> {
        self.control
    }

    /// Whether the action was held before the changes since the last tick.
    pub(crate) fn was_held(&self, action: &str) -> bool {
        let first_edge = self.edges.iter().find(|(name, _)| name == action);
        first_edge.map_or_else(|| self.held(action), |(_, down)| !down)
    }

    pub(crate) fn apply(&mut self, change: &InputChange) {
        for action in &change.press {
            self.set(action, 1.0);
        }
        for action in &change.release {
            self.set(action, 0.0);
        }
        for (action, strength) in &change.strength {
            self.set(action, strength.clamp(0.0, 1.0));
        }
        self.pointer = change.pointer.filter(|pointer| pointer.is_finite()).unwrap_or(self.pointer);
        self.typed.extend_from_slice(&change.typed);
        self.wheel = Some(self.wheel + change.wheel).filter(|wheel| wheel.is_finite()).unwrap_or(self.wheel);
        self.device = change.device.unwrap_or(self.device);
        for (number, position) in &change.touches {
            move_finger(&mut self.fingers, *number, *position);
        }
        self.control = self.control.or(change.control);
        self.view = change.view.filter(|view| view.is_finite()).or(self.view);
        self.guest_positions.extend_from_slice(&change.places);
    }

    /// Whether applying the change could make any difference.
    pub(crate) fn is_changed_by(&self, change: &InputChange) -> bool {
        change.press.len() + change.release.len() + change.strength.len() + change.places.len() > 0
            || !change.typed.is_empty()
            || !change.touches.is_empty()
            || change.control.is_some()
            || change.view.is_some_and(|view| view.is_finite() && Some(view) != self.view)
            || change.wheel != Vec2::ZERO
            || change.device.is_some_and(|device| device != self.device)
            || change.pointer.is_some_and(|pointer| pointer.is_finite() && pointer != self.pointer)
    }

    fn set(&mut self, action: &Name, strength: f32) {
        if self.held(action) != (strength >= HELD_THRESHOLD) {
            self.edges.push((action.clone(), strength >= HELD_THRESHOLD));
        }
        if strength > 0.0 {
            self.strengths.insert(action.clone(), strength);
        } else {
            self.strengths.remove(action);
        }
    }

    pub(crate) fn end_tick(&mut self) {
        self.edges.clear();
        self.typed.clear();
        self.wheel = Vec2::ZERO;
        settle_fingers(&mut self.fingers);
        self.control = None;
        self.guest_positions.clear();
        self.pointer_moved = false;
    }
}
