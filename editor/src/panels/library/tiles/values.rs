//! The part of the Tiles panel for a layer by rule: the values of its source, and whether the brush paints those.

use egui::{Key, RichText, Ui};
use lucide_icons::Icon;
use weft_engine::prelude::Name;

use crate::actions::tiles::{SHOW_VALUES, SWITCH_BRUSH, resume_painting};
use crate::document::{NewSourceValue, RuleSource, SourceValue, SymbolKind};
use crate::flows::{assets, renaming, tiling};
use crate::painting::Stamp;
use crate::theme::{self, palette};
use crate::widgets::{
    blank_value, icon_button, labelled, popup, primary_button, swatch, toolbar, value_colors, value_form,
};
use crate::workspace::Workspace;

/// What the part keeps between frames.
#[derive(Default)]
pub struct ValuePalette {
    /// The value that is being described.
    new: Option<NewSourceValue>,
}

impl ValuePalette {
    /// Draws the part.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, source: &RuleSource) {
        let values = workspace.model().values_of(&source.tilemap);
        toolbar(ui, |ui| {
            switch(ui, workspace);
            SHOW_VALUES.button(ui, workspace);
            self.add_button(ui, workspace, source, &values);
        });
        egui::Frame::NONE.inner_margin(egui::Margin::symmetric(6, 2)).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
                for value in &values {
                    value_button(ui, workspace, source, value);
                }
                if values.is_empty() {
                    ui.weak("No values yet. + adds one.");
                }
            });
        });
    }

    fn add_button(&mut self, ui: &mut Ui, workspace: &mut Workspace, source: &RuleSource, values: &[SourceValue]) {
        let button = icon_button(ui, Icon::Plus, "Add a value");
        if button.clicked() {
            self.new = Some(blank_value(values));
        }
        let Some(new) = &mut self.new else { return };
        let model = workspace.model();
        let confirmed = popup(&button, |ui| {
            ui.set_width(260.0);
            ui.strong("New value");
            let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
            value_form(ui, new).request_focus();
            let trimmed = NewSourceValue { name: new.name.trim().into(), ..new.clone() };
            let fault = model.check_new_value(&trimmed.name, values).err();
            if let Some(fault) = fault.as_ref().filter(|_| !trimmed.name.is_empty()) {
                ui.label(RichText::new(workspace.worded(&fault.to_string())).color(palette(ui).error));
            }
            let add =
                ui.horizontal(|ui| ui.add_enabled_ui(fault.is_none(), |ui| primary_button(ui, "Add")).inner).inner;
            let is_clicked = add.accessible_name("Add the value").on_hover_text("Add the value   Enter").clicked();
            (fault.is_none() && (is_clicked || is_entered)).then_some(trimmed)
        });
        if let Some(new) = confirmed {
            let result = tiling::add_value(workspace, source, &new);
            workspace.report(result);
            resume_painting(workspace);
        }
    }
}

/// The two things that the tile tools can work on.
fn switch(ui: &mut Ui, workspace: &mut Workspace) {
    let paints_values = workspace.tools().brush().paints_values();
    let key = SWITCH_BRUSH.shortcut_text(ui.ctx());
    let choices = [
        (true, "Values", "Paint values", "Paint, erase and select values. Rules choose their tiles"),
        (false, "By hand", "Paint by hand", "Paint, erase and select the tiles that lie over those of the rules"),
    ];
    for (is_for_values, text, name, help) in choices {
        let button = ui.selectable_label(paints_values == is_for_values, text).accessible_name(name);
        if button.on_hover_text(format!("{help}   {key}")).clicked() {
            tiling::switch_brush(workspace, is_for_values);
            if !workspace.tools().is_painting() {
                resume_painting(workspace);
            }
        }
    }
}

fn value_button(ui: &mut Ui, workspace: &mut Workspace, source: &RuleSource, value: &SourceValue) {
    let brush = workspace.tools().brush();
    let is_in_hand = brush.paints_values() && brush.stamp.has_tile(&value.tileset, value.tile);
    let name = format!("Value {}", value.name);
    let tags = Vec::from_iter(value.tags.iter().map(Name::as_str)).join(", ");
    let button = swatch(ui, &name, &value.name, theme::from_content(value.color), is_in_hand)
        .on_hover_text(format!("Paint {tags}"));
    if button.clicked() {
        workspace.tools_mut().brush_mut().set_stamp(Stamp::of_value(value));
        resume_painting(workspace);
    }
    button.context_menu(|ui| {
        if ui.button(labelled(Icon::Pencil, "Rename…")).accessible_name("Rename the value").clicked() {
            renaming::ask_rename(workspace, SymbolKind::Tag.named(&value.name));
        }
        let edit = ui.button(labelled(Icon::LayoutGrid, "Edit its collision and tags"));
        if edit.accessible_name("Edit the value").clicked() {
            assets::open(workspace, &value.tileset);
        }
        // The tiles of any other source are art, which is not to be painted over or lost.
        if !source.holds_only_values {
            return;
        }
        if ui.button(labelled(Icon::Trash2, "Delete…")).accessible_name("Delete the value").clicked() {
            tiling::ask_delete_value(workspace, value);
        }
        ui.set_max_width(220.0);
        ui.separator();
        if let Some(color) = value_colors(ui, value.color) {
            let label = format!("Recolour the value {}", value.name);
            workspace.edit(&label, |draft| draft.recolor_value(&source.tilemap, value, color));
            ui.close();
        }
    });
}
