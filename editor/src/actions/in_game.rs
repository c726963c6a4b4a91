//! What the editing actions do while the game is shown. An entity that a world's file has is edited there, as an undo
//! step that reaches the game at once. Any other entity changes only in the run.

use egui::{Key, Modifiers};
use weft_engine::content::InputBinding;
use weft_engine::features::{edited_field, is_rebinding};
use weft_engine::prelude::*;
use weft_engine::sim::{EntitySource, Origin};

use crate::document::{EditScope, EditSubject, EntityMove};
use crate::flows::{copying, playing, prompts};
use crate::workspace::{UiError, Workspace};

/// Whether the active viewport shows the game, and entities of it are selected.
pub(super) fn has_selection(workspace: &Workspace) -> bool {
    workspace.listed_scope() == EditScope::Live && workspace.selection().in_scope(&EditScope::Live).next().is_some()
}

/// Whether a key goes to the editor although the game is shown. While the game runs that is only Delete, and a key
/// that the game uses is always the game's.
pub(super) fn is_editing_key(workspace: &Workspace, modifiers: Modifiers, key: Key) -> bool {
    let Some(play) = workspace.play().running() else { return false };
    let settings = &play.game().program().game;
    let mut bindings = settings.actions.values().chain(settings.seats.iter().flat_map(|keys| keys.values())).flatten();
    let is_bound = InputBinding::parse(key.name()).is_ok_and(|pressed| bindings.any(|binding| *binding == pressed));
    if play.view.is_paused() {
        modifiers.command || !is_bound
    } else {
        let world = play.game().world();
        let is_awaited = edited_field(world).is_some() || is_rebinding(world);
        key == Key::Delete && !is_bound && !is_awaited && has_selection(workspace)
    }
}

/// Says why a key of the game seems to do nothing while it is paused.
pub(super) fn explain_game_key(workspace: &mut Workspace) {
    if workspace.play().running().is_some_and(|play| play.view.is_paused() && play.view.has_keyboard()) {
        workspace.shell_mut().show_info("That key is the game's, and the game is paused. F9 plays on, and F10 steps");
    }
}

/// Where a running entity is written, if that is the world that the game is in or the game's own file.
fn source_of(workspace: &Workspace, subject: &EditSubject) -> Option<EditSubject> {
    let play = workspace.play().running()?;
    let world = play.game().world();
    match &world.get::<Origin>(world.find(&subject.id)?)?.source {
        EntitySource::World(name) if *name != play.world() => None,
        _ => playing::source_of(workspace, &subject.id),
    }
}

/// The sources of all `subjects`, or else the status bar names one that has none.
fn sources_of(workspace: &mut Workspace, subjects: &[EditSubject]) -> Option<Vec<EditSubject>> {
    let source =
        |subject| source_of(workspace, subject).ok_or_else(|| UiError::OnlyInGame(workspace.model().label(subject)));
    let sources = subjects.iter().map(source).collect::<Result<_, _>>();
    workspace.report(sources)
}

/// The selected entities that the game has at this step, without those whose parent is selected too.
fn selected(workspace: &mut Workspace) -> Option<Vec<EditSubject>> {
    let model = workspace.model();
    let all = workspace.selection().in_scope(&EditScope::Live);
    let present: Vec<_> = all.filter(|subject| model.spec(subject).is_some()).cloned().collect();
    if present.is_empty() {
        workspace.shell_mut().show_info("Select an entity of the game first");
        return None;
    }
    Some(model.specs(&EditScope::Live).topmost(&present).into_iter().cloned().collect())
}

fn as_running(subjects: &[EditSubject]) -> Vec<EditSubject> {
    subjects.iter().map(|subject| EditScope::Live.subject(&subject.id)).collect()
}

pub(super) fn delete(workspace: &mut Workspace) {
    let Some(subjects) = selected(workspace) else { return };
    let sources: Vec<_> = subjects.iter().filter_map(|subject| source_of(workspace, subject)).collect();
    let others: Vec<_> = subjects.into_iter().filter(|subject| source_of(workspace, subject).is_none()).collect();
    let label_of_others = workspace.label_of(&others);
    if !others.is_empty()
        && let Some(play) = workspace.play_mut().running_mut()
    {
        play.view.run.remove(others.iter().map(|subject| subject.id.clone()));
        workspace.refresh_live_values();
    }
    let label = format!("Delete {}", workspace.label_of(&sources));
    if sources.is_empty()
        || workspace
            .edit(&label, |draft| {
                sources
                    .chunk_by(|one, other| one.scope == other.scope)
                    .try_for_each(|part| draft.delete(&draft.model.with_dependent_layers(part)).map(drop))
            })
            .is_some()
    {
        workspace.select([]);
        workspace.shell_mut().show_info(if others.is_empty() {
            format!("{label}: gone from the world too. Undo brings it back")
        } else {
            format!("Removed {label_of_others} from this run only. Rewinding brings it back")
        });
    }
}

