//! The Edit menu.

use egui::Key;
use lucide_icons::Icon;
use weft_engine::prelude::{Rect, Vec2};

use super::selection::{has_active_selection, spawn_position, undo_label, unlocked_selection};
use super::{Action, CTRL, CTRL_SHIFT, PLAIN, cells, in_game, sequence};
use crate::document::{Clipping, Draft, EditScope, EditSubject, Edited, Symbol, SymbolKind};
use crate::flows::interface::arranging;
use crate::flows::sequences::keys;
use crate::flows::{copying, prompts, renaming, rooms, rules, scripts};
use crate::painting::Stamp;
use crate::workspace::{UiResult, Workspace};

pub const UNDO: Action = Action::new("Undo", Icon::Undo2, |workspace| step_history(workspace, -1))
    .keys(&[(CTRL, Key::Z)])
    .when(|workspace| workspace.project().history.done() > 0);
pub const REDO: Action = Action::new("Redo", Icon::Redo2, |workspace| step_history(workspace, 1))
    .keys(&[(CTRL_SHIFT, Key::Z), (CTRL, Key::Y)])
    .when(|workspace| workspace.project().history.done() < workspace.project().history.labels().len());
pub const NEW_ENTITY: Action = Action::new("New empty entity", Icon::SquarePlus, new_entity);
pub const LIMIT_CAMERA: Action = Action::new("Limit the camera to this world", Icon::Frame, rooms::limit_camera)
    .when(|workspace| matches!(workspace.scope(), EditScope::World(_)));
pub const DELETE: Action =
    Action::new("Delete", Icon::Trash2, |workspace| on_cells_or(workspace, cells::delete, delete))
        .keys(&[(PLAIN, Key::Delete), (PLAIN, Key::Backspace)])
        .in_game(in_game::delete)
        .in_sheet(keys::delete)
        .when(|workspace| {
            has_active_selection(workspace)
                || selected_symbol(workspace).is_some()
                || !selected_hud(workspace).is_empty()
        });

/// What can be done to the selection; also the viewport's and the outline's context menu.
pub const ON_SELECTION: &[&[Action]] = &[CLIPBOARD, CHANGES];

/// Cut, Copy, Paste and Duplicate.
pub const CLIPBOARD: &[Action] = &[
    Action::new("Cut", Icon::Scissors, |workspace| on_cells_or(workspace, cells::cut, cut))
        .keys(&[(CTRL, Key::X)])
        .in_game(in_game::cut)
        .in_sheet(keys::cut)
        .when(has_active_selection),
    Action::new("Copy", Icon::Copy, |workspace| on_cells_or(workspace, cells::copy, copy))
        .keys(&[(CTRL, Key::C)])
        .in_game(in_game::copy)
        .in_sheet(keys::copy)
        .when(can_copy),
    Action::new("Paste", Icon::ClipboardPaste, |workspace| {
        workspace.context().send_viewport_cmd(egui::ViewportCommand::RequestPaste)
    })
    .keys(&[(CTRL, Key::V)]),
    Action::new("Duplicate", Icon::CopyPlus, |workspace| on_cells_or(workspace, cells::duplicate, duplicate))
        .keys(&[(CTRL, Key::D)])
        .in_game(in_game::duplicate)
        .in_sheet(keys::duplicate)
        .when(can_copy),
];

const CHANGES: &[Action] = &[
    Action::new("Rename", Icon::Pencil, rename)
        .keys(&[(PLAIN, Key::F2)])
        .in_game(in_game::rename)
        .when(|workspace| workspace.selection().subjects().len() == 1 || workspace.selection().inspected().is_some()),
    Action::new("Make a type from the selection", Icon::Package, prompts::ask_make_type)
        .when(|workspace| has_active_selection(workspace) && workspace.views().active.root().is_none()),
    Action::new("Edit its type", Icon::Shapes, edit_type).when(|workspace| type_of_selection(workspace).is_some()),
    Action::new("Edit its rules", Icon::Workflow, edit_rules)
        .when(|workspace| rules::selected_owner(workspace).is_some()),
    sequence::ANIMATE,
    DELETE,
];

pub(super) const MENU: &[&[Action]] = &[
    &[UNDO, REDO],
    CLIPBOARD,
    CHANGES,
    &[
        NEW_ENTITY,
        LIMIT_CAMERA,
        Action::new("Select all", Icon::SquareDashed, |workspace| {
            on_cells_or(workspace, cells::select_all, select_all)
        })
        .keys(&[(CTRL, Key::A)])
        .in_sheet(keys::select_all),
    ],
];

fn edit_rules(workspace: &mut Workspace) {
    if let Some(owner) = rules::selected_owner(workspace) {
        rules::open(workspace, owner);
    }
}

