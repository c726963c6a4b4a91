//! Makes a running game of a saved one.

use std::sync::Arc;

use weft_content::{NameKind, Renames};

use super::document::{SavedGame, SavedScene};
use super::fit::Migration;
use super::scene_loader::SceneLoader;
use super::{LoadError, SAVED_GAME, format_1, identify, remembered};
use crate::game::Shared;
use crate::presses::Presses;
use crate::{Game, Home, Program, Random};

/// What cannot be kept is named in the game's outbox.
pub(super) fn restore(program: &Arc<Program>, mut saved: SavedGame, renames: &Renames) -> Result<Game, LoadError> {
    let mut resumed = super::resume::read(&saved, program).into_iter();
    let mut migration = Migration::new(program, renames, saved.content != program.fingerprint());
    if let Some((theirs, ours)) =
        saved.game.as_ref().zip(program.game.id.as_ref()).filter(|(theirs, ours)| theirs != ours)
    {
        migration.warn(format!("it was saved by the game with the id `{theirs}`, and this one has `{ours}`"));
    }
    identify::follow_worlds_and_types(&mut saved, &mut migration);
    let positions = match saved.format {
        1 => format_1::upgrade(&mut saved, &mut migration),
        _ => identify::find_positions(&saved.rosters, &mut migration),
    };
    identify::follow_ids(&mut saved, &positions, &mut migration);
    drop_lost_worlds(&mut saved.stack, &mut migration)?;

    let mut shared = Shared { numbered: saved.numbered, ..Shared::new(Random(saved.random_state()?)) };
    shared.played =
        saved.play_time.map_or(saved.tick, |seconds| (seconds * f64::from(program.game.tick_rate)).round() as u64);
    for (seat, (held, pointer)) in saved.seats.into_iter().chain([(0, (saved.held, saved.pointer))]) {
        let input = shared.inputs.seats.entry(seat).or_default();
        input.strengths =
            held.into_iter().map(|(action, strength)| (renames.name(NameKind::Action, &action), strength)).collect();
        input.pointer = pointer;
    }
    shared.inputs.merge();
    shared.game_presses = saved.presses.map_or_else(|| shared.inputs.held(), |presses| renamed(&presses, renames));
    for scene in &mut saved.stack {
        scene.presses = scene.presses.as_ref().map(|presses| renamed(presses, renames));
        scene.travellers_presses = renamed(&scene.travellers_presses, renames);
    }
    for (world, entities) in saved.memory {
        let remembered = remembered::restore(&world, entities, &mut migration);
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
    shared.outbox.diagnostics.extend(migration.warnings(SAVED_GAME));
    let top = scenes.pop().unwrap_or_default();
    let mut game =
        Game { program: program.clone(), top, below: scenes, shared, tick: saved.tick, has_ended: saved.ended };
    game.note_settings();
    Ok(game)
}

fn renamed(presses: &Presses, renames: &Renames) -> Presses {
    presses.iter().map(|(seat, action)| (*seat, renames.name(NameKind::Action, action))).collect()
}

/// Takes the worlds that an update has deleted off the stack. Overlays alone are no game to go on with.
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
            // The top world's `game` is the latest.
            top.entities.retain(|entity| entity.home != Home::Game);
            top.entities.extend(lost.entities.into_iter().filter(|entity| entity.home == Home::Game));
            top.removed.retain(|(home, _)| *home != Home::Game);
            top.removed.extend(lost.removed.into_iter().filter(|(home, _)| *home == Home::Game));
        }
    }
    Ok(())
}
