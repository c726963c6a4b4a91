//! Renames, and changes of id. Each is tried on the playtests before it is made.

use std::sync::Arc;

use weft_engine::prelude::Name;
use weft_engine::tooling::{FileRole, nfc};

use super::{Dialog, Workspace};
use crate::document::{Doubts, Draft, Edited, IdChange, Kind, Scope, Subject, Symbol};
use crate::play::{RenameEdit, try_rename};

/// A rename, and what the workspace does once it is made.
struct Renaming {
    label: String,
    symbol: Symbol,
    edit: Box<RenameEdit>,
    follow: Box<dyn FnOnce(&mut Workspace) + Send>,
}

impl Workspace {
    pub fn ask_rename(&mut self, symbol: Symbol) {
        let model = self.model();
        if self.report(model.check_owned(&symbol)).is_none() {
            return;
        }
        let (uses, old) = (model.uses(&symbol), symbol.clone());
        let text = match &uses[..] {
            [] => "Nothing uses it.",
            uses if uses.iter().all(|found| found.is_certain) => "These uses follow.",
            _ => {
                "These uses follow. Those marked ? are only the same word in a script or a text, and stay unless a playtest needs them."
            }
        };
        let dialog = Dialog { uses, ..Dialog::new(format!("Rename {} {symbol}", symbol.kind), text) };
        let dialog = dialog.name(
            &symbol.name,
            move |model, name| if name == old.name { Ok(()) } else { model.check_rename(&old, name) },
        );
        let answer = move |workspace: &mut Self, name: &str| {
            if name == symbol.name { Ok(()) } else { workspace.rename(&symbol, nfc(name).as_ref().into()) }
        };
        self.dialog = Some(dialog.answer("Rename", answer));
    }

    fn rename(&mut self, symbol: &Symbol, new: Name) -> Edited {
        let is_saved = self.project.is_saved(symbol);
        let (old, name) = (symbol.clone(), new.clone());
        let edit = Box::new(move |draft: &mut Draft, doubts| draft.rename(&old, &name, is_saved, doubts));
        let (label, old) = (format!("Rename {symbol} to {new}"), symbol.clone());
        let follow = Box::new(move |workspace: &mut Self| workspace.follow_rename(&old, &new));
        self.start_renaming(Renaming { label, symbol: symbol.clone(), edit, follow })
    }

    fn follow_rename(&mut self, symbol: &Symbol, new: &str) {
        let scope =
            |name: &str| if symbol.kind == Kind::Type { Scope::Type(name.into()) } else { Scope::World(name.into()) };
        if matches!(symbol.kind, Kind::Type | Kind::World) {
            let (old, new) = (scope(&symbol.name), scope(new));
            self.views.rename(&old, &new);
            let selected = self.selection.iter_mut().map(|subject| &mut subject.scope);
            for scope in selected.chain(self.play.as_mut().map(|play| &mut play.scope)).filter(|scope| **scope == old) {
                *scope = new.clone();
            }
        }
        if let Some(inspected) = self.inspected.as_mut().filter(|inspected| *inspected == symbol) {
            inspected.name = new.into();
        }
    }

    /// Gives an entity of a world another id, and selects it under that.
    pub fn change_id(&mut self, subject: &Subject, id: &str) {
        let Scope::World(world) = &subject.scope else { return };
        let Some(change) = self.report(IdChange::new(&self.model(), Some(world), &subject.id, id)) else { return };
        let (renamed, worlds) = (subject.scope.subject(id), change.worlds.len());
        let follow = Box::new(move |workspace: &mut Self| {
            workspace.select([renamed]);
            workspace.tell(match worlds {
                1 => "Links, doors, scripts, playtests and saved games follow the id".into(),
                count => format!("It is a traveller, so its id has changed in all {count} worlds that have it"),
            });
        });
        let (world, old, new) = (world.clone(), subject.id.clone(), Name::from(id));
        let symbol = Kind::Id(world.clone()).named(&old);
        let edit = Box::new(move |draft: &mut Draft, doubts| {
            let change = IdChange::new(&draft.model, Some(&world), &old, &new)?;
            draft.change_id(&change, doubts)
        });
        let result = self.start_renaming(Renaming { label: "Change the id".into(), symbol, edit, follow });
        self.report(result);
    }

    fn start_renaming(&mut self, renaming: Renaming) -> Edited {
        // Not the shown model, which is another at each tick of a running game.
        let model = self.project.model().clone();
        if model.files.iter().all(|file| file.role() != FileRole::Playtest) {
            return self.finish_renaming(renaming, Doubts::Stay);
        }
        let tried = model.clone();
        self.start_job_while_wanted(
            format!("{}: trying it on the playtests", renaming.label),
            move |is_wanted| Some((try_rename(&tried, &*renaming.edit, is_wanted), renaming)),
            move |workspace, (verdict, renaming)| {
                let result = match verdict {
                    // What was tried is no longer what would be renamed.
                    Ok(_) if !Arc::ptr_eq(&model, workspace.project.model()) => workspace.start_renaming(renaming),
                    verdict => verdict.and_then(|doubts| workspace.finish_renaming(renaming, doubts)),
                };
                if let Err(cause) = result {
                    workspace.dialog = Some(Dialog::new("The name stays", cause));
                }
            },
        );
        Ok(())
    }

    fn finish_renaming(&mut self, Renaming { label, symbol, edit, follow }: Renaming, doubts: Doubts) -> Edited {
        let uses = self.try_edit(&label, |draft| edit(draft, doubts))?;
        follow(self);
        if !uses.is_empty() {
            let Symbol { kind, name } = symbol;
            let text = match doubts {
                Doubts::Stay => format!("The word {name} still stands here. Change those that mean the {kind}."),
                Doubts::Follow => format!(
                    "The playtests need the word {name} to change here too, so it has. Change back any that do not mean the {kind}."
                ),
            };
            self.dialog = Some(Dialog { uses, ..Dialog::new("Check these by hand", text) });
        }
        Ok(())
    }
}
