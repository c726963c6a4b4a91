//! Syncs the geometry and the surfaces of each `tilemap`. A surface is the hidden child that stands for all of a
//! layer's tiles of one kind. Touches, ray hits and a character's `ground` name the surface.

use std::borrow::Cow;
use std::collections::BTreeSet;

use rapier2d::prelude::RigidBodyHandle;
use smol_str::format_smolstr;
use weft_data::components::Transform;
use weft_data::draw::Rect;
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name};
use weft_sim::{Context, GENERATED_ID_MARKER};

use crate::physics::components::Collider;
use crate::physics::space::{Embedding, Space};
use crate::physics::tiles::{CellEdit, SurfaceKind, TileGeometry, TileLayer, chunk_key};
use crate::tiles::Tilemap;

/// For a surface of a tile layer, that layer; for any other entity, the entity itself.
pub fn layer_or_self(world: &World, entity: Entity) -> Entity {
    match world.parent(entity) {
        Some(layer) if world.is_generated(entity) => layer,
        _ => entity,
    }
}

pub(crate) fn sync_tilemaps(context: &mut Context<'_>) {
    let has_layers = context.resources().get::<Space>().is_some_and(|space| !space.tiles.0.is_empty());
    // Syncing spawns and despawns surfaces, so the layers are listed first.
    let entities: Vec<_> = context.world.iter::<&Tilemap>().map(|(entity, _)| entity).collect();
    if entities.is_empty() && !has_layers {
        return;
    }
    context.with_resource(|context, space: &mut Space| {
        let mut before = std::mem::take(&mut space.tiles.0);
        for entity in entities {
            let mut layer = before.remove(&entity).unwrap_or_default();
            space.sync_tilemap(context, entity, &mut layer);
            space.tiles.0.insert(entity, layer);
        }
        for mut gone in before.into_values() {
            gone.reload_all(&mut space.solver);
            for surface in gone.surfaces {
                context.world.despawn(surface);
            }
        }
    });
}

/// Rebuilds layers after a load. A save may hold the solver's state, but never the geometry or the surfaces'
/// components.
pub(crate) fn restore_tilemaps(context: &mut Context<'_>) {
    if context.resources().get::<Space>().is_none() {
        return sync_tilemaps(context);
    }
    let content = context.content();
    context.with_resource(|context, space: &mut Space| {
        for (&entity, layer) in &mut space.tiles.0 {
            let Some(tilemap) = layer.ruled.layer(context.world, content, entity).map(Cow::into_owned) else {
                continue;
            };
            layer.geometry = Some(TileGeometry::new(&tilemap, content, context.world.global_transform(entity).scale));
            layer.update_surfaces(context.world, entity, &tilemap);
            for key in layer.loaded_keys() {
                layer.refresh_chunk(&mut space.solver, key);
            }
        }
    });
}

impl Space {
    fn sync_tilemap(&mut self, context: &mut Context<'_>, entity: Entity, layer: &mut TileLayer) {
        let content = context.content();
        let world = &mut *context.world;
        let Some(colliding) = layer.ruled.layer(world, content, entity) else { return };
        let tilemap = &*colliding;
        let scale = world.global_transform(entity).scale;
        let is_new = match layer.geometry.as_mut().filter(|geometry| geometry.matches(tilemap, content, scale)) {
            Some(geometry) => {
                let edits = geometry.update_cells(&tilemap.cells);
                self.apply_cell_edits(layer, &edits);
                false
            }
            None => {
                layer.geometry = Some(TileGeometry::new(tilemap, content, scale));
                layer.reload_all(&mut self.solver);
                true
            }
        };
        let is_intact = |surface: &Entity| {
            let collider = world.get::<Collider>(*surface).filter(|collider| collider.enabled);
            collider.is_some_and(|own| {
                own.friction == tilemap.friction
                    && own.surface_speed == tilemap.surface_speed
                    && own.layers == tilemap.collision_layers
            })
        };
        if is_new || !layer.surfaces.iter().all(is_intact) || !world.tags(entity).eq(&layer.tags) {
            let tilemap = colliding.into_owned();
            layer.update_surfaces(world, entity, &tilemap);
        }
        if is_new {
            self.displaced.extend(layer.surfaces.iter().map(|surface| surface.index));
        }
    }

