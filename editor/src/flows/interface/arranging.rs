//! Changes the order, the parent and the size of what layouts place.

use weft_engine::features::{Element, Layout, LayoutKind};
use weft_engine::prelude::*;

use crate::document::{ChildPlace, Draft, EditScope, EditSubject, Edited};
use crate::flows::playing;
use crate::workspace::{UiError, Workspace};

/// The entity as its file has it. One that the running game has made is in no file.
pub fn written(workspace: &Workspace, subject: &EditSubject) -> Option<EditSubject> {
    if subject.scope == EditScope::Live { playing::source_of(workspace, &subject.id) } else { Some(subject.clone()) }
}

/// All of `subjects` as one file has them, or else the status bar says why not.
fn all_written(workspace: &mut Workspace, subjects: &[EditSubject]) -> Option<Vec<EditSubject>> {
    let source =
        |subject| written(workspace, subject).ok_or_else(|| UiError::OnlyInGame(workspace.model().label(subject)));
    let sources = subjects.iter().map(source).collect::<Result<Vec<_>, _>>().and_then(|sources| {
        let is_mixed = sources.iter().any(|source| source.scope != sources[0].scope);
        if is_mixed { Err(UiError::OfGameAndWorld) } else { Ok(sources) }
    });
    workspace.report(sources)
}

/// Runs an edit that returns entities of a file, and selects those in the scope of `like`.
fn edit_and_select(
    workspace: &mut Workspace,
    label: &str,
    like: &EditSubject,
    edit: impl FnOnce(&mut Draft) -> Edited<Vec<EditSubject>>,
) {
    if let Some(moved) = workspace.edit(label, edit) {
        workspace.select(moved.iter().map(|subject| like.scope.subject(&subject.id)));
    }
}

/// A place in a layout, as the pointer tells it.
#[derive(Clone)]
pub enum LayoutDrop {
    Before(EditSubject),
    After(EditSubject),
    /// After all children of this layout.
    Into(EditSubject),
}

/// The place in a layout that the selection stands for: at the end of a layout, or after what a layout places.
pub fn selected_place(workspace: &Workspace) -> Option<LayoutDrop> {
    let (model, first) = (workspace.model(), workspace.selection().first()?.clone());
    match model.takes_children(&first) {
        true => Some(LayoutDrop::Into(first)),
        false => model.placing_layout(&first).map(|_| LayoutDrop::After(first)),
    }
}

/// Moves entities to a place in a layout.
pub fn put(workspace: &mut Workspace, label: &str, subjects: &[EditSubject], drop: &LayoutDrop) {
    let (LayoutDrop::Before(target) | LayoutDrop::After(target) | LayoutDrop::Into(target)) = drop;
    let Some(mut sources) = all_written(workspace, &[subjects, std::slice::from_ref(target)].concat()) else { return };
    let Some(source) = sources.pop() else { return };
    let model = workspace.project().model().clone();
    let specs = model.specs(&source.scope);
    let mut sources: Vec<_> = specs.topmost(&sources).into_iter().cloned().collect();
    sources.sort_by_key(|subject| specs.rank_of(&subject.id));
    let place = match drop {
        LayoutDrop::Into(_) => Some(ChildPlace { parent: source, before: None }),
        _ => model.place_beside(&source, matches!(drop, LayoutDrop::After(_))),
    };
    if let Some(place) = place {
        edit_and_select(workspace, label, target, |draft| draft.put_in_layout(&sources, &place));
    }
}

/// Takes entities out of their layouts. The poses and the view are those that [`Draft::take_out_of_layout`] takes.
pub fn take_out(workspace: &mut Workspace, label: &str, subjects: &[EditSubject], poses: &[Transform], view: Vec2) {
    let Some(sources) = all_written(workspace, subjects).filter(|sources| !sources.is_empty()) else { return };
    edit_and_select(workspace, label, &subjects[0], |draft| {
        let sources = draft.settle_subtrees(&sources)?;
        sources.iter().zip(poses).map(|(source, pose)| draft.take_out_of_layout(source, *pose, view)).collect()
    });
}

