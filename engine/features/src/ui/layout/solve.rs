//! Works out the boxes of one tree, with Taffy.

use glam::Vec2;
use taffy::style_helpers::{auto, fr, length, span};
use taffy::{
    AlignItems, AvailableSpace, Display, FlexDirection, FlexWrap, JustifyContent, NodeId, Overflow, Point, Size, Style,
    TaffyResult, TaffyTree,
};
use weft_data::draw::{LayoutBox, TextBlock};

use super::nodes::{BoxNode, LayoutTree};
use crate::ui::containers::{Justify, Layout, LayoutKind};
use crate::ui::widgets::is_stacked;
use crate::visual::CrossAlign;

/// The box of each node, from left to right and not scrolled.
pub(super) fn solve(tree: &LayoutTree) -> Vec<LayoutBox> {
    // Taffy fails only for a node that is not in its tree.
    try_solve(tree).unwrap_or_default()
}

fn try_solve(tree: &LayoutTree) -> TaffyResult<Vec<LayoutBox>> {
    let nodes = &tree.nodes;
    let mut holds_scroll: Vec<_> = nodes.iter().map(|node| node.scrolls).collect();
    for (index, node) in nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            holds_scroll[parent] |= holds_scroll[index];
        }
    }
    let mut taffy = TaffyTree::with_capacity(nodes.len());
    let mut ids: Vec<NodeId> = Vec::with_capacity(nodes.len());
    for (index, node) in nodes.iter().enumerate() {
        let id = taffy.new_leaf_with_context(style_of(tree, node, holds_scroll[index]), index)?;
        if let Some(parent) = node.parent {
            taffy.add_child(ids[parent], id)?;
        }
        ids.push(id);
    }
    let Some(&root) = ids.first() else { return Ok(Vec::new()) };
    compute(&mut taffy, root, nodes)?;
    // A root that a limit has made narrower must wrap its texts at that width before its height is known.
    let mut style = taffy.style(root)?.clone();
    if style.size.width.is_auto() && !style.max_size.width.is_auto() {
        style.size.width = length(taffy.layout(root)?.size.width);
        taffy.set_style(root, style)?;
        compute(&mut taffy, root, nodes)?;
    }

    let mut boxes: Vec<LayoutBox> = Vec::with_capacity(nodes.len());
    for (node, id) in nodes.iter().zip(ids) {
        let found = taffy.layout(id)?;
        let (corner, size) =
            (Vec2::new(found.location.x, found.location.y), Vec2::new(found.size.width, found.size.height));
        let mut center = Vec2::ZERO;
        if let Some(parent) = node.parent {
            let around = &mut boxes[parent];
            center = corner + (size - around.size) / 2.0;
            around.content_size = around.content_size.max(corner + size + node.element.margin + nodes[parent].padding);
        }
        boxes.push(LayoutBox { size, content_size: size, is_placed: node.parent.is_some(), center });
    }
    Ok(boxes)
}

fn compute(taffy: &mut TaffyTree<usize>, root: NodeId, nodes: &[BoxNode]) -> TaffyResult<()> {
    let unbounded = Size { width: AvailableSpace::MaxContent, height: AvailableSpace::MaxContent };
    taffy.compute_layout_with_measure(root, unbounded, |input, _, index, style| {
        let node = index.map(|index| &nodes[*index]);
        taffy::compute_leaf_layout(
            input,
            style,
            |_, _| 0.0,
            |_, available| {
                let size = node.map_or(Vec2::ZERO, |node| measure(node, available.width));
                Size { width: size.x, height: size.y }
            },
        )
    })
}

/// The size of what a node holds. It is rounded up, or a text would wrap in the whole pixels that it is given.
fn measure(node: &BoxNode, available: AvailableSpace) -> Vec2 {
    let Some(text) = &node.text else { return node.beside.ceil() };
    let natural = text.extent();
    let width = match available {
        AvailableSpace::MaxContent => f32::MAX,
        AvailableSpace::MinContent => least_width(text).max(node.beside.x / 2.0).ceil(),
        AvailableSpace::Definite(width) => width,
    };
    if is_stacked(text, node.beside.x, width) {
        let label = TextBlock { width: width.max(1.0), ..text.clone() }.extent();
        return Vec2::new(width, label.y + node.beside.y).ceil();
    }
    let room = match available {
        AvailableSpace::MaxContent => f32::MAX,
        AvailableSpace::MinContent => least_width(text).ceil(),
        AvailableSpace::Definite(width) => width - node.beside.x.ceil(),
    };
    let size = if room >= natural.x { natural } else { TextBlock { width: room.max(1.0), ..text.clone() }.extent() };
    Vec2::new(size.x.ceil() + node.beside.x.ceil(), size.y.max(node.beside.y).ceil())
}

