//! What one seat holds down, as actions. Devices are the view's business.

use std::collections::BTreeMap;

use glam::Vec2;
use weft_content::InputChange;
use weft_data::schema::Name;

/// An action counts as held from this strength on.
const HELD: f32 = 0.5;

/// The state of a player's actions during a tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    pub strengths: BTreeMap<Name, f32>,
    pub pointer: Vec2,
    /// Each action that went down (true) or up since the last tick, in order.
    pub(crate) edges: Vec<(Name, bool)>,
    pub(crate) pointer_moved: bool,
    /// Where a guest has moved what is lent to it.
    pub places: Vec<(Name, Vec2)>,
}

impl Input {
    pub(crate) const NONE: Self = Self {
        strengths: BTreeMap::new(),
        pointer: Vec2::ZERO,
        edges: Vec::new(),
        pointer_moved: false,
        places: Vec::new(),
    };

    /// From 0 to 1: a key gives the ends, a stick all between.
    pub fn strength(&self, action: &str) -> f32 {
        self.strengths.get(action).copied().unwrap_or(0.0)
    }

    /// Whether the action is at half strength or more.
    pub fn held(&self, action: &str) -> bool {
        self.strength(action) >= HELD
    }

    /// Whether the action went down since the last tick.
    pub fn pressed(&self, action: &str) -> bool {
        self.edges.iter().any(|(name, down)| *down && name == action)
    }

    /// Whether the action went up since the last tick.
    pub fn released(&self, action: &str) -> bool {
        self.edges.iter().any(|(name, down)| !*down && name == action)
    }

    /// From -1 to 1.
    pub fn axis(&self, negative: &str, positive: &str) -> f32 {
        self.strength(positive) - self.strength(negative)
    }

    /// The pointer's place, from the view's top left corner.
    pub fn pointer(&self) -> Vec2 {
        self.pointer
    }

    /// Whether the pointer moved since the last tick.
    pub fn pointer_moved(&self) -> bool {
        self.pointer_moved
    }

    /// Whether the action was held before the changes since the last tick.
    pub(crate) fn was_held(&self, action: &str) -> bool {
        let first_edge = self.edges.iter().find(|(name, _)| name == action);
        first_edge.map_or_else(|| self.held(action), |(_, down)| !down)
    }

    pub(crate) fn apply(&mut self, change: &InputChange) {
        change.press.iter().for_each(|action| self.set(action, 1.0));
        change.release.iter().for_each(|action| self.set(action, 0.0));
        change.strength.iter().for_each(|(action, strength)| self.set(action, strength.clamp(0.0, 1.0)));
        self.pointer = change.pointer.filter(|pointer| pointer.is_finite()).unwrap_or(self.pointer);
        self.places.extend_from_slice(&change.places);
    }

    /// Whether applying the change could make any difference.
    pub(crate) fn is_changed_by(&self, change: &InputChange) -> bool {
        change.press.len() + change.release.len() + change.strength.len() + change.places.len() > 0
            || change.pointer.is_some_and(|pointer| pointer.is_finite() && pointer != self.pointer)
    }

    fn set(&mut self, action: &Name, strength: f32) {
        if self.held(action) != (strength >= HELD) {
            self.edges.push((action.clone(), strength >= HELD));
        }
        if strength > 0.0 {
            self.strengths.insert(action.clone(), strength)
        } else {
            self.strengths.remove(action)
        };
    }

    pub(crate) fn end_tick(&mut self) {
        self.edges.clear();
        self.places.clear();
        self.pointer_moved = false;
    }
}
