//! What the window shows with no project: templates, a folder to open, and recent projects.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use egui::{Align, Layout, RichText, Sense, Ui, vec2};
use lucide_icons::Icon;

use super::dialog::Browser;
use crate::document::Template;
use crate::theme::{self, ROW_HEIGHT, palette};
use crate::widgets::{elided, list_row, primary_button};
use crate::workspace::Browse;

const WIDTH: f32 = 640.0;

pub struct StartScreen {
    pub failure: Option<String>,
    template: Template,
    new_folder: String,
    old_folder: String,
    browsers: [Browser; 2],
}

impl Default for StartScreen {
    fn default() -> Self {
        let new_folder =
            dirs::document_dir().or_else(dirs::home_dir).unwrap_or_default().join("my-game").display().to_string();
        Self {
            failure: None,
            template: Template::Platformer,
            new_folder,
            old_folder: String::new(),
            browsers: Default::default(),
        }
    }
}

/// A column in the middle of the window.
fn page<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let panel = egui::CentralPanel::default().frame(egui::Frame::NONE.fill(palette(ui).panel)).show(ui, |ui| {
        let (area, width) = (ui.max_rect(), WIDTH.min(ui.available_width() - 32.0).max(200.0));
        let column = egui::Rect::from_x_y_ranges(
            area.center().x - width / 2.0..=area.center().x + width / 2.0,
            area.top() + ((area.height() - 600.0) * 0.4).max(16.0)..=area.bottom(),
        );
        contents(&mut ui.new_child(egui::UiBuilder::new().max_rect(column)))
    });
    panel.inner
}

/// Returns whether it was cancelled.
pub fn show_progress(ui: &mut Ui) -> bool {
    page(ui, |ui| {
        ui.add_space(200.0);
        ui.vertical_centered(|ui| (ui.spinner(), ui.label("Opening the project"), ui.button("Cancel")).2.clicked())
            .inner
    })
}

impl StartScreen {
    /// Returns the project to open.
    pub fn show(&mut self, ui: &mut Ui, recent: &[PathBuf]) -> Option<PathBuf> {
        page(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 8.0;
            ui.label(RichText::new("Weft").size(40.0).color(palette(ui).accent));
            ui.weak("Compose types from components, place them in a world, and press Play.");
            self.failure.iter().for_each(|failure| _ = ui.colored_label(palette(ui).error, failure));
            let title = |ui: &mut Ui, text: &str| (ui.add_space(14.0), ui.heading(text));

            title(ui, "New project");
            ui.columns(Template::value_variants().len(), |columns| {
                columns.iter_mut().zip(Template::value_variants()).for_each(|(ui, template)| self.card(ui, *template))
            });
            let mut chosen = None;
            if folder_row(ui, "Folder of the new project", "Create", &mut self.new_folder, &mut self.browsers[0]) {
                self.failure = self.template.create(Path::new(self.new_folder.trim())).err();
                chosen = self.failure.is_none().then(|| self.new_folder.trim().into());
            }
            title(ui, "Open a project");
            chosen = folder_row(ui, "Folder that holds game.json", "Open", &mut self.old_folder, &mut self.browsers[1])
                .then(|| self.old_folder.trim().into())
                .or(chosen);

            ui.spacing_mut().item_spacing.y = 0.0;
            for root in recent {
                let name = root.file_name().unwrap_or_default().to_string_lossy();
                chosen = list_row(ui, (Icon::History, palette(ui).weak), &name, &root.display().to_string(), false)
                    .clicked()
                    .then(|| root.clone())
                    .or(chosen);
            }
            chosen
        })
    }

    fn card(&mut self, ui: &mut Ui, template: Template) {
        let (icon, name) = match template {
            Template::Empty => (Icon::SquareDashed, "Empty"),
            Template::Platformer => (Icon::Footprints, "Platformer"),
            Template::Topdown => (Icon::Compass, "Top-down"),
        };
        let ((rect, response), colors, is_chosen) = (
            ui.allocate_exact_size(vec2(ui.available_width(), 112.0), Sense::click()),
            palette(ui),
            self.template == template,
        );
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
fn folder_row(ui: &mut Ui, name: &str, verb: &str, text: &mut String, browser: &mut Browser) -> bool {
    let row = ui.allocate_ui_with_layout(
        vec2(ui.available_width(), ROW_HEIGHT + 4.0),
        Layout::right_to_left(Align::Center),
        |ui| {
            ui.spacing_mut().interact_size = vec2(72.0, ROW_HEIGHT + 4.0);
            let is_clicked = ui.add_enabled_ui(!text.trim().is_empty(), |ui| primary_button(ui, verb)).inner.clicked();
            browser.button(ui, Browse::Folder, text);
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
