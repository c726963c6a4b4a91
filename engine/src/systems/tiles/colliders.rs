//! Gives each layer one child for each straight stretch of its outline. A child's id is made from all that it is,
//! so a change to a layer leaves the other stretches, and what touches them, alone.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};

use glam::{IVec2, Vec2};
use indexmap::IndexSet;
use smol_str::format_smolstr;

use super::outline::{Outline, Stretch};
use super::{Orientation, Tilemap};
use crate::content::Content;
use crate::draw::{Rect, TileCollision, TileDetails, Tileset};
use crate::ecs::World;
use crate::schema::{Cells, Entity, Name};
use crate::sim::{Context, PART_MARK, Program, Transform};
use crate::systems::physics::{Collider, Compound, Shape, is_part};

const THICKNESS: f32 = 2.0;
const MOST_STRETCHES: usize = 200_000;

/// What each layer's children were made from.
#[derive(Clone, Default)]
struct Built(BTreeMap<Entity, Source>);

/// The program and the count of tag changes with which all layers were last compared.
#[derive(Clone, Default)]
struct Compared(Weak<Program>, u64);

#[derive(Clone)]
struct Source {
    layer: Tilemap,
    sets: Vec<Option<Arc<Tileset>>>,
    tags: Vec<Name>,
}

struct Part<'a> {
    position: Vec2,
    collider: Collider,
    tags: &'a [Name],
}

pub(super) fn update(context: &mut Context<'_>) {
    let is_context_new = context.with_resource(|context, compared: &mut Compared| {
        let now = Compared(Arc::downgrade(context.program), context.world.tag_changes);
        let before = std::mem::replace(compared, now);
        !before.0.ptr_eq(&compared.0) || before.1 != compared.1
    });
    let (content, world) = (context.content(), &*context.world);
    let no_layers = Built::default();
    let built = context.resources().get::<Built>().unwrap_or(&no_layers);
    let is_stale = |(entity, layer): &(Entity, &Tilemap)| {
        built
            .0
            .get(entity)
            .is_none_or(|old| old.layer != **layer || is_context_new && !old.has_same_context(content, world, *entity))
    };
    let stale = world.iter::<&Tilemap>().filter(is_stale).map(|(entity, _)| entity);
    let changed: Vec<_> =
        built.0.keys().copied().filter(|&entity| !world.has::<Tilemap>(entity)).chain(stale).collect();
    if !changed.is_empty() {
        context.with_resource(|context, built: &mut Built| {
            changed.into_iter().for_each(|entity| built.follow(context, entity))
        });
    }
}

impl Source {
    fn has_same_context(&self, content: &Content, world: &World, entity: Entity) -> bool {
        let address = |set: Option<&Arc<Tileset>>| set.map(Arc::as_ptr);
        self.layer.loaded_sets(content).into_iter().map(address).eq(self.sets.iter().map(Option::as_ref).map(address))
            && world.tags(entity).eq(&self.tags)
    }

    /// Whether `layer` differs only in its look, or in tiles that block nothing.
    fn collides_like(&self, layer: &Tilemap, content: &Content) -> bool {
        let blocks = |layer: &Tilemap, cell| {
            layer.details(content, cell).is_some_and(|tile| tile.collision != TileCollision::None)
        };
        let Tilemap { color, visible, layer: height, .. } = *layer;
        Tilemap { color, visible, layer: height, cells: layer.cells.clone(), ..self.layer.clone() } == *layer
            && !self
                .layer
                .cells
                .differences(&layer.cells)
                .into_iter()
                .any(|cell| blocks(layer, cell) || blocks(&self.layer, cell))
    }
}

impl Built {
    fn follow(&mut self, context: &mut Context<'_>, entity: Entity) {
        let (content, old) = (context.content(), self.0.remove(&entity));
        let Some(layer) = context.world.get::<Tilemap>(entity).cloned() else {
            return replace_children(context.world, entity, Vec::new());
        };
        if !old.is_some_and(|old| {
            old.has_same_context(content, context.world, entity) && old.collides_like(&layer, content)
        }) {
            let mut parts = parts(&layer, content);
            if parts.len() > MOST_STRETCHES {
                context.report(
                    entity,
                    format!("this layer's outline has more than {MOST_STRETCHES} stretches, so it blocks nothing"),
                );
                parts.clear();
            }
            replace_children(context.world, entity, parts);
        }
        let sets = layer.loaded_sets(content).into_iter().map(Option::<&_>::cloned).collect();
        self.0.insert(entity, Source { sets, tags: context.world.tags(entity).cloned().collect(), layer });
    }
}

