//! What blocks light: solid tiles and colliders. They are read from the components, so that shadows show in a game that
//! has never ticked.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::draw::{Rect, SpriteSheet};
use weft_data::ecs::World;
use weft_data::schema::{Entity, NameMap};
use weft_sim::RenderContext;

use super::caster_shapes::{CastingShape, ShadowCaster, has_vanished, oval_in};
use super::outlines::PictureOutlines;
use super::shadow_map::Occluder;
use crate::physics::{Collider, RuledCollision, Shape, TileGeometry};
use crate::render::paged_bounds::{PagedBounds, StampOf, follows_camera, stamp};
use crate::render::shapes::Polygon;
use crate::tiles::Tilemap;
use crate::visual::Sprite;

/// The side of a square of the spatial hash.
const SQUARE_SIDE: f32 = 128.0;
/// A piece that covers more squares is in none, and every light looks at it.
const MAX_SQUARES: f32 = 256.0;

/// A cache: an empty one finds the same casters.
#[derive(Clone, Default)]
pub(super) struct Casters {
    layers: BTreeMap<Entity, CastingLayer>,
    /// The colliders of entities with no `shadow_caster`.
    colliders: PagedBounds,
    chosen: PagedBounds,
    outlines: PictureOutlines,
    /// What `outlines` and the sizes of sprites in `chosen` were read from.
    sheets: Arc<NameMap<SpriteSheet>>,
    /// The polygons of the last frame with their convex pieces, which are slow to find.
    polygons: BTreeMap<Entity, (Collider, Vec<Vec<Vec2>>)>,
}

#[derive(Clone)]
struct CastingLayer {
    ruled: RuledCollision,
    geometry: TileGeometry,
    /// With no scale, which the geometry has in it.
    frame: Transform,
    depth: f32,
}

/// All that may cast a shadow into one frame.
pub(super) struct NearCasters<'a> {
    layers: &'a BTreeMap<Entity, CastingLayer>,
    pieces: PieceHash,
}

/// The convex pieces of entities in the world, in a spatial hash.
#[derive(Default)]
struct PieceHash {
    pieces: Vec<(Entity, Rect, Occluder)>,
    squares: BTreeMap<[i32; 2], Vec<usize>>,
    oversized: Vec<usize>,
}