/// While a tile tool is current the selected entity is the whole layer, but the designer means the selected cells.
fn on_cells_or(workspace: &mut Workspace, on_cells: fn(&mut Workspace) -> UiResult, on_entities: fn(&mut Workspace)) {
    if workspace.tools().is_painting() && workspace.tile_layer().is_some() {
        let result = on_cells(workspace);
        workspace.report(result);
    } else {
        on_entities(workspace);
    }
}

/// Undoes one step for -1 and redoes one for 1, and shows the entities or the script text that this brings back.
fn step_history(workspace: &mut Workspace, steps: isize) {
    let done = workspace.project().history.done();
    let label = workspace
        .project()
        .history
        .labels()
        .nth(done.saturating_add_signed(steps.min(0)))
        .unwrap_or_default()
        .to_owned();
    let scope = workspace.scope();
    let before = workspace.project().model().clone();
    workspace.project_mut().go_to(done.saturating_add_signed(steps));
    let old_specs = before.specs(&scope);
    let new_specs = workspace.model().specs(&scope);
    let restored: Vec<_> = new_specs
        .changes_since(&old_specs)
        .filter_map(|change| change.new)
        .filter(|spec| !old_specs.contains_key(&spec.id) && !spec.id.starts_with('@'))
        .map(|spec| scope.subject(&spec.id))
        .collect();
    if !restored.is_empty() {
        workspace.select(new_specs.topmost(&restored).into_iter().cloned());
    }
    scripts::show_change(workspace, &before);
    let is_unchanged = before.has_same_files(workspace.project().model());
    workspace.shell_mut().show_info(match (is_unchanged, steps < 0) {
        (true, _) => format!("{label}: nothing changes, since someone has changed the same on the disk"),
        (false, true) => format!("Undone: {label}"),
        (false, false) => format!("Redone: {label}"),
    });
}

/// The type, component or asset that is selected, as opposed to entities.
fn selected_symbol(workspace: &Workspace) -> Option<Symbol> {
    match workspace.selection().subjects() {
        [only] => only.as_type().map(|name| SymbolKind::Type.named(name)),
        _ => workspace.selection().inspected().cloned(),
    }
}

fn type_of_selection(workspace: &Workspace) -> Option<EditScope> {
    workspace.project().model().spec(workspace.selection().first()?)?.type_name.clone().map(EditScope::Type)
}

fn edit_type(workspace: &mut Workspace) {
    if let Some(scope) = type_of_selection(workspace) {
        workspace.open(scope);
    }
}

fn rename(workspace: &mut Workspace) {
    match (selected_symbol(workspace), workspace.selection().first().cloned()) {
        (Some(symbol), _) => renaming::ask_rename(workspace, symbol),
        (None, Some(subject)) => prompts::ask_entity_name(workspace, subject),
        (None, None) => {}
    }
}

/// What is selected of the HUD of `game` while a world shows it.
fn selected_hud(workspace: &Workspace) -> Vec<EditSubject> {
    let model = workspace.project().model();
    let is_shown =
        |subject: &&EditSubject| workspace.views().active.root().is_none() && model.screen_root(subject).is_some();
    workspace.selection().in_scope(&EditScope::Game).filter(is_shown).cloned().collect()
}

fn delete(workspace: &mut Workspace) {
    match (selected_symbol(workspace), [unlocked_selection(workspace), selected_hud(workspace)].concat()) {
        (Some(symbol), _) => prompts::ask_delete(workspace, symbol),
        (None, subjects) => {
            let all = workspace.model().with_dependent_layers(&subjects);
            let along = all.get(subjects.len()..).filter(|layers| !layers.is_empty()).map(|layers| {
                let (asked, layers) = (workspace.label_of(&subjects), workspace.label_of(layers));
                format!("Deleted {layers} too, as part of the same ground as {asked}. Undo brings all back")
            });
            let emptied = workspace.edit(&undo_label(workspace, "Delete", &subjects), |draft| draft.delete(&all));
            match (emptied, along) {
                (Some(_), Some(note)) => workspace.shell_mut().show_info(note),
                (Some(count @ 1..), None) => workspace
                    .shell_mut()
                    .show_info(format!("Links that pointed there are now empty: {count}. Undo brings them back")),
                _ => {}
            }
        }
    }
}

fn can_copy(workspace: &Workspace) -> bool {
    has_active_selection(workspace) || !copying::symbols_in_hand(workspace).is_empty()
}

fn copy(workspace: &mut Workspace) {
    match &copying::symbols_in_hand(workspace)[..] {
        [] => copying::copy_entities(workspace, &workspace.active_selection()),
        symbols => copying::copy(workspace, symbols),
    }
}

fn cut(workspace: &mut Workspace) {
    let scope = workspace.scope();
    let subjects = workspace.model().with_dependent_layers(&unlocked_selection(workspace));
    copying::copy_entities(workspace, &workspace.active_selection());
    workspace.edit(&undo_label(workspace, "Cut", &subjects), |draft| draft.remove_entities(&scope, &subjects));
}

