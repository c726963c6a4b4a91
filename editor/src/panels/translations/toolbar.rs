//! The row above the translations, and the button that chooses the language in which the game is shown.

use egui::Ui;
use lucide_icons::Icon;
use weft_engine::content::{PSEUDO_LANGUAGE, common_languages};
use weft_engine::prelude::Name;

use super::sheet::StringSheet;
use crate::actions::translations::{EXPORT, IMPORT, NEW_KEY, NEW_LANGUAGE};
use crate::flows::translations;
use crate::widgets::{
    PickerEntry, chip, icon_toggle, labelled_button, language_entries, popup, search_box, search_list, search_or_new,
    toolbar,
};
use crate::workspace::Workspace;

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, sheet: &mut StringSheet) {
    toolbar(ui, |ui| {
        if labelled_button(ui, NEW_KEY.icon, "Key").accessible_name("Add a key").on_hover_text(NEW_KEY.name).clicked() {
            workspace.send(NEW_KEY.command(workspace));
        }
        new_language_button(ui, workspace);
        ui.separator();
        let filter = &mut sheet.filter;
        search_box(ui, &mut filter.query, "Find a key or a text", (ui.available_width() - 130.0).clamp(60.0, 200.0));
        let name = "Only what is missing or wrong";
        if icon_toggle(ui, Icon::ListFilter, name, filter.only_missing).on_hover_text(name).clicked() {
            (filter.only_missing, filter.language) = (!filter.only_missing, None);
        }
        filter.language.take_if(|code| chip(ui, code).clicked());
        ui.separator();
        EXPORT.button(ui, workspace);
        IMPORT.button(ui, workspace);
        language_button(ui, workspace);
    });
}

fn new_language_button(ui: &mut Ui, workspace: &mut Workspace) {
    let model = workspace.model();
    let button = labelled_button(ui, Icon::Plus, "Language").accessible_name("Choose a new language");
    let chosen = popup(&button.on_hover_text(NEW_LANGUAGE.name), |ui| {
        let absent = common_languages().filter(|(code, _)| model.translations().get(code).is_none());
        let mut entries: Vec<_> =
            absent.map(|(code, name)| PickerEntry::new(Name::from(code), name).noted(code)).collect();
        entries.sort_by(|one, other| one.label.cmp(&other.label));
        search_or_new(ui, workspace.sources(), entries, |typed| {
            let code = model.check_new_language(typed).ok()?;
            Some(PickerEntry::new(code.clone(), format!("The language with the code {code}")))
        })
    });
    if let Some(code) = chosen {
        let result = translations::add_language(workspace, &code);
        workspace.report(result);
    }
}

/// Chooses the language of the edit view and of Play. A project with no translations has no such button.
pub fn language_button(ui: &mut Ui, workspace: &mut Workspace) {
    let model = workspace.model();
    let shown = workspace.views().language.clone();
    if shown.is_empty() && model.translations().files().next().is_none() {
        return;
    }
    let button = icon_toggle(ui, Icon::Languages, "Shown language", !shown.is_empty());
    let chosen = popup(&button.on_hover_text("Show the game in another language"), |ui| {
        let own = PickerEntry::new(Name::default(), "As the game chooses");
        let stretched = PickerEntry::new(PSEUDO_LANGUAGE.into(), "Stretched, to try the layout");
        let entries = std::iter::once(own).chain(language_entries(&model)).chain([stretched]);
        let entries = entries.map(|entry| PickerEntry { is_current: entry.value == shown, ..entry });
        search_list(ui, workspace.sources(), entries.collect())
    });
    if let Some(code) = chosen {
        translations::preview(workspace, &code);
    }
}
