//! Takes what an importer has read into the project: plans the merge, asks about clashes, and says what came in.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use crate::document::{
    AddAssetError, AssetFolder, ClashChoices, ClashSide, EditError, EditScope, Edited, ImportClash, ImportPlan,
    Imported, Symbol, SymbolKind,
};
use crate::flows::assets;
use crate::workspace::{Command, Dialog, DialogRow, DialogRowControl, Panel, UiResult, Workspace};

/// In the order of a row's choices.
const SIDES: [ClashSide; 3] = [ClashSide::Mine, ClashSide::Theirs, ClashSide::Both];

/// What is to come in, and at whose wish.
pub(super) enum ImportWork {
    /// A file that the designer has asked for.
    Asked(Imported),
    /// A source that has changed.
    Followed(Imported),
    Folder(AssetFolder),
}

impl ImportWork {
    fn imports(&self) -> &[Imported] {
        match self {
            Self::Asked(imported) | Self::Followed(imported) => std::slice::from_ref(imported),
            Self::Folder(folder) => &folder.sprites,
        }
    }

    fn name(&self) -> String {
        match self {
            Self::Asked(imported) | Self::Followed(imported) => imported.source.name(),
            Self::Folder(folder) => folder.name.clone(),
        }
    }
}

/// An importer's output that is not in the project yet.
#[derive(Clone)]
pub(super) struct PendingImport {
    work: Arc<ImportWork>,
    choices: ClashChoices,
}

impl PendingImport {
    pub fn new(work: ImportWork) -> Self {
        Self { work: Arc::new(work), choices: ClashChoices::default() }
    }

    /// Plans the import on another thread, and goes on with the plan.
    pub fn start(self, workspace: &mut Workspace) {
        let (model, planned) = (workspace.project().model().clone(), self.clone());
        workspace.jobs_mut().start(
            format!("Importing {}", self.work.name()),
            move || ImportPlan::new(&model, planned.work.imports(), &planned.choices),
            move |workspace, plan| self.settle(workspace, plan),
        );
    }

    /// Carries out a plan, or asks about its clashes. If the project has changed meanwhile, it is planned again.
    pub fn settle(self, workspace: &mut Workspace, plan: Edited<ImportPlan>) {
        match plan {
            Err(error) => self.refuse(workspace, &error),
            Ok(plan) if !plan.is_for(workspace.project().model()) => self.start(workspace),
            Ok(plan) if !plan.clashes.is_empty() => self.ask(workspace, &plan),
            Ok(plan) => {
                let result = self.apply(workspace, &plan);
                workspace.report(result);
            }
        }
    }

    fn note_trouble(&self, workspace: &mut Workspace, trouble: &str) {
        for record in self.work.imports().iter().filter_map(|imported| imported.source.record.as_ref()) {
            workspace.imports_mut().state_mut(record).trouble = Some(trouble.into());
        }
    }

    fn refuse(self, workspace: &mut Workspace, error: &EditError) {
        self.note_trouble(workspace, &error.to_string());
        if let ImportWork::Followed(_) = &*self.work {
            return workspace.shell_mut().show_error(format!("{} was not imported: {error}", self.work.name()));
        }
        let mut dialog = Dialog::new("Nothing was imported", error.to_string());
        if matches!(error, EditError::Asset(AddAssetError::LostInput { .. })) {
            dialog = dialog.answer("Import without it", move |workspace, _| {
                let choices = ClashChoices { accepts_lost_files: true, ..self.choices.clone() };
                Self { choices, ..self.clone() }.start(workspace);
                Ok(())
            });
        }
        workspace.shell_mut().open_dialog(dialog);
    }

    fn ask(self, workspace: &mut Workspace, plan: &ImportPlan) {
        self.note_trouble(workspace, "Its changes clash with yours. Import it again to choose");
        let chosen: Vec<_> = plan.clashes.iter().map(|clash| (clash.key.clone(), Rc::new(Cell::new(0)))).collect();
        let rows = plan.clashes.iter().zip(&chosen).map(|(clash, (_, chosen))| clash_row(clash, chosen)).collect();
        let answer = |side: Option<ClashSide>| {
            let (mut import, chosen) = (self.clone(), chosen.clone());
            import.choices.rest = side;
            move |workspace: &mut Workspace, _: &str| -> UiResult {
                let mut import = import.clone();
                let sides = chosen.iter().map(|(key, chosen)| (key.clone(), side.unwrap_or(SIDES[chosen.get()])));
                import.choices.by_key.extend(sides);
                import.start(workspace);
                Ok(())
            }
        };
        let text = "Choose a side for each. All other changes of both sides are kept.";
        let text = plan.damage.as_ref().map_or_else(|| text.into(), |damage| format!("{damage}. {text}"));
        let dialog = Dialog::new(format!("{} clashes with your work", self.work.name()), text)
            .rows(rows)
            .answer("Import", answer(None))
            .answer("Take all from the source", answer(Some(ClashSide::Theirs)))
            .answer("Keep all of mine", answer(Some(ClashSide::Mine)));
        workspace.shell_mut().open_dialog(dialog);
    }

