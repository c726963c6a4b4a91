//! The Edit menu.

use egui::Key;
use lucide_icons::Icon;
use weft_engine::prelude::{Rect, Vec2};

use super::tiles::is_painting;
use super::{Action, CTRL, CTRL_SHIFT, PLAIN, cells};
use crate::document::{Edited, Kind, Scope, Subject, Symbol};
use crate::painting::Stamp;
use crate::workspace::Workspace;

pub const UNDO: Action = Action::new("Undo", Icon::Undo2, |workspace| go(workspace, -1))
    .keys(&[(CTRL, Key::Z)])
    .when(|workspace| workspace.project.history.done() > 0);
pub const REDO: Action = Action::new("Redo", Icon::Redo2, |workspace| go(workspace, 1))
    .keys(&[(CTRL_SHIFT, Key::Z), (CTRL, Key::Y)])
    .when(|workspace| workspace.project.history.done() < workspace.project.history.labels().len());
pub const NEW_ENTITY: Action = Action::new("New empty entity", Icon::SquarePlus, new_entity);

/// What can be done to the selection; also the viewport's and the outline's context menu.
pub const ON_SELECTION: &[&[Action]] = &[CLIPBOARD, CHANGES];

const CLIPBOARD: &[Action] = &[
    Action::new("Cut", Icon::Scissors, |workspace| on_cells_or(workspace, cells::cut, cut))
        .keys(&[(CTRL, Key::X)])
        .when(has_placed),
    Action::new("Copy", Icon::Copy, |workspace| on_cells_or(workspace, cells::copy, copy))
        .keys(&[(CTRL, Key::C)])
        .when(has_placed),
    Action::new("Paste", Icon::ClipboardPaste, |workspace| {
        workspace.context.send_viewport_cmd(egui::ViewportCommand::RequestPaste)
    })
    .keys(&[(CTRL, Key::V)]),
    Action::new("Duplicate", Icon::CopyPlus, |workspace| on_cells_or(workspace, cells::duplicate, duplicate))
        .keys(&[(CTRL, Key::D)])
        .when(has_placed),
];

const CHANGES: &[Action] = &[
    Action::new("Rename", Icon::Pencil, rename)
        .keys(&[(PLAIN, Key::F2)])
        .when(|workspace| workspace.selection.len() == 1 || workspace.inspected.is_some()),
    Action::new("Make a type from the selection", Icon::Package, Workspace::ask_make_type)
        .when(|workspace| has_placed(workspace) && workspace.views.active.root().is_none()),
    Action::new("Edit its type", Icon::Shapes, edit_type).when(|workspace| type_of_selection(workspace).is_some()),
    Action::new("Delete", Icon::Trash2, |workspace| on_cells_or(workspace, cells::delete, delete))
        .keys(&[(PLAIN, Key::Delete), (PLAIN, Key::Backspace)])
        .when(|workspace| has_placed(workspace) || selected_symbol(workspace).is_some()),
];

pub(super) const MENU: &[&[Action]] = &[
    &[UNDO, REDO],
    CLIPBOARD,
    CHANGES,
    &[
        NEW_ENTITY,
        Action::new("Select all", Icon::SquareDashed, |workspace| {
            on_cells_or(workspace, cells::select_all, select_all)
        })
        .keys(&[(CTRL, Key::A)]),
    ],
];

pub(super) fn has_placed(workspace: &Workspace) -> bool {
    workspace.selection.iter().any(|subject| subject.scope == workspace.views.active)
}

/// With a tile tool in hand, the selected entity is the whole layer, which the designer does not mean.
fn on_cells_or(workspace: &mut Workspace, on_cells: fn(&mut Workspace) -> Edited, on_entities: fn(&mut Workspace)) {
    if is_painting(workspace) && workspace.tile_layer().is_some() {
        let result = on_cells(workspace);
        workspace.report(result);
    } else {
        on_entities(workspace);
    }
}

fn go(workspace: &mut Workspace, steps: isize) {
    let done = workspace.project.history.done();
    let label =
        workspace.project.history.labels().nth(done.saturating_add_signed(steps.min(0))).unwrap_or_default().to_owned();
    let (scope, before) = (workspace.scope(), workspace.project.model().clone());
    workspace.project.go_to(done.saturating_add_signed(steps));
    let (known, now) = (before.specs(&scope), workspace.model().specs(&scope));
    let returned: Vec<_> =
        now.keys().filter(|id| !known.contains_key(*id) && !id.starts_with('@')).map(|id| scope.subject(id)).collect();
    if !returned.is_empty() {
        workspace.select(now.topmost(&returned).into_iter().cloned());
    }
    workspace.tell(match (before.has_same_files(workspace.project.model()), steps < 0) {
        (true, _) => format!("{label}: nothing changes, since someone has changed the same on the disk"),
        (false, true) => format!("Undone: {label}"),
        (false, false) => format!("Redone: {label}"),
    });
}

