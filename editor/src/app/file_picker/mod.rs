//! The Browse button. It opens the system's file dialog, or where there is none a chooser inside the window.

mod chooser;
mod listing;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::Ui;
use lucide_icons::Icon;

use crate::task::Task;
use crate::widgets::icon_button;
use crate::workspace::FileDialogKind;
use chooser::{ChooserOutcome, FileChooser};

/// Nobody closes a dialog this soon after it has opened.
const MIN_TIME_TO_CANCEL: Duration = Duration::from_millis(700);

/// A Browse button, with the dialog that it has opened.
#[derive(Default)]
pub struct FilePicker {
    /// The system's dialog blocks, so it runs on a thread. It gives the path, and how long it took.
    system: Option<Task<(Option<PathBuf>, Duration)>>,
    /// Whether another window has had the focus since the system's dialog was asked for.
    has_lost_focus: bool,
    chooser: Option<FileChooser>,
}

impl FilePicker {
    /// A button that puts the chosen path into `text`. Returns whether it has just done so, or was cancelled.
    pub fn button(&mut self, ui: &mut Ui, kind: FileDialogKind, text: &mut String) -> bool {
        let context = ui.ctx().clone();
        // A host with no desktop window reports no focus.
        let is_focused = context.input(|input| input.viewport().focused);
        let mut needs_chooser = false;
        if icon_button(ui, Icon::FolderOpen, "Browse").clicked() {
            // A second click means that the system's dialog has not come.
            needs_chooser = self.system.take().is_some() || is_focused.is_none();
            if !needs_chooser {
                let start = PathBuf::from(text.trim());
                self.system = Some(Task::spawn(&context, move || ask_system(kind, &start)));
                self.has_lost_focus = false;
            }
        }
        self.has_lost_focus |= is_focused == Some(false);
        match Task::take_finished(&mut self.system) {
            Some(Ok((Some(path), _))) => {
                *text = path.display().to_string();
                return true;
            }
            // rfd answers the same for a dialog that was cancelled and for one that never showed.
            Some(Ok((None, took))) => needs_chooser = took < MIN_TIME_TO_CANCEL || !self.has_lost_focus,
            Some(Err(_)) => needs_chooser = true,
            None => {}
        }
        if needs_chooser {
            self.chooser = Some(FileChooser::new(&context, kind, Path::new(text.trim())));
        }
        let Some(outcome) = self.chooser.as_mut().and_then(|chooser| chooser.show(&context)) else { return false };
        if let ChooserOutcome::Chosen(path) = outcome {
            *text = path.display().to_string();
        }
        self.chooser = None;
        context.request_repaint();
        true
    }
}

fn ask_system(kind: FileDialogKind, start: &Path) -> (Option<PathBuf>, Duration) {
    let began = Instant::now();
    let dialog = rfd::FileDialog::new().set_directory(listing::nearest_folder(start));
    let path = match kind {
        FileDialogKind::Folder => dialog.pick_folder(),
        FileDialogKind::OpenFile | FileDialogKind::FileOrFolder => dialog.pick_file(),
        FileDialogKind::SaveFile => dialog.set_file_name(listing::file_name(start)).save_file(),
    };
    (path, began.elapsed())
}
