//! How far a world reaches: as it is authored, for its place on a map, and as it runs.

use glam::Vec2;
use weft_content::{EntitySpec, WorldSpec};
use weft_data::draw::Rect;
use weft_data::ecs::World;
use weft_data::schema::{Component, Entity};

use crate::physics::{Body, BodyKind, Collider, Motion};
use crate::tiles::{AutoTiles, Tilemap};
use crate::ui::Screen;
use crate::visual::{CameraLimits, Parallax};

/// What a world covers, in its own coordinates: the `size` of its place on a map, or else its tiles, solid colliders
/// and camera limits. A world with no tiles covers at least `view`, since its sky is not painted.
pub fn room_area(world: &WorldSpec, view: Vec2) -> Rect {
    if let Some(map) = world.map.as_ref().filter(|map| map.size != Vec2::ZERO) {
        return Rect { min: Vec2::ZERO, max: map.size };
    }
    let (painted, is_framed) = *world.painted_area.get_or_init(|| painted_area(world));
    let mut area = painted.unwrap_or(Rect { min: Vec2::ZERO, max: view });
    for axis in (0..2).filter(|_| !is_framed) {
        if area.min[axis] >= 0.0 && area.max[axis] <= view[axis] {
            (area.min[axis], area.max[axis]) = (0.0, view[axis]);
        } else {
            area.min[axis] = area.min[axis].min(area.max[axis] - view[axis]);
        }
    }
    area
}

/// The box around what is painted, and whether tiles or camera limits are part of it.
fn painted_area(world: &WorldSpec) -> (Option<Rect>, bool) {
    fn read<C: Component>(spec: &EntitySpec) -> Option<C> {
        spec.component(C::NAME).map(C::from_record)
    }
    let is_distant = |spec: &EntitySpec| spec.component(Parallax::NAME).or(spec.component(Screen::NAME)).is_some();
    let parts = world.derive(&world.painted_parts, |spec, pose| {
        let tiles = read::<Tilemap>(spec).and_then(|layer| tile_area(&layer, read(spec).as_ref()));
        let limits = read::<CameraLimits>(spec).filter(|limits| limits.size.min_element() > 0.0);
        let limits = limits.map(|limits| Rect::centered(Vec2::ZERO, limits.size));
        let solid = read::<Collider>(spec).filter(|collider| !collider.sensor);
        let parts = [tiles, limits, solid.map(|collider| Rect::around(collider.outline()))];
        let area = parts.into_iter().flatten().reduce(Rect::union).filter(|_| !world.lineage(spec).any(is_distant))?;
        Some((area.placed(pose.affine()), tiles.or(limits).is_some()))
    });
    (parts.values().map(|(area, _)| *area).reduce(Rect::union), parts.values().any(|(_, is_framed)| *is_framed))
}

/// The box around a layer's own tiles, and around the edge that its rules may fill.
fn tile_area(layer: &Tilemap, auto: Option<&AutoTiles>) -> Option<Rect> {
    let blocks = layer.cells.bounds().into_iter().chain(auto.and_then(AutoTiles::area));
    blocks.map(|(min, max)| layer.block_box(min, max)).reduce(Rect::union)
}

/// The box around a running world's tiles, and its colliders that neither fall nor fly. `None` if it has none.
pub fn world_extent(world: &World) -> Option<Rect> {
    let is_loose = |entity: Entity| {
        world.has::<Motion>(entity) || world.get::<Body>(entity).is_some_and(|body| body.kind == BodyKind::Dynamic)
    };
    let layers =
        world.iter::<&Tilemap>().filter_map(|(entity, layer)| Some((entity, tile_area(layer, world.get(entity))?)));
    let colliders = world
        .iter::<&Collider>()
        .filter(|(entity, collider)| collider.enabled && !world.is_generated(*entity))
        .map(|(entity, collider)| (entity, Rect::around(collider.outline())));
    let fixed = layers.chain(colliders).filter(|(entity, _)| !world.lineage(*entity).any(is_loose));
    let place = |(entity, area): (Entity, Rect)| area.placed(world.global_transform(entity).affine());
    fixed.map(place).reduce(Rect::union)
}