fn snapped(workspace: &Workspace, offset: Vec2) -> Vec2 {
    let step = if workspace.views().snaps { workspace.views().grid_size } else { 1.0 };
    (offset / step).round() * step
}

/// Pastes tiles or entities at the pointer, or whole types, worlds, components or assets.
pub fn paste(workspace: &mut Workspace, text: &str) {
    if let Some(stamp) = Stamp::from_text(text) {
        let result = cells::paste(workspace, stamp);
        workspace.report(result);
        return;
    }
    let scope = workspace.file_scope(&workspace.listed_scope());
    let place =
        arranging::selected_place(workspace).filter(|_| workspace.selection().in_scope(&scope).next().is_some());
    let pasted = if Clipping::is_in(text) {
        workspace.report(Clipping::read(text)).and_then(|clipping| copying::paste(workspace, &clipping, "Paste"))
    } else {
        workspace.edit("Paste", |draft| draft.paste(&scope, text))
    };
    let Some(pasted) = pasted.filter(|pasted| !pasted.is_empty()) else { return };
    let specs = workspace.model().specs(&scope);
    let center = Rect::around(pasted.iter().map(|subject| specs.global_transform(&subject.id).position)).center();
    workspace.retitle_step("Paste", undo_label(workspace, "Paste", &pasted));
    if workspace.listed_scope() == EditScope::Live {
        return in_game::place_pasted(workspace, "Paste", &pasted, center);
    }
    workspace.select(pasted.clone());
    let model = workspace.model();
    // A layout that is copied and pasted is still selected, and its copy is not meant to go inside it.
    let is_into = matches!(place, Some(arranging::LayoutDrop::Into(_)));
    let fits_layout = |subject: &EditSubject| {
        model.spec(subject).is_some_and(|spec| model.can_be_placed(&spec))
            && !(is_into && model.takes_children(subject))
    };
    if let Some(place) = place.filter(|_| pasted.iter().all(fits_layout)) {
        return arranging::put(workspace, "Paste", &pasted, &place);
    }
    move_selection(workspace, "Paste", snapped(workspace, spawn_position(workspace).unwrap_or_default() - center));
}

fn duplicate(workspace: &mut Workspace) {
    if let symbols @ [_, ..] = &copying::symbols_in_hand(workspace)[..] {
        return copying::duplicate(workspace, symbols);
    }
    let subjects = workspace.active_selection();
    let label = undo_label(workspace, "Duplicate", &subjects);
    if let Some(copies) = workspace.edit(&label, |draft| draft.duplicate(&subjects)) {
        workspace.select(copies.clone());
        move_selection(workspace, &label, Vec2::splat(workspace.views().grid_size));
        let model = workspace.model();
        if let [original] = &subjects[..]
            && model.placing_layout(original).is_some()
            && !model.layers(original).is_inherited_child()
        {
            arranging::put(workspace, &label, &copies, &arranging::LayoutDrop::After(original.clone()));
        }
    }
}

/// The edit that moves the unlocked part of the selection by an offset in the world.
fn shift_of_selection(workspace: &mut Workspace, offset: Vec2) -> impl FnOnce(&mut Draft) -> Edited + use<> {
    let subjects = unlocked_selection(workspace);
    let topmost: Vec<EditSubject> =
        workspace.model().specs(&workspace.scope()).topmost(&subjects).into_iter().cloned().collect();
    move |draft| draft.shift_entities(topmost.into_iter().map(|subject| (subject, offset)))
}

fn move_selection(workspace: &mut Workspace, label: &str, offset: Vec2) {
    let shift = shift_of_selection(workspace, offset);
    workspace.edit(label, shift);
}

/// Moves the selection from where it is shown. In the preview of a sequence that may write keys. What a layout
/// places moves among its siblings.
pub fn nudge_selection(workspace: &mut Workspace, label: &str, offset: Vec2) {
    let subjects = unlocked_selection(workspace);
    if arranging::step_selection(workspace, &subjects, offset) {
        return;
    }
    let shift = shift_of_selection(workspace, offset);
    workspace.edit_posed(label, shift);
}

fn new_entity(workspace: &mut Workspace) {
    let scope = workspace.scope();
    let position = snapped(workspace, spawn_position(workspace).unwrap_or_default());
    let new = workspace.edit(&format!("Add an empty entity to {scope}"), |draft| draft.place(&scope, None, position));
    workspace.select(new);
}

fn select_all(workspace: &mut Workspace) {
    let scope = workspace.scope();
    let views = workspace.views();
    let specs = workspace.model().specs(&scope);
    let is_free = |id: &str| !views.is_locked_or_hidden(&scope, &specs, id);
    let all =
        specs.keys().filter(|id| id.contains('/') == scope.root().is_some() && is_free(id)).map(|id| scope.subject(id));
    workspace.select(all.collect::<Vec<_>>());
}
