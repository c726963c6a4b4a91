//! Follows the `tilemap` components: their geometry, and their surfaces. A surface is the hidden child that stands for
//! all of a layer's tiles of one kind, and is what a touch, a ray or a character's `ground` names.

use std::collections::BTreeSet;

use rapier2d::prelude::RigidBodyHandle;
use smol_str::format_smolstr;
use weft_data::components::Transform;
use weft_data::draw::Rect;
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name};
use weft_sim::{Context, PART_MARK};

use super::geometry::{Edit, Geometry, Kind, chunk_key};
use super::{Embedding, TileLayer};
use crate::Tilemap;
use crate::physics::Collider;
use crate::physics::space::Space;

/// The layer that an entity is a surface of, or else the entity itself.
pub fn whole_of(world: &World, entity: Entity) -> Entity {
    world.parent(entity).filter(|_| world.is_generated(entity)).unwrap_or(entity)
}

pub(in crate::physics) fn follow_layers(context: &mut Context<'_>) {
    let has_layers = context.resources().get::<Space>().is_some_and(|space| !space.tiles.0.is_empty());
    let entities: Vec<_> = context.world.iter::<&Tilemap>().map(|(entity, _)| entity).collect();
    if entities.is_empty() && !has_layers {
        return;
    }
    context.with_resource(|context, space: &mut Space| {
        let mut before = std::mem::take(&mut space.tiles.0);
        for entity in entities {
            let mut layer = before.remove(&entity).unwrap_or_default();
            space.follow_layer(context, entity, &mut layer);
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

/// A save may bring the solver's state along, but never the geometry or the surfaces' components.
pub(in crate::physics) fn load_layers(context: &mut Context<'_>) {
    if context.resources().get::<Space>().is_none() {
        return follow_layers(context);
    }
    let content = context.content();
    context.with_resource(|context, space: &mut Space| {
        for (&entity, layer) in &mut space.tiles.0 {
            let Some(tilemap) = context.world.get::<Tilemap>(entity).cloned() else { continue };
            layer.geometry = Some(Geometry::new(&tilemap, content, context.world.global_transform(entity).scale));
            layer.place_surfaces(context.world, entity, &tilemap);
            for key in layer.loaded_keys() {
                layer.refresh_chunk(&mut space.solver, key);
            }
        }
    });
}

impl Space {
    fn follow_layer(&mut self, context: &mut Context<'_>, entity: Entity, layer: &mut TileLayer) -> Option<()> {
        let (content, world) = (context.content(), &mut *context.world);
        let (tilemap, scale) = (world.get::<Tilemap>(entity)?, world.global_transform(entity).scale);
        let is_new = match layer.geometry.as_mut().filter(|geometry| geometry.fits(tilemap, content, scale)) {
            Some(geometry) => {
                let edits = geometry.follow_cells(&tilemap.cells);
                self.follow_edits(layer, &edits);
                false
            }
            None => {
                layer.geometry = Some(Geometry::new(tilemap, content, scale));
                layer.reload_all(&mut self.solver);
                true
            }
        };
        let is_intact = |surface: &Entity| {
            let collider = world.get::<Collider>(*surface).filter(|collider| collider.enabled);
            collider.is_some_and(|own| own.friction == tilemap.friction && own.layers == tilemap.collision_layers)
        };
        if is_new || !layer.surfaces.iter().all(is_intact) || !world.tags(entity).eq(&layer.tags) {
            layer.place_surfaces(world, entity, &tilemap.clone());
        }
        if is_new {
            self.displaced.extend(layer.surfaces.iter().map(|surface| surface.index));
        }
        Some(())
    }

    fn follow_edits(&mut self, layer: &mut TileLayer, edits: &[Edit]) {
        for key in BTreeSet::from_iter(edits.iter().map(|edit| chunk_key(edit.cell))) {
            layer.refresh_chunk(&mut self.solver, key);
        }
        for edit in edits {
            if edit.was_open {
                layer.filled.insert(edit.cell.into());
            }
            self.disturb(layer.to_world(edit.area));
        }
    }

    /// Has the bodies around a surface's layer checked against it, since it was made or teleported.
    pub(in crate::physics) fn note_arrival(&mut self, surface: Entity) {
        let Some(layer) = self.tiles.of_surface_mut(surface) else { return };
        layer.has_arrived = true;
        let (area, mut near) = (layer.bounds(), Vec::new());
        self.colliders_in(area, |proxy| near.extend(proxy.owner));
        near.sort_unstable_by_key(|(owner, _)| *owner);
        for owner in near {
            self.disturb_body(owner);
        }
    }

    fn disturb_body(&mut self, (entity, body): (Entity, RigidBodyHandle)) {
        if !self.solver.bodies[body].is_fixed() {
            self.solver.wake_up(body, true);
            self.suspect_embedding(entity, Embedding::Pressed);
        }
    }

    /// Has the colliders in an area look anew at the tiles around them.
    fn disturb(&mut self, area: Rect) {
        let mut near = Vec::new();
        self.colliders_in(area, |proxy| near.push((proxy.entity.index, proxy.owner)));
        near.extend(self.projectiles.near(area).map(|index| (index, None)));
        near.sort_unstable_by_key(|(index, _)| *index);
        for (index, owner) in near {
            self.displaced.push(index);
            if let Some(owner) = owner {
                self.disturb_body(owner);
            }
        }
    }
}

impl TileLayer {
    /// Makes or renews one surface for each kind, and removes any other.
    fn place_surfaces(&mut self, world: &mut World, entity: Entity, tilemap: &Tilemap) {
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

fn surface(world: &mut World, layer: Entity, tilemap: &Tilemap, kind: &Kind, layer_tags: &[Name]) -> Entity {
    let class = match kind {
        Kind { is_sensor: true, .. } => "sensor",
        Kind { is_one_way: true, .. } => "one_way",
        _ => "solid",
    };
    let tags: String = kind.tags.iter().flat_map(|tag| ["+", tag]).collect();
    let id = format_smolstr!("{}{PART_MARK}{class}{tags}", world.id(layer).unwrap_or_default());
    let surface = world.find(&id).unwrap_or_else(|| world.spawn_as(id));
    world.mark_generated(surface);
    world.set_parent(surface, Some(layer));
    world.insert(surface, Transform::default());
    let collider = Collider {
        size: tilemap.cell_size,
        sensor: kind.is_sensor,
        one_way: kind.is_one_way,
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
