//! The box that needs no file. It is made of ordinary components, so the theme styles it.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::draw::TextBlock;
use weft_data::schema::Entity;
use weft_sim::{Context, spawn_blank};

use super::components::{TalkPart, TalkRole, TalkSide, TalkStyle};
use super::state::{TalkChoice, adjust, put};
use crate::text::TextScope;
use crate::ui::layout::{Layout, LayoutBackground, LayoutKind, Scroll};
use crate::ui::screen::{Screen, ScreenAnchor};
use crate::ui::theme::{Styling, ThemedText};
use crate::visual::text::{Align, VerticalAlign};
use crate::visual::{CrossAlign, Element, Sprite, Text};

/// In front of a HUD.
const LAYER: i64 = 10_000;
/// Longer lines are hard to read. It is in heights of the font, as the next two are.
const MAX_WIDTH: f32 = 38.0;
const MARGIN: f32 = 0.5;
const MARKER_SIZE: f32 = 0.4;

fn child(context: &mut Context<'_>, parent: Entity, element: Element) -> Result<Entity, String> {
    let entity = spawn_blank(context.world, Vec2::ZERO)?;
    context.world.set_parent(entity, Some(parent));
    put(context, entity, element);
    Ok(entity)
}

fn part(context: &mut Context<'_>, parent: Entity, role: TalkRole, align: CrossAlign) -> Result<Entity, String> {
    let entity = child(context, parent, Element { align, ..Element::default() })?;
    put(context, entity, TalkPart { role, ..TalkPart::default() });
    Ok(entity)
}

pub(super) fn build(context: &mut Context<'_>, style: &TalkStyle) -> Result<Entity, String> {
    let padding = Styling::of(&TextScope::of(context).fields, Entity::GONE).theme.padding;
    let panel_layout = Layout { background: LayoutBackground::Panel, ..Layout::default() };
    let is_at_top = style.side == TalkSide::Top;

    let root = spawn_blank(context.world, Vec2::ZERO)?;
    put(context, root, Transform { scale: Vec2::splat(style.scale), ..Transform::default() });
    let anchor = if is_at_top { ScreenAnchor::Top } else { ScreenAnchor::Bottom };
    put(context, root, Screen { anchor, ..Screen::default() });
    put(context, root, Layout::default());
    put(context, root, Element { layer: LAYER, modal: true, ..Element::default() });

    let add_choices = |context: &mut Context<'_>| -> Result<(), String> {
        let choices = part(context, root, TalkRole::Choices, CrossAlign::End)?;
        put(context, choices, panel_layout.clone());
        put(context, choices, Scroll::default());
        Ok(())
    };
    if !is_at_top {
        add_choices(context)?;
    }
    let panel = child(context, root, Element::default())?;
    let padding_of_panel = Vec2::new(padding.x, (padding.x + padding.y) / 2.0).round();
    let row = Layout { kind: LayoutKind::Row, gap: padding.x, padding: padding_of_panel, ..panel_layout.clone() };
    put(context, panel, row);
    if is_at_top {
        add_choices(context)?;
    }

    let portrait = part(context, panel, TalkRole::Portrait, CrossAlign::Center)?;
    put(context, portrait, Sprite::default());
    // With a least width of its own, a word that is too long is broken and does not widen it.
    let narrow = Element { grow: 1.0, align: CrossAlign::Start, min_size: Vec2::X, ..Element::default() };
    let column = child(context, panel, narrow)?;
    put(context, column, Layout { gap: 0.0, ..Layout::default() });
    for role in [TalkRole::Name, TalkRole::Line] {
        let entity = part(context, column, role, CrossAlign::Auto)?;
        let mut text = Text::default();
        (text.align, text.valign) = (Align::Left, VerticalAlign::Top);
        put(context, entity, text);
        put(context, entity, ThemedText::default());
    }
    let more = part(context, panel, TalkRole::More, CrossAlign::End)?;
    put(context, more, Transform { rotation: 45.0, ..Transform::default() });
    put(context, more, Sprite::default());
    Ok(root)
}