impl Casters {
    pub fn near(&mut self, context: &RenderContext<'_>, area: Rect) -> NearCasters<'_> {
        let world = context.world;
        self.sync_layers(context);
        if !Arc::ptr_eq(&self.sheets, context.content.sheets()) {
            (self.sheets, self.chosen) = (context.content.sheets().clone(), PagedBounds::default());
            self.outlines = PictureOutlines::default();
        }
        let bounds_of =
            |entity| Some(CastingShape::of(context, entity)?.bounds().placed(context.pose(entity).affine()));
        let mut near = self.colliders.near(context, area, &[stamp::<ShadowCaster>], |entity, _: &Collider| {
            if world.has::<ShadowCaster>(entity) { None } else { bounds_of(entity) }
        });
        let also_read: [StampOf; 4] = [stamp::<Collider>, stamp::<Sprite>, stamp::<Polygon>, stamp::<Tilemap>];
        near.extend(self.chosen.near(context, area, &also_read, |entity, _: &ShadowCaster| bounds_of(entity)));
        let mut known = std::mem::take(&mut self.polygons);
        let mut pieces = PieceHash::default();
        for (entity, _) in near.into_iter().filter(|(entity, _)| !has_vanished(world, *entity)) {
            let Some(shape) = CastingShape::of(context, entity) else { continue };
            let pose = context.pose(entity);
            let (placement, thickness) = (pose.affine(), (shape.bounds().size() * pose.scale.abs()).min_element());
            let depth = chosen_depth(world, entity);
            let outlines = match shape {
                CastingShape::Collider(collider) if collider.shape == Shape::Polygon => {
                    let same = known.remove(&entity).filter(|(old, _)| *old == *collider);
                    let split = same.unwrap_or_else(|| (Collider::clone(&collider), collider.convex_outlines()));
                    self.polygons.entry(entity).or_insert(split).1.clone()
                }
                CastingShape::Collider(collider) => collider.convex_outlines(),
                CastingShape::Box(area) => vec![area.corners().into()],
                CastingShape::Oval(area) => vec![oval_in(area)],
                CastingShape::Picture { path, sheet, frame, area } => {
                    let outline = self.outlines.of(path, sheet, frame);
                    vec![outline.iter().map(|corner| area.min + corner * area.size()).collect()]
                }
            };
            for mut corners in outlines.into_iter().filter(|corners| !corners.is_empty()) {
                for corner in &mut corners {
                    *corner = placement.transform_point2(*corner);
                }
                let piece = Occluder { corners, depth: depth.unwrap_or(thickness), is_lit_through: depth.is_none() };
                pieces.insert(entity, piece);
            }
        }
        NearCasters { layers: &self.layers, pieces }
    }

    fn sync_layers(&mut self, context: &RenderContext<'_>) {
        let (world, content) = (context.world, context.content);
        let mut known = std::mem::take(&mut self.layers);
        for (entity, own) in world.iter::<&Tilemap>() {
            let caster = world.get::<ShadowCaster>(entity);
            if !caster.map_or(own.collides, |caster| caster.enabled) || follows_camera(world, entity) {
                continue;
            }
            let (mut ruled, geometry) =
                known.remove(&entity).map(|layer| (layer.ruled, Some(layer.geometry))).unwrap_or_default();
            let Some(mut layer) = ruled.layer_if(world, content, entity, true) else { continue };
            if !layer.collides {
                layer.to_mut().collides = true;
            }
            let pose = context.pose(entity);
            let mut geometry = geometry
                .filter(|geometry| geometry.matches(&layer, content, pose.scale))
                .unwrap_or_else(|| TileGeometry::new(&layer, content, pose.scale));
            geometry.update_cells(&layer.cells);
            let depth = chosen_depth(world, entity).unwrap_or((own.cell_size * pose.scale.abs()).element_sum() / 2.0);
            let frame = Transform { scale: Vec2::ONE, ..pose };
            self.layers.insert(entity, CastingLayer { ruled, geometry, frame, depth });
        }
    }
}

impl NearCasters<'_> {
    /// What may block the light of the entity `light` in `area`, measured from the middle of that.
    pub fn around(&self, world: &World, light: Entity, area: Rect) -> Vec<Occluder> {
        let mut occluders = Vec::new();
        for layer in self.layers.values() {
            let frame = layer.frame.affine();
            for mut corners in layer.geometry.wall_outlines(area.placed(frame.inverse())) {
                for corner in &mut corners {
                    *corner = frame.transform_point2(*corner);
                }
                occluders.push(Occluder { corners, depth: layer.depth, is_lit_through: false });
            }
        }
        let others = self.pieces.near(area).filter(|(entity, _)| !world.lineage(light).any(|above| above == *entity));
        occluders.extend(others.map(|(_, piece)| piece.clone()));
        for corner in occluders.iter_mut().flat_map(|occluder| &mut occluder.corners) {
            *corner -= area.center();
        }
        occluders
    }
}

impl PieceHash {
    fn insert(&mut self, entity: Entity, piece: Occluder) {
        let (index, bounds) = (self.pieces.len(), Rect::around(piece.corners.iter().copied()));
        match squares_of(bounds) {
            Some(squares) => {
                for square in squares {
                    self.squares.entry(square).or_default().push(index);
                }
            }
            None => self.oversized.push(index),
        }
        self.pieces.push((entity, bounds, piece));
    }

    /// The pieces whose bounds meet `area`, in the order in which they were inserted.
    fn near(&self, area: Rect) -> impl Iterator<Item = (Entity, &Occluder)> {
        let mut indices: Vec<usize> = match squares_of(area) {
            Some(squares) => squares
                .filter_map(|square| self.squares.get(&square))
                .flatten()
                .chain(&self.oversized)
                .copied()
                .collect(),
            None => (0..self.pieces.len()).collect(),
        };
        indices.sort_unstable();
        indices.dedup();
        let near = indices.into_iter().map(|index| &self.pieces[index]);
        near.filter(move |(_, bounds, _)| bounds.overlaps(area)).map(|(entity, _, piece)| (*entity, piece))
    }
}

fn chosen_depth(world: &World, entity: Entity) -> Option<f32> {
    world.get::<ShadowCaster>(entity).map(|caster| caster.depth).filter(|depth| *depth > 0.0)
}

/// The squares of the spatial hash that an area covers, unless they are too many.
fn squares_of(area: Rect) -> Option<impl Iterator<Item = [i32; 2]>> {
    let [first, last] = [area.min, area.max].map(|corner| (corner / SQUARE_SIDE).floor());
    let is_few = (last - first + 1.0).element_product() <= MAX_SQUARES;
    let [first, last] = [first, last].map(|corner| corner.as_ivec2());
    is_few.then(|| (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| [x, y])))
}
