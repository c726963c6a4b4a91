//! Takes what an importer has read into the project: plans the merge, asks about clashes, and says what came in.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use super::reports::{clash_row, report_file, report_folder, report_followed};
use crate::document::{AddAssetError, AssetFolder, ClashChoices, ClashSide, EditError, Edited, ImportPlan, Imported};
use crate::workspace::{Dialog, UiResult, Workspace};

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
        let models = [workspace.project().model(), plan.outcome()];
        let rows =
            plan.clashes.iter().zip(&chosen).map(|(clash, (_, chosen))| clash_row(clash, models, chosen)).collect();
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
        let mut had_trouble = false;
        for (imported, record) in self.work.imports().iter().zip(&plan.records) {
            let watch = workspace.imports_mut();
            watch.watch(record, imported.inputs.stamps.clone());
            let state = watch.state_mut(record);
            state.is_checked = true;
            state.has_options = !imported.collision_rows.is_empty();
            had_trouble = state.trouble.take().is_some();
            // The notes of a folder's sprites are not told apart. Each has its own once it is checked alone.
            if plan.records.len() == 1 {
                state.notes = plan.losses.listed().chain(&plan.losses.earlier).cloned().collect();
            }
        }
        match &*self.work {
            ImportWork::Asked(_) => report_file(workspace, &name, plan),
            ImportWork::Folder(folder) => report_folder(workspace, folder, plan),
            ImportWork::Followed(_) => {
                report_followed(workspace, &name, plan, had_trouble);
                return Ok(());
            }
        }
        let trust = &workspace.imports().trust;
        Ok(self.work.imports().iter().try_for_each(|imported| trust.grant(imported))?)
    }
}
