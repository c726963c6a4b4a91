//! The fingers on a touch screen.

use glam::Vec2;
use weft_content::InputChange;

/// A finger on the screen, or one that has just lifted.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finger {
    /// Its own for as long as it is down.
    pub number: u8,
    /// Where it is, from the view's top left corner.
    pub position: Vec2,
    /// Where it went down.
    pub start: Vec2,
    /// Whether it went down since the last tick.
    pub began: bool,
    /// Whether it lifted since the last tick. The next tick does not have it.
    pub ended: bool,
}

/// Taps that no tick has seen are dropped beyond this many fingers.
pub(super) const MAX_LISTED_FINGERS: usize = 4 * InputChange::MAX_FINGERS as usize;

/// Puts a finger down, moves it, or with no `position` lifts it.
pub(super) fn move_finger(fingers: &mut Vec<Finger>, number: u8, position: Option<Vec2>) {
    if number >= InputChange::MAX_FINGERS || position.is_some_and(|position| !position.is_finite()) {
        return;
    }
    match (fingers.iter_mut().find(|finger| finger.number == number && !finger.ended), position) {
        (Some(finger), Some(position)) => finger.position = position,
        (Some(finger), None) => finger.ended = true,
        (None, Some(position)) => fingers.push(Finger { number, position, start: position, began: true, ended: false }),
        (None, None) => {}
    }
    if fingers.len() > MAX_LISTED_FINGERS
        && let Some(oldest) = fingers.iter().position(|finger| finger.ended)
    {
        fingers.remove(oldest);
    }
}

/// Forgets what a tick has seen happen.
pub(super) fn settle_fingers(fingers: &mut Vec<Finger>) {
    fingers.retain(|finger| !finger.ended);
    for finger in fingers {
        finger.began = false;
    }
}
