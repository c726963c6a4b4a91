//! Finds the holders of a component that are near an area. Their bounds are kept by page of entities, for as long as
//! nothing writes to that page or to the pages of their ancestors.

use std::collections::BTreeMap;

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::draw::Rect;
use weft_data::ecs::{Node, PAGE_SLOTS, Storable, World};
use weft_data::schema::Entity;
use weft_sim::RenderContext;

use crate::ui::Screen;
use crate::visual::Parallax;

/// The bounds of what may be drawn anywhere.
pub(super) const UNBOUNDED: Rect = Rect { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY };

/// Reads the stamp of a page of one column.
pub(super) type StampOf = fn(&World, usize) -> u64;

/// The columns that say where an entity is drawn.
const POSE_COLUMNS: [StampOf; 4] = [stamp::<Node>, stamp::<Transform>, stamp::<Screen>, stamp::<Parallax>];

/// A cache for one component, and one way to find its bounds.
#[derive(Clone, Default)]
pub(super) struct PagedBounds(Vec<BoundedPage>);

#[derive(Clone, Default)]
struct BoundedPage {
    /// Of the component's column, when `holders` was found.
    stamp: u64,
    holders: Vec<u32>,
    /// The stamps of each page that `bounds` was read from. `None` if any of those was moving.
    sources: Option<BTreeMap<usize, Vec<u64>>>,
    bounds: Vec<(Entity, Rect)>,
    union: Option<Rect>,
}

pub(super) fn stamp<T: Storable>(world: &World, page: usize) -> u64 {
    world.column::<T>().map_or(0, |column| column.page_stamp(page))
}

/// Whether the entity is drawn away from its pose, at a place that depends on the camera.
pub(super) fn follows_camera(world: &World, entity: Entity) -> bool {
    world.lineage(entity).any(|above| world.has::<Screen>(above) || world.has::<Parallax>(above))
}

impl PagedBounds {
    /// The holders of `C` whose bounds meet `area`, by ascending index. Besides `C` and poses, `bounds_of` may read only
    /// the columns `also_read`, at the entity or above it.
    pub fn near<C: Storable>(
        &mut self,
        context: &RenderContext<'_>,
        area: Rect,
        also_read: &[StampOf],
        bounds_of: impl Fn(Entity, &C) -> Option<Rect>,
    ) -> Vec<(Entity, Rect)> {
        let world = context.world;
        let Some(column) = world.column::<C>() else { return Vec::new() };
        let stamps = |page| POSE_COLUMNS.iter().chain(also_read).map(move |stamp_of| stamp_of(world, page));
        self.0.resize_with(column.page_count(), BoundedPage::default);
        let mut near = Vec::new();
        for (number, page) in self.0.iter_mut().enumerate() {
            let stamp = column.page_stamp(number);
            if page.stamp != stamp {
                let indices = (number * PAGE_SLOTS) as u32..((number + 1) * PAGE_SLOTS) as u32;
                let holders = indices.filter(|index| column.get(*index).is_some()).collect();
                *page = BoundedPage { stamp, holders, ..BoundedPage::default() };
            }
            let rests = |(source, known): (&usize, &Vec<u64>)| {
                !context.is_page_moving(*source) && stamps(*source).eq(known.iter().copied())
            };
            if !page.sources.as_ref().is_some_and(|sources| sources.iter().all(rests)) {
                let mut sources: BTreeMap<usize, Vec<u64>> = BTreeMap::new();
                page.bounds.clear();
                for entity in page.holders.iter().filter_map(|index| world.entity_at(*index)) {
                    for source in world.lineage(entity).map(|above| above.index as usize / PAGE_SLOTS) {
                        sources.entry(source).or_insert_with(|| stamps(source).collect());
                    }
                    let bounds = column.get(entity.index).and_then(|held| bounds_of(entity, held));
                    // Bounds that are not numbers would spoil the page's union.
                    if let Some(bounds) = bounds.filter(|bounds| !bounds.min.is_nan() && !bounds.max.is_nan()) {
                        page.bounds.push((entity, bounds));
                    }
                }
                page.union = page.bounds.iter().map(|(_, bounds)| *bounds).reduce(Rect::union);
                page.sources = sources.keys().all(|source| !context.is_page_moving(*source)).then_some(sources);
            }
            if page.union.is_some_and(|union| union.overlaps(area)) {
                near.extend(page.bounds.iter().filter(|(_, bounds)| bounds.overlaps(area)));
            }
        }
        near
    }
}
