//! Decides where an edit of a running entity goes: to its file, or only into the run.

use weft_engine::content::{FieldAssignment, GAME_ID};
use weft_engine::prelude::{Name, Transform, Value};

use crate::document::{Draft, EditError, EditScope, EditSubject, Edited, FieldChange, LiveEdit, Project};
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

/// `subject` under the id that the last edit gave to it. A running entity follows its source.
pub fn after_last_edit(project: &Project, play: Option<&RunningGame>, subject: &EditSubject) -> EditSubject {
    match play {
        Some(play) if subject.scope == EditScope::Live => {
            EditScope::Live.subject(&project.after_last_edit(&authored_subject(&play.world(), &subject.id)).id)
        }
        _ => project.after_last_edit(subject),
    }
}

/// An edit goes to its file if the game has not changed that field. Returns the other edits.
pub(super) fn route(draft: &mut Draft, play: Option<&RunningGame>) -> Edited<Vec<FieldAssignment>> {
    let mut temporary = Vec::new();
    for (id, wanted) in std::mem::take(&mut draft.live_transforms) {
        let world = play.ok_or_else(|| EditError::other(UiError::GameStopped))?.game().world();
        let current = world.find(&id).and_then(|entity| world.get::<Transform>(entity)).copied().unwrap_or_default();
        draft.change_transform(&EditScope::Live.subject(&id), current, wanted)?;
    }
    for LiveEdit { id, component, field, edit } in std::mem::take(&mut draft.live_edits) {
        let play = play.ok_or_else(|| EditError::other(UiError::GameStopped))?;
        let game = play.game();
        let subject = authored_subject(&play.world(), &id);
        let current = game
            .world()
            .find(&id)
            .and_then(|entity| game.entity_spec(entity).component(&component)?.get(&field.name).cloned())
            .ok_or_else(|| EditError::other(UiError::NoLiveComponent(component.clone())))?;
        let specs = match &subject.scope {
            EditScope::World(name) => game.program().worlds.get(name).map(|world| &world.entities),
            _ => Some(&game.program().game.entities),
        };
        let authored = specs.and_then(|specs| specs.get(&id)?.component(&component)?.get(&field.name));
        let links_to_spawned = matches!(&edit.change, FieldChange::Set(Value::Link(target))
            if specs.is_none_or(|specs| !specs.contains_key(target)));
        if authored == Some(&current) && !field.runtime && !links_to_spawned {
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
