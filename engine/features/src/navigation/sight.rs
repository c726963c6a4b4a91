//! Lines of sight past the walls, and the cells that are seen from a point.

use glam::{DVec2, IVec2, Vec2};
use weft_data::draw::Rect;
use weft_data::ecs::World;
use weft_data::schema::Entity;
use weft_sim::Context;

use super::agent::{NavAgent, WallFilter};
use super::mesh::MeshView;
use super::navigator::Navigation;
use crate::physics::Collider;
use crate::tiles::Tilemap;

/// A wall this near to an end of a line does not block it, so that a point on a wall is seen.
const END_GAP: f64 = 0.5;

/// Whether no wall stands between two points. A collider that one of them is in does not count. `viewer` gives the
/// collision layers.
pub fn line_of_sight(context: &mut Context<'_>, viewer: Option<Entity>, from: Vec2, to: Vec2) -> bool {
    let eye = eye_of(context.world, viewer);
    Navigation::with(context, &eye, |navigator| is_in_sight(&mut navigator.view, from.as_dvec2(), to.as_dvec2()))
}

/// Whether `target` is in line of sight of `viewer`, and within `range` unless that is 0.
pub fn can_see(context: &mut Context<'_>, viewer: Entity, target: Entity, range: f32) -> bool {
    let [from, to] = [viewer, target].map(|entity| context.world.global_transform(entity).position);
    (range <= 0.0 || from.distance(to) <= range) && line_of_sight(context, Some(viewer), from, to)
}

/// The cells of a tile layer, row by row, whose centres are within `radius` of a point and that are seen from it: open
/// cells by their centres, and walls by their sides. `None` if that would look at more than `max_cells`.
pub fn visible_cells(
    context: &mut Context<'_>,
    viewer: Option<Entity>,
    layer: Entity,
    from: Vec2,
    radius: f32,
    max_cells: usize,
) -> Option<Vec<IVec2>> {
    let Some(tilemap) = context.world.get::<Tilemap>(layer).cloned() else { return Some(Vec::new()) };
    let pose = context.world.global_transform(layer);
    let area = Rect::centered(from, Vec2::splat(2.0 * radius.max(0.0)));
    let (first, last) = tilemap.cells_around(Rect::around(area.corners().map(|corner| pose.unapply(corner))));
    if (last - first + 1).as_vec2().element_product() > max_cells as f32 {
        return None;
    }
    let eye = eye_of(context.world, viewer);
    Some(Navigation::with(context, &eye, |navigator| {
        let view = &mut navigator.view;
        let is_seen = |cell: &IVec2| {
            let center = pose.apply(tilemap.cell_box(*cell).center());
            if center.distance(from) > radius {
                return false;
            } else if view.walls_at(center.as_dvec2()).next().is_none() {
                return is_in_sight(view, from.as_dvec2(), center.as_dvec2());
            }
            let corners = tilemap.cell_outline(*cell);
            let middles = (0..corners.len()).map(|index| corners[index].midpoint(corners[(index + 1) % corners.len()]));
            let mut points = middles.chain(corners.iter().copied());
            points.any(|point| is_in_sight(view, from.as_dvec2(), pose.apply(point).as_dvec2()))
        };
        (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y))).filter(is_seen).collect()
    }))
}

fn eye_of(world: &World, viewer: Option<Entity>) -> NavAgent {
    let filter = viewer.and_then(|viewer| world.get::<Collider>(viewer)).map(WallFilter::of);
    NavAgent { filter: filter.unwrap_or_default(), ..NavAgent::default() }
}

fn is_in_sight(view: &mut MeshView<'_>, from: DVec2, to: DVec2) -> bool {
    let gap = (to - from).clamp_length_max(END_GAP.min(from.distance(to) / 2.0));
    let mut around = Vec::new();
    for end in [from, to] {
        around.extend(view.walls_at(end).filter_map(|wall| wall.entity));
    }
    view.cast(from + gap, to - gap, |wall| wall.entity.is_none_or(|entity| !around.contains(&entity))).is_none()
}
