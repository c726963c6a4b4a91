//! The `resume` part of a save: entity handles and cached resources, with which a game continues bit for bit. It is
//! read only if engine and content are unchanged, and written only if it is small compared with what play has changed.

use std::io::{Read, Write};
use std::sync::Arc;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use weft_data::ecs::SlotLayout;
use weft_data::schema::Entity;

use crate::entities::captured::{CapturedEntity, apply_captured};
use crate::game::state::Game;
use crate::plugins::types::Program;
use crate::save::format::document::SavedGame;
use crate::worlds::scene::Scene;

/// State that would have to shrink by more than this factor is not even compressed.
const MAX_COMPRESSION_RATIO: usize = 12;

#[derive(Serialize, Deserialize)]
pub(crate) struct ResumedScene {
    layout: SlotLayout,
    newcomers: Vec<Entity>,
    /// Indexed like the registry's systems.
    cached_resources: Vec<Option<Vec<u8>>>,
}

/// The size limit of the part. It lets a few changed entities bring a small level's solver along, but never a large
/// one's.
fn budget_bytes(saved: &SavedGame) -> usize {
    let changed: usize =
        saved.stack.iter().map(|scene| serde_json::to_vec(&scene.entities).map_or(0, |json| json.len())).sum();
    2_000 + (32 * changed).min(48_000 + 2 * changed)
}

/// Null if the part would exceed its budget.
pub(crate) fn write_resume(game: &Game, saved: &SavedGame) -> Json {
    let budget_bytes = budget_bytes(saved);
    let compress = || {
        let scenes =
            game.scenes().map(|scene| ResumedScene::new(scene, &game.program, budget_bytes * MAX_COMPRESSION_RATIO));
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(2));
        encoder.write_all(&postcard::to_stdvec(&scenes.collect::<Option<Vec<_>>>()?).ok()?).ok()?;
        encoder.finish().ok()
    };
    match compress().map(|state| BASE64_STANDARD.encode(state)).filter(|state| state.len() <= budget_bytes) {
        Some(state) => json!({ "fits": checksum(&game.program, saved, &state), "state": state }),
        None => Json::Null,
    }
}

/// One entry for each scene, or none if the part is missing or does not match.
pub(crate) fn read_resume(saved: &SavedGame, program: &Program) -> Vec<ResumedScene> {
    let decompress = || {
        let state = saved.resume["state"].as_str()?;
        if saved.resume["fits"] != checksum(program, saved, state) {
            return None;
        }
        let packed = BASE64_STANDARD.decode(state).ok()?;
        let mut bytes = Vec::new();
        DeflateDecoder::new(&packed[..]).read_to_end(&mut bytes).ok()?;
        postcard::from_bytes(&bytes).ok()
    };
    decompress().unwrap_or_default()
}

/// Ties the state to this engine, this content and the readable part of the save, which someone may have edited.
fn checksum(program: &Program, saved: &SavedGame, state: &str) -> String {
    let readable = serde_json::to_vec(&saved.stack).unwrap_or_default();
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    let systems = program.plugins.registry.systems.iter().map(|system| system.schema.name.as_bytes());
    let parts = [env!("CARGO_PKG_VERSION").as_bytes(), program.fingerprint().as_bytes(), &readable, state.as_bytes()];
    for part in parts.into_iter().chain(systems) {
        hasher.update(part);
    }
    format!("{:016x}", hasher.digest())
}

impl ResumedScene {
    /// `None` if it would take more than about `max_bytes`.
    fn new(scene: &Scene, program: &Program, max_bytes: usize) -> Option<Self> {
        /// The least that an entity's handle and id take.
        const MIN_BYTES_PER_ENTITY: usize = 16;
        let world = &scene.world;
        let room = max_bytes.checked_sub(world.entity_count() * MIN_BYTES_PER_ENTITY)?;
        let mut cached_resources = Vec::new();
        for system in &program.plugins.registry.systems {
            cached_resources
                .push(system.resume_cache.map_or(Ok(None), |cache| (cache.store)(&scene.state.resources, room)).ok()?);
        }
        Some(Self { layout: world.layout(), newcomers: scene.state.newcomers.clone(), cached_resources })
    }

    pub fn restore<'a>(
        self,
        scene: &mut Scene,
        entities: impl Iterator<Item = &'a CapturedEntity>,
        program: &Arc<Program>,
    ) {
        scene.world.restore_layout(&self.layout);
        for entity in entities {
            apply_captured(&mut scene.world, entity);
        }
        scene.state.newcomers = self.newcomers;
        for (system, bytes) in program.plugins.registry.systems.iter().zip(&self.cached_resources) {
            if let Some((cache, bytes)) = system.resume_cache.zip(bytes.as_ref()) {
                (cache.restore)(&mut scene.state.resources, bytes);
            }
        }
    }
}
