//! How a text and a sprite look and lie in their box.

use glam::Vec2;
use weft_data::draw::{LayoutBox, Rect, TextBlock};
use weft_data::ecs::World;
use weft_data::schema::{Color, Entity};

use super::components::Layout;
use crate::text::TextScope;
use crate::ui::theme::{Styling, TextRole, ThemedText};
use crate::ui::widgets::{Button, WidgetRow};
use crate::visual::{Element, Sprite, Text};

/// How far a note fades against ordinary text.
const NOTE_OPACITY: f32 = 0.7;

/// Whether the theme draws a button's background.
pub(crate) fn has_face(world: &World, entity: Entity) -> bool {
    let is_container = world.has::<Button>(entity) && world.has::<Layout>(entity);
    (is_container || WidgetRow::is_at(world, entity)) && !world.has::<Sprite>(entity)
}

/// A text's block and colour, under the theme and the player's size of text.
pub(crate) fn styled_text(scope: &TextScope<'_>, entity: Entity, text: &Text, is_laid_out: bool) -> (TextBlock, Color) {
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
        TextRole::Heading => theme.accent.faded(text.color.opacity()),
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
