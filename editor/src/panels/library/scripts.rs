//! The list of the project's scripts.

use egui::{ScrollArea, Ui};
use lucide_icons::Icon;
use weft_engine::content::FileRole;
use weft_engine::prelude::Name;

use crate::flows::{navigation, scripts};
use crate::theme::{ROW_HEIGHT, palette};
use crate::widgets::{
    PickerEntry, empty_state, icon_button, labelled_button, list_row, popup, search_box, search_list, toolbar,
};
use crate::workspace::Workspace;

/// What the New button offers.
enum NewScript {
    Of(Name),
    WithComponent,
    Shared,
}

/// The Scripts tab.
#[derive(Default)]
pub struct ScriptsPanel {
    filter: String,
}

impl ScriptsPanel {
    /// Draws the panel.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        toolbar(ui, |ui| {
            search_box(ui, &mut self.filter, "Filter scripts", (ui.available_width() - ROW_HEIGHT - 3.0).max(0.0));
            new_button(ui, workspace);
        });
        let model = workspace.model();
        let wanted = self.filter.to_lowercase();
        let all = || model.script_files().map(|file| file.path());
        let paths: Vec<_> = all().filter(|path| path.to_lowercase().contains(&wanted)).collect();
        if paths.is_empty() {
            let advice = match all().next() {
                None => "A script gives a component behaviour. Press + to write one.",
                Some(_) => "No script fits the filter.",
            };
            return empty_state(ui, Icon::FileCode, advice);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, paths.len(), |ui, range| {
            for path in &paths[range] {
                script_row(ui, workspace, path);
            }
        });
    }
}

fn script_row(ui: &mut Ui, workspace: &mut Workspace, path: &Name) {
    let colors = palette(ui);
    let worst = workspace.problems().filter(|problem| problem.file == *path).min_by_key(|problem| problem.severity);
    let icon = match worst {
        Some(problem) if problem.is_error() => (Icon::CircleX, colors.error),
        Some(_) => (Icon::TriangleAlert, colors.warning),
        None => (Icon::FileCode, colors.weak),
    };
    let (folder, name) = path.rsplit_once('/').unwrap_or_default();
    let note = match folder {
        "scripts" => "shared",
        _ => folder.strip_prefix("components").or(folder.strip_prefix("addons")).unwrap_or(folder).trim_matches('/'),
    };
    let row = list_row(ui, icon, name, note, workspace.scripts().current() == Some(path)).on_hover_text(path.as_str());
    if row.clicked() {
        scripts::open(workspace, path);
    }
    row.context_menu(|ui| {
        if labelled_button(ui, Icon::ExternalLink, "Open in external editor").clicked() {
            navigation::open_externally(workspace, path);
        }
        if FileRole::of(path) == FileRole::SharedScript && labelled_button(ui, Icon::Pencil, "Rename script").clicked()
        {
            scripts::ask_rename_shared_script(workspace, name.trim_end_matches(".rhai").into());
        }
        if labelled_button(ui, Icon::Trash2, "Delete script").clicked() {
            scripts::ask_delete(workspace, path.clone());
        }
    });
}

fn new_button(ui: &mut Ui, workspace: &mut Workspace) {
    let model = workspace.model();
    let chosen = popup(&icon_button(ui, Icon::Plus, "New script"), |ui| {
        let names = model.schemas.iter().map(|schema| &schema.name);
        let mut entries: Vec<_> = names
            .filter(|name| model.component_file(name).is_some() && !model.scripts().contains_key(*name))
            .map(|name| PickerEntry::new(NewScript::Of(name.clone()), format!("For {name}")).noted("component"))
            .collect();
        entries.push(PickerEntry::new(NewScript::WithComponent, "For a new component…"));
        entries.push(PickerEntry::new(NewScript::Shared, "A shared script…"));
        search_list(ui, workspace.sources(), entries)
    });
    match chosen {
        Some(NewScript::Of(component)) => scripts::open_for_component(workspace, &component),
        Some(NewScript::WithComponent) => scripts::ask_new_component_script(workspace),
        Some(NewScript::Shared) => scripts::ask_new_shared_script(workspace),
        None => {}
    }
}
