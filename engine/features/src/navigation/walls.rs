//! The walls of a world: its solid tiles and its fixed colliders. They are read from the components, not from the
//! solver, so a query sees an edit that the same handler has just made.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use weft_content::Content;
use weft_data::components::Transform;
use weft_data::draw::Rect;
use weft_data::ecs::{BitSet, ChangeReader, SparseSet, World};
use weft_data::schema::Entity;

use super::agent::WallFilter;
use crate::movement::move_to::MoveTo;
use crate::movement::walker::Walker;
use crate::physics::{Body, BodyKind, Collider, Motion, RuledCollision, TileGeometry};
use crate::tiles::Tilemap;

const CHANGES: ChangeReader = ChangeReader::new("navigation");
/// The side of a square of the spatial hash.
const BUCKET_SIDE: f32 = 256.0;
/// A collider that covers more squares is in none, and every query looks at it.
const MAX_BUCKETS: f32 = 256.0;
/// Physics ignores what lies farther out.
const MAX_COORDINATE: f32 = 1e9;

#[derive(Default)]
pub(super) struct Walls {
    has_synced: bool,
    layers: BTreeMap<Entity, WallLayer>,
    colliders: SparseSet<FixedCollider>,
    buckets: BTreeMap<[i32; 2], BTreeSet<u32>>,
    oversized: BTreeSet<u32>,
    /// Around all walls.
    pub bounds: Option<Rect>,
}

struct WallLayer {
    geometry: TileGeometry,
    ruled: RuledCollision,
    pose: Transform,
    filter: WallFilter,
    bounds: Option<Rect>,
}

struct FixedCollider {
    entity: Entity,
    collider: Collider,
    pose: Transform,
    filter: WallFilter,
    outlines: Vec<Vec<Vec2>>,
    bounds: Rect,
}

impl Walls {
    /// Catches up with the world, and returns the areas in which walls have changed.
    pub fn sync(&mut self, world: &mut World, content: &Content) -> Vec<Rect> {
        let mut changed = Vec::new();
        let has_new_bounds = self.sync_layers(world, content, &mut changed);
        for index in self.changed_colliders(world).iter() {
            self.sync_collider(world, index, &mut changed);
        }
        if has_new_bounds || !changed.is_empty() {
            let layers = self.layers.values().filter_map(|layer| layer.bounds);
            self.bounds = layers.chain(self.colliders.iter().map(|(_, wall)| wall.bounds)).reduce(Rect::union);
        }
        changed
    }

    /// Whether the entity's collider is a wall.
    pub fn contains(&self, entity: Entity) -> bool {
        self.colliders.get(entity.index).is_some()
    }

    /// Whether a point is within the bounds of a fixed collider.
    pub fn is_in_collider(&self, point: Vec2) -> bool {
        let keys = buckets_of(Rect::around([point])).into_iter().flatten();
        let mut near = keys.filter_map(|key| self.buckets.get(&key)).flatten().chain(&self.oversized);
        near.any(|index| self.colliders.get(*index).is_some_and(|wall| wall.bounds.contains(point)))
    }

    /// Visits the convex outlines that may meet `area`, each with its collider's entity. Tiles have none.
    pub fn outlines(&self, area: Rect, filter: &WallFilter, mut visit: impl FnMut(&[Vec2], Option<Entity>)) {
        for layer in self.layers.values().filter(|layer| layer.filter.collides_with(filter)) {
            let frame = layer.frame();
            for mut outline in layer.geometry.wall_outlines(area.placed(frame.affine().inverse())) {
                for corner in &mut outline {
                    *corner = frame.apply(*corner);
                }
                visit(&outline, None);
            }
        }
        let mut near = self.oversized.clone();
        match buckets_of(area) {
            Some(keys) => near.extend(keys.filter_map(|key| self.buckets.get(&key)).flatten()),
            None => near.extend(self.colliders.indices().iter()),
        }
        for wall in near.into_iter().filter_map(|index| self.colliders.get(index)) {
            if wall.bounds.overlaps(area) && wall.filter.collides_with(filter) {
                for outline in &wall.outlines {
                    visit(outline, Some(wall.entity));
                }
            }
        }
    }

