//! Makes sequences, and opens them in the dope sheet.

pub mod keys;

use weft_engine::prelude::Name;

use crate::document::{EditScope, EditSubject, sequences_of};
use crate::workspace::{Command, Panel, Workspace, authored_subject};

/// The one selected entity or type. For one of the running game, it is the entity that it was made from.
pub fn selected_owner(workspace: &Workspace) -> Option<EditSubject> {
    let [only] = workspace.selection().subjects() else { return None };
    let subject = match workspace.play().running() {
        Some(play) if only.scope == EditScope::Live => authored_subject(&play.world(), &only.id),
        _ => only.clone(),
    };
    workspace.project().model().spec(&subject).map(|_| subject)
}

/// Opens a sequence on an entity that plays it: the selected one, or else one of the active viewport, or else any.
/// If none does, it is previewed on the selected entity.
pub fn open(workspace: &mut Workspace, path: &Name) {
    let model = workspace.project().model().clone();
    let selected = selected_owner(workspace);
    let plays = |subject: &EditSubject| model.spec(subject).is_some_and(|spec| sequences_of(&spec).contains(path));
    let owner = selected.clone().filter(plays).or_else(|| {
        let players = model.players_of(path);
        players.iter().find(|player| player.scope == workspace.views().active).or(players.first()).cloned()
    });
    open_on(workspace, path.clone(), owner.or(selected));
}

/// Opens a sequence, and the viewport of the entity that it is previewed on.
pub fn open_on(workspace: &mut Workspace, path: Name, owner: Option<EditSubject>) {
    if let Some(owner) = owner.as_ref().filter(|_| workspace.play().running().is_none()) {
        workspace.open(owner.scope.clone());
    }
    workspace.change_sequence(|session| session.open(path, owner));
    workspace.send(Command::Show(Panel::DopeSheet));
}

/// Opens the sequence that the selected entity plays, or makes one for it.
pub fn animate_selection(workspace: &mut Workspace) {
    let Some(owner) = selected_owner(workspace) else { return };
    let model = workspace.project().model().clone();
    let own = model.spec(&owner).map(|spec| sequences_of(&spec)).unwrap_or_default();
    match own.into_iter().find(|path| model.asset(path).is_some()) {
        Some(path) => open_on(workspace, path, Some(owner)),
        None => create(workspace, &owner),
    }
}

/// Makes a sequence for an entity, and opens it.
pub fn create(workspace: &mut Workspace, owner: &EditSubject) {
    let name = workspace.project().model().label(owner);
    let Some(path) = workspace.edit(&format!("New sequence for {name}"), |draft| draft.create_sequence(owner)) else {
        return;
    };
    let owner = workspace.after_last_edit(owner);
    let plays = workspace.project().model().spec(&owner).is_some_and(|spec| sequences_of(&spec).contains(&path));
    workspace.shell_mut().show_info(match plays {
        true => format!("{name} plays the new sequence when it starts. Its sequencer says when and how"),
        false => format!("{name} keeps the sequence that it had. A rule can play the new one"),
    });
    open_on(workspace, path, Some(owner));
}
