//! Draws bars and rows of icons.

use std::sync::Arc;

use glam::Vec2;
use weft_data::draw::{Primitive, Rect, Texture};
use weft_data::schema::{Color, Entity, ImagePath};
use weft_sim::RenderContext;

use super::heart::heart;
use super::painter::WidgetPainter;
use crate::text::TextScope;
use crate::ui::widgets::{Bar, FillDirection, GaugeLevel, IconRow};

/// The tint of an empty icon that has no frame of its own.
const DARKENED: Color = Color([60, 60, 75, 190]);

pub(super) fn draw_bar(context: &mut RenderContext<'_>, scope: &TextScope<'_>, entity: Entity, bar: &Bar) {
    let shows_samples = context.shows_samples;
    let share = bar.share(&scope.fields, entity, shows_samples);
    if bar.hides_when_full && share >= 1.0 && !shows_samples {
        return;
    }
    let area = Rect::centered(bar.offset, context.arrangement.get(entity).map_or(bar.size, |found| found.size));
    let Some(mut painter) = WidgetPainter::of(context, scope, entity) else { return };
    painter.layer = painter.layer.max(bar.layer);
    let theme = painter.styling.theme;
    let picture =
        |image: &ImagePath| scope.fields.content.sheet(image.0.as_ref()?).map(|sheet| (&sheet.image, sheet.frame(0)));
    let radius = theme.radius.min(area.size().min_element() / 3.0);
    match picture(&bar.empty_image) {
        Some(empty) => painter.shape(Color::WHITE, part_of(empty, area, bar.direction, 1.0)),
        None => painter.fill(area, radius, theme.track),
    }
    let own_color = Some(bar.color).filter(|color| *color != Color::CLEAR);
    match picture(&bar.image) {
        Some(_) if share <= 0.0 => {}
        Some(full) => painter.shape(own_color.unwrap_or(Color::WHITE), part_of(full, area, bar.direction, share)),
        None => {
            let inset = (area.size().min_element() / 6.0).floor().min(2.0);
            let filled = cut(area.grown(Vec2::splat(-inset)), bar.direction, share);
            painter.fill(filled, (radius - inset).max(0.0), own_color.unwrap_or(theme.accent));
        }
    }
}

pub(super) fn draw_icons(context: &mut RenderContext<'_>, scope: &TextScope<'_>, entity: Entity, icons: &IconRow) {
    let content = scope.fields.content;
    let GaugeLevel { value, max } = icons.icons(&scope.fields, entity, context.shows_samples);
    let (cell, extent) = (icons.cell_size(content), icons.extent(content, max));
    let width = context.arrangement.get(entity).map_or(extent.x, |found| found.size.x);
    let Some(mut painter) = WidgetPainter::of(context, scope, entity) else { return };
    painter.layer = painter.layer.max(icons.layer);
    let sheet = icons.image.0.as_ref().and_then(|path| content.sheet(path));
    let frame = |number| match sheet {
        Some(sheet) => (&sheet.image, sheet.frame(number)),
        None => heart(),
    };
    let (empty, empty_color) = match icons.empty_frame {
        number if number >= 0 && sheet.is_some() => (frame(number), icons.color),
        _ => (frame(icons.frame), DARKENED.faded(icons.color.opacity())),
    };
    let first = icons.offset + (cell - Vec2::new(width, extent.y)) / 2.0;
    for index in 0..max as i64 {
        let place = Vec2::new((index % icons.per_row) as f32, (index / icons.per_row) as f32);
        let area = Rect::centered(first + place * (cell + icons.gap), cell);
        let share = (value - index as f32).clamp(0.0, 1.0);
        if share < 1.0 && icons.shows_empty {
            painter.shape(empty_color, part_of(empty, area, FillDirection::Right, 1.0));
        }
        if share > 0.0 {
            painter.shape(icons.color, part_of(frame(icons.frame), area, FillDirection::Right, share));
        }
    }
}

/// A picture over `area`, cut off after a share of it.
fn part_of((image, source): (&Arc<Texture>, Rect), area: Rect, direction: FillDirection, share: f32) -> Primitive {
    // Cutting between two of its pixels keeps the others square.
    let pixels = source.size()[usize::from(matches!(direction, FillDirection::Up | FillDirection::Down))].max(1.0);
    let share = (share * pixels).round().max(1.0) / pixels;
    let [source, area] = [source, area].map(|whole| cut(whole, direction, share));
    Primitive::Picture { image: image.clone(), source, area, repeats: Vec2::ONE }
}

fn cut(mut area: Rect, direction: FillDirection, share: f32) -> Rect {
    let rest = area.size() * (1.0 - share);
    match direction {
        FillDirection::Right => area.max.x -= rest.x,
        FillDirection::Left => area.min.x += rest.x,
        FillDirection::Down => area.max.y -= rest.y,
        FillDirection::Up => area.min.y += rest.y,
    }
    area
}
