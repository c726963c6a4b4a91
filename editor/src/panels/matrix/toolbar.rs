//! The row above the matrix: what its rows are, filters, and CSV import and export.

use std::path::Path;

use egui::{Align, Layout, Ui};
use lucide_icons::Icon;
use weft_engine::content::{ProjectFile, write_atomically};

use super::Matrix;
use super::layout::{MatrixLayout, MatrixOptions};
use crate::actions::file;
use crate::document::{MatrixColumn, Table};
use crate::flows::prompts;
use crate::widgets::{PickerEntry, icon_button, icon_toggle, labelled, popup, search_list, toolbar};
use crate::workspace::{Command, Dialog, FileDialogKind, UiError, UiResult, Workspace};

impl Matrix {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let model = workspace.model();
        toolbar(ui, |ui| {
            for (has_instances, label, tip) in
                [(false, "Types", "A row for each type"), (true, "Instances", "A row for each entity in the viewport")]
            {
                if ui
                    .selectable_label(self.options.has_instances == has_instances, label)
                    .accessible_name(format!("{label} as rows"))
                    .on_hover_text(tip)
                    .clicked()
                {
                    self.options.has_instances = has_instances;
                    self.options.sorting = None;
                }
            }
            ui.separator();
            self.options.filter.show(ui, workspace.sources(), "rows", model.types.keys(), 380.0);
            let button = icon_toggle(ui, Icon::Tag, "Filter by tag", self.options.tag.is_some())
                .on_hover_text(self.options.tag.as_deref().unwrap_or("Filter by tag"));
            let tags = workspace
                .analysis()
                .vocabulary()
                .tags
                .iter()
                .map(|tag| PickerEntry::new(Some(tag.clone()), tag.as_str()));
            if let Some(tag) = popup(&button, |ui| {
                search_list(
                    ui,
                    workspace.sources(),
                    std::iter::once(PickerEntry::new(None, "Any tag")).chain(tags).collect(),
                )
            }) {
                self.options.tag = tag;
            }
            self.options.hides_empty ^= icon_toggle(ui, Icon::EyeOff, "Hide empty columns", self.options.hides_empty)
                .on_hover_text("Hide empty columns")
                .clicked();
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if icon_button(ui, Icon::FileOutput, "Export CSV").clicked() {
                    self.ask_export(workspace);
                }
                if icon_button(ui, Icon::FileInput, "Import CSV").clicked() {
                    self.ask_import(workspace);
                }
                if icon_button(ui, Icon::ArrowDownToLine, "Fill down   Ctrl+D").accessible_name("Fill down").clicked() {
                    self.fill_down(workspace);
                }
                ui.separator();
                for (label, action) in [("Component", file::NEW_COMPONENT), ("Type", file::NEW_TYPE)] {
                    let tip = format!("{}   {}", action.name, action.shortcut_text(ui.ctx()));
                    if ui
                        .button(labelled(Icon::Plus, label))
                        .accessible_name(format!("{} in the matrix", action.name))
                        .on_hover_text(tip)
                        .clicked()
                    {
                        workspace.send(Command::Run(action.run));
                    }
                }
            });
        });
    }

    fn ask_export(&self, workspace: &mut Workspace) {
        let model = workspace.model();
        let rows = self.layout.rows.clone();
        let is_open =
            |column: &&MatrixColumn| self.options.open.is_empty() || self.options.open.contains(&column.component);
        let is_used = |column: &&MatrixColumn| {
            column.field.is_none()
                && rows.iter().filter_map(|row| model.spec(row)).any(|spec| spec.component(&column.component).is_some())
        };
        let schemas = self
            .layout
            .columns
            .iter()
            .filter(is_open)
            .filter(is_used)
            .filter_map(|column| model.schemas.get(&column.component));
        let columns: Vec<_> = schemas.flat_map(|schema| MatrixColumn::of_fields(schema)).collect();
        let text = format!(
            "{} rows, with the fields of {}.",
            rows.len(),
            if self.options.open.is_empty() { "every component that they use" } else { "the open columns" }
        );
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

    fn ask_import(&self, workspace: &mut Workspace) {
        let unfiltered = MatrixOptions { has_instances: self.options.has_instances, ..MatrixOptions::default() };
        let rows = MatrixLayout::new(workspace, &unfiltered).rows;
        let columns = self.layout.columns.clone();
        let text = "Its first column names the rows, and its headings are such as health.current. Cells that are empty or unchanged are left alone.";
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
