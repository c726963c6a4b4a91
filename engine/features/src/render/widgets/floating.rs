//! Draws what lies over the whole interface: tooltips, and the on-screen keyboard.

use glam::{Affine2, Vec2};
use weft_data::draw::{Rect, RichText, TextBlock};
use weft_data::schema::{Color, Entity};
use weft_sim::RenderContext;

use super::controls::draw_line;
use super::painter::WidgetPainter;
use crate::text::TextScope;
use crate::ui::theme::TextRole;
use crate::ui::widgets::{KeyCap, OnScreenKeyboard, Tooltip};
use crate::ui::{TextField, edited_field, local_area};

/// Above any interface, and below a curtain.
const LAYER: i64 = 900_000;

pub(super) fn draw(context: &mut RenderContext<'_>, scope: &TextScope<'_>) {
    let world = context.world;
    // What is paused under another world has no pointer and no keys.
    if !std::ptr::eq(world, context.top_world) {
        return;
    }
    for (entity, tooltip) in world.iter::<&Tooltip>().filter(|(_, tooltip)| tooltip.shown) {
        draw_tooltip(context, scope, entity, tooltip);
    }
    if let Some((entity, field)) = edited_field(world).filter(|(_, field)| field.key >= 0) {
        draw_keyboard(context, scope, entity, field);
    }
}

/// Makes the painter draw in the view, at the scale of its entity, and returns that scale.
fn float(painter: &mut WidgetPainter<'_, '_>) -> f32 {
    let own = &painter.appearance;
    let scale = if own.is_on_screen() { own.placement.matrix2.y_axis.length().max(0.25) } else { 1.0 };
    painter.appearance = own.in_view(Affine2::from_scale(Vec2::splat(scale)));
    painter.layer = LAYER;
    scale
}

fn draw_tooltip(context: &mut RenderContext<'_>, scope: &TextScope<'_>, entity: Entity, tooltip: &Tooltip) {
    const GAP: f32 = 4.0;
    let (view, camera) = (context.view(), context.view_pose());
    let area = local_area(context.world, context.content, &context.arrangement, entity);
    let text = scope.fill(entity, &tooltip.text);
    let Some(mut painter) = WidgetPainter::of(context, scope, entity).filter(|_| !text.trim().is_empty()) else {
        return;
    };
    let mut owner = area.placed(painter.appearance.placement);
    if !painter.appearance.is_on_screen() {
        owner = Rect::around(owner.corners().map(|corner| camera.to_view(corner, view)));
    }
    let scale = float(&mut painter);
    let (owner, view, styling) =
        (Rect { min: owner.min / scale, max: owner.max / scale }, view / scale, painter.styling);
    let padding = styling.theme.padding * Vec2::new(0.6, 1.0);
    let width = (20.0 * styling.size(TextRole::Note)).min(view.x - 2.0 * padding.x).max(1.0);
    let block = TextBlock { width, ..styling.block(scope, text, TextRole::Note) };
    let size = (block.extent() + 2.0 * padding).ceil();
    let top = if owner.max.y + GAP + size.y <= view.y { owner.max.y + GAP } else { owner.min.y - GAP - size.y };
    let min = Vec2::new(owner.center().x - size.x / 2.0, top).min(view - size).max(Vec2::ZERO).round();
    painter.face(Rect { min, max: min + size }, &styling.theme.panel);
    painter.text(block, min + size / 2.0, styling.theme.panel.text);
}

fn draw_keyboard(context: &mut RenderContext<'_>, scope: &TextScope<'_>, entity: Entity, field: &TextField) {
    let keyboard = OnScreenKeyboard::of(scope, entity, field, context.view());
    let Some(mut painter) = WidgetPainter::of(context, scope, entity) else { return };
    let scale = float(&mut painter);
    let scaled = |area: Rect| Rect { min: area.min / scale, max: area.max / scale };
    let theme = painter.styling.theme;
    let size = painter.styling.em().min(keyboard.line.size().y / scale * 0.75).max(1.0);
    painter.face(scaled(keyboard.area), &theme.panel);
    draw_line(&mut painter, scope, entity, field, scaled(keyboard.line), size, theme.panel.text);
    for (index, (cap, area)) in keyboard.keys.iter().enumerate() {
        let face = if index as i64 == field.key { &theme.selected } else { &theme.normal };
        let center = scaled(*area).center();
        painter.face(scaled(*area), face);
        match cap {
            KeyCap::Letter(letter) => {
                painter.text(scope.block(RichText::plain(letter), &theme.font, size), center, face.text)
            }
            KeyCap::Shift if field.types_capitals => draw_symbol(&mut painter, cap, center, size, theme.accent),
            _ => draw_symbol(&mut painter, cap, center, size, face.text),
        }
    }
}

/// The special keys are drawn as lines, since no font need have their signs and no language their names.
fn draw_symbol(painter: &mut WidgetPainter<'_, '_>, cap: &KeyCap, center: Vec2, size: f32, color: Color) {
    let lines: &[&[[f32; 2]]] = match cap {
        KeyCap::Shift => &[&[[-0.35, 0.0], [0.0, -0.4], [0.35, 0.0]], &[[0.0, -0.4], [0.0, 0.4]]],
        KeyCap::Space => &[&[[-0.7, 0.0], [-0.7, 0.25], [0.7, 0.25], [0.7, 0.0]]],
        KeyCap::Erase => &[&[[-0.15, -0.35], [-0.55, 0.0], [-0.15, 0.35]], &[[-0.55, 0.0], [0.55, 0.0]]],
        KeyCap::Done => &[&[[-0.45, 0.0], [-0.15, 0.3], [0.45, -0.35]]],
        KeyCap::Letter(_) => &[],
    };
    for pair in lines.iter().flat_map(|line| line.windows(2)) {
        painter.stroke(center + Vec2::from(pair[0]) * size, center + Vec2::from(pair[1]) * size, size / 8.0, color);
    }
}