fn replace_children(world: &mut World, layer: Entity, parts: Vec<Part<'_>>) {
    let (owner, own_tags): (_, Vec<_>) = (world.id(layer).unwrap_or_default(), world.tags(layer).cloned().collect());
    let id = |part: &Part<'_>| {
        let bytes = postcard::to_stdvec(&(part.position, &part.collider, part.tags, &own_tags)).unwrap_or_default();
        format_smolstr!("{owner}{PART_MARK}{:016x}", xxhash_rust::xxh3::xxh3_64(&bytes))
    };
    let ids: Vec<_> = parts.iter().map(id).collect();
    let wanted: BTreeSet<_> = ids.iter().collect();
    for child in world.children(layer).to_vec() {
        if is_part(world, child) && world.id(child).is_some_and(|id| !wanted.contains(&id)) {
            world.despawn(child);
        }
    }
    world.insert(layer, Compound);
    for (id, part) in ids.into_iter().zip(parts) {
        if world.find(&id).is_none() {
            let child = world.spawn_as(id);
            world.set_parent(child, Some(layer));
            world.insert(child, Transform::at(part.position));
            world.insert(child, part.collider);
            part.tags.iter().chain(&own_tags).for_each(|tag| world.tag(child, tag));
        }
    }
}

fn parts<'a>(layer: &Tilemap, content: &'a Content) -> Vec<Part<'a>> {
    let sets = layer.loaded_sets(content);
    let has_shapes =
        sets.iter().flatten().flat_map(|set| set.details.values()).any(|tile| tile.collision != TileCollision::None);
    let no_cells = Cells::default();
    let mut shapes = Shapes::default();
    for (cell, tile) in if layer.collides && has_shapes { &layer.cells } else { &no_cells }.iter() {
        let set = sets.get(tile.set()).copied().flatten();
        let known = set.and_then(|set| Some((set, set.details.get(&tile.plain())?, set.picture(tile)?.1.size())));
        if let Some((set, details, size)) = known {
            shapes.add(layer, cell, details, size, layer.placement(cell, tile, size, set.layout.offset));
        }
    }
    let plain = Collider {
        friction: layer.friction,
        layers: layer.collision_layers.clone(),
        shape: Shape::Polygon,
        ..Collider::default()
    };
    shapes.into_parts(&plain)
}

/// The shapes of a layer's tiles, each kind of collision merged apart.
#[derive(Default)]
struct Shapes<'a> {
    /// Tags, and for sensors a height. A stretch's kind is a place in here.
    kinds: IndexSet<(&'a [Name], u32)>,
    solid: Outline,
    ledges: Outline,
    /// The top sides of sensors that are upright boxes.
    sensor_rows: Outline,
    other_sensors: Vec<(Vec<Vec2>, usize)>,
}

impl<'a> Shapes<'a> {
    fn add(&mut self, layer: &Tilemap, cell: IVec2, tile: &'a TileDetails, size: Vec2, placement: glam::Affine2) {
        let placed =
            |points: &[Vec2]| points.iter().map(|point| placement.transform_point2(*point)).collect::<Vec<_>>();
        let is_boxed = layer.orientation == Orientation::Orthogonal;
        let whole =
            if is_boxed { placed(&Rect { min: Vec2::ZERO, max: size }.corners()) } else { layer.cell_outline(cell) };
        let area = Rect::around(whole.iter().copied());
        let height = if tile.collision == TileCollision::Sensor { area.size().y.to_bits() } else { 0 };
        let (kind, _) = self.kinds.insert_full((&tile.tags, height));
        match tile.collision {
            TileCollision::None => {}
            TileCollision::Solid => self.solid.add_polygon(&whole, kind),
            TileCollision::OneWay => self.ledges.add_side(area.min, area.corners()[1], kind),
            TileCollision::Sensor if is_boxed => self.sensor_rows.add_side(area.min, area.corners()[1], kind),
            TileCollision::Sensor => self.other_sensors.push((whole, kind)),
            TileCollision::Slope | TileCollision::Polygon => {
                tile.shapes(size).iter().for_each(|points| self.solid.add_polygon(&placed(points), kind))
            }
        }
    }

    fn into_parts(self, plain: &Collider) -> Vec<Part<'a>> {
        let part = |position, kind: usize, collider| Part { position, collider, tags: self.kinds[kind].0 };
        let mut parts = Vec::new();
        for (outline, one_way) in [(self.solid, false), (self.ledges, true)] {
            parts.extend(outline.into_stretches().into_iter().map(|Stretch { from, to, kind }| {
                part(from.midpoint(to), kind, Collider { points: slab(to - from), one_way, ..plain.clone() })
            }));
        }
        parts.extend(self.sensor_rows.into_stretches().into_iter().map(|Stretch { from, to, kind }| {
            let size = Vec2::new(to.x - from.x, f32::from_bits(self.kinds[kind].1));
            part(from + size / 2.0, kind, Collider { shape: Shape::Box, size, sensor: true, ..plain.clone() })
        }));
        let sensor = |(points, kind)| part(Vec2::ZERO, kind, Collider { points, sensor: true, ..plain.clone() });
        parts.extend(self.other_sensors.into_iter().map(sensor));
        parts
    }
}

/// A thin shape behind a stretch. Its ends are bevelled, so that it does not stick out at a sharp corner.
fn slab(way: Vec2) -> Vec<Vec2> {
    let step = way.normalize() * THICKNESS.min(way.length() / 5.0);
    let inner = way / 2.0 - step * 2.0;
    vec![-way / 2.0, way / 2.0, inner + step.perp(), step.perp() - inner]
}
