//! Adding keys and languages, their CSV files, and the language that the editor shows the game in.

use std::path::Path;

use weft_engine::content::{FieldAssignment, GAME_ID, ProjectFile, common_languages, write_atomically};
use weft_engine::prelude::*;
use weft_engine::sim::LanguageSetting;

use super::prompts;
use crate::document::{EditSubject, StringImport, StringTable, SymbolKind, read_external_file};
use crate::workspace::{Command, Dialog, DialogNote, FileDialogKind, Panel, UiError, UiResult, Workspace};

const CSV_NAME: &str = "translations.csv";

/// Brings the tab to the front, with the cursor on a key's text in a language.
pub fn reveal(workspace: &mut Workspace, key: &str, language: &str) {
    workspace.send(Command::RevealKey { key: key.into(), language: language.into() });
    workspace.send(Command::Show(Panel::Translations));
}

/// Asks for the name of a key, and adds it to the game's language.
pub fn ask_new_key(workspace: &mut Workspace) {
    let text = "Such as door-locked. A text shows it as {@door-locked}, and a script gets it with tr.";
    prompts::ask_name(workspace, SymbolKind::Key, "New key", text, |workspace, key| {
        workspace.try_edit(&format!("Add the key {key}"), |draft| draft.add_key(key, ""))?;
        reveal(workspace, key, "");
        Ok(())
    });
}

/// Asks for the name of a key that is to take over the text of a field.
pub fn ask_key_for_text(
    workspace: &mut Workspace,
    subjects: &[EditSubject],
    component: &Name,
    field: &Name,
    text: &str,
) {
    let (subjects, component, field, text) = (subjects.to_vec(), component.clone(), field.clone(), text.to_owned());
    let dialog =
        Dialog::new("Make a key of this text", "The text moves to the translations, and the field names the key.")
            .name(&workspace.model().key_for_text(&text), |model, key| {
                Ok(model.check_new_name(&SymbolKind::Key.named(key))?)
            })
            .answer("Create", move |workspace, key| {
                workspace.try_edit(&format!("Make the key {key}"), |draft| {
                    let template = draft.add_key_of_template(key, &text)?;
                    draft.edit_each(&subjects, |draft, subject| {
                        draft.set_field(subject, &component, &field, template.as_str().into())
                    })
                })
            });
    workspace.shell_mut().open_dialog(dialog);
}

/// The code of the common language with this English name, or else the text itself.
fn code_for(typed: &str) -> &str {
    common_languages().find(|(_, name)| name.eq_ignore_ascii_case(typed)).map_or(typed, |(code, _)| code)
}

/// Asks for a language by its name or code, and adds it.
pub fn ask_new_language(workspace: &mut Workspace) {
    let model = workspace.model();
    let mut dialog = Dialog::new("New language", "Type its name in English, or its code, such as de or pt-BR.")
        .name("", |model, typed| Ok(model.check_new_language(code_for(typed)).map(drop)?))
        .answer("Add", |workspace, typed| add_language(workspace, code_for(typed)));
    dialog.notes = Some(Box::new(move |typed| {
        let code = model.check_new_language(code_for(typed)).ok();
        let note = |code: Name| DialogNote { text: model.language_label(&code), is_warning: false };
        code.map(note).into_iter().collect()
    }));
    workspace.shell_mut().open_dialog(dialog);
}

/// Adds a language, and shows its column.
pub fn add_language(workspace: &mut Workspace, code: &str) -> UiResult {
    workspace.try_edit(&format!("Add the language {code}"), |draft| draft.add_language(code))?;
    workspace.send(Command::Show(Panel::Translations));
    Ok(())
}

/// Asks whether to delete a language with all its texts.
pub fn ask_delete_language(workspace: &mut Workspace, code: Name) {
    let label = format!("Delete {}", workspace.model().language_label(&code));
    let dialog = Dialog::new(&label, "All its texts go, except those of add-ons. Undo brings them back.");
    let dialog = dialog.answer("Delete", move |workspace, _| {
        workspace.try_edit(&label, |draft| {
            draft.delete_language(&code);
            Ok(())
        })
    });
    workspace.shell_mut().open_dialog(dialog);
}

