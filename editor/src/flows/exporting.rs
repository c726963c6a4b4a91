//! File > Export.

use std::io::Write;
use std::path::{Path, PathBuf};

use weft_engine::prelude::Diagnostic;

use crate::export::{Export, ExportError, ExportTarget, Exported, game_problems};
use crate::workspace::{Command, Dialog, FileDialogKind, Panel, UiError, Workspace};

const EXPORT_FOLDER: &str = "export";

/// Asks for a folder, and exports the game into it.
pub fn ask_export(workspace: &mut Workspace, target: ExportTarget) {
    let has_broken_media = workspace.analysis().media().problems.iter().any(|problem| problem.is_error());
    if workspace.project().model().has_errors() || has_broken_media {
        workspace.send(Command::Show(Panel::Problems));
        workspace.shell_mut().show_error(UiError::ExportWithErrors);
        return;
    }
    let (title, folder) =
        if target == ExportTarget::Web { ("Export for the web", "web") } else { ("Export for the desktop", "desktop") };
    let dialog =
        Dialog::new(title, "The game and a zip of it go into this folder, with the edits that are not saved yet.")
            .path(&workspace.project().root.join(EXPORT_FOLDER).join(folder), FileDialogKind::Folder)
            .answer("Export", move |workspace, out| {
                let out = workspace.project().root.join(out);
                start_export(workspace, Export { target, out, player: None });
                Ok(())
            });
    workspace.shell_mut().open_dialog(dialog);
}

fn start_export(workspace: &mut Workspace, export: Export) {
    let result = workspace.project_mut().ensure_game_id(None);
    workspace.report(result);
    let root = workspace.project().root.clone();
    let model = workspace.project().model().clone();
    let mut media = workspace.analysis().media().clone();
    let out = export.out.clone();
    let write = move || {
        media.update(&model);
        let exported = export.write(&root, &model, &media)?;
        hide_from_git(&root, &export.out);
        Ok::<_, ExportError>((exported, game_problems(&model, &media)))
    };
    workspace.jobs_mut().start("Exporting".into(), write, move |workspace, result| {
        workspace.shell_mut().open_dialog(match result {
            Ok((exported, problems)) => summary(exported, &problems, out),
            Err(error) => Dialog::new("Nothing was exported", error.to_string()),
        });
    });
}

fn summary(Exported { zip, left_out, notices, warning }: Exported, problems: &[Diagnostic], out: PathBuf) -> Dialog {
    let warning = warning.map(|warning| format!("\n\nNote that {warning}.")).unwrap_or_default();
    let packed = notices.iter().map(|path| format!("Packed {path}, as a licence or credit text"));
    let left_out = left_out.iter().map(|line| format!("Left out {line}"));
    let mend = if problems.is_empty() { "" } else { "\n\nThe game has warnings, which are listed first." };
    Dialog::new("The game is exported", format!("Share {}{warning}{mend}", zip.display()))
        .lines(problems.iter().map(ToString::to_string).chain(packed).chain(left_out).collect())
        .report()
        .answer("Show the folder", move |_, _| Ok(open::that_detached(&out)?))
}

/// The default folder lies in the project, and players of 50 MB do not belong in its history.
fn hide_from_git(project: &Path, out: &Path) {
    let exports = project.join(EXPORT_FOLDER);
    if out.starts_with(&exports) {
        _ = std::fs::File::create_new(exports.join(".gitignore")).and_then(|mut file| file.write_all(b"*\n"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_finished_export_is_closed_and_not_cancelled() {
        let exported = Exported { zip: "a.zip".into(), left_out: Vec::new(), notices: Vec::new(), warning: None };
        assert_eq!(summary(exported, &[], PathBuf::new()).dismiss_label(), "Close");
    }
}
