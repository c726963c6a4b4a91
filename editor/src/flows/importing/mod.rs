//! Brings outside files into the project: assets as they are, and other tools' work through an importer.

mod following;
mod list;
mod pending;
mod questions;
mod reports;

use std::path::Path;

use weft_engine::content::ProjectFile;

use super::recordings;
use crate::document::{AssetFolder, ImportSource, Model, SymbolKind, read_external_file};
use crate::workspace::{Command, Dialog, FileDialogKind, Panel, UiResult, Workspace};
use pending::{ImportWork, PendingImport};
use questions::{ask_options, read_source};

pub use following::follow_sources;
pub use list::show_imports;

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
    let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
    let (root, owned) = (workspace.project().root.clone(), path.to_owned());
    if path.is_dir() {
        let read = move |model: &Model| AssetFolder::read(model, &root, &owned);
        read_source(workspace, &name, read, |workspace, folder| {
            PendingImport::new(ImportWork::Folder(folder)).start(workspace)
        });
        return Ok(());
    }
    let bytes = read_external_file(path)?;
    let file = ProjectFile::new(&name, &bytes);
    if name.ends_with(".json") && file.root().is_some_and(|root| root.get("ticks").or(root.get("inputs")).is_some()) {
        return recordings::open_playtest(workspace, &file, None);
    }
    if weft_import::is_importable(path) {
        read_source(workspace, &name, move |model| ImportSource::new(model, &root, &owned).read(model), ask_options);
        return Ok(());
    }
    let added = workspace.try_edit(&format!("Add {name}"), |draft| draft.add_asset("assets", &name, &bytes))?;
    workspace.inspect(SymbolKind::Asset.named(&added));
    workspace.send(Command::Show(Panel::Assets));
    Ok(())
}
