//! File > Export.

use std::io::Write;
use std::path::Path;

use super::{Browse, Dialog, Panel, Request, Workspace};
use crate::export::{Export, Exported, Target};

const EXPORTS: &str = "export";

impl Workspace {
    pub fn ask_export(&mut self, target: Target) {
        if self.project.model().has_errors() || self.media.problems.iter().any(|problem| problem.is_error()) {
            self.requests.push(Request::Show(Panel::Problems));
            self.report::<()>(Err("A game with errors is not exported. Problems lists them".into()));
            return;
        }
        let (title, folder) =
            if target == Target::Web { ("Export for the web", "web") } else { ("Export for the desktop", "desktop") };
        let dialog =
            Dialog::new(title, "The game and a zip of it go into this folder, with the edits that are not saved yet.");
        self.dialog = Some(dialog.path(&self.project.root.join(EXPORTS).join(folder), Browse::Folder).answer(
            "Export",
            move |workspace, out| {
                workspace.export(Export { target, out: workspace.project.root.join(Path::new(out)), player: None });
                Ok(())
            },
        ));
    }

    fn export(&mut self, export: Export) {
        let given = self.project.ensure_game_id(None);
        self.report(given);
        let (root, model, out) = (self.project.root.clone(), self.project.model().clone(), export.out.clone());
        let finish = move |workspace: &mut Self, result: Result<Exported, String>| {
            let show = move |_: &mut Self, _: &str| open::that_detached(&out).map_err(|error| error.to_string());
            workspace.dialog = Some(match result {
                Ok(Exported { zip, left_out, notices, warning }) => {
                    let warning = warning.map(|warning| format!("\n\nNote that {warning}.")).unwrap_or_default();
                    let packed = notices.iter().map(|path| format!("Packed {path}, as a licence or credit text"));
                    let lines = packed.chain(left_out.iter().map(|line| format!("Left out {line}"))).collect();
                    let dialog = Dialog::new("The game is exported", format!("Share {}{warning}", zip.display()));
                    Dialog { lines, ..dialog }.answer("Show the folder", show)
                }
                Err(cause) => Dialog::new("Nothing was exported", cause),
            });
        };
        let mut media = self.media.clone();
        let write = move || {
            media.update(&model);
            export.write(&root, &model, &media).inspect(|_| hide_from_git(&root, &export.out))
        };
        self.start_job("Exporting".into(), write, finish);
    }
}

/// The proposed folder lies in the project, and players of 50 MB do not belong in its history.
fn hide_from_git(project: &Path, out: &Path) {
    let exports = project.join(EXPORTS);
    if out.starts_with(&exports) {
        _ = std::fs::File::create_new(exports.join(".gitignore")).and_then(|mut file| file.write_all(b"*\n"));
    }
}
