//! Decides where an edit of a running entity goes: to its file, or only into the run.

use weft_engine::content::{FieldAssignment, GAME_ID};
use weft_engine::prelude::Name;

use crate::document::{Draft, EditError, EditScope, EditSubject, Edited, LiveEdit};
use crate::play::RunningGame;
use crate::workspace::error::UiError;

/// The address in the documents of an entity that runs in `world`. A spawned entity has no spec there.
pub fn authored_subject(world: &Name, id: &Name) -> EditSubject {
    if id.split('/').next() == Some(GAME_ID) {
        EditScope::Game.subject(id)
    } else {
        EditScope::World(world.clone()).subject(id)
    }
}

/// An edit goes to its file if the game has not changed that field. Returns the other edits.
pub(super) fn route(draft: &mut Draft, play: Option<&RunningGame>) -> Edited<Vec<FieldAssignment>> {
    let mut temporary = Vec::new();
    for LiveEdit { id, component, field, edit } in std::mem::take(&mut draft.live_edits) {
        let play = play.ok_or_else(|| EditError::other(UiError::GameStopped))?;
        let game = play.game();
        let subject = authored_subject(&play.world(), &id);
        let current = game
            .world()
            .find(&id)
            .and_then(|entity| game.entity_spec(entity).component(&component)?.get(&field.name).cloned())
            .ok_or_else(|| {
                EditError::other(UiError::NoLiveComponent { id: id.clone(), component: component.clone() })
            })?;
        let specs = match &subject.scope {
            EditScope::World(name) => game.program().worlds.get(name).map(|world| &world.entities),
            _ => Some(&game.program().game.entities),
        };
        let authored = specs.and_then(|specs| specs.get(&id)?.component(&component)?.get(&field.name));
        if authored == Some(&current) && !field.runtime {
            draft.edit_field(&subject, &component, &field.name, &edit)?;
        } else {
            temporary.push(FieldAssignment {
                entity: id,
                field: format!("{component}.{}", field.name).into(),
                value: edit.applied(&field, &current),
            });
        }
    }
    Ok(temporary)
}
