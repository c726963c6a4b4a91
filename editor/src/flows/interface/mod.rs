//! Adding pieces of interface, and arranging them. During Play these edits go to the files, and reach the game from there.

pub mod arranging;

use crate::document::{EditScope, EditSubject, InterfacePiece, PieceTarget};
use crate::workspace::{Command, Dialog, Workspace};

/// Adds the piece with this name where the selection says, and shows it.
pub fn add_piece(workspace: &mut Workspace, name: &'static str) {
    let Some(piece) = InterfacePiece::named(name) else { return };
    let model = workspace.project().model().clone();
    let scope = workspace.file_scope(&workspace.listed_scope());
    let selected = workspace.selection().first().and_then(|first| arranging::written(workspace, first));
    let target = piece.target(&model, &scope, selected.as_ref());
    let words = name.replace('_', " ");
    let (holder, note) = match &target {
        PieceTarget::Layout(place) => (model.label(&place.parent).to_string(), None),
        PieceTarget::Above(owner) => {
            let is_instance = owner.as_type().is_none() && model.spec(owner).is_some_and(|it| it.type_name.is_some());
            let note = "Only this one has it. To give it to all of its kind, select their type first";
            (model.label(owner).to_string(), is_instance.then_some(note))
        }
        PieceTarget::Screen(EditScope::Game) => {
            (EditScope::Game.to_string(), Some("It belongs to game, so every level shows it and no menu does"))
        }
        PieceTarget::Screen(scope) => (scope.to_string(), None),
    };
    let label = format!("Add {words} to {holder}");
    let Some(new) = workspace.edit(&label, |draft| draft.add_piece(&piece, &target, &scope)) else { return };
    show(workspace, new);
    workspace.send(Command::RevealComponent(piece.main_component()));
    if let Some(note) = note {
        workspace.shell_mut().show_info(format!("Added {words}. {note}"));
    }
    if !matches!(target, PieceTarget::Above(_)) {
        check_hero(workspace, piece);
    }
}

/// Selects a new entity, in a viewport that shows it.
fn show(workspace: &mut Workspace, new: EditSubject) {
    let active = workspace.scope();
    if workspace.listed_scope() == EditScope::Live && !matches!(new.scope, EditScope::Type(_)) {
        return workspace.select([EditScope::Live.subject(&new.id)]);
    }
    // A level shows the HUD of `game` too, so the designer can stay there.
    let is_level = || active.root().is_none() && workspace.project().model().has_hero(&active);
    let scope = if new.scope == EditScope::Game && is_level() { active.clone() } else { new.scope.clone() };
    workspace.open(scope);
    workspace.select([new]);
    workspace.send(Command::RevealSelection);
}

/// Says so if the piece shows a component of the hero that no hero has, and offers to add that.
fn check_hero(workspace: &mut Workspace, piece: InterfacePiece) {
    let Some(component) = piece.shown_component().map(str::to_owned) else { return };
    let model = workspace.project().model().clone();
    let heroes = model.hero_subjects();
    let has_it =
        |hero: &EditSubject| model.spec(hero).is_some_and(|it| it.component_as(&component, &model.schemas).is_some());
    let Some(first) = heroes.first().filter(|_| !heroes.iter().any(has_it)) else {
        if heroes.is_empty() {
            let text =
                format!("There is no hero yet. Give an entity the tag player and {component}, and this shows it");
            workspace.shell_mut().show_info(text);
        }
        return;
    };
    let hero = model.label(first);
    let text = format!("The {} will stay empty until {hero} has the component {component}.", piece.name);
    let dialog = Dialog::new(format!("The hero has no {component}"), text).report();
    let dialog = dialog.answer("Add it to the hero", move |workspace, _| {
        let heroes = workspace.project().model().hero_subjects();
        workspace.try_edit(&format!("Add {component} to {hero}"), |draft| draft.give_shown_component(&piece, &heroes))
    });
    workspace.shell_mut().open_dialog(dialog);
}
