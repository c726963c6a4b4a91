//! The commands that ask something first.

use std::path::Path;

use weft_engine::prelude::{Name, Value};

use super::{Browse, Destination, Dialog, Request, Tool, Workspace};
use crate::document::{Edited, Kind, Plan, Scope, Subject, Symbol};

impl Workspace {
    /// Asks for the name of something new.
    pub fn ask_name(
        &mut self,
        kind: Kind,
        title: &str,
        text: &str,
        create: impl Fn(&mut Self, &str) -> Edited + 'static,
    ) {
        self.dialog = Some(
            Dialog::new(title, text)
                .name("", move |model, name| model.check_new_name(&kind.clone().named(name)))
                .answer("Create", create),
        );
    }

    pub fn ask_new_type(&mut self, base: Option<Name>) {
        let title = base.as_ref().map_or("New type".into(), |base| format!("New type that extends {base}"));
        self.ask_name(Kind::Type, &title, "A slash puts it in a folder, as in enemies/bat.", move |workspace, name| {
            workspace.try_edit(&format!("Create type {name}"), |draft| draft.create_type(name, base.as_ref()))?;
            workspace.select([Subject::of_type(name)]);
            Ok(())
        });
    }

    pub fn ask_new_world(&mut self) {
        self.ask_name(
            Kind::World,
            "New world",
            "A level, a menu or an overlay. A slash puts it in a folder.",
            |workspace, name| {
                workspace.try_edit(&format!("Create world {name}"), |draft| draft.create_world(name))?;
                workspace.open(Scope::World(name.into()));
                Ok(())
            },
        );
    }

    /// The new component is added to `subjects`.
    pub fn ask_new_component(&mut self, subjects: Vec<Subject>) {
        let dialog =
            Dialog::new("New component", "It becomes a column of the matrix. A slash puts its file in a folder.");
        let create = move |workspace: &mut Self, path: &str| {
            let name = workspace.try_edit(&format!("Create component {path}"), |draft| {
                let name = draft.create_component(path)?;
                draft.refresh();
                subjects.iter().try_for_each(|subject| draft.add_component(subject, name)).map(|()| name)
            })?;
            workspace.inspect(Kind::Component.named(name));
            Ok(())
        };
        self.dialog =
            Some(dialog.name("", |model, path| model.check_new_component(path).map(drop)).answer("Create", create));
    }

    pub fn ask_make_type(&mut self) {
        let subjects = self.placed_selection();
        self.ask_name(
            Kind::Type,
            "Make a type from the selection",
            "An instance of it takes the selection's place.",
            move |workspace, name| {
                let instance =
                    workspace.try_edit(&format!("Make type {name}"), |draft| draft.make_type(&subjects, name))?;
                workspace.select([instance]);
                Ok(())
            },
        );
    }

    pub fn ask_entity_name(&mut self, subject: Subject) {
        let dialog =
            Dialog::new("Rename entity", "The name is for people. Links and scripts go by the id, in the inspector.");
        self.dialog =
            Some(dialog.name(&self.model().label(&subject), |_, _| Ok(())).answer("Rename", move |workspace, name| {
                workspace.try_edit("Rename entity", |draft| {
                    draft.set_key(&subject, "name", (!name.is_empty()).then(|| Value::from(name)))
                })
            }));
    }

    pub fn ask_delete(&mut self, symbol: Symbol) {
        let model = self.model();
        if self.report(model.check_owned(&symbol)).is_none() {
            return;
        }
        let uses = model.uses(&symbol);
        let text = match symbol.kind {
            _ if uses.is_empty() => "Nothing uses it. Undo brings it back.",
            Kind::Component | Kind::Field(_) => {
                "It is taken off every entity. Rules and scripts that use it must be mended by hand."
            }
            _ => "It is used here. These uses stay, and will show in Problems.",
        };
        let label = format!("Delete {} {symbol}", symbol.kind);
        let dialog = Dialog { uses, ..Dialog::new(&label, text) };
        self.dialog =
            Some(dialog.answer("Delete", move |workspace, _| {
                workspace.try_edit(&label, |draft| draft.delete_symbol(&symbol))
            }));
    }

    /// Writes cells of the matrix at once if all is clear, and otherwise shows the doubts first.
    pub fn carry_out(&mut self, label: &'static str, plan: Plan) {
        match (plan.writes.len(), &plan.doubts[..]) {
            (0, []) => self.tell("No cell changes"),
            (_, []) => _ = self.edit(label, |draft| plan.apply(draft)),
            (0, [only]) => _ = self.report::<()>(Err(only.clone())),
            (count, doubts) => {
                let text = format!("Nothing has changed yet. Cells that can be written: {count}. These are unsure:");
                let dialog = Dialog { lines: doubts.to_vec(), ..Dialog::new(label, text) };
                let apply = |plan: Plan| {
                    move |workspace: &mut Self, _: &str| workspace.try_edit(label, |draft| plan.apply(draft))
                };
                let mut literal = plan.clone();
                literal.writes.append(&mut literal.held_back);
                let has_heirs = !plan.held_back.is_empty();
                let dialog = if count == 0 { dialog } else { dialog.answer("Write the others", apply(plan)) };
                self.dialog = Some(if has_heirs {
                    dialog.answer("Also keep old values as overrides", apply(literal))
                } else {
                    dialog
                });
            }
        }
    }

    pub fn ask_open_project(&mut self) {
        let dialog =
            Dialog::new("Open project", "The folder that holds game.json.").path(&self.project.root, Browse::Folder);
        self.dialog = Some(dialog.answer("Open", |workspace, path| {
            if !Path::new(path).join(weft_engine::tooling::GAME_FILE).exists() {
                return Err("This folder has no game.json".into());
            }
            workspace.leave(Destination::Project(path.into()));
            Ok(())
        }));
    }

    /// Leaves the project, after asking about unsaved work.
    pub fn leave(&mut self, destination: Destination) {
        let request = Request::Leave(destination);
        if self.project.unsaved().is_empty() {
            return self.requests.push(request);
        }
        let go = move |workspace: &mut Self, _: &str| {
            workspace.requests.push(request.clone());
            Ok(())
        };
        let (lines, discard) = (self.project.unsaved().iter().map(Name::to_string).collect(), go.clone());
        let dialog = Dialog { lines, ..Dialog::new("Save your work?", "These files have changes that are not saved.") };
        self.dialog = Some(
            dialog
                .answer("Save", move |workspace, text| workspace.save().and_then(|()| go(workspace, text)))
                .answer("Don't save", discard),
        );
        self.tool = Tool::Select;
    }
}
