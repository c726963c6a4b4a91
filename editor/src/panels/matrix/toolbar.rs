//! The row above the matrix: its view, what its rows are, which columns it has, and what can be made or exported.

use egui::{Align, Layout, Response, Ui};
use lucide_icons::Icon;
use weft_engine::prelude::Name;

use super::layout::MatrixLayout;
use super::{Matrix, view_mut};
use crate::actions::{self, file, matrix};
use crate::document::MatrixColumn;
use crate::theme::{ROW_HEIGHT, palette};
use crate::widgets::{
    PickerEntry, Thumbnail, dropdown, icon_button, icon_toggle, labelled, popup, search_list, toolbar,
};
use crate::workspace::{Command, Workspace};

/// In a narrower panel, buttons show only their icons.
const LABELLED_WIDTH: f32 = 750.0;

impl Matrix {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let has_labels = ui.available_width() >= LABELLED_WIDTH;
        toolbar(ui, |ui| {
            row_controls(ui, workspace, if has_labels { 505.0 } else { 315.0 });
            ui.separator();
            pin_chooser(ui, workspace, &self.layout);
            self.hidden_chooser(ui, workspace);
            matrix::ALL_COLUMNS.button(ui, workspace);
            matrix::SHADE.button(ui, workspace);
            view_chooser(ui, workspace, has_labels);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if icon_button(ui, Icon::FileOutput, "Export CSV").clicked() {
                    self.ask_export(workspace);
                }
                if icon_button(ui, Icon::FileInput, "Import CSV").clicked() {
                    self.ask_import(workspace);
                }
                ui.separator();
                for (label, action) in [("Component", file::NEW_COMPONENT), ("Type", file::NEW_TYPE)] {
                    let name = format!("{} in the matrix", action.name);
                    let button = match has_labels {
                        true => ui.button(labelled(Icon::Plus, label)).accessible_name(name),
                        false => icon_toggle(ui, action.icon, &name, false),
                    };
                    if button.on_hover_text(format!("{}   {}", action.name, action.shortcut_text(ui.ctx()))).clicked() {
                        workspace.send(Command::Run(action.run));
                    }
                }
            });
        });
    }

    /// Lists the hidden columns, to bring them back.
    fn hidden_chooser(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        const NAME: &str = "Hidden columns";
        let model = workspace.model();
        let hidden = workspace.views().matrix.current.hidden.iter().filter(|column| column.exists(&model.schemas));
        let hidden: Vec<_> = hidden.cloned().collect();
        let button =
            ui.add_enabled_ui(!hidden.is_empty(), |ui| icon_toggle(ui, Icon::EyeOff, NAME, !hidden.is_empty()));
        let button = button.inner.on_hover_text(format!("{NAME}: {}. Choose one to show it again", hidden.len()));
        let button = button.on_disabled_hover_text("No column is hidden. Right-click a heading to hide its column");
        let chosen = popup(&button, |ui| {
            let each = hidden.iter().map(|column| PickerEntry::new(Some(column), column.to_string()));
            let entries = std::iter::once(PickerEntry::new(None, "Show them all")).chain(each);
            search_list(ui, workspace.sources(), entries.collect())
        });
        match chosen {
            Some(Some(column)) => {
                self.show_column(workspace, &column.component);
                let view = view_mut(workspace);
                view.hidden.remove(column);
                if column.field.is_some() {
                    view.open.insert(column.component.clone());
                }
            }
            Some(None) => view_mut(workspace).hidden.clear(),
            None => {}
        }
    }
}

/// What the rows are, and their filters. `reserved` is the width of the controls after the folder.
fn row_controls(ui: &mut Ui, workspace: &mut Workspace, reserved: f32) {
    let model = workspace.model();
    let mut rows = workspace.views().matrix.current.rows.clone();
    for (has_instances, label, tip) in
        [(false, "Types", "A row for each type"), (true, "Instances", "A row for each entity in the viewport")]
    {
        let button = ui.selectable_label(rows.has_instances == has_instances, label);
        if button.accessible_name(format!("{label} as rows")).on_hover_text(tip).clicked() {
            rows.has_instances = has_instances;
        }
    }
    rows.path.show(ui, workspace.sources(), "rows", model.types.keys(), reserved);

    let button = filter_button(ui, Icon::Tag, "Filter by tag", rows.tag.as_ref());
    let tags = workspace.analysis().vocabulary().tags.iter();
    choose_filter(&button, workspace, &mut rows.tag, "Any tag", tags.map(|tag| (tag, "")));

    let component = rows.component.as_ref().filter(|name| model.schemas.get_full(name).is_some());
    let button = filter_button(ui, Icon::ListFilter, "Filter by component", component);
    let schemas = model.schemas.iter().filter(|schema| !schema.is_abstract && !schema.is_private());
    let components = schemas.map(|schema| (&schema.name, schema.group.as_str()));
    choose_filter(&button, workspace, &mut rows.component, "Any component", components);

    if rows != workspace.views().matrix.current.rows {
        view_mut(workspace).rows = rows;
    }
}

