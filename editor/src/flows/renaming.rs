//! Renames, and changes of id. Each is tried on the playtests before it is made.

use std::sync::Arc;

use weft_engine::content::{FileRole, nfc};
use weft_engine::prelude::Name;

use super::assets;
use crate::document::{Draft, EditScope, EditSubject, IdChange, Symbol, SymbolKind, UncertainUses};
use crate::play::{RenameEdit, try_rename};
use crate::workspace::{Dialog, UiResult, Workspace};

/// A rename that has not been made yet.
struct PendingRename {
    label: String,
    symbol: Symbol,
    edit: Box<RenameEdit>,
    /// Updates the views and the selection once the rename is made.
    on_done: Box<dyn FnOnce(&mut Workspace) + Send>,
}

/// Lists a symbol's uses, and asks for its new name.
pub fn ask_rename(workspace: &mut Workspace, symbol: Symbol) {
    let model = workspace.model();
    if workspace.report(model.check_owned(&symbol)).is_none() {
        return;
    }
    let uses = model.uses(&symbol);
    let text = match &uses[..] {
        [] if matches!(symbol.kind, SymbolKind::Animation(_)) => "",
        [] => "Nothing uses it.",
        uses if uses.iter().all(|found| found.is_certain) => "These uses get the new name.",
        _ => {
            "These uses get the new name. Those marked ? are only the same word in a script or a text, and stay unless a playtest needs them."
        }
    };
    let text = match &symbol.kind {
        SymbolKind::Animation(sheet) => assets::rename_advice(&model, sheet, &symbol.name, text),
        _ => text.into(),
    };
    let old = symbol.clone();
    let mut dialog = Dialog::new(format!("Rename {} {symbol}", symbol.kind), text);
    if let SymbolKind::Animation(sheet) = &symbol.kind {
        dialog.notes = Some(Box::new(assets::picking_notes(&model, sheet, &symbol.name)));
    }
    let dialog = dialog
        .uses(uses)
        .name(
            &symbol.name,
            move |model, name| if name == old.name { Ok(()) } else { Ok(model.check_rename(&old, name)?) },
        )
        .answer("Rename", move |workspace, name| {
            if name == symbol.name { Ok(()) } else { rename(workspace, &symbol, nfc(name).as_ref().into()) }
        });
    workspace.shell_mut().open_dialog(dialog);
}

fn rename(workspace: &mut Workspace, symbol: &Symbol, new: Name) -> UiResult {
    let label = format!("Rename {symbol} to {new}");
    let is_saved = workspace.project().is_saved(symbol);
    let edit = {
        let (old, new) = (symbol.clone(), new.clone());
        Box::new(move |draft: &mut Draft, doubts| draft.rename(&old, &new, is_saved, doubts))
    };
    let old = symbol.clone();
    let on_done = Box::new(move |workspace: &mut Workspace| follow_rename(workspace, &old, &new));
    PendingRename { label, symbol: symbol.clone(), edit, on_done }.start(workspace)
}

fn follow_rename(workspace: &mut Workspace, symbol: &Symbol, new: &str) {
    if matches!(symbol.kind, SymbolKind::Type | SymbolKind::World) {
        let scope = if symbol.kind == SymbolKind::Type { EditScope::Type } else { EditScope::World };
        let (old, new) = (scope(symbol.name.clone()), scope(new.into()));
        workspace.views_mut().rename_scope(&old, &new);
        workspace.selection_mut().rename_scope(&old, &new);
        workspace.play_mut().rename_scope(&old, &new);
        let moved = |owner: &EditSubject| if owner.scope == old { new.subject(&owner.id) } else { owner.clone() };
        workspace.change_sequence(|session| session.follow_owner(moved));
    }
    if symbol.kind == SymbolKind::Component {
        workspace.views_mut().rename_rule_component(&symbol.name, new);
    }
    if symbol.kind == SymbolKind::Asset {
        workspace.views_mut().rename_asset(&symbol.name, new);
        workspace.change_sequence(|session| session.rename_asset(&symbol.name, new));
    }
    workspace.selection_mut().rename_inspected(symbol, new);
}

/// Gives an entity of a world another id, and selects it under that id.
pub fn change_id(workspace: &mut Workspace, subject: &EditSubject, id: &str) {
    let EditScope::World(world) = subject.scope.clone() else { return };
    let Some(change) = workspace.report(IdChange::new(&workspace.model(), Some(&world), &subject.id, id)) else {
        return;
    };
    let renamed = subject.scope.subject(id);
    let world_count = change.worlds.len();
    let before = subject.clone();
    let on_done = Box::new(move |workspace: &mut Workspace| {
        let moved = |shown: &EditSubject| if *shown == before { &renamed } else { shown }.clone();
        workspace.views_mut().follow_rule_owner(moved);
        workspace.change_sequence(|session| session.follow_owner(moved));
        workspace.select([renamed]);
        workspace.shell_mut().show_info(match world_count {
            1 => "Links, doors, scripts, playtests and saved games follow the id".into(),
            count => format!("It is a traveller, so its id has changed in all {count} worlds that have it"),
        });
    });
    let (old, new) = (subject.id.clone(), Name::from(id));
    let symbol = SymbolKind::Id(world.clone()).named(&old);
    let edit = Box::new(move |draft: &mut Draft, doubts| {
        let change = IdChange::new(&draft.model, Some(&world), &old, &new)?;
        draft.change_id(&change, doubts)
    });
    let result =
        PendingRename { label: format!("{}: id to {id}", workspace.model().label(subject)), symbol, edit, on_done }
            .start(workspace);
    workspace.report(result);
}

impl PendingRename {
    /// Starts the trial on the playtests, or renames at once if there are none.
    fn start(self, workspace: &mut Workspace) -> UiResult {
        // Not the live model, which changes with each tick of a running game.
        let model = workspace.project().model().clone();
        if model.files.iter().all(|file| file.role() != FileRole::Playtest) {
            return self.finish(workspace, UncertainUses::Keep);
        }
        let tried = model.clone();
        workspace.jobs_mut().start_cancellable(
            format!("{}: trying it on the playtests", self.label),
            move |is_wanted| Some((try_rename(&tried, &*self.edit, is_wanted), self)),
            move |workspace, (verdict, rename)| {
                let result = match verdict {
                    // The documents have changed during the trial.
                    Ok(_) if !Arc::ptr_eq(&model, workspace.project().model()) => rename.start(workspace),
                    Ok(doubts) => rename.finish(workspace, doubts),
                    Err(error) => Err(error.into()),
                };
                if let Err(error) = result {
                    workspace.shell_mut().open_dialog(Dialog::new("The name stays", error.to_string()));
                }
            },
        );
        Ok(())
    }

    /// Makes the rename, and lists the doubtful uses.
    fn finish(self, workspace: &mut Workspace, doubts: UncertainUses) -> UiResult {
        let uses = workspace.try_edit(&self.label, |draft| (self.edit)(draft, doubts))?;
        (self.on_done)(workspace);
        if !uses.is_empty() {
            let Symbol { kind, name } = self.symbol;
            let text = match doubts {
                UncertainUses::Keep => format!("The word {name} still stands here. Change those that mean the {kind}."),
                UncertainUses::Rename => format!(
                    "The playtests need the word {name} to change here too, so it has. Change back any that do not mean the {kind}."
                ),
            };
            workspace.shell_mut().open_dialog(Dialog::new("Check these by hand", text).uses(uses));
        }
        Ok(())
    }
}