    /// Returns whether an edit has moved a layer's bounds, as even a tile that blocks nothing can.
    fn sync_layers(&mut self, world: &World, content: &Content, changed: &mut Vec<Rect>) -> bool {
        let mut has_new_bounds = false;
        let is_wall = |entity| world.get::<Tilemap>(entity).is_some_and(|map| map.collides) && is_fixed(world, entity);
        self.layers.retain(|entity, layer| {
            let stays = is_wall(*entity);
            if !stays {
                changed.extend(layer.bounds);
            }
            stays
        });
        for (entity, _) in world.iter::<&Tilemap>().filter(|(entity, _)| is_wall(*entity)) {
            let mut ruled =
                self.layers.get_mut(&entity).map(|layer| std::mem::take(&mut layer.ruled)).unwrap_or_default();
            let Some(tilemap) = ruled.layer(world, content, entity) else { continue };
            let pose = world.global_transform(entity);
            let is_same = |layer: &&mut WallLayer| {
                layer.pose == pose
                    && layer.filter.layers == tilemap.collision_layers
                    && layer.geometry.matches(&tilemap, content, pose.scale)
            };
            if let Some(layer) = self.layers.get_mut(&entity).filter(is_same) {
                layer.ruled = ruled;
                let edits = layer.geometry.update_cells(&tilemap.cells);
                let bounds = layer.current_bounds();
                has_new_bounds |= std::mem::replace(&mut layer.bounds, bounds) != bounds;
                changed.extend(edits.iter().map(|edit| edit.area.placed(layer.frame().affine())));
                continue;
            }
            let geometry = TileGeometry::new(&tilemap, content, pose.scale);
            let filter = WallFilter { layers: tilemap.collision_layers.clone(), meets: Vec::new() };
            let mut layer = WallLayer { geometry, ruled, pose, filter, bounds: None };
            layer.bounds = layer.current_bounds();
            changed.extend(layer.bounds);
            changed.extend(self.layers.insert(entity, layer).and_then(|old| old.bounds));
        }
        has_new_bounds
    }

    /// The indices at which a collider may have become a wall, moved as one, or ceased to be one.
    fn changed_colliders(&mut self, world: &mut World) -> BitSet {
        let changed = world
            .take_changed::<Collider>(CHANGES)
            .or(&world.take_changed::<Transform>(CHANGES))
            .or(&world.take_changed::<Body>(CHANGES))
            .or(&world.take_changed::<Motion>(CHANGES))
            .or(&world.take_changed::<MoveTo>(CHANGES))
            .or(&world.take_changed::<Walker>(CHANGES))
            .or(&world.take_reparented(CHANGES));
        if !std::mem::replace(&mut self.has_synced, true) {
            return world.holders_of::<Collider>();
        }
        if changed.iter().next().is_none() {
            return changed;
        }
        let candidates = world.holders_of::<Collider>().without(&world.holders_of::<Motion>());
        world.with_descendants(changed).and(&candidates.or(self.colliders.indices()))
    }

    fn sync_collider(&mut self, world: &World, index: u32, changed: &mut Vec<Rect>) {
        let wanted = world.entity_at(index).and_then(|entity| {
            let collider = world.get::<Collider>(entity).filter(|own| own.enabled && !own.sensor && !own.one_way)?;
            (is_fixed(world, entity) && !world.is_generated(entity))
                .then(|| (entity, collider, world.global_transform(entity)))
        });
        if wanted == self.colliders.get(index).map(|wall| (wall.entity, &wall.collider, wall.pose)) {
            return;
        }
        if let Some(old) = self.colliders.remove(index) {
            self.oversized.remove(&index);
            for key in buckets_of(old.bounds).into_iter().flatten() {
                if self.buckets.get_mut(&key).is_some_and(|bucket| bucket.remove(&index) && bucket.is_empty()) {
                    self.buckets.remove(&key);
                }
            }
            changed.push(old.bounds);
        }
        let Some((entity, collider, pose)) = wanted else { return };
        let mut outlines = collider.convex_outlines();
        for corner in outlines.iter_mut().flatten() {
            *corner = pose.apply(*corner);
        }
        let bounds = Rect::around(outlines.iter().flatten().copied());
        if !outlines.iter().flatten().all(|corner| is_in_range(*corner)) || bounds.size().min_element() <= 0.0 {
            return;
        }
        match buckets_of(bounds) {
            Some(keys) => {
                for key in keys {
                    self.buckets.entry(key).or_default().insert(index);
                }
            }
            None => {
                self.oversized.insert(index);
            }
        }
        let filter = WallFilter::of(collider);
        self.colliders
            .insert(index, FixedCollider { entity, collider: collider.clone(), pose, filter, outlines, bounds });
        changed.push(bounds);
    }
}

impl WallLayer {
    /// The geometry has the layer's scale in it already.
    fn frame(&self) -> Transform {
        Transform { scale: Vec2::ONE, ..self.pose }
    }

    fn current_bounds(&self) -> Option<Rect> {
        let bounds = self.geometry.current_bounds()?.placed(self.frame().affine());
        (is_in_range(bounds.min) && is_in_range(bounds.max)).then_some(bounds)
    }
}

/// Whether the entity has nothing at or above it that moves it.
fn is_fixed(world: &World, entity: Entity) -> bool {
    !world.lineage(entity).any(|above| {
        world.get::<Body>(above).is_some_and(|body| body.kind != BodyKind::Static)
            || world.has::<Walker>(above)
            || world.has::<Motion>(above)
            || world.has::<MoveTo>(above)
    })
}

fn is_in_range(point: Vec2) -> bool {
    point.abs().cmple(Vec2::splat(MAX_COORDINATE)).all()
}

/// The squares of the spatial hash that an area covers, unless they are too many.
fn buckets_of(area: Rect) -> Option<impl Iterator<Item = [i32; 2]>> {
    let [first, last] = [area.min, area.max].map(|corner| (corner / BUCKET_SIDE).floor());
    let is_few = (last - first + 1.0).element_product() <= MAX_BUCKETS;
    let [first, last] = [first, last].map(|corner| corner.as_ivec2());
    is_few.then(|| (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| [x, y])))
}
