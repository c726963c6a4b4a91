//! Draws the touch controls over the game. Their words and pictures go through the game's renderer, so that they have
//! its fonts.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, vec2};
use glam::Vec2;
use weft_data::draw::{Frame, ViewPose};
use weft_data::schema::Color;
use weft_features::{StickPlan, TouchButton, TouchControls, touch_button_face};
use weft_sim::Game;

use super::contacts::TouchScreen;
use super::layout::TouchDisc;
use crate::view::paint::paint_frame;

/// The colours of a control at rest or under a finger.
struct ControlInk {
    fill: Color32,
    rim: Stroke,
    mark: Color32,
}

impl ControlInk {
    /// A dark fill under light marks shows on any picture.
    fn new(style: &TouchControls, is_down: bool) -> Self {
        let tinted = |Color([red, green, blue, alpha]): Color, share: f32| {
            Color32::from_rgba_unmultiplied(red, green, blue, alpha).gamma_multiply((share * style.opacity).min(1.0))
        };
        let fill = if is_down { tinted(style.color, 0.45) } else { tinted(style.fill, 0.6) };
        let rim = Stroke::new(2.0, tinted(style.color, if is_down { 1.2 } else { 0.7 }));
        Self { fill, rim, mark: tinted(style.color, 1.2) }
    }
}

pub(in crate::view) fn paint_touch_controls(painter: &Painter, screen: &TouchScreen, game: &Game) {
    let layout = screen.layout();
    if let Some((disc, plan)) = layout.stick {
        paint_stick(painter, disc, plan, screen.stick_push(), &layout.style);
    }
    for (disc, button) in &layout.buttons {
        let ink = ControlInk::new(&layout.style, screen.is_button_down(&button.action));
        painter.circle(disc.center, disc.radius, ink.fill, ink.rim);
        paint_face(painter, *disc, button, ink.mark, game);
    }
}

fn paint_stick(painter: &Painter, disc: TouchDisc, plan: StickPlan, push: Option<Vec2>, style: &TouchControls) {
    const KNOB: f32 = 0.4;
    let at = |offset: Vec2| -> Pos2 { disc.center + vec2(offset.x, offset.y) * disc.radius };
    let ink = ControlInk::new(style, false);
    // With one axis it is a slot and not a disc.
    let half = plan.axes().max(Vec2::splat(KNOB + 0.12));
    let base = Rect::from_min_max(at(-half), at(half));
    painter.rect(base, half.min_element() * disc.radius, ink.fill, ink.rim, egui::StrokeKind::Middle);
    for (_, way) in plan.directions() {
        let corners = [way * 0.85, way * 0.66 + way.perp() * 0.14, way * 0.66 - way.perp() * 0.14];
        painter.add(Shape::convex_polygon(corners.map(at).into(), ink.mark, Stroke::NONE));
    }
    let knob = (push.unwrap_or_default() * plan.axes()).clamp_length_max(1.0 - KNOB);
    let ink = ControlInk::new(style, true);
    let fill = if push.is_some() { ink.mark.gamma_multiply(0.8) } else { ink.fill };
    painter.circle(at(knob), KNOB * disc.radius, fill, ink.rim);
}

fn paint_face(painter: &Painter, disc: TouchDisc, button: &TouchButton, color: Color32, game: &Game) {
    if button.action == "pause" && button.label.is_empty() && button.image.0.is_none() {
        for side in [-0.22, 0.22] {
            let bar =
                Rect::from_center_size(disc.center + vec2(side, 0.0) * disc.radius, vec2(0.24, 0.8) * disc.radius);
            painter.rect_filled(bar, 1.5, color);
        }
        return;
    }
    let size = Vec2::splat(2.0 * disc.radius);
    let face = touch_button_face(game, button, disc.radius, Color(color.to_srgba_unmultiplied()));
    let frame = Frame::from_items(face, ViewPose { center: Vec2::ZERO, ..ViewPose::identity(size) }, size);
    paint_frame(painter, Rect::from_center_size(disc.center, vec2(size.x, size.y)), frame);
}
