//! Brings outside files into the project: assets as they are, and other tools' work through an importer.

use std::path::Path;
use std::rc::Rc;

use weft_engine::content::ProjectFile;

use super::{assets, recordings};
use crate::document::{AssetFolder, EditScope, Imported, SymbolKind, read_external_file};
use crate::workspace::{Command, Dialog, FileDialogKind, Panel, UiResult, Workspace};

/// Asks for an asset, or a folder of assets, to add.
pub fn ask_add_asset(workspace: &mut Workspace) {
    let text = "A file, or a folder of them. It is copied into the project, and can also be dropped on the window.";
    ask_path(workspace, Dialog::new("Add an asset", text), "Add");
}

/// Asks for a map or a sprite sheet to import.
pub fn ask_import(workspace: &mut Workspace) {
    let text = "A file of Tiled, LDtk, Aseprite or TexturePacker. It can also be dropped on the window.";
    ask_path(workspace, Dialog::new("Import", text), "Import");
}

fn ask_path(workspace: &mut Workspace, dialog: Dialog, verb: &'static str) {
    let dialog = dialog
        .path(Path::new(""), FileDialogKind::FileOrFolder)
        .answer(verb, |workspace, path| import_path(workspace, Path::new(path)));
    workspace.shell_mut().open_dialog(dialog);
}

/// Handles a chosen or dropped path by its kind: a folder of assets, a recording, another tool's file, or an asset.
pub fn import_path(workspace: &mut Workspace, path: &Path) -> UiResult {
    if path.is_dir() {
        start_adding_folder(workspace, path);
        return Ok(());
    }
    let bytes = read_external_file(path)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let file = ProjectFile::new(&name, &bytes);
    if name.ends_with(".json") && file.root().is_some_and(|root| root.get("ticks").or(root.get("inputs")).is_some()) {
        return recordings::open_playtest(workspace, &file, None);
    }
    if weft_import::is_importable(path) {
        start_import(workspace, name, path);
        return Ok(());
    }
    let added = workspace.try_edit(&format!("Add {name}"), |draft| draft.add_asset("assets", &name, &bytes))?;
    workspace.inspect(SymbolKind::Asset.named(&added));
    workspace.send(Command::Show(Panel::Assets));
    Ok(())
}

fn start_import(workspace: &mut Workspace, name: String, path: &Path) {
    let engine = workspace.model().program.engine().clone();
    let path = path.to_owned();
    workspace.jobs_mut().start(
        format!("Importing {name}"),
        move || Imported::read(&engine, &path),
        move |workspace, result| match result {
            Ok(imported) => PendingImport { name, imported, copies: None }.offer(workspace),
            Err(error) => workspace.shell_mut().open_dialog(Dialog::new("Nothing was imported", error.to_string())),
        },
    );
}

fn start_adding_folder(workspace: &mut Workspace, path: &Path) {
    let engine = workspace.model().program.engine().clone();
    let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
    let path = path.to_owned();
    workspace.jobs_mut().start(
        format!("Adding {name}"),
        move || AssetFolder::read(&engine, &path),
        move |workspace, result| match result {
            Ok(AssetFolder { copies, imported }) => {
                PendingImport { name, imported, copies: Some(copies) }.offer(workspace)
            }
            Err(error) => workspace.shell_mut().open_dialog(Dialog::new("Nothing was added", error.to_string())),
        },
    );
}

/// An importer's output that is not in the project yet.
struct PendingImport {
    /// The name of the source file or folder.
    name: String,
    imported: Imported,
    /// The assets that come with it, if the source is a folder.
    copies: Option<Vec<(String, String, Vec<u8>)>>,
}

impl PendingImport {
    /// Applies the import, after asking about any files that it would replace.
    fn offer(self, workspace: &mut Workspace) {
        let clashes = self.imported.clashes(&workspace.model());
        if clashes.is_empty() {
            let result = self.apply(workspace, false);
            workspace.report(result);
            return;
        }
        let import = Rc::new(self);
        let answer = |replaces| {
            let import = import.clone();
            move |workspace: &mut Workspace, _: &str| import.apply(workspace, replaces)
        };
        let dialog = Dialog::new("Replace these files?", "The project has them already, with other content.")
            .lines(clashes)
            .answer("Keep mine", answer(false))
            .answer("Replace", answer(true));
        workspace.shell_mut().open_dialog(dialog);
    }

    fn apply(&self, workspace: &mut Workspace, replaces: bool) -> UiResult {
        let Self { name, imported, copies } = self;
        if let Some(copies) = copies {
            workspace.try_edit(&format!("Add the folder {name}"), |draft| {
                draft.import(imported, replaces)?;
                copies.iter().try_for_each(|(folder, name, bytes)| draft.add_asset(folder, name, bytes).map(drop))
            })?;
            workspace.send(Command::Show(Panel::Assets));
            workspace.shell_mut().show_info(&imported.summary);
            if !imported.notes.is_empty() {
                let text = format!("{}. These did not come in as they were:", imported.summary);
                workspace
                    .shell_mut()
                    .open_dialog(Dialog::new(format!("The folder {name}"), text).lines(imported.notes.clone()));
            }
            return Ok(());
        }
        workspace.try_edit(&format!("Import {name}"), |draft| draft.import(imported, replaces))?;
        let mut paths = imported.files.iter().map(|file| file.path());
        if let Some(world) = &imported.world {
            workspace.open(EditScope::World(world.clone()));
            workspace.send(Command::FrameSelection);
        } else if let Some(asset) = paths.find(|path| path.starts_with("assets/") && path.ends_with(".json")) {
            assets::open(workspace, asset);
        }
        let losses =
            if imported.notes.is_empty() { "Nothing was left out." } else { "These did not come in as they were:" };
        let dialog = Dialog::new(format!("Imported {name}"), format!("{}. {losses}", imported.summary));
        workspace.shell_mut().open_dialog(dialog.lines(imported.notes.clone()));
        Ok(())
    }
}