    fn apply(&self, workspace: &mut Workspace, plan: &ImportPlan) -> UiResult {
        let name = self.work.name();
        let (label, copies) = match &*self.work {
            ImportWork::Folder(folder) => (format!("Add the folder {name}"), &folder.copies[..]),
            _ => (format!("Import {name}{}", if plan.is_repeated { " again" } else { "" }), &[][..]),
        };
        workspace.try_edit(&label, |draft| {
            draft.import(plan)?;
            copies.iter().try_for_each(|(folder, name, bytes)| draft.add_asset(folder, name, bytes).map(drop))
        })?;
        let mut known_losses = None;
        let mut had_trouble = false;
        for (imported, record) in self.work.imports().iter().zip(&plan.records) {
            let watch = workspace.imports_mut();
            watch.watch(record, imported.inputs.stamps.clone());
            let state = watch.state_mut(record);
            state.is_checked = true;
            state.has_options = !imported.collision_rows.is_empty();
            had_trouble = state.trouble.take().is_some();
            known_losses = state.losses.replace(plan.losses.clone());
        }
        match &*self.work {
            ImportWork::Asked(_) => report_file(workspace, &name, plan),
            ImportWork::Folder(folder) => report_folder(workspace, folder, plan),
            ImportWork::Followed(_) => {
                let is_new = |loss: &&String| known_losses.as_ref().is_some_and(|known| !known.contains(*loss));
                let more = plan.notes.iter().chain(plan.losses.iter().filter(is_new));
                let said =
                    Vec::from_iter([&plan.summary].into_iter().chain(more).filter(|text| !text.is_empty()).cloned());
                if !said.is_empty() || had_trouble {
                    let text =
                        if said.is_empty() { "nothing has changed".into() } else { workspace.worded(&said.join(". ")) };
                    workspace.shell_mut().show_info(format!("Imported {name} again: {text}"));
                }
                return Ok(());
            }
        }
        let trust = &workspace.imports().trust;
        Ok(self.work.imports().iter().try_for_each(|imported| trust.grant(imported))?)
    }
}

fn clash_row(clash: &ImportClash, chosen: &Rc<Cell<usize>>) -> DialogRow {
    let mut choices = vec![("Mine", clash.mine.clone()), ("Source", clash.theirs.clone())];
    if clash.allows_both {
        choices = vec![("Mine", String::new()), ("Source", String::new()), ("Both", String::new())];
    }
    let note = if clash.allows_both { "The project has another of this name" } else { "" };
    DialogRow::new(&clash.what, note, DialogRowControl::Choice { choices, chosen: chosen.clone() })
}

fn report_file(workspace: &mut Workspace, name: &str, plan: &ImportPlan) {
    let model = workspace.project().model().clone();
    match &plan.shown {
        Some(Symbol { kind: SymbolKind::World, name }) if model.worlds.contains_key(name) => {
            let scope = EditScope::World(name.clone());
            if workspace.scope() != scope || !plan.is_repeated {
                workspace.open(scope);
                workspace.send(Command::FrameSelection);
            }
        }
        Some(Symbol { kind: SymbolKind::Asset, name }) if model.files.get(name).is_some() => {
            assets::open(workspace, name)
        }
        _ => {}
    }
    let lines: Vec<_> = plan.damage.iter().chain(&plan.notes).chain(&plan.losses).cloned().collect();
    let mut summary = if plan.summary.is_empty() { "nothing has changed".into() } else { plan.summary.clone() };
    if let Some(first) = summary.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    let rest = match lines.len() {
        0 => "Nothing was left out.",
        count if count == plan.losses.len() => "These did not come in as they were:",
        _ => "Take note of these:",
    };
    let title = format!("Imported {name}{}", if plan.is_repeated { " again" } else { "" });
    workspace.shell_mut().open_dialog(Dialog::new(title, format!("{summary}. {rest}")).lines(lines));
}

fn report_folder(workspace: &mut Workspace, folder: &AssetFolder, plan: &ImportPlan) {
    workspace.send(Command::Show(Panel::Assets));
    workspace.shell_mut().show_info(&folder.summary);
    let lines: Vec<_> = folder.notes.iter().chain(&plan.notes).cloned().collect();
    if !lines.is_empty() {
        let text = format!("{}. These did not come in as they were:", folder.summary);
        workspace.shell_mut().open_dialog(Dialog::new(format!("The folder {}", folder.name), text).lines(lines));
    }
}
