//! Draws backgrounds, widgets and what floats over them, as the theme says.

mod controls;
mod floating;
mod gauges;
mod heart;
mod painter;

use glam::Vec2;
use weft_data::draw::Rect;
use weft_data::schema::Entity;
use weft_sim::{Registry, RenderContext};

use self::painter::WidgetPainter;
use crate::text::TextScope;
use crate::ui::layout::{LayoutBackground, Scroll, has_face};
use crate::ui::widgets::{Bar, DropTarget, IconRow, WidgetRow};
use crate::ui::{Button, Layout, Theme, local_area};

pub(crate) fn plugin(registry: &mut Registry) {
    // After sprites and before texts, so that an entity's own text lies on its background.
    let system = registry.render_system("draw_widgets", draw).priority(50);
    system.uses::<Layout>().uses::<Button>().uses::<Bar>().uses::<IconRow>().uses::<Theme>();
}

fn draw(context: &mut RenderContext<'_>) {
    let (world, scope, arrangement) = (context.world, TextScope::of_frame(context), context.arrangement.clone());
    for (entity, found) in arrangement.iter() {
        draw_box(context, &scope, entity, found.size);
    }
    for (entity, bar) in world.iter::<&Bar>() {
        gauges::draw_bar(context, &scope, entity, bar);
    }
    for (entity, icons) in world.iter::<&IconRow>() {
        gauges::draw_icons(context, &scope, entity, icons);
    }
    for (entity, _) in world.iter::<&DropTarget>().filter(|(_, target)| target.hovered) {
        if let Some(mut painter) = WidgetPainter::of(context, &scope, entity) {
            let (area, theme) = (local_area(world, scope.fields.content, &arrangement, entity), painter.styling.theme);
            painter.layer = 1;
            painter.fill(area, theme.radius, theme.accent.faded(0.3));
        }
    }
    floating::draw(context, &scope);
}

fn draw_box(context: &mut RenderContext<'_>, scope: &TextScope<'_>, entity: Entity, size: Vec2) {
    let (world, area) = (context.world, Rect::centered(Vec2::ZERO, size));
    let (layout, button) = (world.get::<Layout>(entity), world.get::<Button>(entity));
    if layout.is_none() && button.is_none() {
        return;
    }
    let bar = layout.zip(world.get::<Scroll>(entity)).and_then(|(layout, scroll)| {
        scroll.bar(context.arrangement.get(entity)?, layout.scroll_axis(), layout.mirrors && scope.is_right_to_left())
    });
    let Some(mut painter) = WidgetPainter::of(context, scope, entity).filter(|painter| painter.shows(area)) else {
        return;
    };
    let theme = painter.styling.theme;
    match layout.map(|layout| layout.background) {
        Some(LayoutBackground::Panel) => painter.face(area, &theme.panel),
        Some(LayoutBackground::Shade) => painter.fill(area, 0.0, theme.shade),
        Some(LayoutBackground::None) | None => {}
    }
    if let Some([track, thumb]) = bar {
        painter.fill(track, theme.radius, theme.track);
        painter.fill(thumb, theme.radius, theme.panel.text.faded(0.5));
    }
    let Some(button) = button else { return };
    if has_face(world, entity) {
        painter.button_face(area, button);
    }
    if let Some(row) = WidgetRow::of(scope, entity) {
        controls::draw_row(&mut painter, scope, entity, &row, size, button.face(theme).text);
    }
}