    fn apply_cell_edits(&mut self, layer: &mut TileLayer, edits: &[CellEdit]) {
        for key in BTreeSet::from_iter(edits.iter().map(|edit| chunk_key(edit.cell))) {
            layer.refresh_chunk(&mut self.solver, key);
        }
        for edit in edits {
            if edit.was_open {
                layer.filled.insert(edit.cell.into());
            }
            self.recheck_area(layer.to_world(edit.area));
        }
    }

    /// Has the bodies around a surface's layer checked for being inside it, after the layer was created or teleported.
    pub(super) fn mark_layer_arrived(&mut self, surface: Entity) {
        let Some(layer) = self.tiles.of_surface_mut(surface) else { return };
        layer.is_newly_placed = true;
        let area = layer.bounds();
        let mut near = Vec::new();
        self.colliders_in(area, |proxy| near.extend(proxy.owner));
        near.sort_unstable_by_key(|(owner, _)| *owner);
        for owner in near {
            self.recheck_body(owner);
        }
    }

    fn recheck_body(&mut self, (entity, body): (Entity, RigidBodyHandle)) {
        if !self.solver.bodies[body].is_fixed() {
            self.solver.wake_up(body, true);
            self.mark_embedded(entity, Embedding::Pressed);
        }
    }

    /// Has the colliders in an area recheck the tiles around them.
    fn recheck_area(&mut self, area: Rect) {
        let mut near = Vec::new();
        self.colliders_in(area, |proxy| near.push((proxy.entity.index, proxy.owner)));
        near.extend(self.projectiles.near(area).map(|index| (index, None)));
        near.sort_unstable_by_key(|(index, _)| *index);
        for (index, owner) in near {
            self.displaced.push(index);
            if let Some(owner) = owner {
                self.recheck_body(owner);
            }
        }
    }
}

impl TileLayer {
    /// Spawns or updates one surface for each kind, and despawns any other surface.
    fn update_surfaces(&mut self, world: &mut World, entity: Entity, tilemap: &Tilemap) {
        self.tags = world.tags(entity).cloned().collect();
        let kinds = self.geometry.iter().flat_map(|geometry| geometry.kinds.iter());
        self.surfaces = kinds.map(|kind| surface(world, entity, tilemap, kind, &self.tags)).collect();
        for child in world.children(entity).to_vec() {
            if world.is_generated(child) && !self.surfaces.contains(&child) {
                world.despawn(child);
            }
        }
    }
}

fn surface(world: &mut World, layer: Entity, tilemap: &Tilemap, kind: &SurfaceKind, layer_tags: &[Name]) -> Entity {
    let class = match kind {
        SurfaceKind { is_ladder: true, .. } => "ladder",
        SurfaceKind { is_sensor: true, .. } => "sensor",
        SurfaceKind { is_one_way: true, .. } => "one_way",
        _ => "solid",
    };
    let tags: String = kind.tags.iter().flat_map(|tag| ["+", tag]).collect();
    let id = format_smolstr!("{}{GENERATED_ID_MARKER}{class}{tags}", world.id(layer).unwrap_or_default());
    let surface = world.find(&id).unwrap_or_else(|| world.spawn_as(id));
    world.mark_generated(surface);
    world.set_parent(surface, Some(layer));
    world.insert(surface, Transform::default());
    let collider = Collider {
        size: tilemap.cell_size,
        sensor: kind.is_sensor,
        one_way: kind.is_one_way,
        climbable: kind.is_ladder,
        surface_speed: tilemap.surface_speed,
        friction: tilemap.friction,
        layers: tilemap.collision_layers.clone(),
        ..Collider::default()
    };
    world.insert(surface, collider);
    for tag in Vec::from_iter(world.tags(surface).cloned()) {
        world.untag(surface, &tag);
    }
    for tag in kind.tags.iter().chain(layer_tags) {
        world.tag(surface, tag);
    }
    surface
}
