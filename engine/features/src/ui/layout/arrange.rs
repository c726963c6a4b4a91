//! Finds a world's trees, and puts their boxes together with scrolling, mirroring and anchors.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use weft_data::draw::{Arrangement, LayoutBox};
use weft_data::ecs::World;
use weft_data::schema::Entity;

use super::contents::{is_in_flow, needs_own_box};
use super::nodes::LayoutTree;
use super::solve::solve;
use crate::text::TextScope;
use crate::ui::containers::{Layout, Scroll};
use crate::ui::screen::{Screen, screen_origin};
use crate::ui::widgets::{Bar, Button, Draggable, IconRow};
use crate::visual::{Element, hides_itself, inherited_opacity};

/// Each root's tree as it last was, with its boxes. A tree is solved again only if it differs.
#[derive(Clone, Default)]
pub(crate) struct LayoutCache(BTreeMap<Entity, Arc<(LayoutTree, Vec<LayoutBox>)>>);

impl LayoutCache {
    pub fn arrange(&mut self, scope: &TextScope<'_>, view: Vec2, shows_samples: bool) -> Arrangement {
        let world = scope.fields.world;
        let containers = world.holders_of::<Layout>().or(&world.holders_of::<Element>());
        let gauges = world.holders_of::<Bar>().or(&world.holders_of::<IconRow>()).and(&world.holders_of::<Screen>());
        let candidates = gauges.or(&containers).or(&world.holders_of::<Button>());
        let known = std::mem::take(&mut self.0);
        let mut arrangement = Arrangement::default();
        for root in candidates.iter().filter_map(|index| world.entity_at(index)) {
            let is_root = !is_in_flow(world, root) && needs_own_box(world, root);
            if !is_root || hides_itself(world, root) || inherited_opacity(world, root).is_none() {
                continue;
            }
            let tree = LayoutTree::read(scope, root, view, shows_samples);
            let solved = known.get(&root).filter(|known| known.0 == tree).cloned().unwrap_or_else(|| {
                let boxes = solve(&tree);
                Arc::new((tree, boxes))
            });
            place(&mut arrangement, scope, &solved.0, &solved.1);
            if world.has::<Layout>(root) && !world.lineage(root).skip(1).any(|above| world.has::<Layout>(above)) {
                stack(&mut arrangement, world, root);
            }
            self.0.insert(root, solved);
        }
        let affected = containers.or(&world.holders_of::<Draggable>()).or(arrangement.members());
        arrangement.affected = world.with_descendants(affected);
        arrangement
    }
}

fn place(arrangement: &mut Arrangement, scope: &TextScope<'_>, tree: &LayoutTree, boxes: &[LayoutBox]) {
    let (world, is_right_to_left) = (scope.fields.world, scope.is_right_to_left());
    for (node, &solved) in tree.nodes.iter().zip(boxes) {
        let mut center = solved.center;
        if let Some(parent) = node.parent
            && let Some(layout) = &tree.nodes[parent].layout
        {
            if let Some(scroll) = world.get::<Scroll>(tree.nodes[parent].entity) {
                let axis = layout.scroll_axis();
                center[axis] -= scroll.offset.min(Scroll::limit(&boxes[parent], axis)).round();
            }
            if is_right_to_left && layout.mirrors {
                center.x = -center.x;
            }
        } else if let Some((_, anchor)) = screen_origin(world, node.entity, Vec2::ONE).filter(|_| tree.room.is_some()) {
            // The side or corner of the box that faces the anchor lies on it.
            center = (0.5 - anchor) * (solved.size + 2.0 * node.element.margin);
        }
        center += world.get::<Element>(node.entity).map_or(Vec2::ZERO, |element| element.nudge);
        arrangement.insert(node.entity, LayoutBox { center, ..solved });
    }
}

/// Draws a layout's descendants in the order of the tree, wherever they stand in their files.
fn stack(arrangement: &mut Arrangement, world: &World, root: Entity) {
    let (mut pending, mut place) = (vec![root], 0);
    while let Some(entity) = pending.pop() {
        arrangement.stack(entity, root, place);
        place += 1;
        pending.extend(world.children(entity).iter().rev());
    }
}
