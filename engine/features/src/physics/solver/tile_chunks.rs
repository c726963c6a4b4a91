//! Gives the solver the chunks of tiles that dynamic bodies are near, so that a step's cost does not grow with a layer.

use std::collections::BTreeSet;

use glam::Vec2;
use weft_data::ecs::BitSet;

use crate::physics::shape::PosedShape;
use crate::physics::space::Space;
use crate::physics::state::{ColliderProxy, SteppedBody};
use crate::physics::tiles::{ChunkKey, TileLayer};

/// More than the distance at which the solver predicts a contact.
const MARGIN: f32 = 1.0;

impl Space {
    /// Loads the chunks that the coming step needs. `bodies` are all that the step may move, and `isolated` are the
    /// characters that need no contacts with scenery.
    pub(crate) fn load_tiles(&mut self, bodies: &[SteppedBody], isolated: &BitSet) {
        let mut layers = std::mem::take(&mut self.tiles.0);
        for layer in layers.values_mut().filter(|layer| !layer.surfaces.is_empty()) {
            let is_on_moving_body = |surface: &ColliderProxy| {
                let parent = self.solver.colliders[surface.handle].parent();
                surface.owner.is_some_and(|(_, owner)| Some(owner) == parent && !self.solver.bodies[owner].is_fixed())
            };
            let is_fully_loaded =
                layer.surfaces.iter().filter_map(|&surface| self.proxy_of(surface)).any(is_on_moving_body);
            if is_fully_loaded && !layer.loaded.is_fully_loaded {
                layer.loaded.pending.extend(layer.geometry.iter().flat_map(|geometry| geometry.keys()));
            }
            layer.loaded.is_fully_loaded = is_fully_loaded;
            layer.evict(&mut self.solver);
            for key in self.missing_chunks(layer, bodies, isolated) {
                if !layer.loaded.chunks.contains_key(&key) {
                    layer.load(&mut self.solver, &self.colliders, key);
                }
            }
            layer.loaded.pending.clear();
        }
        self.tiles.0 = layers;
    }

    /// The chunks that the coming step needs and the solver lacks.
    fn missing_chunks(&self, layer: &TileLayer, bodies: &[SteppedBody], isolated: &BitSet) -> BTreeSet<ChunkKey> {
        let mut wanted = layer.loaded.pending.clone();
        if layer.loaded.is_fully_loaded {
            return wanted;
        }
        let surface = layer.surfaces.iter().find_map(|&surface| self.proxy_of(surface));
        let Some((geometry, surface)) = layer.geometry.as_ref().zip(surface) else {
            return wanted;
        };
        let is_still = self.is_still(surface);
        for body in bodies.iter().filter(|body| body.entity.is_some_and(|entity| !isolated.contains(entity.index))) {
            let rigid = &self.solver.bodies[body.handle];
            if !rigid.is_dynamic() || rigid.is_sleeping() && is_still {
                continue;
            }
            let colliders = rigid.colliders().iter().map(|&handle| &self.solver.colliders[handle]);
            for collider in colliders.filter(|collider| collider.is_enabled() && !collider.is_sensor()) {
                let area = layer.to_layer(PosedShape::of(collider).bounds().grown(Vec2::splat(MARGIN)));
                geometry.chunks_in(area, |key, _| {
                    if !layer.loaded.chunks.contains_key(&key) {
                        wanted.insert(key);
                    }
                });
            }
        }
        wanted
    }
}