fn filter_button(ui: &mut Ui, icon: Icon, name: &str, value: Option<&Name>) -> Response {
    let tip = value.map_or(name.into(), |value| format!("Only rows with {value}"));
    icon_toggle(ui, icon, name, value.is_some()).on_hover_text(tip)
}

/// Under a clicked `button`, lists `choices` with their notes, after the entry `any` that ends the filter.
fn choose_filter<'a>(
    button: &Response,
    workspace: &Workspace,
    filter: &mut Option<Name>,
    any: &str,
    choices: impl Iterator<Item = (&'a Name, &'a str)>,
) {
    let chosen = popup(button, |ui| {
        let each = choices.map(|(name, note)| PickerEntry {
            is_current: filter.as_ref() == Some(name),
            ..PickerEntry::new(Some(name.clone()), name.as_str()).noted(note)
        });
        search_list(ui, workspace.sources(), std::iter::once(PickerEntry::new(None, any)).chain(each).collect())
    });
    if let Some(chosen) = chosen {
        *filter = chosen;
    }
}

/// Lists the fields of the columns, the pinned ones first. Choosing one pins or unpins it.
fn pin_chooser(ui: &mut Ui, workspace: &mut Workspace, layout: &MatrixLayout) {
    let model = workspace.model();
    let mut pinned = workspace.views().matrix.current.pinned.clone();
    pinned.retain(|column| column.exists(&model.schemas));
    let button = icon_toggle(ui, Icon::Pin, "Pin fields", !pinned.is_empty())
        .on_hover_text("Pin fields side by side, without opening their components");
    let chosen = popup(&button, |ui| {
        ui.set_width(300.0);
        let schemas = model.schemas.iter().filter(|schema| !schema.is_abstract && !schema.is_private());
        let schemas = schemas.filter(|schema| layout.has_column(&schema.name));
        let others =
            schemas.flat_map(|schema| MatrixColumn::of_fields(schema)).filter(|column| !pinned.contains(column));
        let entry = |column: MatrixColumn| {
            let label = column.to_string();
            let note = if pinned.contains(&column) { "unpin" } else { "" };
            PickerEntry::new(column, label).noted(note)
        };
        search_list(ui, workspace.sources(), pinned.iter().cloned().chain(others).map(entry).collect())
    });
    if let Some(column) = chosen {
        view_mut(workspace).toggle_pin(&column);
    }
}

/// The saved views, and what can be done with them.
fn view_chooser(ui: &mut Ui, workspace: &mut Workspace, has_label: bool) {
    const NAME: &str = "Saved views";
    let views = &workspace.views().matrix;
    let chosen = views.chosen().map(str::to_owned);
    let button = if has_label {
        let picture = Some((Thumbnail::Icon(Icon::Bookmark), workspace.sources()));
        let text = chosen.as_deref().unwrap_or("Views");
        ui.allocate_ui(egui::vec2(112.0, ROW_HEIGHT), |ui| dropdown(ui, NAME, text, picture)).inner
    } else {
        icon_toggle(ui, Icon::Bookmark, NAME, chosen.is_some())
    };
    if views.has_changes() {
        ui.painter().circle_filled(button.rect.right_top() + egui::vec2(-2.0, 2.0), 3.0, palette(ui).accent);
    }
    let button = button.on_hover_text(match &chosen {
        Some(name) if views.has_changes() => format!("The view {name}, changed since it was saved"),
        Some(name) => format!("The view {name}"),
        None => "Save what the matrix shows by name, or go to a saved view".into(),
    });
    egui::Popup::menu(&button).show(|ui| {
        let names: Vec<_> = workspace.views().matrix.saved().keys().cloned().collect();
        egui::ScrollArea::vertical().max_height(10.0 * ROW_HEIGHT).show(ui, |ui| {
            for name in &names {
                let icon = if chosen.as_ref() == Some(name) { Icon::Check } else { Icon::Bookmark };
                if ui.button(labelled(icon, name)).accessible_name(format!("View {name}")).clicked() {
                    workspace.views_mut().matrix.choose(Some(name));
                }
            }
        });
        if !names.is_empty() {
            ui.separator();
        }
        actions::menu(ui, workspace, &[matrix::ON_VIEWS]);
    });
}
