//! Puts the chunks that dynamic bodies are near into the solver, so that its cost does not grow with a layer.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use rapier2d::prelude::{ActiveHooks, ColliderHandle, Pose};
use serde::{Deserialize, Serialize};
use weft_data::ecs::{BitSet, SparseSet};
use weft_data::schema::Entity;

use super::TileLayer;
use super::geometry::{Chunk, ChunkKey};
use crate::physics::index::user_data;
use crate::physics::shape::{self, Placed};
use crate::physics::solver::{Solver, Stepped};
use crate::physics::space::{ColliderProxy, Space};

/// More than the distance at which the solver foresees a contact.
const MARGIN: f32 = 1.0;
/// So many chunks stay loaded before any is let go.
const FEWEST_KEPT: usize = 32;

/// What the solver holds of one layer.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Loaded {
    chunks: BTreeMap<ChunkKey, LoadedChunk>,
    /// Chunks that were taken out to be put back in the next step, so that what sleeps on them does not fall.
    pending: BTreeSet<ChunkKey>,
    /// All chunks are in, since the layer is part of a moving body and gives it its mass.
    is_whole: bool,
    /// How many chunks were in use when that was last looked into.
    in_use: usize,
}

#[derive(Clone, Serialize, Deserialize)]
struct LoadedChunk {
    checksum: u64,
    colliders: Vec<ColliderHandle>,
}

impl Chunk {
    fn checksum(&self) -> u64 {
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        for piece in &self.pieces {
            hasher.update(&(piece.kind as u64).to_le_bytes());
            for point in shape::sides(&*piece.shape).map(|([corner, _], _)| corner).chain([piece.bounds.center()]) {
                hasher.update(point.to_array().map(f32::to_le_bytes).as_flattened());
            }
        }
        hasher.digest()
    }
}

impl TileLayer {
    /// Has a chunk loaded anew if the solver's copy of it is out of date.
    pub(super) fn refresh_chunk(&mut self, solver: &mut Solver, key: ChunkKey) {
        let is_current = |loaded: &LoadedChunk| {
            self.geometry.as_ref().and_then(|geometry| geometry.chunk(key)).map(Chunk::checksum)
                == Some(loaded.checksum)
        };
        if self.loaded.chunks.get(&key).map_or(self.loaded.is_whole, |loaded| !is_current(loaded)) {
            self.unload(solver, key);
            self.loaded.pending.insert(key);
        }
    }

    pub(super) fn loaded_keys(&self) -> Vec<ChunkKey> {
        self.loaded.chunks.keys().copied().collect()
    }

    pub(super) fn reload_all(&mut self, solver: &mut Solver) {
        for key in self.loaded_keys() {
            self.unload(solver, key);
            self.loaded.pending.insert(key);
        }
        self.loaded.is_whole = false;
    }

    fn unload(&mut self, solver: &mut Solver, key: ChunkKey) {
        for handle in self.loaded.chunks.remove(&key).into_iter().flat_map(|chunk| chunk.colliders) {
            solver.remove_collider(handle);
        }
    }

