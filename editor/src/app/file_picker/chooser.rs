//! A chooser of files and folders inside the window.

use std::io;
use std::path::{Path, PathBuf};

use egui::{Align, Id, Key, Layout, Modal, Modifiers, ScrollArea, Sense, TextEdit, Ui, vec2};
use lucide_icons::Icon;

use super::listing::{self, ListedPath};
use crate::task::Task;
use crate::theme::{self, ROW_HEIGHT, palette};
use crate::widgets::{elided, empty_state, icon_button, list_row, primary_button};
use crate::workspace::FileDialogKind;

const WIDTH: f32 = 560.0;
const LIST_HEIGHT: f32 = ROW_HEIGHT * 13.0;

/// How the chooser was closed.
pub enum ChooserOutcome {
    Chosen(PathBuf),
    Cancelled,
}

/// The folder that the chooser shows, and the name that is chosen in it.
pub struct FileChooser {
    kind: FileDialogKind,
    folder: PathBuf,
    /// A name in the folder, or any path.
    name: String,
    /// A folder on a network may take long to list.
    reading: Option<Task<io::Result<Vec<ListedPath>>>>,
    entries: io::Result<Vec<ListedPath>>,
}

impl FileChooser {
    /// A chooser that shows `start`, or the nearest folder above it.
    pub fn new(context: &egui::Context, kind: FileDialogKind, start: &Path) -> Self {
        let folder = listing::nearest_folder(start);
        let name = start.strip_prefix(&folder).map(|rest| rest.display().to_string()).unwrap_or_default();
        let mut chooser =
            Self { kind, folder: PathBuf::new(), name: String::new(), reading: None, entries: Ok(vec![]) };
        chooser.enter(context, folder);
        Self { name, ..chooser }
    }

    fn enter(&mut self, context: &egui::Context, folder: PathBuf) {
        if self.kind != FileDialogKind::SaveFile || self.folder.join(&self.name).is_dir() {
            self.name.clear();
        }
        self.folder.clone_from(&folder);
        self.entries = Ok(Vec::new());
        self.reading = Some(Task::spawn(context, move || listing::list(&folder)));
    }

    /// Draws the chooser over everything else.
    pub fn show(&mut self, context: &egui::Context) -> Option<ChooserOutcome> {
        if let Some(result) = Task::take_finished(&mut self.reading) {
            self.entries = result.unwrap_or_else(|panic| Err(io::Error::other(panic)));
        }
        let modal = Modal::new(Id::unique("file chooser")).frame(egui::Frame::window(&context.global_style()));
        let modal = modal.show(context, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing.y = 8.0;
            ui.heading(match self.kind {
                FileDialogKind::Folder => "Choose a folder",
                FileDialogKind::OpenFile => "Choose a file",
                FileDialogKind::FileOrFolder => "Choose a file or a folder",
                FileDialogKind::SaveFile => "Choose where to save",
            });
            ui.horizontal(|ui| self.location(ui));
            let list = egui::Frame::NONE.stroke((1.0, palette(ui).line)).corner_radius(theme::RADIUS).inner_margin(2);
            let opened = list.show(ui, |ui| self.list(ui)).inner;
            let line = vec2(WIDTH, ROW_HEIGHT);
            let answer = ui.allocate_ui_with_layout(line, Layout::right_to_left(Align::Center), |ui| self.answers(ui));
            opened.map(ChooserOutcome::Chosen).or(answer.inner)
        });
        if modal.should_close() { Some(ChooserOutcome::Cancelled) } else { modal.inner }
    }

    fn location(&mut self, ui: &mut Ui) {
        let parent = self.folder.parent().map(Path::to_owned);
        let up = ui.add_enabled_ui(parent.is_some(), |ui| icon_button(ui, Icon::ArrowUp, "Up one folder")).inner;
        if let Some(parent) = parent.filter(|_| up.clicked()) {
            self.enter(ui.ctx(), parent);
        }
        if icon_button(ui, Icon::House, "Home folder").clicked() {
            self.enter(ui.ctx(), listing::home());
        }
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
        let path = self.folder.display().to_string();
        elided(ui, rect, Align::Min, &path, theme::body(), palette(ui).text);
        response.on_hover_text(path);
    }

    /// Returns the file that was double-clicked.
    fn list(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        ui.set_min_size(vec2(ui.available_width(), LIST_HEIGHT));
        let colors = palette(ui);
        let shown: Vec<_> = match &self.entries {
            Ok(all) => all.iter().filter(|entry| entry.is_folder || self.kind != FileDialogKind::Folder).collect(),
            Err(error) => {
                empty_state(ui, Icon::FolderX, &format!("This folder cannot be read: {error}"));
                return None;
            }
        };
        if shown.is_empty() && self.reading.is_none() {
            let is_for_folder = self.kind == FileDialogKind::Folder;
            empty_state(ui, Icon::Folder, if is_for_folder { "No folders in here." } else { "This folder is empty." });
            return None;
        }
        let mut clicked = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().id_salt(&self.folder).max_height(LIST_HEIGHT).auto_shrink(false);
        area.show_rows(ui, ROW_HEIGHT, shown.len(), |ui, range| {
            for entry in &shown[range] {
                let icon = if entry.is_folder { (Icon::Folder, colors.accent) } else { (Icon::File, colors.weak) };
                let row = list_row(ui, icon, &entry.name, "", entry.name == self.name);
                if row.clicked() {
                    clicked = Some((entry.path.clone(), entry.is_folder, row.double_clicked()));
                }
            }
        });
        let (path, is_folder, is_double_click) = clicked?;
        // The second half of a double click on a folder lands on a row inside that folder, and must do nothing.
        match (is_folder, is_double_click) {
            (true, false) => self.enter(ui.ctx(), path),
            (false, false) => self.name = listing::file_name(&path),
            (false, true) if self.name == listing::file_name(&path) => return Some(path),
            _ => {}
        }
        None
    }

    /// The buttons and the name's line, from the right.
    fn answers(&mut self, ui: &mut Ui) -> Option<ChooserOutcome> {
        let name = self.name.trim();
        let path = if name.is_empty() { self.folder.clone() } else { self.folder.join(name) };
        let (fits, hint) = match self.kind {
            FileDialogKind::Folder => (!path.is_file(), "A new folder's name, or a path"),
            FileDialogKind::OpenFile => (path.is_file(), "A file's name, or a path"),
            FileDialogKind::FileOrFolder => (path.exists(), "A file's name, or a path"),
            FileDialogKind::SaveFile => (!path.is_dir(), "The file's name"),
        };
        let is_entered = !ui.is_sizing_pass() && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        let leads_on = is_entered && !name.is_empty() && path.is_dir();
        let label = if fits && name.is_empty() { "Choose this folder" } else { "Choose" };
        let is_chosen = ui.add_enabled_ui(fits, |ui| primary_button(ui, label)).inner.clicked();
        if ui.button("Cancel").accessible_name("Cancel choosing").clicked() {
            return Some(ChooserOutcome::Cancelled);
        }
        let line = TextEdit::singleline(&mut self.name).id(Id::unique("chosen name")).hint_text(hint);
        let line = ui.add_sized(ui.available_size(), line.align(egui::Align2::LEFT_CENTER));
        line.accessible_name("Name in the folder").request_focus();
        if leads_on {
            self.enter(ui.ctx(), path.canonicalize().unwrap_or(path));
            return None;
        }
        (is_chosen || is_entered && fits).then_some(ChooserOutcome::Chosen(path))
    }
}
