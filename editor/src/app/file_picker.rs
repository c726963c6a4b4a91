//! The system's file dialog, which blocks, and so runs on a thread of its own.

use std::path::PathBuf;

use egui::Ui;
use lucide_icons::Icon;

use crate::task::Task;
use crate::widgets::icon_button;
use crate::workspace::FileDialogKind;

/// A Browse button, with the file dialog that it has opened.
#[derive(Default)]
pub struct FilePicker(Option<Task<Option<PathBuf>>>);

impl FilePicker {
    /// A button that puts the chosen path into `text`.
    pub fn button(&mut self, ui: &mut Ui, kind: FileDialogKind, text: &mut String) {
        if icon_button(ui, Icon::FolderOpen, "Browse").clicked() {
            self.0 = Some(Task::spawn(ui.ctx(), move || match kind {
                FileDialogKind::Folder => rfd::FileDialog::new().pick_folder(),
                FileDialogKind::OpenFile => rfd::FileDialog::new().pick_file(),
                FileDialogKind::SaveFile => rfd::FileDialog::new().save_file(),
            }));
        }
        match Task::take_finished(&mut self.0) {
            Some(Ok(Some(path))) => *text = path.display().to_string(),
            // The path can still be typed.
            Some(Err(panic)) => tracing::warn!("{}", panic.during("The file dialog")),
            Some(Ok(None)) | None => {}
        }
    }
}
