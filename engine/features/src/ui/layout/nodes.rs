//! Reads a tree of entities into all that its layout depends on.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::draw::TextBlock;
use weft_data::schema::Entity;

use super::contents::{has_face, is_in_flow, styled_text};
use crate::text::TextScope;
use crate::ui::containers::{Layout, LayoutKind, Scroll};
use crate::ui::screen::Screen;
use crate::ui::theme::Styling;
use crate::ui::widgets::{Bar, Button, IconRow, WidgetRow};
use crate::visual::{Element, Sprite, Text, hides_itself};

/// The solver recurses, so layouts that are nested deeper place no children.
const MAX_DEPTH: usize = 32;

/// A root and its laid-out descendants, each parent before its children. Equal trees have equal layouts.
#[derive(PartialEq)]
pub(super) struct LayoutTree {
    pub nodes: Vec<BoxNode>,
    /// The most that the root may take, if it is on the screen.
    pub room: Option<Vec2>,
}

#[derive(PartialEq)]
pub(super) struct BoxNode {
    pub entity: Entity,
    pub parent: Option<usize>,
    pub layout: Option<Layout>,
    /// Only what has a part in the sizes is set.
    pub element: Element,
    pub scrolls: bool,
    pub padding: Vec2,
    /// What it holds, if it has no children: a text that may wrap, and something of a fixed size beside that.
    pub text: Option<TextBlock>,
    pub beside: Vec2,
}

impl LayoutTree {
    pub fn read(scope: &TextScope<'_>, root: Entity, view: Vec2, shows_samples: bool) -> Self {
        let world = scope.fields.world;
        let mut nodes: Vec<BoxNode> = Vec::new();
        let mut pending = vec![(root, None, 0)];
        while let Some((entity, parent, depth)) = pending.pop() {
            let around = parent.map_or(Vec2::ZERO, |parent: usize| nodes[parent].padding);
            let Some(node) = BoxNode::read(scope, entity, parent, around, shows_samples) else { continue };
            if node.layout.is_some() && depth < MAX_DEPTH {
                let children = world.children(entity).iter().rev().copied();
                let placed = children.filter(|&child| is_in_flow(world, child) && !hides_itself(world, child));
                pending.extend(placed.map(|child| (child, Some(nodes.len()), depth + 1)));
            }
            nodes.push(node);
        }
        let scale = world.get::<Transform>(root).map_or(Vec2::ONE, |own| own.scale.abs().max(Vec2::splat(0.01)));
        let margin = nodes.first().map_or(Vec2::ZERO, |root| root.element.margin);
        Self { nodes, room: world.has::<Screen>(root).then(|| (view / scale - 2.0 * margin).max(Vec2::ZERO)) }
    }
}

impl BoxNode {
    /// `None` for an entity that shows nothing, such as one that only has rules. `around` is its parent's padding.
    fn read(
        scope: &TextScope<'_>,
        entity: Entity,
        parent: Option<usize>,
        around: Vec2,
        shows_samples: bool,
    ) -> Option<Self> {
        let (world, content) = (scope.fields.world, scope.fields.content);
        let (layout, own) = (world.get::<Layout>(entity), world.get::<Element>(entity));
        let mut element = Element { opacity: 1.0, nudge: Vec2::ZERO, ..own.cloned().unwrap_or_default() };
        let button = world.get::<Button>(entity);
        if let Some(button) = button {
            element.size =
                Vec2::select(element.size.cmpeq(Vec2::ZERO), button.size.min(Vec2::splat(1e5)), element.size);
        }
        let mut padding = layout.map_or(Vec2::ZERO, |layout| layout.padding);
        let row = WidgetRow::of(scope, entity);
        if row.is_some() || (padding == Vec2::ZERO && has_face(world, entity)) {
            padding = Styling::of(&scope.fields, entity).theme.padding;
        }
        let scroll = world.get::<Scroll>(entity).zip(layout);
        if let Some((_, layout)) = scroll.filter(|(scroll, _)| scroll.has_bar) {
            // The gutters lie in the parent's padding if they can, so that the children line up with what is above and below.
            let across = 1 - layout.scroll_axis();
            let parent_axis = world
                .parent(entity)
                .and_then(|parent| world.get::<Layout>(parent))
                .filter(|parent| parent.kind != LayoutKind::Grid)
                .map(Layout::scroll_axis);
            padding[across] += Scroll::GUTTER;
            if parent_axis == Some(layout.scroll_axis()) {
                element.margin[across] -= Scroll::GUTTER.min(around[across]);
            }
        }
        let (text, beside) = if let Some(row) = row {
            let beside = row.beside_label();
            (row.label, beside)
        } else if let Some(bar) = world.get::<Bar>(entity) {
            (None, bar.size)
        } else if let Some(icons) = world.get::<IconRow>(entity) {
            (None, icons.extent(content, icons.icons(&scope.fields, entity, shows_samples).max))
        } else if let Some(text) = world.get::<Text>(entity) {
            (Some(TextBlock { width: text.width, ..styled_text(scope, entity, text, true).0 }), Vec2::ZERO)
        } else if let Some(sprite) = world.get::<Sprite>(entity).filter(|_| layout.is_none()) {
            (None, sprite.area(world, content, entity).size())
        } else if layout.is_some() || own.is_some() || button.is_some() {
            (None, Vec2::ZERO)
        } else {
            return None;
        };
        Some(Self {
            entity,
            parent,
            layout: layout.cloned(),
            element,
            scrolls: scroll.is_some(),
            padding,
            text,
            beside,
        })
    }
}