/// Takes entities out of their layouts with no place given: to the middle of the view, or to where their layout is.
pub fn take_out_in_place(workspace: &mut Workspace, subjects: &[EditSubject]) {
    let model = workspace.model();
    let pose_of = |subject: &EditSubject| {
        let pose = model.specs(&subject.scope).global_transform(&subject.id);
        if model.screen_root(subject).is_some() { Transform { position: model.game.view / 2.0, ..pose } } else { pose }
    };
    let label = format!("Take {} out of the layout", workspace.label_of(subjects));
    take_out(workspace, &label, subjects, &Vec::from_iter(subjects.iter().map(pose_of)), model.game.view);
}

/// Sets the size that an entity asks its layout for, on the axes that are given, and shifts it within its parent.
pub fn resize(workspace: &mut Workspace, label: &str, subject: &EditSubject, size: [Option<f32>; 2], own: Transform) {
    let subject = match subject.scope {
        EditScope::Live => all_written(workspace, std::slice::from_ref(subject)).and_then(|mut all| all.pop()),
        _ => Some(subject.clone()),
    };
    let Some(subject) = subject else { return };
    workspace.edit_posed(label, |draft| {
        let model = draft.shown_model().clone();
        let spec = model.spec(&subject).unwrap_or_default();
        let old = model.built_in(&spec, Element::NAME).map_or(Vec2::ZERO, |own| Element::from_record(own).size);
        let size = Vec2::new(size[0].unwrap_or(old.x), size[1].unwrap_or(old.y));
        draft.set_field(&subject, Element::NAME, "size", Value::Vec2(size))?;
        let kept = model.specs(&subject.scope).local_transform(&subject.id);
        draft.set_transform(&subject, Transform { position: own.position, ..kept })
    });
}

/// Moves the selection among its siblings, if a layout places it. Returns whether one does.
pub fn step_selection(workspace: &mut Workspace, subjects: &[EditSubject], direction: Vec2) -> bool {
    let model = workspace.model();
    let Some(parent) = subjects.first().and_then(|first| model.placing_layout(first)) else { return false };
    let spec = model.spec(&parent).unwrap_or_default();
    let layout = model.built_in(&spec, Layout::NAME).map(Layout::from_record).unwrap_or_default();
    let mut children = model.children_of(&parent);
    children.retain(|child| model.placing_layout(child).is_some());
    let first = children.iter().position(|child| subjects.contains(child)).unwrap_or(0);
    let (own, others): (Vec<_>, Vec<_>) = children.into_iter().partition(|child| subjects.contains(child));
    let count = if layout.kind == LayoutKind::Grid && direction.y != 0.0 { layout.columns as usize } else { 1 };
    let is_later = direction.element_sum() > 0.0;
    let drop = match is_later {
        true => others.get(first + count - 1).cloned().map(LayoutDrop::After),
        false => first.checked_sub(count).map(|index| LayoutDrop::Before(others[index].clone())),
    };
    let (name, holder) = (workspace.label_of(&own), model.label(&parent));
    match drop {
        Some(drop) => put(workspace, &format!("Reorder {name} in {holder}"), &own, &drop),
        None => workspace.shell_mut().show_info(format!("{name} can go no further that way in {holder}")),
    }
    true
}

/// Puts the selection into a new layout of this kind.
pub fn wrap_selection(workspace: &mut Workspace, kind: &str) {
    let subjects = workspace.selection().subjects().to_vec();
    let Some(sources) = all_written(workspace, &subjects).filter(|sources| !sources.is_empty()) else { return };
    let specs = workspace.project().model().specs(&sources[0].scope);
    let sources: Vec<_> = specs.topmost(&sources).into_iter().cloned().collect();
    let label = format!("Wrap {} in a {kind}", workspace.label_of(&subjects));
    edit_and_select(workspace, &label, &subjects[0], |draft| Ok(vec![draft.wrap(&sources, kind)?]));
}
