//! The bar of menus above the dock, and the status bar below it.

use egui::{Align, Layout, RichText, Ui, vec2};
use lucide_icons::Icon;

use crate::actions::{self, MENUS, edit, file, play, view};
use crate::document::Scope;
use crate::panels::scope_icon;
use crate::theme::{self, ROW_HEIGHT, palette};
use crate::widgets::{Entry, Picture, dropdown, elided, labelled, popup, search_or_new};
use crate::workspace::{Panel, Request, Workspace};

fn frame(ui: &Ui, vertical: i8) -> egui::Frame {
    egui::Frame::NONE.fill(palette(ui).shell).inner_margin(egui::Margin::symmetric(8, vertical))
}

pub fn top(ui: &mut Ui, workspace: &mut Workspace) {
    const MIDDLE_WIDTH: f32 = 300.0;
    egui::Panel::top("menus").frame(frame(ui, 5)).show_separator_line(false).show(ui, |ui| {
        let whole = ui.max_rect();
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (name, groups) in MENUS {
                let button = egui::Button::new(name).frame_when_inactive(false);
                egui::containers::menu::MenuButton::from_button(button)
                    .ui(ui, |ui| actions::menu(ui, workspace, groups))
                    .0
                    .accessible_name(format!("{name} menu"));
            }
            ui.separator();
            [file::SAVE, edit::UNDO, edit::REDO].iter().for_each(|action| action.button(ui, workspace));
            ui.add_space((whole.center().x - MIDDLE_WIDTH / 2.0 - ui.cursor().left()).max(8.0));
            ui.allocate_ui(vec2(180.0, ROW_HEIGHT), |ui| world_chooser(ui, workspace));
            ui.add_space(10.0);
            [play::PLAY, play::PAUSE, play::STEP, play::STOP].iter().for_each(|action| action.button(ui, workspace));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let search = egui::Button::new(RichText::new(labelled(Icon::Search, "Search")).weak())
                    .shortcut_text(view::PALETTE.shortcut_text(ui.ctx()))
                    .min_size(vec2(180.0, ROW_HEIGHT));
                if ui
                    .add(search)
                    .accessible_name(view::PALETTE.name)
                    .on_hover_text("Commands, worlds, types, entities and more")
                    .clicked()
                {
                    workspace.queued.push(view::PALETTE.run);
                }
            });
        });
    });
}

fn world_chooser(ui: &mut Ui, workspace: &mut Workspace) {
    let (model, scope) = (workspace.model(), workspace.scope());
    let button = dropdown(
        ui,
        "Open a world",
        &scope.to_string(),
        Some((Picture::Icon(scope_icon(&scope)), workspace.sources())),
    )
    .on_hover_text("Open a world");
    let entry = |name: &_| {
        Entry::new(Some(Scope::World(Clone::clone(name))), weft_engine::prelude::Name::as_str(name))
            .noted(if model.game.start.as_ref() == Some(name) { "start" } else { "" })
    };
    match popup(&button, |ui| {
        search_or_new(ui, workspace.sources(), model.worlds.keys().map(entry).collect(), |_| {
            Some(Entry::new(None, "A new world…"))
        })
    }) {
        Some(Some(scope)) => workspace.open(scope),
        Some(None) => workspace.ask_new_world(),
        None => {}
    }
}

pub fn status(ui: &mut Ui, workspace: &mut Workspace) {
    egui::Panel::bottom("status").frame(frame(ui, 1)).show_separator_line(false).show(ui, |ui| {
        ui.horizontal(|ui| {
            let colors = palette(ui);
            let pointer =
                workspace.last_pointer.map(|place| format!("x {:.0}  y {:.0}", place.x, place.y)).unwrap_or_default();
            let zoom = workspace
                .views
                .camera(&workspace.views.active)
                .map(|camera| format!("{:.0}%", camera.zoom * 100.0))
                .unwrap_or_default();
            for (text, width) in
                [(format!("{} selected", workspace.selection.len()), 78.0), (zoom, 44.0), (pointer, 110.0)]
            {
                let (_, rect) = ui.allocate_space(vec2(width, ROW_HEIGHT));
                elided(ui, rect, Align::Min, &text, theme::body(), colors.weak);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let errors = workspace.problems().filter(|problem| problem.is_error()).count();
                let (warnings, errors) =
                    (workspace.problems().count() - errors, errors + workspace.project.conflicts.len());
                let count = |icon: Icon, count: usize, color| {
                    RichText::new(format!("{} {count}", icon.unicode())).color(if count > 0 {
                        color
                    } else {
                        colors.weak
                    })
                };
                let counts =
                    (count(Icon::CircleX, errors, colors.error), count(Icon::TriangleAlert, warnings, colors.warning));
                let name = format!("{errors} errors, {warnings} warnings");
                if ui
                    .add(egui::Button::new(counts).gap(8.0).frame_when_inactive(false))
                    .accessible_name(&name)
                    .on_hover_text(name)
                    .clicked()
                {
                    workspace.requests.push(Request::Show(Panel::Problems));
                }
                match workspace.project.unsaved().len() {
                    0 => ui.weak("Saved"),
                    count => ui.label(format!("{count} unsaved")).on_hover_text(
                        workspace
                            .project
                            .unsaved()
                            .iter()
                            .take(20)
                            .map(AsRef::as_ref)
                            .collect::<Vec<&str>>()
                            .join("\n"),
                    ),
                };
                if let Some(job) = workspace.jobs.front() {
                    let is_cancelled = ui.button("Cancel").accessible_name("Cancel the work").clicked();
                    ui.label(&job.label);
                    ui.spinner();
                    workspace.jobs.pop_front_if(|_| is_cancelled);
                }
                if let Some(notice) = &workspace.notice {
                    let text =
                        RichText::new(&notice.text).color(if notice.is_error { colors.error } else { colors.text });
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.add(egui::Label::new(text).truncate())
                    });
                }
            });
        });
    });
}
