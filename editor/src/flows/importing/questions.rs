//! Reads a source at the designer's request, and asks what must be settled before it can come in.

use std::cell::Cell;
use std::rc::Rc;

use weft_engine::prelude::Color;
use weft_import::{CollisionRow, ImportCollision};

use super::pending::{ImportWork, PendingImport};
use crate::document::{Edited, Imported, Model};
use crate::workspace::{Dialog, DialogRow, DialogRowControl, Workspace};

/// Runs `read` on another thread, and hands its result to `next`.
pub(super) fn read_source<T: Send + 'static>(
    workspace: &mut Workspace,
    name: &str,
    read: impl FnOnce(&Model) -> Edited<T> + Send + 'static,
    next: fn(&mut Workspace, T),
) {
    let model = workspace.project().model().clone();
    workspace.jobs_mut().start(
        format!("Importing {name}"),
        move || read(&model),
        move |workspace, result| match result {
            Ok(read) => next(workspace, read),
            Err(error) => workspace.shell_mut().open_dialog(Dialog::new("Nothing was imported", error.to_string())),
        },
    );
}

/// Goes on with an import that has nothing more to ask.
pub(super) fn bring_in(workspace: &mut Workspace, imported: Imported) {
    PendingImport::new(ImportWork::Asked(imported)).start(workspace);
}

fn collision_word(collision: ImportCollision) -> &'static str {
    match collision {
        ImportCollision::Solid => "Solid",
        ImportCollision::OneWay => "One way",
        ImportCollision::Sensor => "Sensor",
        ImportCollision::Ladder => "Ladder",
        ImportCollision::None => "None",
    }
}

/// Lets the designer choose the collision of each IntGrid value, if the source has any.
pub(super) fn ask_options(workspace: &mut Workspace, imported: Imported) {
    if imported.collision_rows.is_empty() {
        return bring_in(workspace, imported);
    }
    let index_of =
        |row: &CollisionRow| ImportCollision::ALL.iter().position(|choice| *choice == imported.collision_of(row));
    let chosen: Vec<_> =
        imported.collision_rows.iter().map(|row| Rc::new(Cell::new(index_of(row).unwrap_or_default()))).collect();
    let row = |(row, chosen): (&CollisionRow, &Rc<Cell<usize>>)| {
        let choices = ImportCollision::ALL.map(|choice| (collision_word(choice), String::new())).into();
        let control = DialogRowControl::Choice { choices, chosen: chosen.clone() };
        DialogRow {
            swatch: Some(Color(row.color)),
            ..DialogRow::new(&format!("{} in {}", row.value, row.layer), "", control)
        }
    };
    let rows = imported.collision_rows.iter().zip(&chosen).map(row).collect();
    let text = "LDtk does not say which IntGrid values are solid, so Weft guesses from their names. A sensor reports touches \
                and blocks nothing. File > Imports changes this later.";
    let name = imported.source.name();
    let dialog =
        Dialog::new(format!("What is solid in {name}?"), text).rows(rows).answer("Import", move |workspace, _| {
            let (imported, choices) =
                (imported.clone(), Vec::from_iter(chosen.iter().map(|index| ImportCollision::ALL[index.get()])));
            read_source(workspace, &name, move |model| imported.with_collisions(model, &choices), bring_in);
            Ok(())
        });
    workspace.shell_mut().open_dialog(dialog);
}

/// Goes on with `next` once the user has allowed the files outside the project that a record has led to.
pub(super) fn ask_trust(workspace: &mut Workspace, imports: Vec<Imported>, next: fn(&mut Workspace, Imported)) {
    let trust = workspace.imports().trust.clone();
    let files = imports.iter().flat_map(|imported| trust.foreign_files(imported));
    let files = std::collections::BTreeSet::from_iter(files.map(|path| path.display().to_string()));
    if files.is_empty() {
        for imported in imports {
            next(workspace, imported);
        }
        return;
    }
    let text = "What they hold is copied into the project, now and whenever they change. If the project came from someone \
                else, check that you want to share them.";
    let dialog = Dialog::new("Import these files from outside the project?", text).lines(files.into_iter().collect());
    workspace.shell_mut().open_dialog(dialog.answer("Allow", move |workspace, _| {
        for imported in &imports {
            trust.grant(imported)?;
            next(workspace, imported.clone());
        }
        Ok(())
    }));
}
