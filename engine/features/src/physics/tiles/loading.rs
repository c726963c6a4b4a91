//! Copies a layer's chunks into the solver, and removes them when they are stale or unused.

use std::collections::{BTreeMap, BTreeSet};

use rapier2d::prelude::{ActiveHooks, ColliderHandle, Pose};
use serde::{Deserialize, Serialize};
use weft_data::ecs::SparseSet;

use super::TileLayer;
use super::geometry::{ChunkKey, CollisionChunk};
use crate::physics::shape::sides;
use crate::physics::state::{ColliderProxy, Solver, user_data};

/// No chunk is evicted while a layer has at most this many loaded.
const MIN_LOADED_CHUNKS: usize = 32;

/// The chunks of one layer that are in the solver.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct LoadedChunks {
    pub chunks: BTreeMap<ChunkKey, LoadedChunk>,
    /// Chunks to load again in the next step, so that bodies that sleep on them do not fall.
    pub pending: BTreeSet<ChunkKey>,
    /// All chunks are loaded, since the layer is part of a moving body and gives that body its mass.
    pub is_fully_loaded: bool,
    /// How many chunks were left after the last eviction.
    in_use: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct LoadedChunk {
    checksum: u64,
    colliders: Vec<ColliderHandle>,
}

impl CollisionChunk {
    fn checksum(&self) -> u64 {
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        for piece in &self.pieces {
            hasher.update(&(piece.kind as u64).to_le_bytes());
            for point in sides(&*piece.shape).map(|([corner, _], _)| corner).chain([piece.bounds.center()]) {
                hasher.update(point.to_array().map(f32::to_le_bytes).as_flattened());
            }
        }
        hasher.digest()
    }
}

impl TileLayer {
    /// Queues a chunk for reloading if the solver's copy is out of date.
    pub fn refresh_chunk(&mut self, solver: &mut Solver, key: ChunkKey) {
        let is_current = |loaded: &LoadedChunk| {
            self.geometry.as_ref().and_then(|geometry| geometry.chunk(key)).map(CollisionChunk::checksum)
                == Some(loaded.checksum)
        };
        if self.loaded.chunks.get(&key).map_or(self.loaded.is_fully_loaded, |loaded| !is_current(loaded)) {
            self.unload(solver, key);
            self.loaded.pending.insert(key);
        }
    }

    pub fn loaded_keys(&self) -> Vec<ChunkKey> {
        self.loaded.chunks.keys().copied().collect()
    }

    pub fn reload_all(&mut self, solver: &mut Solver) {
        for key in self.loaded_keys() {
            self.unload(solver, key);
            self.loaded.pending.insert(key);
        }
        self.loaded.is_fully_loaded = false;
    }

    fn unload(&mut self, solver: &mut Solver, key: ChunkKey) {
        for handle in self.loaded.chunks.remove(&key).into_iter().flat_map(|chunk| chunk.colliders) {
            solver.remove_collider(handle);
        }
    }

    /// Adds a chunk to the solver. Each piece is a copy of its surface's collider, with its own shape and position.
    pub fn load(&mut self, solver: &mut Solver, proxies: &SparseSet<ColliderProxy>, key: ChunkKey) {
        let Some(chunk) = self.geometry.as_ref().and_then(|geometry| geometry.chunk(key)) else { return };
        let mut colliders = Vec::new();
        for piece in &chunk.pieces {
            let Some(proxy) = self.part(proxies, piece).map(|part| part.proxy).filter(|proxy| !proxy.collider.sensor)
            else {
                continue;
            };
            let surface = &solver.colliders[proxy.handle];
            let center = piece.bounds.center();
            let parent = surface.parent();
            let frame = *surface.position_wrt_parent().unwrap_or(surface.position());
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

    /// Unloads the chunks that no dynamic body is near, each time that the number of loaded chunks has doubled.
    pub fn evict(&mut self, solver: &mut Solver) {
        if self.loaded.is_fully_loaded || self.loaded.chunks.len() <= MIN_LOADED_CHUNKS.max(2 * self.loaded.in_use) {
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
}