    /// Each piece is a copy of its surface's collider, with a shape and a place of its own.
    fn load(&mut self, solver: &mut Solver, proxies: &SparseSet<ColliderProxy>, key: ChunkKey) {
        let Some(chunk) = self.geometry.as_ref().and_then(|geometry| geometry.chunk(key)) else { return };
        let mut colliders = Vec::new();
        for piece in &chunk.pieces {
            let Some(proxy) = self.part(proxies, piece).map(|part| part.proxy).filter(|proxy| !proxy.collider.sensor)
            else {
                continue;
            };
            let (surface, center) = (&solver.colliders[proxy.handle], piece.bounds.center());
            let (parent, frame) = (surface.parent(), *surface.position_wrt_parent().unwrap_or(surface.position()));
            let builder = proxy
                .builder(piece.shape.clone())
                .position(frame * Pose::new(center, 0.0))
                .density(surface.density())
                .user_data(user_data(proxy.entity.index, Some(center)))
                .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS | ActiveHooks::MODIFY_SOLVER_CONTACTS);
            colliders.push(solver.insert_collider(builder, parent));
        }
        self.loaded.chunks.insert(key, LoadedChunk { checksum: chunk.checksum(), colliders });
    }

    /// Lets go of the chunks that no dynamic body is near, whenever their number has doubled.
    fn evict(&mut self, solver: &mut Solver) {
        if self.loaded.is_whole || self.loaded.chunks.len() <= FEWEST_KEPT.max(2 * self.loaded.in_use) {
            return;
        }
        for key in self.loaded_keys() {
            let is_dynamic = |handle: ColliderHandle| {
                let parent = solver.colliders.get(handle).and_then(|collider| collider.parent());
                parent.is_some_and(|body| solver.bodies[body].is_dynamic())
            };
            let mut pairs =
                self.loaded.chunks[&key].colliders.iter().flat_map(|&handle| solver.contact_pairs_with(handle));
            let is_used = pairs.any(|pair| is_dynamic(pair.collider1) || is_dynamic(pair.collider2));
            drop(pairs);
            if !is_used {
                self.unload(solver, key);
            }
        }
        self.loaded.in_use = self.loaded.chunks.len();
    }

    /// The chunks that the coming step needs and the solver lacks.
    fn missing_chunks(&self, space: &Space, bodies: &[Stepped], isolated: &BitSet) -> BTreeSet<ChunkKey> {
        let mut wanted = self.loaded.pending.clone();
        let surface = self.surfaces.iter().find_map(|&surface| space.proxy_of(surface));
        let Some((geometry, surface)) = self.geometry.as_ref().zip(surface).filter(|_| !self.loaded.is_whole) else {
            return wanted;
        };
        let is_still = space.is_still(surface);
        for body in bodies.iter().filter(|body| body.entity.is_some_and(|entity| !isolated.contains(entity.index))) {
            let rigid = &space.solver.bodies[body.handle];
            if !rigid.is_dynamic() || rigid.is_sleeping() && is_still {
                continue;
            }
            let colliders = rigid.colliders().iter().map(|&handle| &space.solver.colliders[handle]);
            for collider in colliders.filter(|collider| collider.is_enabled() && !collider.is_sensor()) {
                let area = self.to_layer(Placed::of(collider).bounds().grown(Vec2::splat(MARGIN)));
                geometry.chunks_in(area, |key, _| {
                    if !self.loaded.chunks.contains_key(&key) {
                        wanted.insert(key);
                    }
                });
            }
        }
        wanted
    }
}

impl Space {
    /// `bodies` are those that the step may move, and `isolated` those of them that need no contacts with scenery.
    pub(in crate::physics) fn load_tiles(&mut self, bodies: &[Stepped], isolated: &BitSet) {
        let mut layers = std::mem::take(&mut self.tiles.0);
        for layer in layers.values_mut().filter(|layer| !layer.surfaces.is_empty()) {
            let is_on_moving_body = |surface: &ColliderProxy| {
                let parent = self.solver.colliders[surface.handle].parent();
                surface.owner.is_some_and(|(_, owner)| Some(owner) == parent && !self.solver.bodies[owner].is_fixed())
            };
            let is_whole = layer.surfaces.iter().filter_map(|&surface| self.proxy_of(surface)).any(is_on_moving_body);
            if is_whole && !layer.loaded.is_whole {
                layer.loaded.pending.extend(layer.geometry.iter().flat_map(|geometry| geometry.keys()));
            }
            layer.loaded.is_whole = is_whole;
            layer.evict(&mut self.solver);
            for key in layer.missing_chunks(self, bodies, isolated) {
                if !layer.loaded.chunks.contains_key(&key) {
                    layer.load(&mut self.solver, &self.colliders, key);
                }
            }
            layer.loaded.pending.clear();
        }
        self.tiles.0 = layers;
    }

    /// Call this when a surface's collider has changed in a way that its pieces do not follow by themselves.
    pub(in crate::physics) fn reload_surface(&mut self, surface: Entity) {
        if let Some(layer) = self.tiles.of_surface_mut(surface) {
            layer.reload_all(&mut self.solver);
        }
    }
}
