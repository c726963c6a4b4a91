//! The bar of menus above the dock, and the status bar below it.

use egui::{Align, Layout, RichText, Ui, vec2};
use lucide_icons::Icon;
use weft_engine::prelude::Name;

use crate::actions::{self, MENUS, edit, file, play, view};
use crate::document::EditScope;
use crate::flows::prompts;
use crate::panels::scope_icon;
use crate::theme::{self, ROW_HEIGHT, palette};
use crate::widgets::{PickerEntry, Thumbnail, dropdown, elided, labelled, popup, search_or_new};
use crate::workspace::{Command, Panel, Workspace};

fn frame(ui: &Ui, vertical: i8) -> egui::Frame {
    egui::Frame::NONE.fill(palette(ui).shell).inner_margin(egui::Margin::symmetric(8, vertical))
}

/// The menus, the world chooser, the Play buttons and the search button.
pub fn top(ui: &mut Ui, workspace: &mut Workspace) {
    const MIDDLE_WIDTH: f32 = 300.0;
    const SEARCH_WIDTH: f32 = 180.0;
    egui::Panel::top("menus").frame(frame(ui, 5)).show_separator_line(false).show(ui, |ui| {
        let whole = ui.max_rect();
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for &(name, groups) in MENUS {
                let button = egui::Button::new(name).frame_when_inactive(false);
                egui::containers::menu::MenuButton::from_button(button)
                    .ui(ui, |ui| actions::menu(ui, workspace, groups))
                    .0
                    .accessible_name(format!("{name} menu"));
            }
            ui.separator();
            for action in [file::SAVE, edit::UNDO, edit::REDO] {
                action.button(ui, workspace);
            }
            ui.add_space((whole.center().x - MIDDLE_WIDTH / 2.0 - ui.cursor().left()).max(8.0));
            ui.allocate_ui(vec2(180.0, ROW_HEIGHT), |ui| world_chooser(ui, workspace));
            ui.add_space(10.0);
            for action in [play::PLAY, play::PAUSE, play::STEP, play::STOP] {
                action.button(ui, workspace);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.available_width() < SEARCH_WIDTH {
                    return view::PALETTE.button(ui, workspace);
                }
                let search = egui::Button::new(RichText::new(labelled(Icon::Search, "Search")).weak())
                    .shortcut_text(view::PALETTE.shortcut_text(ui.ctx()))
                    .min_size(vec2(SEARCH_WIDTH, ROW_HEIGHT));
                if ui
                    .add(search)
                    .accessible_name(view::PALETTE.name)
                    .on_hover_text("Commands, worlds, types, entities and more")
                    .clicked()
                {
                    workspace.send(Command::Run(view::PALETTE.run));
                }
            });
        });
    });
}

fn world_chooser(ui: &mut Ui, workspace: &mut Workspace) {
    let model = workspace.model();
    let scope = workspace.scope();
    let button = dropdown(
        ui,
        "Open a world",
        &scope.to_string(),
        Some((Thumbnail::Icon(scope_icon(&scope)), workspace.sources())),
    )
    .on_hover_text("Open a world");
    let entry = |name: &Name| {
        PickerEntry::new(Some(EditScope::World(name.clone())), name.as_str())
            .noted(if model.game.start.as_ref() == Some(name) { "start" } else { "" })
    };
    match popup(&button, |ui| {
        search_or_new(ui, workspace.sources(), model.worlds.keys().map(entry).collect(), |_| {
            Some(PickerEntry::new(None, "A new world…"))
        })
    }) {
        Some(Some(scope)) => workspace.open(scope),
        Some(None) => prompts::ask_new_world(workspace),
        None => {}
    }
}

/// The selection, zoom and pointer on the left; messages, jobs and counts on the right.
pub fn status(ui: &mut Ui, workspace: &mut Workspace) {
    egui::Panel::bottom("status").frame(frame(ui, 1)).show_separator_line(false).show(ui, |ui| {
        ui.horizontal(|ui| {
            let colors = palette(ui);
            let pointer = workspace
                .tools()
                .pointer()
                .map(|position| format!("x {:.0}  y {:.0}", position.x, position.y))
                .unwrap_or_default();
            let zoom = workspace
                .views()
                .camera(&workspace.views().active)
                .map(|camera| format!("{:.0}%", camera.zoom * 100.0))
                .unwrap_or_default();
            for (text, width) in
                [(format!("{} selected", workspace.selection().subjects().len()), 78.0), (zoom, 44.0), (pointer, 110.0)]
            {
                let (_, rect) = ui.allocate_space(vec2(width, ROW_HEIGHT));
                elided(ui, rect, Align::Min, &text, theme::body(), colors.weak);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                problem_counts(ui, workspace);
                unsaved_count(ui, workspace);
                job_progress(ui, workspace);
                if let Some(status) = workspace.shell().status() {
                    let text = RichText::new(workspace.worded(&status.text)).color(if status.is_error {
                        colors.error
                    } else {
                        colors.text
                    });
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.add(egui::Label::new(text).truncate())
                    });
                }
            });
        });
    });
}

fn problem_counts(ui: &mut Ui, workspace: &mut Workspace) {
    let colors = palette(ui);
    let errors = workspace.problems().filter(|problem| problem.is_error()).count();
    let warnings = workspace.problems().count() - errors;
    let errors = errors + workspace.project().conflicts.len();
    let count = |icon: Icon, count: usize, color| {
        RichText::new(format!("{} {count}", icon.unicode())).color(if count > 0 { color } else { colors.weak })
    };
    let counts = (count(Icon::CircleX, errors, colors.error), count(Icon::TriangleAlert, warnings, colors.warning));
    let name = format!("{errors} errors, {warnings} warnings");
    if ui
        .add(egui::Button::new(counts).gap(8.0).frame_when_inactive(false))
        .accessible_name(&name)
        .on_hover_text(name)
        .clicked()
    {
        workspace.send(Command::Show(Panel::Problems));
    }
}

fn unsaved_count(ui: &mut Ui, workspace: &Workspace) {
    const MAX_LISTED: usize = 20;
    let unsaved = workspace.project().unsaved();
    if unsaved.is_empty() {
        ui.weak("Saved");
    } else {
        let listed: Vec<_> = unsaved.iter().take(MAX_LISTED).map(Name::as_str).collect();
        ui.label(format!("{} unsaved", unsaved.len())).on_hover_text(listed.join("\n"));
    }
}

fn job_progress(ui: &mut Ui, workspace: &mut Workspace) {
    let Some(label) = workspace.jobs().first_label() else { return };
    let is_cancelled = ui.button("Cancel").accessible_name("Cancel the work").clicked();
    ui.label(label);
    ui.spinner();
    if is_cancelled {
        workspace.jobs_mut().cancel_first();
    }
}
