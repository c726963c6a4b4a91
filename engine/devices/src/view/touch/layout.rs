//! Places the touch controls where thumbs rest. Lengths are in points, so a control is as large under a thumb whatever
//! the size of the game's view.

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use weft_features::{StickPlan, TouchButton, TouchControls, TouchPlace, WantedInput};

const STICK_RADIUS: f32 = 58.0;
const BUTTON_RADIUS: f32 = 35.0;
const PAUSE_RADIUS: f32 = 20.0;
/// From the middle of one button to that of the next.
const BUTTON_PITCH: f32 = 84.0;
/// From a control to the edge of the screen.
const MARGIN: f32 = 18.0;
/// On a screen whose shorter side is less than this, all shrinks.
const FULL_SIZE_SIDE: f32 = 360.0;
/// How far controls in a bar under the picture move up, and how many buttons stand on top of each other, at most.
const MAX_LIFT: f32 = 90.0;
const MAX_ROWS: usize = 4;
/// A thumb hides its target, so a control takes touches this far beyond its edge.
const SLACK: f32 = 14.0;

/// The touch controls that are shown.
#[derive(Default)]
pub(in crate::view) struct TouchLayout {
    pub style: TouchControls,
    pub stick: Option<(TouchDisc, StickPlan)>,
    pub buttons: Vec<(TouchDisc, TouchButton)>,
}

#[derive(Clone, Copy)]
pub(in crate::view) struct TouchDisc {
    pub center: Pos2,
    pub radius: f32,
}

impl TouchDisc {
    /// Negative inside.
    fn distance_to(self, point: Pos2) -> f32 {
        self.center.distance(point) - self.radius
    }
}

impl TouchLayout {
    /// Lays the controls out from the corners of `screen`, and so into any bars around `picture`.
    pub fn new(wanted: &WantedInput, screen: Rect, picture: Rect) -> Self {
        let style = &wanted.style;
        let scale = style.size * (screen.size().min_elem() / FULL_SIZE_SIDE).min(1.0);
        // Under a picture they move up toward it, as on a handheld console.
        let bar = screen.bottom() - picture.bottom();
        let lift = ((bar - (2.0 * BUTTON_PITCH + 2.0 * MARGIN) * scale) / 2.0).clamp(0.0, MAX_LIFT);
        let disc = |place: TouchPlace, inset: Vec2, radius: f32| {
            let is_left = matches!(place, TouchPlace::TopLeft | TouchPlace::BottomLeft) != style.left_handed;
            let is_top = matches!(place, TouchPlace::TopLeft | TouchPlace::TopRight);
            let (inset, radius) = (inset * scale, radius * scale);
            let x = if is_left { screen.left() + inset.x } else { screen.right() - inset.x };
            let y = if is_top { screen.top() + inset.y } else { screen.bottom() - lift - inset.y };
            let center = pos2(x, y).min(screen.max - Vec2::splat(radius)).max(screen.min + Vec2::splat(radius));
            TouchDisc { center, radius }
        };
        let stick_inset = Vec2::splat(MARGIN + STICK_RADIUS) + Vec2::from(style.stick_offset.to_array());
        let stick = wanted.stick.map(|plan| (disc(TouchPlace::BottomLeft, stick_inset, STICK_RADIUS), plan));

        let room = (screen.height() - lift) / scale - 2.0 * (MARGIN + PAUSE_RADIUS) - MARGIN;
        let rows = ((room / BUTTON_PITCH) as usize).clamp(1, MAX_ROWS);
        let mut slots = 0..;
        let buttons = wanted.buttons.iter().map(|button| {
            let is_pause = button.action == "pause";
            let radius = button.size * if is_pause { PAUSE_RADIUS } else { BUTTON_RADIUS };
            let (place, inset) = match button.place {
                TouchPlace::Auto if is_pause => (TouchPlace::TopRight, Vec2::splat(MARGIN / 2.0 + radius)),
                TouchPlace::Auto => (TouchPlace::BottomRight, slot_inset(slots.next().unwrap_or(0), rows)),
                corner => (corner, Vec2::splat(MARGIN + radius)),
            };
            (disc(place, inset + Vec2::from(button.offset.to_array()), radius), button.clone())
        });
        Self { style: style.clone(), stick, buttons: buttons.collect() }
    }

    /// The nearest button in reach of `point`.
    pub fn button_at(&self, point: Pos2) -> Option<&TouchButton> {
        let in_reach = self.buttons.iter().filter(|(disc, _)| disc.distance_to(point) <= SLACK);
        let nearest =
            in_reach.min_by(|(one, _), (other, _)| one.distance_to(point).total_cmp(&other.distance_to(point)));
        nearest.map(|(_, button)| button)
    }

    pub fn is_on_stick(&self, point: Pos2) -> bool {
        self.stick.is_some_and(|(disc, _)| disc.distance_to(point) <= 2.0 * SLACK)
    }
}

/// Two columns fill from the bottom up, and further ones only when those have `rows` buttons. The outer column stands
/// higher, along the arc of a thumb.
fn slot_inset(slot: usize, rows: usize) -> Vec2 {
    let (column, row) = if slot < 2 * rows { (slot % 2, slot / 2) } else { (slot / rows, slot % rows) };
    let rise = if column == 0 { 0.3 } else { 0.0 };
    Vec2::splat(MARGIN + BUTTON_RADIUS) + vec2(column as f32, row as f32 + rise) * BUTTON_PITCH
}
