//! The steps of a load: migrate the document, restore the shared state, then load each world.

use std::sync::Arc;

use weft_content::{NameKind, RenameMap};

use super::scene_loader::SceneLoader;
use crate::entities::origin::EntitySource;
use crate::game::state::Game;
use crate::host::outbox::SAVED_GAME_FILE;
use crate::input::presses::Presses;
use crate::plugins::types::Program;
use crate::random::Random;
use crate::save::format::document::{SavedGame, SavedScene};
use crate::save::format::parse::LoadError;
use crate::save::memory::restore_memory;
use crate::save::migrate::format_1::upgrade_format_1;
use crate::save::migrate::ids::{match_positional_ids, rename_ids, rename_worlds_and_types};
use crate::save::migrate::migration::Migration;
use crate::save::resume::read_resume;
use crate::worlds::shared::SharedState;

/// Whatever cannot be kept is reported in the new game's outbox.
pub(crate) fn restore_game(
    program: &Arc<Program>,
    mut saved: SavedGame,
    renames: &RenameMap,
) -> Result<Game, LoadError> {
    let mut resumed = read_resume(&saved, program).into_iter();
    let mut migration = Migration::new(program, renames, saved.content != program.fingerprint());
    if let Some((theirs, ours)) =
        saved.game.as_ref().zip(program.game.id.as_ref()).filter(|(theirs, ours)| theirs != ours)
    {
        migration.warn(format!("it was saved by the game with the id `{theirs}`, and this one has `{ours}`"));
    }
    rename_worlds_and_types(&mut saved, &mut migration);
    let positional_ids = match saved.format {
        1 => upgrade_format_1(&mut saved, &mut migration),
        _ => match_positional_ids(&saved.rosters, &mut migration),
    };
    rename_ids(&mut saved, &positional_ids, &mut migration);
    drop_lost_worlds(&mut saved.stack, &mut migration)?;

    let mut shared = SharedState { spawn_count: saved.numbered, ..SharedState::new(Random(saved.random_state()?)) };
    shared.played_ticks =
        saved.play_time.map_or(saved.tick, |seconds| (seconds * f64::from(program.game.tick_rate)).round() as u64);
    shared.skipped_ticks = saved.skipped_ticks;
    shared.withheld_presses = renamed_presses(&saved.withheld_presses, renames);
    for (seat, (held, pointer)) in saved.seats.into_iter().chain([(0, (saved.held, saved.pointer))]) {
        let input = shared.inputs.seats.entry(seat).or_default();
        input.strengths =
            held.into_iter().map(|(action, strength)| (renames.name(NameKind::Action, &action), strength)).collect();
        input.pointer = pointer;
    }
    shared.inputs.merge_seats();
    shared.game_presses =
        saved.presses.map_or_else(|| shared.inputs.held(), |presses| renamed_presses(&presses, renames));
    for scene in &mut saved.stack {
        scene.presses = scene.presses.as_ref().map(|presses| renamed_presses(presses, renames));
        scene.travellers_presses = renamed_presses(&scene.travellers_presses, renames);
        if let Some(kept) = &mut scene.kept_input {
            (kept.open, kept.pressed) = (renamed_presses(&kept.open, renames), renamed_presses(&kept.pressed, renames));
        }
    }
    for (world, entities) in saved.memory {
        let remembered = restore_memory(&world, entities, &mut migration);
        if !remembered.is_empty() {
            shared.memory.insert(world, remembered);
        }
    }
    let depth = saved.stack.len();
    let mut scenes = Vec::new();
    for (index, scene) in saved.stack.iter().enumerate() {
        let loader =
            SceneLoader { saved: scene, program, is_top: index + 1 == depth, lists_all_removed: saved.format > 1 };
        scenes.push(loader.load(&mut shared, resumed.next(), &mut migration));
    }
    shared.outbox.diagnostics.extend(migration.warnings(SAVED_GAME_FILE));
    let top = scenes.pop().unwrap_or_default();
    let mut game =
        Game { below: scenes, tick: saved.tick, has_ended: saved.ended, ..Game::with_scene(program, top, shared) };
    game.collect_settings();
    Ok(game)
}

fn renamed_presses(presses: &Presses, renames: &RenameMap) -> Presses {
    presses.iter().map(|(seat, action)| (*seat, renames.name(NameKind::Action, action))).collect()
}

/// Takes the worlds that an update has deleted off the stack. It fails if nothing but overlays would remain.
fn drop_lost_worlds(stack: &mut Vec<SavedScene>, migration: &mut Migration<'_>) -> Result<(), LoadError> {
    let worlds = &migration.content.worlds;
    let Some(lost) = stack.iter().rfind(|scene| !worlds.contains_key(&scene.world)) else { return Ok(()) };
    if stack.iter().all(|scene| worlds.get(&scene.world).is_none_or(|world| world.transparent)) {
        return Err(LoadError::WorldGone(lost.world.clone()));
    }
    while let Some(index) = stack.iter().rposition(|scene| !worlds.contains_key(&scene.world)) {
        let lost = stack.remove(index);
        migration.warn(format!("the world `{}` no longer exists, so what was saved of it is dropped", lost.world));
        if index < stack.len() {
            stack[index].pushed_by = None;
        } else if let Some(top) = stack.last_mut() {
            // The lost world was on top, so its copy of `game` is the current one.
            top.entities.retain(|entity| entity.source != EntitySource::Game);
            top.entities.extend(lost.entities.into_iter().filter(|entity| entity.source == EntitySource::Game));
            top.removed.retain(|(source, _)| *source != EntitySource::Game);
            top.removed.extend(lost.removed.into_iter().filter(|(source, _)| *source == EntitySource::Game));
        }
    }
    Ok(())
}
