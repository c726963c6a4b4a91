//! Export and import of the matrix as a CSV file.

use std::path::Path;

use weft_engine::content::{ProjectFile, write_atomically};

use super::Matrix;
use super::rows::list_rows;
use crate::document::{MatrixColumn, Table};
use crate::flows::prompts;
use crate::workspace::{Dialog, FileDialogKind, UiError, UiResult, Workspace};

impl Matrix {
    pub(super) fn ask_export(&self, workspace: &mut Workspace) {
        let rows = self.layout.rows.clone();
        let mut columns: Vec<_> = self.layout.columns.iter().filter(|column| column.field.is_some()).cloned().collect();
        let mut fields = "the fields that are open or pinned";
        if columns.is_empty() {
            let schemas = self.layout.facts.iter().map(|facts| &facts.schema);
            let used = schemas.filter(|schema| self.layout.is_used(&schema.name));
            columns.extend(used.flat_map(|schema| MatrixColumn::of_fields(schema)));
            columns.retain(|column| !workspace.views().matrix.current.hidden.contains(column));
            fields = "the fields of their components";
        }
        let text = format!("It gets the rows that are shown ({}), with {fields}.", rows.len());
        let dialog = Dialog::new("Export CSV", text)
            .path(&workspace.project().root.join("matrix.csv"), FileDialogKind::SaveFile);
        let dialog = dialog.answer("Export", move |workspace, path| {
            let csv = Table { model: &workspace.model(), rows: &rows, columns: &columns }.to_csv();
            if !path.to_lowercase().ends_with(".csv") {
                return Err(UiError::NotCsv.into());
            }
            let exists = Path::new(path).exists();
            let path = path.to_owned();
            let question = Dialog::new("Replace the file?", format!("{path} is there already."));
            let write = move |workspace: &mut Workspace, _: &str| -> UiResult {
                write_atomically(Path::new(&path), csv.as_bytes())
                    .map_err(|source| UiError::Write { path: path.clone(), source })?;
                workspace.shell_mut().show_info(format!("Wrote {path}"));
                Ok(())
            };
            if !exists {
                return write(workspace, "");
            }
            let dialog = question.answer("Replace", write);
            workspace.shell_mut().open_dialog(dialog);
            Ok(())
        });
        workspace.shell_mut().open_dialog(dialog);
    }

    pub(super) fn ask_import(&self, workspace: &mut Workspace) {
        let unfiltered = workspace.views().matrix.current.rows.cleared();
        let rows = list_rows(&workspace.model(), &workspace.listed_scope(), &unfiltered);
        let rows: Vec<_> = rows.into_iter().map(|row| row.subject).collect();
        let columns = self.layout.columns.clone();
        let text = "Its first column names the rows, and each heading names a field, as in health.current. Cells that are empty or unchanged are left alone.";
        let dialog = Dialog::new("Import CSV", text)
            .path(&workspace.project().root.join("matrix.csv"), FileDialogKind::OpenFile);
        let dialog = dialog.answer("Import", move |workspace, path| {
            let file = ProjectFile::new(path, crate::document::read_external_file(Path::new(path))?);
            let plan = Table { model: &workspace.model(), rows: &rows, columns: &columns }
                .imported(file.text().map_err(|fault| UiError::InvalidFile(fault.clone()))?)?;
            prompts::apply_plan(workspace, "Import CSV", plan);
            Ok(())
        });
        workspace.shell_mut().open_dialog(dialog);
    }
}
