//! Lines, polygons and trails, which are drawn as meshes.

mod line;
mod polygon;
mod ribbon;
mod trail;

use glam::Vec2;
use weft_data::draw::Rect;
use weft_data::ecs::Storable;
use weft_data::schema::{Component as _, Entity};
use weft_sim::{Registry, RenderContext};

use self::line::Line;
pub(super) use self::polygon::Polygon;
use self::trail::RibbonTrail;
use super::paged_bounds::{PagedBounds, UNBOUNDED, follows_camera};

/// The components that draw a shape.
pub(super) const SHAPE_NAMES: [&str; 3] = [Line::NAME, Polygon::NAME, RibbonTrail::NAME];
#[derive(Clone, Default)]
struct ShapeBounds {
    lines: PagedBounds,
    polygons: PagedBounds,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Line>().check(Line::check);
    registry.component::<Polygon>().check(Polygon::check);
    trail::plugin(registry);
}

/// Draws all shapes. The system `draw` calls this before it draws sprites, so that an entity's sprite is on top.
pub(super) fn draw(context: &mut RenderContext<'_>) {
    let world = context.world;
    trail::draw_all(context);
    for entity in in_view(context, |cache| &mut cache.polygons, Polygon::bounds) {
        if let Some(polygon) = world.get::<Polygon>(entity) {
            polygon.draw(context, entity);
        }
    }
    for entity in in_view(context, |cache| &mut cache.lines, Line::bounds) {
        if let Some(line) = world.get::<Line>(entity) {
            line.draw(context, entity);
        }
    }
}

/// The holders of `C` that may be in view. `bounds_of` is in the entity's frame, and `None` if there is no telling.
fn in_view<C: Storable>(
    context: &RenderContext<'_>,
    cache_of: fn(&mut ShapeBounds) -> &mut PagedBounds,
    bounds_of: fn(&C) -> Option<Rect>,
) -> Vec<Entity> {
    let world = context.world;
    if world.iter::<&C>().next().is_none() {
        return Vec::new();
    }
    let in_world = |entity, shape: &C| {
        let local = bounds_of(shape).filter(|_| !follows_camera(world, entity));
        Some(local.map_or(UNBOUNDED, |local| local.placed(context.pose(entity).affine())))
    };
    let area = context.visible().grown(Vec2::splat(context.effect_reach));
    let near = context.with_cache(|cache: &mut ShapeBounds| cache_of(cache).near(context, area, &[], in_world));
    near.into_iter().map(|(entity, _)| entity).collect()
}