/// Sizes the box for the view and the player's size of text, which may both change while it shows. Where the choices
/// need the room, the line gives up what it does not fill.
pub(super) fn fit(context: &mut Context<'_>, root: Entity, style: &TalkStyle, lines: usize, has_line: bool) {
    let scope = TextScope::of(context);
    let styling = Styling::of(&scope.fields, root);
    let (em, accent, padding) = (styling.em(), styling.theme.accent, styling.theme.padding);
    let margin = Vec2::splat((MARGIN * em).round());
    let room = context.view() / style.scale - 2.0 * margin;
    let size = Vec2::new(room.x.min(MAX_WIDTH * em).floor().max(1.0), 0.0);
    let is_fitted = |element: &Element| (element.size, element.margin) == (size, margin);
    adjust(context, root, is_fitted, |element| (element.size, element.margin) = (size, margin));

    let line_height = em * TextBlock::LINE_HEIGHT;
    let parts = context.world.subtree(root);
    let choices = parts.iter().filter(|&&entity| context.world.has::<TalkChoice>(entity)).count();
    let panel_height = (lines + 1) as f32 * line_height + padding.x + padding.y;
    let choices_height = choices as f32 * (line_height + 2.5 * padding.y) + 2.5 * padding.y;
    let is_tight = choices > 0 && panel_height + choices_height > room.y;
    let (lines, spacing) = if is_tight { (1, padding.y / 2.0) } else { (lines, padding.y) };
    adjust(context, root, |own: &Layout| own.gap == spacing, |own| own.gap = spacing);
    let parts = parts.into_iter();
    let parts = Vec::from_iter(parts.filter_map(|entity| Some((entity, context.world.get::<TalkPart>(entity)?.role))));
    for (entity, role) in parts {
        match role {
            TalkRole::Line => {
                let least = Vec2::new(0.0, (lines as f32 * line_height).ceil());
                adjust(context, entity, |own: &Element| own.min_size == least, |own| own.min_size = least);
            }
            TalkRole::Portrait => {
                let most = ((lines + 1) as f32 * line_height).min(size.x / 4.0);
                let size = portrait_size(context, entity, most);
                adjust(context, entity, |own: &Element| own.size == size, |own| own.size = size);
            }
            TalkRole::More => {
                let wanted = (Vec2::splat((MARKER_SIZE * em).round()), accent);
                let is_wanted = |own: &Sprite| (own.size, own.color) == wanted;
                adjust(context, entity, is_wanted, |own| (own.size, own.color) = wanted);
                if let Some(panel) = context.world.parent(entity) {
                    adjust(context, panel, |own: &Element| own.visible == has_line, |own| own.visible = has_line);
                }
            }
            TalkRole::Choices => {
                // The scroll bar brings room of its own at the sides.
                let wanted = (spacing / 2.0, Vec2::new((spacing - Scroll::GUTTER).max(0.0), spacing));
                let is_wanted = |own: &Layout| (own.gap, own.padding) == wanted;
                adjust(context, entity, is_wanted, |own| (own.gap, own.padding) = wanted);
            }
            TalkRole::Name => {}
        }
    }
}

/// A small picture grows by a whole factor, which keeps its pixels square. A large one shrinks.
fn portrait_size(context: &Context<'_>, portrait: Entity, most: f32) -> Vec2 {
    let sheet = context.world.get::<Sprite>(portrait).and_then(|own| context.content().sheet(own.image.0.as_ref()?));
    let natural = sheet.map_or(Vec2::ONE, |sheet| sheet.frame_size.as_vec2().max(Vec2::ONE));
    let factor = most / natural.max_element();
    (natural * if factor >= 1.0 { factor.floor() } else { factor }).round()
}