pub(super) fn copy(workspace: &mut Workspace) {
    if let Some(sources) = selected(workspace).and_then(|subjects| sources_of(workspace, &subjects)) {
        let text = format!("Copied {}", workspace.label_of(&sources));
        workspace.shell_mut().show_info(text);
        copying::copy_entities(workspace, &sources);
    }
}

pub(super) fn cut(workspace: &mut Workspace) {
    let Some(sources) = selected(workspace).and_then(|subjects| sources_of(workspace, &subjects)) else { return };
    copying::copy_entities(workspace, &sources);
    let label = format!("Cut {}", workspace.label_of(&sources));
    let sources = workspace.model().with_dependent_layers(&sources);
    if workspace.edit(&label, |draft| draft.remove_entities(&sources[0].scope, &sources)).is_some() {
        workspace.select([]);
    }
}

/// Moves entities that were just pasted to the pointer, or else to the middle of the view, and selects them.
pub(super) fn place_pasted(workspace: &mut Workspace, label: &str, pasted: &[EditSubject], center: Vec2) {
    let Some(play) = workspace.play().running() else { return };
    let target = workspace.tools().pointer().unwrap_or_else(|| play.game().render(&Default::default()).camera.center);
    let offsets = pasted.iter().map(|subject| (subject.clone(), (target - center).round()));
    workspace.edit(label, |draft| draft.shift_entities(offsets));
    workspace.select(as_running(pasted));
}

pub(super) fn duplicate(workspace: &mut Workspace) {
    let Some(subjects) = selected(workspace) else { return };
    let label = format!("Duplicate {}", workspace.label_of(&subjects));
    if let Some(copies) = duplicate_running(workspace, &label, &subjects, Vec2::splat(workspace.views().grid_size)) {
        workspace.select(copies);
    }
}

/// Copies running entities in their file, to `offset` from where they are now. Returns the running copies.
pub fn duplicate_running(
    workspace: &mut Workspace,
    label: &str,
    subjects: &[EditSubject],
    offset: Vec2,
) -> Option<Vec<EditSubject>> {
    let sources = sources_of(workspace, subjects)?;
    let live = workspace.model().specs(&EditScope::Live);
    let copies = workspace.edit(label, |draft| {
        let copies = draft.duplicate(&sources)?;
        draft.refresh();
        let model = draft.model.clone();
        let moves = copies.iter().zip(subjects).map(|(copy, original)| {
            let specs = model.specs(&copy.scope);
            let written = specs.local_transform(&copy.id);
            let position = (live.local_transform(&original.id).position + offset).round();
            let frame = specs.parent_transform(&copy.id);
            EntityMove { subject: copy.clone(), frame, pose: frame.then(&Transform { position, ..written }) }
        });
        draft.move_entities(&model, moves)?;
        Ok(copies)
    })?;
    Some(as_running(&copies))
}

/// Gives ids to running entities whose source has none, since the first edit of a drag would renumber them.
pub fn ensure_running_ids(
    workspace: &mut Workspace,
    label: &str,
    subjects: &[EditSubject],
) -> Option<Vec<EditSubject>> {
    let is_in_past = workspace.play().running()?.view.run.is_in_past();
    let sources: Vec<_> = subjects.iter().filter_map(|subject| source_of(workspace, subject)).collect();
    if is_in_past {
        return Some(subjects.to_vec());
    }
    workspace.edit(label, |draft| sources.iter().try_for_each(|source| draft.ensure_id(source).map(drop)))?;
    Some(subjects.iter().map(|subject| workspace.after_last_edit(subject)).collect())
}

pub(super) fn rename(workspace: &mut Workspace) {
    if let Some(mut sources) = selected(workspace).and_then(|subjects| sources_of(workspace, &subjects)) {
        prompts::ask_entity_name(workspace, sources.remove(0));
    }
}
