//! Imports a source again whenever it changes, and when the project is opened.

use std::path::Path;
use std::sync::Arc;

use weft_engine::prelude::Name;
use weft_import::InputStamps;

use super::pending::{ImportWork, PendingImport};
use super::questions::ask_trust;
use crate::document::{ClashChoices, EditError, Edited, ImportPlan, ImportSource, Imported, Model, SourceTrust};
use crate::workspace::Workspace;

pub(super) const UNTRUSTED: &str = "Not followed on this computer yet, since it reads files outside the project";

/// What a look at a source has found.
enum SourceCheck {
    NotFollowed,
    DamagedRecord(EditError),
    /// The source lies outside the project, and this user has never imported it.
    Untrusted(ImportSource),
    Unreadable(ImportSource, EditError),
    /// It has read files that the user has not allowed.
    Foreign(Imported),
    Planned(Box<Imported>, Edited<ImportPlan>),
}

/// Ends the check that is done, and starts the next. Call it between gestures.
pub fn follow_sources(workspace: &mut Workspace) {
    // A drag that has changed nothing yet is no gesture to the history, but it holds on to what it has picked.
    if workspace.shell().has_dialog() || workspace.context().input(|input| input.pointer.any_down()) {
        return;
    }
    match workspace.imports_mut().take_finished() {
        Some(Ok(complete)) => {
            complete(workspace);
            workspace.project_mut().end_gesture();
        }
        Some(Err(panic)) => workspace.shell_mut().show_error(panic.during("Importing")),
        None => {}
    }
    let (model, root) = (workspace.project().model().clone(), workspace.project().root.clone());
    let watch = workspace.imports_mut();
    if let Some(record) = watch.next_due(&model) {
        let trust = watch.trust.clone();
        watch.start_check(move || {
            let (check, stamps) = check(&model, &root, &record, &trust);
            Box::new(move |workspace: &mut Workspace| finish(workspace, &record, check, stamps))
        });
    }
}

fn check(model: &Arc<Model>, root: &Path, record: &Name, trust: &SourceTrust) -> (SourceCheck, Option<InputStamps>) {
    let source = match ImportSource::of_record(model, root, record) {
        Err(error) => return (SourceCheck::DamagedRecord(error), None),
        Ok(source) if !source.follows => return (SourceCheck::NotFollowed, None),
        Ok(source) if !trust.allows(&source) => return (SourceCheck::Untrusted(source), None),
        Ok(source) => source,
    };
    let (imported, inputs) = source.read_tracked(model);
    let check = match imported {
        Err(error) => SourceCheck::Unreadable(source, error),
        Ok(imported) if !trust.foreign_files(&imported).is_empty() => SourceCheck::Foreign(imported),
        Ok(imported) => {
            let plan = ImportPlan::new(model, std::slice::from_ref(&imported), &ClashChoices::default());
            SourceCheck::Planned(Box::new(imported), plan)
        }
    };
    (check, Some(inputs.stamps))
}

fn finish(workspace: &mut Workspace, record: &Name, check: SourceCheck, stamps: Option<InputStamps>) {
    // The designer may have forgotten the import, or stopped following it, while the check ran.
    let project = workspace.project();
    let Some(file) = project.model().files.get(record) else { return };
    let is_stale = matches!(&check, SourceCheck::Planned(_, Ok(plan)) if !plan.has_record(file));
    let watch = workspace.imports_mut();
    if is_stale {
        return watch.mark_due(record);
    }
    if let Some(stamps) = stamps {
        watch.watch(record, stamps);
    }
    let is_first = !std::mem::replace(&mut watch.state_mut(record).is_checked, true);
    let trouble = match check {
        SourceCheck::NotFollowed => return,
        SourceCheck::Planned(imported, plan) => {
            return PendingImport::new(ImportWork::Followed(*imported)).settle(workspace, plan);
        }
        SourceCheck::Foreign(imported) if !is_first => {
            ask_trust(workspace, vec![imported], check_again);
            UNTRUSTED.into()
        }
        SourceCheck::Untrusted(source) | SourceCheck::Foreign(Imported { source, .. }) => {
            let text = format!(
                "{} is not followed yet, since it reads files outside the project. See File > Imports",
                source.name()
            );
            workspace.shell_mut().show_info(text);
            UNTRUSTED.into()
        }
        // A source that was deleted after its import is no reason to complain at each start.
        SourceCheck::Unreadable(source, _) if is_first && !source.path.exists() => "The file is not there".into(),
        SourceCheck::Unreadable(source, error) => {
            workspace.shell_mut().show_error(format!("{} was not imported: {error}", source.name()));
            error.to_string()
        }
        SourceCheck::DamagedRecord(error) => {
            workspace.shell_mut().show_error(format!("{error}. Import its source again to mend it"));
            error.to_string()
        }
    };
    workspace.imports_mut().state_mut(record).trouble = Some(trouble);
}

/// Has the source of an import checked, now that it may be read.
pub(super) fn check_again(workspace: &mut Workspace, imported: Imported) {
    if let Some(record) = &imported.source.record {
        workspace.imports_mut().mark_due(record);
    }
}
