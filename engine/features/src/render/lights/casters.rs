//! What blocks light: solid tiles and colliders. They are read from the components, so that shadows show in a game that
//! has never ticked.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::draw::{Rect, SpriteSheet};
use weft_data::ecs::World;
use weft_data::schema::{Entity, NameMap};
use weft_derive::Component;
use weft_sim::RenderContext;

use super::shadow_map::Occluder;
use crate::physics::{Collider, RuledCollision, TileGeometry};
use crate::render::paged_bounds::{PagedBounds, StampOf, follows_camera, stamp};
use crate::tiles::Tilemap;
use crate::visual::Sprite;

/// Says whether the entity blocks light, and leaves its physics alone. Without this, solid colliders and tiles do.
#[derive(Component, Clone)]
#[component(group = "Effects", requires(Transform), sync = All)]
pub(super) struct ShadowCaster {
    /// When on, its solid tiles, its collider or else its sprite's box casts shadows. When off, light passes through.
    #[field(default = true)]
    enabled: bool,
    /// A box of this size casts the shadow instead. At 0 there is no such box.
    #[field(min = 0.0, max = 1e6, unit = "px", hint = Size)]
    size: Vec2,
    /// How far that box is shifted from the entity's centre.
    #[field(min = -1e6, max = 1e6, unit = "px", hint = Offset, advanced)]
    offset: Vec2,
    /// How far light gets into it. At 0 that is one tile of a layer, and all of any other shape.
    #[field(min = 0.0, max = 8192.0, unit = "px")]
    depth: f32,
}

/// A cache: an empty one finds the same casters.
#[derive(Clone, Default)]
pub(super) struct Casters {
    layers: BTreeMap<Entity, CastingLayer>,
    /// The colliders of entities with no `shadow_caster`.
    colliders: PagedBounds,
    chosen: PagedBounds,
    /// What the sizes of sprites in `chosen` were read from.
    sheets: Arc<NameMap<SpriteSheet>>,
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
    shapes: Vec<(Entity, Rect, Vec<Occluder>)>,
}

/// What an entity casts its shadow with, in its own frame.
enum CastingShape<'a> {
    Collider(&'a Collider),
    Box(Rect),
}

impl Casters {
    pub fn near(&mut self, context: &RenderContext<'_>, area: Rect) -> NearCasters<'_> {
        let world = context.world;
        self.sync_layers(context);
        if !Arc::ptr_eq(&self.sheets, context.content.sheets()) {
            (self.sheets, self.chosen) = (context.content.sheets().clone(), PagedBounds::default());
        }
        let bounds_of = |entity| Some(shape_of(context, entity)?.bounds().placed(context.pose(entity).affine()));
        let mut near = self.colliders.near(context, area, &[stamp::<ShadowCaster>], |entity, _: &Collider| {
            if world.has::<ShadowCaster>(entity) { None } else { bounds_of(entity) }
        });
        let also_read: [StampOf; 3] = [stamp::<Collider>, stamp::<Sprite>, stamp::<Tilemap>];
        near.extend(self.chosen.near(context, area, &also_read, |entity, _: &ShadowCaster| bounds_of(entity)));
        let shapes = near.into_iter().map(|(entity, bounds)| (entity, bounds, occluders_of(context, entity)));
        NearCasters { layers: &self.layers, shapes: shapes.collect() }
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
                Cow::to_mut(&mut layer).collides = true;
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
        for (entity, bounds, pieces) in &self.shapes {
            if bounds.overlaps(area) && !world.lineage(light).any(|above| above == *entity) {
                occluders.extend_from_slice(pieces);
            }
        }
        for corner in occluders.iter_mut().flat_map(|occluder| &mut occluder.corners) {
            *corner -= area.center();
        }
        occluders
    }
}

fn chosen_depth(world: &World, entity: Entity) -> Option<f32> {
    world.get::<ShadowCaster>(entity).map(|caster| caster.depth).filter(|depth| *depth > 0.0)
}

fn shape_of<'a>(context: &RenderContext<'a>, entity: Entity) -> Option<CastingShape<'a>> {
    let world = context.world;
    let shape = match (world.get::<ShadowCaster>(entity), world.get::<Collider>(entity)) {
        (None, collider) => CastingShape::Collider(collider.filter(|own| own.enabled && !own.sensor && !own.one_way)?),
        (Some(caster), _) if !caster.enabled => return None,
        (Some(caster), _) if caster.size.min_element() > 0.0 => {
            CastingShape::Box(Rect::centered(caster.offset, caster.size))
        }
        (Some(_), Some(collider)) => CastingShape::Collider(collider.enabled.then_some(collider)?),
        (Some(_), None) if world.has::<Tilemap>(entity) => return None,
        (Some(_), None) => CastingShape::Box(world.get::<Sprite>(entity)?.area(world, context.content, entity)),
    };
    (!world.is_generated(entity) && !follows_camera(world, entity)).then_some(shape)
}

/// The convex pieces of an entity's shape, in the world.
fn occluders_of(context: &RenderContext<'_>, entity: Entity) -> Vec<Occluder> {
    let Some(shape) = shape_of(context, entity) else { return Vec::new() };
    let pose = context.pose(entity);
    let (placement, thickness) = (pose.affine(), (shape.bounds().size() * pose.scale.abs()).min_element());
    let depth = chosen_depth(context.world, entity);
    let outlines = match shape {
        CastingShape::Collider(collider) => collider.convex_outlines(),
        CastingShape::Box(area) => vec![area.corners().into()],
    };
    let occluder = |outline: Vec<Vec2>| Occluder {
        corners: outline.into_iter().map(|corner| placement.transform_point2(corner)).collect(),
        depth: depth.unwrap_or(thickness),
        is_lit_through: depth.is_none(),
    };
    outlines.into_iter().map(occluder).collect()
}

impl CastingShape<'_> {
    fn bounds(&self) -> Rect {
        match self {
            Self::Collider(own) => own.rounded_box().map_or_else(|| Rect::around(own.outline()), |(area, _)| area),
            Self::Box(area) => *area,
        }
    }
}