/// The type, component or asset that is selected, as opposed to entities.
fn selected_symbol(workspace: &Workspace) -> Option<Symbol> {
    match &workspace.selection[..] {
        [only] => only.as_type().map(|name| Kind::Type.named(name)),
        _ => workspace.inspected.clone(),
    }
}

fn type_of_selection(workspace: &Workspace) -> Option<Scope> {
    workspace.project.model().spec(workspace.selection.first()?)?.type_name.clone().map(Scope::Type)
}

fn edit_type(workspace: &mut Workspace) {
    type_of_selection(workspace).into_iter().for_each(|scope| workspace.open(scope));
}

fn rename(workspace: &mut Workspace) {
    match (selected_symbol(workspace), workspace.selection.first().cloned()) {
        (Some(symbol), _) => workspace.ask_rename(symbol),
        (None, subject) => subject.into_iter().for_each(|subject| workspace.ask_entity_name(subject)),
    }
}

fn delete(workspace: &mut Workspace) {
    match (selected_symbol(workspace), workspace.unlocked_selection()) {
        (Some(symbol), _) => workspace.ask_delete(symbol),
        (None, subjects) => {
            let emptied = workspace.edit(&workspace.labelled("Delete", &subjects), |draft| draft.delete(&subjects));
            emptied.filter(|count| *count > 0).into_iter().for_each(|count| {
                workspace.tell(format!("Links that pointed there are now empty: {count}. Undo brings them back"))
            });
        }
    }
}

fn copy(workspace: &mut Workspace) {
    workspace.context.copy_text(workspace.model().copy(&workspace.placed_selection()));
}

fn cut(workspace: &mut Workspace) {
    let (scope, subjects) = (workspace.scope(), workspace.unlocked_selection());
    copy(workspace);
    workspace.edit(&workspace.labelled("Cut", &subjects), |draft| draft.take_out(&scope, &subjects));
}

/// Where something new goes: under the pointer, or else in the middle of the viewport.
pub(super) fn landing_place(workspace: &Workspace) -> Vec2 {
    workspace
        .pointer
        .or(workspace.views.camera(&workspace.views.active).map(|camera| camera.center))
        .unwrap_or_default()
}

fn snapped(workspace: &Workspace, way: Vec2) -> Vec2 {
    let step = if workspace.views.snaps { workspace.views.grid_size } else { 1.0 };
    (way / step).round() * step
}

pub fn paste(workspace: &mut Workspace, text: &str) {
    if let Some(stamp) = Stamp::from_text(text) {
        let result = cells::paste(workspace, &stamp);
        workspace.report(result);
        return;
    }
    let scope = workspace.scope();
    let Some(pasted) = workspace.edit("Paste", |draft| draft.paste(&scope, text)) else { return };
    let specs = workspace.model().specs(&scope);
    let center = Rect::around(pasted.iter().map(|subject| specs.global(&subject.id).position)).center();
    workspace.select(pasted);
    shift(workspace, "Paste", snapped(workspace, landing_place(workspace) - center));
}

fn duplicate(workspace: &mut Workspace) {
    let subjects = workspace.placed_selection();
    if let Some(copies) = workspace.edit("Duplicate", |draft| draft.duplicate(&subjects)) {
        workspace.select(copies);
        shift(workspace, "Duplicate", Vec2::splat(workspace.views.grid_size));
    }
}

/// Moves the selection by a way in the world.
pub fn shift(workspace: &mut Workspace, label: &str, way: Vec2) {
    let subjects = workspace.unlocked_selection();
    let topmost: Vec<Subject> =
        workspace.model().specs(&workspace.scope()).topmost(&subjects).into_iter().cloned().collect();
    workspace.edit_each(label, &topmost, |draft, subject| draft.shift(subject, way));
}

fn new_entity(workspace: &mut Workspace) {
    let (scope, place) = (workspace.scope(), snapped(workspace, landing_place(workspace)));
    let new = workspace.edit("New entity", |draft| draft.place(&scope, None, place));
    workspace.select(new);
}

fn select_all(workspace: &mut Workspace) {
    let (scope, views) = (workspace.scope(), &workspace.views);
    let specs = workspace.model().specs(&scope);
    let is_free = |id: &str| !views.is_locked_or_hidden(&scope, &specs, id);
    let all =
        specs.keys().filter(|id| id.contains('/') == scope.root().is_some() && is_free(id)).map(|id| scope.subject(id));
    workspace.select(all.collect::<Vec<_>>());
}
