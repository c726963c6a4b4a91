//! Draws a widget's row: its label, and its slider, switch, choice or line of text.

use glam::Vec2;
use weft_data::draw::{Rect, RichText, TextBlock};
use weft_data::schema::{Color, Entity};

use super::painter::WidgetPainter;
use crate::text::TextScope;
use crate::ui::theme::TextRole;
use crate::ui::widgets::{Control, WidgetRow};
use crate::ui::{Button, TextField};

pub(super) fn draw_row(
    painter: &mut WidgetPainter<'_, '_>,
    scope: &TextScope<'_>,
    entity: Entity,
    row: &WidgetRow<'_>,
    size: Vec2,
    color: Color,
) {
    let parts = row.parts(size);
    let start = if scope.is_right_to_left() { 1.0 } else { 0.0 };
    let is_alone = row.detail.is_none() && row.control.is_none();
    for (block, area, pivot) in
        [(&row.label, parts.label, if is_alone { 0.5 } else { start }), (&row.detail, parts.detail, 1.0 - start)]
    {
        if let Some(block) = block {
            let pivot = Vec2::new(pivot, 0.5);
            painter.text(
                TextBlock { width: area.size().x.ceil() + 1.0, pivot, ..block.clone() },
                area.min + area.size() * pivot,
                color,
            );
        }
    }
    let (area, theme, em) = (parts.control, row.styling.theme, row.styling.em());
    let is_enabled = scope.fields.world.get::<Button>(entity).is_some_and(|button| button.enabled);
    let accent = if is_enabled { theme.accent } else { color };
    // Square themes get square knobs.
    let round = if theme.radius > 0.0 { em } else { 0.0 };
    match row.control {
        None => {}
        Some(Control::Slider(slider)) => {
            let (start, end) = row.track(area);
            let knob = start + (end - start) * slider.share(&scope.fields, entity);
            let track = Rect::centered(area.center(), Vec2::new(area.size().x, (em * 0.375).ceil()));
            painter.fill(track, round, theme.track);
            painter.fill(Rect { max: Vec2::new(knob, track.max.y), ..track }, round, accent);
            painter.fill(Rect::centered(Vec2::new(knob, area.center().y), Vec2::splat(em)), round, color);
        }
        Some(Control::Toggle(toggle)) => {
            let is_on = toggle.is_on(&scope.fields, entity);
            let knob = area.center() + Vec2::X * em * if is_on { 0.5 } else { -0.5 };
            painter.fill(
                Rect::centered(area.center(), Vec2::new(2.0 * em, em)),
                round,
                if is_on { accent } else { theme.track },
            );
            painter.fill(Rect::centered(knob, Vec2::splat(em * 0.75)), round, if is_on { theme.track } else { color });
        }
        Some(Control::Choice(choice)) => {
            painter.text(
                row.styling.block(scope, choice.offered(scope, entity).shown_label(), TextRole::Body),
                area.center(),
                color,
            );
            for direction in [Vec2::NEG_X, Vec2::X] {
                painter.arrow(area.center() + direction * (area.size().x - em) / 2.0, direction, em * 0.7, accent);
            }
        }
        Some(Control::TextField(field)) => {
            draw_line(painter, scope, entity, field, area.grown(Vec2::Y * theme.padding.y / 2.0), em, color);
        }
    }
}

/// Draws a field's text in a box, with its selection and its caret.
pub(super) fn draw_line(
    painter: &mut WidgetPainter<'_, '_>,
    scope: &TextScope<'_>,
    entity: Entity,
    field: &TextField,
    area: Rect,
    size: f32,
    color: Color,
) {
    const BLINK_SECONDS: f32 = 1.0;
    let theme = painter.styling.theme;
    painter.fill(area, theme.radius / 2.0, theme.track);
    let unclipped = painter.appearance.clone();
    painter.appearance.clip_to(area);
    let followed = field.followed(&scope.fields, entity);
    let field = followed.as_ref().unwrap_or(field);
    let line = field.shown_line();
    let block_of = |text| TextBlock { pivot: Vec2::new(0.0, 0.5), ..scope.block(text, &theme.font, size) };
    let block = block_of(RichText::plain(&line.text));
    let (start, middle) = (field.line_start(&block, area, scope.is_right_to_left()), area.center().y);
    let span = |from: usize, to: usize| {
        let height = size * TextBlock::LINE_HEIGHT / 2.0;
        Rect::around([
            Vec2::new(start + block.caret_x(from), middle - height),
            Vec2::new(start + block.caret_x(to), middle + height),
        ])
    };
    if field.editing {
        let mut marked = span(line.marked.start, line.marked.end);
        if line.is_composing {
            marked.min.y = marked.max.y - 1.0;
        }
        painter.fill(marked, 0.0, theme.accent.faded(if line.is_composing { 1.0 } else { 0.35 }));
        if painter.context.real_time().rem_euclid(BLINK_SECONDS) < BLINK_SECONDS * 0.6 {
            painter.fill(span(line.caret, line.caret).grown(Vec2::new(0.5, -size / 8.0)), 0.0, theme.accent);
        }
    }
    if line.text.is_empty() {
        let hint = block_of(scope.fill(entity, &field.placeholder));
        let left = if scope.is_right_to_left() { start - hint.extent().x } else { start };
        painter.text(hint, Vec2::new(left, middle), color.faded(0.4));
    } else {
        painter.text(block, Vec2::new(start, middle), color);
    }
    painter.appearance = unclipped;
}