/// A text keeps its words whole, but for one that is longer than any real word, as a player's name may be.
fn least_width(text: &TextBlock) -> f32 {
    const MAX_WORD_EMS: f32 = 12.0;
    text.min_width().min(MAX_WORD_EMS * text.size)
}

fn style_of(tree: &LayoutTree, node: &BoxNode, holds_scroll: bool) -> Style {
    let element = &node.element;
    let parent = node.parent.map(|parent| &tree.nodes[parent]);
    let room = tree.room.filter(|_| parent.is_none());
    let size = room.filter(|_| element.fills_view).unwrap_or(element.size);
    let own_max = Vec2::select(element.max_size.cmpeq(Vec2::ZERO), Vec2::INFINITY, element.max_size);
    let max_size = own_max.min(room.unwrap_or(Vec2::INFINITY));
    // What scrolls may be smaller than its content, and so may all that is around it.
    let least = |least: f32| if least > 0.0 || holds_scroll { length(least) } else { auto() };
    let main_axis = parent
        .and_then(|parent| parent.layout.as_ref())
        .map_or(0, |layout| usize::from(layout.kind == LayoutKind::Column));
    let keeps_size = parent.is_some_and(|parent| parent.scrolls) || (size[main_axis] > 0.0 && !holds_scroll);
    let mut style = Style {
        size: pair(size).map(|size| if size > 0.0 { length(size) } else { auto() }),
        min_size: pair(element.min_size.min(room.unwrap_or(Vec2::INFINITY))).map(least),
        max_size: pair(max_size).map(|most| if most.is_finite() { length(most) } else { auto() }),
        margin: sides(element.margin).map(length),
        padding: sides(node.padding).map(length),
        flex_grow: element.grow,
        flex_shrink: if keeps_size { 0.0 } else { 1.0 },
        align_self: alignment(element.align),
        grid_column: span(element.span as u16),
        ..Style::default()
    };
    if let Some(layout) = &node.layout {
        place_children(&mut style, layout, node.scrolls);
    }
    style
}

fn place_children(style: &mut Style, layout: &Layout, scrolls: bool) {
    let usual = if layout.kind == LayoutKind::Row { AlignItems::CENTER } else { AlignItems::STRETCH };
    style.align_items = alignment(layout.align).unwrap_or(usual);
    style.gap = pair(Vec2::splat(layout.gap)).map(length);
    style.flex_wrap = if layout.wraps { FlexWrap::Wrap } else { FlexWrap::NoWrap };
    style.align_content = JustifyContent::START;
    // The safe kinds keep the start of what overflows within reach of scrolling.
    style.justify_content = match layout.justify {
        Justify::Start => JustifyContent::START,
        Justify::Center => JustifyContent::SAFE_CENTER,
        Justify::End => JustifyContent::SAFE_END,
        Justify::SpaceBetween => JustifyContent::SPACE_BETWEEN,
        Justify::SpaceEvenly => JustifyContent::SPACE_EVENLY,
    };
    if scrolls || layout.clips {
        style.overflow = Point { x: Overflow::Hidden, y: Overflow::Hidden };
    }
    match layout.kind {
        LayoutKind::Row => style.flex_direction = FlexDirection::Row,
        LayoutKind::Column => style.flex_direction = FlexDirection::Column,
        LayoutKind::Grid => {
            style.display = Display::Grid;
            style.justify_items = style.align_items;
            let column = if layout.equal_columns { fr(1.0) } else { auto() };
            style.grid_template_columns = vec![column; layout.columns as usize];
            style.grid_auto_rows = vec![taffy::style_helpers::max_content()];
        }
    }
}

fn alignment(align: CrossAlign) -> Option<AlignItems> {
    match align {
        CrossAlign::Auto => None,
        CrossAlign::Start => Some(AlignItems::START),
        CrossAlign::Center => Some(AlignItems::CENTER),
        CrossAlign::End => Some(AlignItems::END),
        CrossAlign::Stretch => Some(AlignItems::STRETCH),
    }
}

fn pair(vector: Vec2) -> Size<f32> {
    Size { width: vector.x, height: vector.y }
}

fn sides(vector: Vec2) -> taffy::Rect<f32> {
    taffy::Rect { left: vector.x, right: vector.x, top: vector.y, bottom: vector.y }
}
