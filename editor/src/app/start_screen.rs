//! What the window shows with no project: templates, a folder to open, and recent projects.

use std::path::PathBuf;

use clap::ValueEnum;
use egui::{Align, Layout, RichText, Sense, Ui, vec2};
use lucide_icons::Icon;

use super::file_picker::FilePicker;
use crate::document::ProjectTemplate;
use crate::theme::{self, ROW_HEIGHT, palette};
use crate::widgets::{elided, list_row, primary_button, quoted};
use crate::workspace::FileDialogKind;

const WIDTH: f32 = 640.0;

/// The choices on the start screen.
pub struct StartScreen {
    failure: Option<String>,
    template: ProjectTemplate,
    new_folder: String,
    existing_folder: String,
    new_picker: FilePicker,
    existing_picker: FilePicker,
}

impl Default for StartScreen {
    fn default() -> Self {
        let new_folder =
            dirs::document_dir().or_else(dirs::home_dir).unwrap_or_default().join("my-game").display().to_string();
        Self {
            failure: None,
            template: ProjectTemplate::Platformer,
            new_folder,
            existing_folder: String::new(),
            new_picker: FilePicker::default(),
            existing_picker: FilePicker::default(),
        }
    }
}

/// A column in the middle of the window.
fn page<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let panel = egui::CentralPanel::default().frame(egui::Frame::NONE.fill(palette(ui).panel)).show(ui, |ui| {
        let area = ui.max_rect();
        let width = WIDTH.min(ui.available_width() - 32.0).max(200.0);
        let column = egui::Rect::from_x_y_ranges(
            area.center().x - width / 2.0..=area.center().x + width / 2.0,
            area.top() + ((area.height() - 600.0) * 0.4).max(16.0)..=area.bottom(),
        );
        contents(&mut ui.new_child(egui::UiBuilder::new().max_rect(column)))
    });
    panel.inner
}

/// Shows that a project is opening. Returns whether Cancel was clicked.
pub fn show_progress(ui: &mut Ui) -> bool {
    page(ui, |ui| {
        ui.add_space(200.0);
        ui.vertical_centered(|ui| {
            ui.spinner();
            ui.label("Opening the project");
            ui.button("Cancel").clicked()
        })
        .inner
    })
}

impl StartScreen {
    /// Says why the last project could not be created or opened.
    pub fn show_error(&mut self, error: impl std::fmt::Display) {
        self.failure = Some(quoted(&error.to_string()));
    }

    /// Returns the project to open.
    pub fn show(&mut self, ui: &mut Ui, recent: &[PathBuf]) -> Option<PathBuf> {
        page(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 8.0;
            ui.label(RichText::new("Weft").size(40.0).color(palette(ui).accent));
            ui.weak("Compose types from components, place them in a world, and press Play.");
            if let Some(failure) = &self.failure {
                ui.colored_label(palette(ui).error, failure);
            }
            let title = |ui: &mut Ui, text: &str| {
                ui.add_space(14.0);
                ui.heading(text);
            };

            title(ui, "New project");
            ui.columns(ProjectTemplate::value_variants().len(), |columns| {
                for (ui, template) in columns.iter_mut().zip(ProjectTemplate::value_variants()) {
                    self.card(ui, *template);
                }
            });
            let mut chosen = None;
            if folder_row(ui, "Folder of the new project", "Create", &mut self.new_folder, &mut self.new_picker) {
                let root = PathBuf::from(self.new_folder.trim());
                match self.template.create(&root) {
                    Ok(()) => {
                        self.failure = None;
                        chosen = Some(root);
                    }
                    Err(error) => self.show_error(error),
                }
            }
            title(ui, "Open a project");
            if folder_row(
                ui,
                "Folder that holds game.json",
                "Open",
                &mut self.existing_folder,
                &mut self.existing_picker,
            ) {
                chosen = Some(self.existing_folder.trim().into());
            }

            ui.spacing_mut().item_spacing.y = 0.0;
            for root in recent {
                let name = root.file_name().unwrap_or_default().to_string_lossy();
                if list_row(ui, (Icon::History, palette(ui).weak), &name, &root.display().to_string(), false).clicked()
                {
                    chosen = Some(root.clone());
                }
            }
            chosen
        })
    }

    fn card(&mut self, ui: &mut Ui, template: ProjectTemplate) {
        let (icon, name) = match template {
            ProjectTemplate::Empty => (Icon::SquareDashed, "Empty"),
            ProjectTemplate::Platformer => (Icon::Footprints, "Platformer"),
            ProjectTemplate::Topdown => (Icon::Compass, "Top-down"),
        };
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 112.0), Sense::click());
        let colors = palette(ui);
        let is_chosen = self.template == template;
        response.widget_info(|| egui::WidgetInfo::selected(egui::Role::RadioButton, true, is_chosen, name));
        let fill = if is_chosen {
            colors.selection
        } else if response.hovered() {
            colors.control
        } else {
            colors.band
        };
        ui.painter().rect(
            rect,
            8.0,
            fill,
            (1.0, if is_chosen { colors.accent } else { colors.line }),
            egui::StrokeKind::Inside,
        );
        let inside = rect.shrink(12.0);
        elided(
            ui,
            inside.with_max_y(inside.top() + 24.0),
            Align::Min,
            &icon.unicode().to_string(),
            egui::FontId::proportional(22.0),
            colors.accent,
        );
        elided(
            ui,
            inside.with_min_y(inside.top() + 30.0).with_max_y(inside.top() + 50.0),
            Align::Min,
            name,
            egui::FontId::proportional(15.0),
            colors.strong,
        );
        let about = template
            .to_possible_value()
            .and_then(|value| value.get_help().map(ToString::to_string))
            .unwrap_or_default();
        ui.painter().galley(
            inside.min + vec2(0.0, 54.0),
            ui.painter().layout(about, theme::small(), colors.weak, inside.width()),
            colors.weak,
        );
        if response.clicked() {
            self.template = template;
        }
    }
}

/// Returns whether the button or Enter was pressed.
fn folder_row(ui: &mut Ui, name: &str, verb: &str, text: &mut String, picker: &mut FilePicker) -> bool {
    let row = ui.allocate_ui_with_layout(
        vec2(ui.available_width(), ROW_HEIGHT + 4.0),
        Layout::right_to_left(Align::Center),
        |ui| {
            ui.spacing_mut().interact_size = vec2(72.0, ROW_HEIGHT + 4.0);
            let is_clicked = ui.add_enabled_ui(!text.trim().is_empty(), |ui| primary_button(ui, verb)).inner.clicked();
            picker.button(ui, FileDialogKind::Folder, text);
            let field = ui
                .add_sized(
                    ui.available_size(),
                    egui::TextEdit::singleline(text).hint_text(name.to_owned()).align(egui::Align2::LEFT_CENTER),
                )
                .accessible_name(name);
            is_clicked || field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
        },
    );
    row.inner && !text.trim().is_empty()
}
