//! Finds the entities that rest out of view, so that a frame need not look at their components. Their bounds are kept by
//! page of entities, for as long as nothing writes to that page or to the pages of their ancestors.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::draw::{Rect, SpriteSheet};
use weft_data::ecs::{BitSet, Column, Node, PAGE_SLOTS, World};
use weft_data::schema::{Entity, NameMap};
use weft_sim::RenderContext;

use super::paged_bounds::{UNBOUNDED, follows_camera, stamp};
use crate::physics::Collider;
use crate::ui::Screen;
use crate::visual::{Parallax, Sprite};

const WORD_SLOTS: usize = usize::BITS as usize;
const PAGE_WORDS: usize = PAGE_SLOTS / WORD_SLOTS;

const NOWHERE: Rect = Rect { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

#[derive(Clone, Default)]
struct CullingCache {
    sheets: Arc<NameMap<SpriteSheet>>,
    pages: Vec<CulledPage>,
}

#[derive(Clone, Default)]
struct CulledPage {
    /// Of each column that the bounds depend on, as of the last frame.
    stamps: [u64; 6],
    /// The other pages that held ancestors when the bounds were last found.
    ancestor_pages: BTreeSet<usize>,
    /// The union of the bounds, and those of each slot.
    bounds: Option<(Rect, Vec<Rect>)>,
}

/// The entities whose sprite and collider are certainly out of view.
pub(super) fn out_of_view(context: &RenderContext<'_>) -> BitSet {
    let visible = context.visible().grown(Vec2::splat(context.effect_reach));
    let is_outside = |area: &Rect| area.min.cmpgt(visible.max).any() | area.max.cmplt(visible.min).any();
    let word = |areas: &[Rect]| areas.iter().rfold(0, |word, area| word << 1 | usize::from(is_outside(area)));
    context.with_cache(|cache: &mut CullingCache| {
        cache.update(context);
        BitSet::from_pages(cache.pages.iter().map(|page| match &page.bounds {
            None => [0; PAGE_WORDS],
            Some((union, _)) if is_outside(union) => [usize::MAX; PAGE_WORDS],
            Some((_, each)) => std::array::from_fn(|index| word(&each[index * WORD_SLOTS..][..WORD_SLOTS])),
        }))
    })
}

impl CullingCache {
    /// A page gets bounds once it has rested for a frame, so a crowd that moves pays nothing for them.
    fn update(&mut self, context: &RenderContext<'_>) {
        let world = context.world;
        if !Arc::ptr_eq(&self.sheets, context.content.sheets()) {
            *self = Self { sheets: context.content.sheets().clone(), pages: Vec::new() };
        }
        self.pages.resize_with(world.column::<Node>().map_or(0, Column::page_count), CulledPage::default);
        let rests = |(number, page): (usize, &mut CulledPage)| {
            let stamps = stamps_of(world, number);
            std::mem::replace(&mut page.stamps, stamps) == stamps && !context.is_page_moving(number)
        };
        let resting: Vec<_> = self.pages.iter_mut().enumerate().map(rests).collect();
        for (number, page) in self.pages.iter_mut().enumerate() {
            let do_ancestors_rest =
                |page: &CulledPage| page.ancestor_pages.iter().all(|other| resting.get(*other) == Some(&true));
            if !resting[number] {
                page.ancestor_pages.clear();
            } else if page.bounds.is_none() && do_ancestors_rest(page) {
                page.find_bounds(context, number);
            }
            if !resting[number] || !do_ancestors_rest(page) {
                page.bounds = None;
            }
        }
    }
}

fn stamps_of(world: &World, page: usize) -> [u64; 6] {
    [stamp::<Node>, stamp::<Transform>, stamp::<Sprite>, stamp::<Collider>, stamp::<Screen>, stamp::<Parallax>]
        .map(|stamp| stamp(world, page))
}

impl CulledPage {
    fn find_bounds(&mut self, context: &RenderContext<'_>, number: usize) {
        let world = context.world;
        self.ancestor_pages.clear();
        let mut bounds_at = |index: usize| {
            let entity = world.entity_at(index as u32)?;
            self.ancestor_pages.extend(world.lineage(entity).skip(1).map(|above| above.index as usize / PAGE_SLOTS));
            bounds_of(context, entity)
        };
        let indices = number * PAGE_SLOTS..(number + 1) * PAGE_SLOTS;
        let each: Vec<_> = indices.map(|index| bounds_at(index).unwrap_or(NOWHERE)).collect();
        self.bounds = Some((each.iter().copied().fold(NOWHERE, Rect::union), each));
    }
}

/// A box that holds an entity's sprite and collider at any rotation. `None` if it has neither.
fn bounds_of(context: &RenderContext<'_>, entity: Entity) -> Option<Rect> {
    let world = context.world;
    let extent = |area: Rect| area.min.abs().max(area.max.abs());
    let (sprite, collider) = (world.get::<Sprite>(entity), world.get::<Collider>(entity));
    let picture = sprite.map(|sprite| extent(sprite.area(world, context.content, entity)));
    // A sprite with no image fills the collider's shape, at the sprite's offset.
    let shape = collider.map(|collider| {
        let area = collider.rounded_box().map_or_else(|| Rect::around(collider.outline()), |(area, _)| area);
        extent(area) + sprite.map_or(Vec2::ZERO, |sprite| sprite.offset.abs())
    });
    let local = picture.into_iter().chain(shape).reduce(Vec2::max)?;
    let pose = context.pose(entity);
    let area = Rect::centered(pose.position, Vec2::splat(2.0 * (local * pose.scale.abs()).element_sum()));
    let is_drawn_elsewhere = follows_camera(world, entity) || context.arrangement.affected.contains(entity.index);
    Some(if is_drawn_elsewhere || !(area.min + area.max).is_finite() { UNBOUNDED } else { area })
}