/// Lists where a key is used.
pub fn show_uses(workspace: &mut Workspace, key: &str) {
    let uses = workspace.model().uses(&SymbolKind::Key.named(key));
    let text = if uses.is_empty() { "No file spells it out." } else { "Click a use to go there." };
    workspace.shell_mut().open_dialog(Dialog::new(format!("Uses of {key}"), text).uses(uses));
}

/// Asks for a path, and writes all languages there, or one beside the game's.
pub fn ask_export(workspace: &mut Workspace, only: Option<Name>) {
    let name = only.as_ref().map_or(CSV_NAME.into(), |code| format!("translations-{code}.csv"));
    let dialog =
        Dialog::new("Export translations", "A spreadsheet opens this file. Import it again when it is filled in.")
            .path(&workspace.project().root.join(name), FileDialogKind::SaveFile);
    let dialog = dialog.answer("Export", move |workspace, path| {
        if !path.to_lowercase().ends_with(".csv") {
            return Err(UiError::NotCsv.into());
        }
        let csv = StringTable::of(&workspace.model()).to_csv(|code| only.as_ref().is_none_or(|only| only == code));
        let question = Dialog::new("Replace the file?", format!("{path} is there already."));
        let (exists, path) = (Path::new(path).exists(), path.to_owned());
        let write = move |workspace: &mut Workspace, _: &str| -> UiResult {
            write_atomically(Path::new(&path), csv.as_bytes())
                .map_err(|source| UiError::Write { path: path.clone(), source })?;
            workspace.shell_mut().show_info(format!("Wrote {path}"));
            Ok(())
        };
        if !exists {
            return write(workspace, "");
        }
        workspace.shell_mut().open_dialog(question.answer("Replace", write));
        Ok(())
    });
    workspace.shell_mut().open_dialog(dialog);
}

/// Asks for a CSV file, lists what it would change, and then asks whether to take that.
pub fn ask_import(workspace: &mut Workspace) {
    let text = "It needs a column key, and one for each language. Empty cells change nothing.";
    let dialog = Dialog::new("Import translations", text)
        .path(&workspace.project().root.join(CSV_NAME), FileDialogKind::OpenFile)
        .answer("Read", |workspace, path| {
            let file = ProjectFile::new(path, read_external_file(Path::new(path))?);
            let text = file.text().map_err(UiError::InvalidFile)?;
            let import = StringImport::read(&StringTable::of(&workspace.model()), text, &[])?;
            workspace.shell_mut().open_dialog(import_dialog(import));
            Ok(())
        });
    workspace.shell_mut().open_dialog(dialog);
}

fn import_dialog(import: StringImport) -> Dialog {
    let refusals = import.refusals.iter().map(|(line, cause)| format!("Left out, on line {line}: {cause}"));
    let ignored =
        import.ignored.iter().map(|heading| format!("The column `{heading}` is no language, and is not read"));
    let lines = refusals.chain(ignored).chain(import.change_lines()).collect();
    if !import.has_changes() {
        return Dialog::new("Nothing to import", "The file has no new text that can be taken.").lines(lines);
    }
    Dialog::new("Take these translations?", format!("Texts: {}.", import.summary())).lines(lines).answer(
        "Import",
        move |workspace, _| {
            workspace.try_edit("Import translations", |draft| import.apply(draft))?;
            workspace.shell_mut().show_info(format!("Texts: {}", import.summary()));
            workspace.send(Command::Show(Panel::Translations));
            Ok(())
        },
    )
}

/// Shows the edit view and Play in a language. The empty code leaves the choice to the game.
pub fn preview(workspace: &mut Workspace, code: &str) {
    workspace.views_mut().language = code.into();
    set_language_of_play(workspace);
    workspace.context().request_repaint();
}

/// Gives the running game the language that the editor shows. It is recorded, as a player's choice is.
pub fn set_language_of_play(workspace: &mut Workspace) {
    let code = workspace.views().language.clone();
    let Some(play) = workspace.play_mut().running_mut() else { return };
    let is_built_in = play.game().program().component_file(LanguageSetting::NAME).is_none();
    // Setting it in the past would discard the rest of the recording.
    if is_built_in && !play.view.run.is_in_past() && LanguageSetting::chosen_in(play.game().world()) != code {
        let field = format!("{}.code", LanguageSetting::NAME).into();
        play.view.run.set(FieldAssignment { entity: GAME_ID.into(), field, value: Value::Text(code) });
        workspace.refresh_live_values();
    }
}
