//! How a text and a sprite look and lie in their box.

use glam::Vec2;
use weft_data::draw::{LayoutBox, Rect, RichText, TextBlock};
use weft_data::ecs::World;
use weft_data::schema::{Color, Entity};

use crate::text::TextScope;
use crate::ui::containers::Layout;
use crate::ui::screen::Screen;
use crate::ui::theme::{Styling, TextRole, ThemedText};
use crate::ui::widgets::{Bar, Button, IconRow, WidgetRow};
use crate::visual::{Element, Sprite, Text};

/// How far a note fades against ordinary text.
const NOTE_OPACITY: f32 = 0.7;

/// Whether the entity's parent places it.
pub(super) fn is_in_flow(world: &World, entity: Entity) -> bool {
    world.parent(entity).is_some_and(|parent| world.has::<Layout>(parent))
        && !world.has::<Screen>(entity)
        && world.get::<Element>(entity).is_none_or(|element| !element.floats)
}

/// Whether the entity needs a box although no layout places it.
pub(super) fn needs_own_box(world: &World, entity: Entity) -> bool {
    let is_gauge = world.has::<Bar>(entity) || world.has::<IconRow>(entity);
    let has_margin = world.get::<Element>(entity).is_some_and(|element| element.margin != Vec2::ZERO);
    let is_sized = |element: &Element| element.fills_view || element.size != Vec2::ZERO;
    world.has::<Layout>(entity)
        || WidgetRow::is_at(world, entity)
        || ((is_gauge || has_margin) && world.has::<Screen>(entity))
        || world.get::<Element>(entity).is_some_and(is_sized)
}

/// Whether the theme draws a button's background.
pub(crate) fn has_face(world: &World, entity: Entity) -> bool {
    let is_container = world.has::<Button>(entity) && world.has::<Layout>(entity);
    (is_container || WidgetRow::is_at(world, entity)) && !world.has::<Sprite>(entity)
}

/// The block and colour of the page that a text shows, under the theme and the player's size of text.
pub(crate) fn styled_text(scope: &TextScope<'_>, entity: Entity, text: &Text, is_laid_out: bool) -> (TextBlock, Color) {
    let (mut block, color) = styled_whole(scope, entity, text, is_laid_out);
    if text.max_lines > 0 {
        let mut pages = split_into_pages(block.clone(), text);
        block.text = pages.swap_remove(text.page.clamp(0, pages.len() as i64 - 1) as usize);
    }
    (block, color)
}

/// The pages of a text, of which there is at least one.
pub(crate) fn text_pages(scope: &TextScope<'_>, entity: Entity, text: &Text) -> Vec<RichText> {
    let world = scope.fields.world;
    let (whole, _) = styled_whole(scope, entity, text, is_in_flow(world, entity) || needs_own_box(world, entity));
    if text.max_lines > 0 { split_into_pages(whole, text) } else { vec![whole.text] }
}

fn split_into_pages(whole: TextBlock, text: &Text) -> Vec<RichText> {
    TextBlock { width: text.width, ..whole }.pages(usize::try_from(text.max_lines).unwrap_or(usize::MAX))
}

fn styled_whole(scope: &TextScope<'_>, entity: Entity, text: &Text, is_laid_out: bool) -> (TextBlock, Color) {
    let (world, filled) = (scope.fields.world, text.filled(scope, entity));
    let Some(style) = world.get::<ThemedText>(entity) else {
        let scale = if is_laid_out { Styling::of(&scope.fields, entity).text_scale } else { 1.0 };
        return (scope.block(filled, &text.font, text.size * scale), text.color);
    };
    let styling = Styling::of(&scope.fields, entity);
    let theme = styling.theme;
    let button = world.lineage(entity).find_map(|above| world.get::<Button>(above));
    let ordinary = button.map_or(theme.panel.text, |button| button.face(theme).text);
    let color = match style.role {
        // A colour of the text's own wins, and its opacity always counts.
        _ if text.color.0[..3] != Color::WHITE.0[..3] => text.color,
        TextRole::Body => ordinary.faded(text.color.opacity()),
        TextRole::Heading | TextRole::Title => theme.accent.faded(text.color.opacity()),
        TextRole::Note => ordinary.faded(NOTE_OPACITY * text.color.opacity()),
    };
    let font = if text.font.0.is_some() { &text.font } else { &theme.font };
    (scope.block(filled, font, styling.size(style.role)), color)
}

/// The area of a sprite in its box. A background fills the box, and a picture keeps its shape.
pub(crate) fn fitted_sprite(
    world: &World,
    entity: Entity,
    sprite: &Sprite,
    natural: Rect,
    layout_box: &LayoutBox,
) -> Rect {
    let is_elastic = sprite.repeat || sprite.slice != Vec2::ZERO || sprite.image.0.is_none();
    if is_elastic || world.has::<Layout>(entity) || WidgetRow::is_at(world, entity) {
        return Rect::centered(sprite.offset, layout_box.size);
    }
    let is_sized = world.get::<Element>(entity).is_some_and(|element| element.size != Vec2::ZERO || element.fills_view);
    let factor = (layout_box.size / natural.size().max(Vec2::splat(f32::EPSILON))).min_element();
    Rect::centered(sprite.offset, natural.size() * if is_sized { factor } else { factor.min(1.0) })
}
