//! The dialog that lists the project's imports.

use std::path::Path;
use std::rc::Rc;

use lucide_icons::Icon;
use weft_engine::content::{IMPORT_RECORD_SUFFIX, IMPORTS_FOLDER};
use weft_engine::prelude::Name;

use super::following::{UNTRUSTED, check_again};
use super::questions::{ask_options, ask_trust, bring_in, read_source};
use crate::document::{ImportSource, Imported, Model};
use crate::workspace::{Dialog, DialogRow, DialogRowButton, DialogRowControl, FileDialogKind, Workspace};

/// Lists each import with its source, and what can be done with it.
pub fn show_imports(workspace: &mut Workspace) {
    let project = workspace.project();
    let mut rows = Vec::new();
    let mut untrusted = Vec::new();
    for record in project.model().import_records().map(|file| file.path()) {
        let state = workspace.imports().state(record);
        let trouble = state.and_then(|state| state.trouble.as_deref());
        rows.push(match ImportSource::of_record(project.model(), &project.root, record) {
            Ok(source) => {
                if source.follows && trouble == Some(UNTRUSTED) {
                    untrusted.push(source.clone());
                }
                let notes = state.map(|state| state.notes.clone()).unwrap_or_default();
                source_row(record, source, trouble, state.is_some_and(|state| state.has_options), notes)
            }
            Err(error) => {
                let name = record
                    .trim_start_matches(IMPORTS_FOLDER)
                    .trim_start_matches('/')
                    .trim_end_matches(IMPORT_RECORD_SUFFIX);
                let buttons = DialogRowControl::Buttons(vec![forget_button(record, name)]);
                let note = format!("Import the file again to mend this: {error}");
                DialogRow { is_warning: true, ..DialogRow::new(name, &note, buttons) }
            }
        });
    }
    let text = if rows.is_empty() {
        "Nothing has been imported yet. Drop a file of Tiled, LDtk, Aseprite or TexturePacker on the window."
    } else {
        "A followed source comes in again whenever it is saved. Your own changes stay."
    };
    let mut dialog = Dialog::new("Imports", text).rows(rows).report();
    if !untrusted.is_empty() {
        dialog = dialog.answer("Follow them on this computer", move |workspace, _| {
            let sources = untrusted.clone();
            let read = move |model: &Model| {
                let (read, failed): (Vec<_>, Vec<_>) =
                    sources.iter().map(|source| source.read(model)).partition(Result::is_ok);
                if read.is_empty() { failed } else { read }.into_iter().collect()
            };
            read_source(workspace, "the sources", read, |workspace, imports| {
                ask_trust(workspace, imports, check_again)
            });
            Ok(())
        });
    }
    workspace.shell_mut().open_dialog(dialog);
}

fn button(icon: Icon, name: String, run: impl Fn(&mut Workspace) + 'static) -> DialogRowButton {
    DialogRowButton { icon, name, is_on: false, run: Rc::new(run) }
}

fn source_row(
    record: &Name,
    source: ImportSource,
    trouble: Option<&str>,
    has_options: bool,
    notes: Vec<String>,
) -> DialogRow {
    let name = source.name();
    let read = |next: fn(&mut Workspace, Imported)| {
        let source = source.clone();
        move |workspace: &mut Workspace| {
            let source = source.clone();
            read_source(workspace, &source.name(), move |model| source.read(model), next);
        }
    };
    let mut buttons = Vec::new();
    if !notes.is_empty() {
        let title = format!("Notes on {name}");
        buttons.push(button(Icon::Info, format!("Show the notes on {name}"), move |workspace| {
            let dialog = Dialog::new(title.clone(), "These held at its last import:").lines(notes.clone());
            workspace.shell_mut().open_dialog(dialog);
        }));
    }
    if has_options || !source.options.collisions.is_empty() {
        let ask = read(|workspace, imported| ask_trust(workspace, vec![imported], ask_options));
        buttons.push(button(Icon::SlidersHorizontal, format!("Choose what is solid in {name}"), ask));
    }
    let again = read(|workspace, imported| ask_trust(workspace, vec![imported], bring_in));
    buttons.push(button(Icon::RefreshCw, format!("Import {name} again"), again));
    buttons.push(if source.follows && trouble == Some(UNTRUSTED) {
        let allow = read(|workspace, imported| ask_trust(workspace, vec![imported], check_again));
        button(Icon::EyeOff, format!("Follow {name} on this computer"), allow)
    } else {
        follow_button(record, &name, source.follows)
    });
    let moved = source.clone();
    buttons.push(button(Icon::FolderSearch, format!("Say where {name} has moved"), move |workspace| {
        ask_new_place(workspace, &moved)
    }));
    buttons.push(forget_button(record, &name));
    let trouble = trouble.filter(|_| source.follows);
    let note = trouble.unwrap_or(if source.follows { "Followed" } else { "Not followed" });
    let row =
        DialogRow::new(&name, &format!("{note} · {}", source.relative_path()), DialogRowControl::Buttons(buttons));
    DialogRow { is_warning: trouble.is_some(), ..row }
}

fn follow_button(record: &Name, name: &str, follows: bool) -> DialogRowButton {
    let (icon, verb) = if follows { (Icon::Eye, "Stop following") } else { (Icon::EyeOff, "Follow") };
    let (record, label) = (record.clone(), format!("{verb} {name}"));
    let toggle = button(icon, label.clone(), move |workspace| {
        workspace.edit(&label, |draft| draft.follow_import(&record, !follows));
        workspace.imports_mut().mark_due(&record);
        show_imports(workspace);
    });
    DialogRowButton { is_on: follows, ..toggle }
}

fn forget_button(record: &Name, name: &str) -> DialogRowButton {
    let (record, label) = (record.clone(), format!("Forget the import of {name}"));
    button(Icon::Unlink, format!("Forget {name}, and keep what it made"), move |workspace| {
        workspace.edit(&label, |draft| {
            draft.forget_import(&record);
            Ok(())
        });
        show_imports(workspace);
    })
}

fn ask_new_place(workspace: &mut Workspace, source: &ImportSource) {
    let dialog = Dialog::new(
        format!("Where is {} now?", source.name()),
        "That file is imported in its place. Your own changes stay.",
    );
    let dialog = dialog.path(&source.path, FileDialogKind::OpenFile);
    let source = source.clone();
    workspace.shell_mut().open_dialog(dialog.answer("Import", move |workspace, path| {
        let source = source.clone().moved_to(Path::new(path));
        read_source(workspace, &source.name(), move |model| source.read(model), bring_in);
        Ok(())
    }));
}
