//! The opaque part of a save: entity handles and the solver's state, with which a game goes on exactly. It is used
//! only where engine and content are the same, and written only where it is small beside what play has changed.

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

use super::document::SavedGame;
use crate::scene::Scene;
use crate::spawn::{Captured, fill_existing};
use crate::{Game, Program};

/// A state is not even compressed if that would have to shrink it more than this.
const MAX_RATIO: usize = 12;

#[derive(Serialize, Deserialize)]
pub(super) struct ResumedScene {
    layout: SlotLayout,
    newcomers: Vec<Entity>,
    /// What each system keeps.
    kept: Vec<Option<Vec<u8>>>,
}

/// The bytes that the part may take. A few changed entities may bring a small level's solver along, and nothing a large one's.
fn budget(saved: &SavedGame) -> usize {
    let changed: usize =
        saved.stack.iter().map(|scene| serde_json::to_vec(&scene.entities).map_or(0, |json| json.len())).sum();
    2_000 + (32 * changed).min(48_000 + 2 * changed)
}

/// Null where it would cost too much.
pub(super) fn write(game: &Game, saved: &SavedGame) -> Json {
    let budget = budget(saved);
    let compress = || {
        let scenes = game.scenes().map(|scene| ResumedScene::new(scene, &game.program, budget * MAX_RATIO));
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(2));
        encoder.write_all(&postcard::to_stdvec(&scenes.collect::<Option<Vec<_>>>()?).ok()?).ok()?;
        encoder.finish().ok()
    };
    match compress().map(|state| BASE64_STANDARD.encode(state)).filter(|state| state.len() <= budget) {
        Some(state) => json!({ "fits": seal(&game.program, saved, &state), "state": state }),
        None => Json::Null,
    }
}

/// One for each scene, or none.
pub(super) fn read(saved: &SavedGame, program: &Program) -> Vec<ResumedScene> {
    let decompress = || {
        let state = saved.resume["state"].as_str()?;
        let packed =
            BASE64_STANDARD.decode(state).ok().filter(|_| saved.resume["fits"] == seal(program, saved, state))?;
        let mut bytes = Vec::new();
        DeflateDecoder::new(&packed[..]).read_to_end(&mut bytes).ok()?;
        postcard::from_bytes(&bytes).ok()
    };
    decompress().unwrap_or_default()
}

/// Ties the state to this engine, this content and the readable part, which someone may have edited.
fn seal(program: &Program, saved: &SavedGame, state: &str) -> String {
    let readable = serde_json::to_vec(&saved.stack).unwrap_or_default();
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    let systems = program.engine.registry.systems.iter().map(|system| system.schema.name.as_bytes());
    let parts = [env!("CARGO_PKG_VERSION").as_bytes(), program.fingerprint().as_bytes(), &readable, state.as_bytes()];
    for part in parts.into_iter().chain(systems) {
        hasher.update(part);
    }
    format!("{:016x}", hasher.digest())
}

impl ResumedScene {
    /// `None` if it would take more than about `max_bytes`.
    fn new(scene: &Scene, program: &Program, max_bytes: usize) -> Option<Self> {
        /// What an entity's handle and id take at the least.
        const BYTES_OF_AN_ENTITY: usize = 16;
        let world = &scene.world;
        let room = max_bytes.checked_sub(world.entity_count() * BYTES_OF_AN_ENTITY)?;
        let mut kept = Vec::new();
        for system in &program.engine.registry.systems {
            kept.push(system.keeps.map_or(Ok(None), |keeps| (keeps.store)(&scene.state.resources, room)).ok()?);
        }
        Some(Self { layout: world.layout(), newcomers: scene.state.newcomers.clone(), kept })
    }

    pub fn restore<'a>(self, scene: &mut Scene, entities: impl Iterator<Item = &'a Captured>, program: &Arc<Program>) {
        scene.world.restore_layout(&self.layout);
        for entity in entities {
            fill_existing(&mut scene.world, entity);
        }
        scene.state.newcomers = self.newcomers;
        for (system, bytes) in program.engine.registry.systems.iter().zip(&self.kept) {
            if let Some((keeps, bytes)) = system.keeps.zip(bytes.as_ref()) {
                (keeps.restore)(&mut scene.state.resources, bytes);
            }
        }
    }
}
