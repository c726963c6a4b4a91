//! Shows whatever is selected: entities or types, a component's schema, an asset, or else the scope's settings.

mod actions;
mod asset;
mod components;
mod entity;
mod live;
mod schema;
mod settings;
mod terrains;
mod tileset;

use egui::{Align, Layout, Rect, ScrollArea, Sense, Ui, vec2};

use crate::document::{Kind, Scope, Subject, Symbol};
use crate::theme::{self, palette};
use crate::widgets::{Picture, elided, padded};
use crate::workspace::Workspace;

#[derive(Default)]
pub struct Inspector {
    /// The selection as the frame began: a typed value is confirmed by the very press that may select something else.
    subjects: Vec<Subject>,
    symbol: Option<Symbol>,
    number: u64,
    preview: asset::Preview,
}

impl Inspector {
    pub fn note_selection(&mut self, workspace: &Workspace) {
        if self.symbol != workspace.inspected {
            self.preview = asset::Preview::default();
        }
        (self.subjects, self.symbol, self.number) =
            (workspace.selection.clone(), workspace.inspected.clone(), workspace.selection_number);
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let subjects: Vec<_> = self.subjects.iter().map(|subject| workspace.project.after_last_edit(subject)).collect();
        ScrollArea::vertical()
            .auto_shrink(false)
            .id_salt((self.number, &self.symbol.as_ref().map(Symbol::to_string)))
            .show(ui, |ui| {
                ui.push_id(self.number, |ui| {
                    padded(ui, |ui| match &self.symbol {
                        Some(Symbol { kind: Kind::Asset, name }) => asset::show(ui, workspace, name, &mut self.preview),
                        Some(Symbol { name, .. }) => schema::show(ui, workspace, name),
                        None if subjects.is_empty() => settings::show(ui, workspace),
                        None if subjects[0].scope == Scope::Live => live::show(ui, workspace, &subjects),
                        None => entity::show(ui, workspace, &subjects),
                    })
                });
            });
    }
}

/// A picture, a name, a line that says what it is, and `tools` at the right.
fn heading(
    ui: &mut Ui,
    workspace: &mut Workspace,
    picture: &Picture,
    title: &str,
    subtitle: &str,
    tools: impl FnOnce(&mut Ui, &mut Workspace),
) {
    const HEIGHT: f32 = 40.0;
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    workspace.sources().paint(ui, picture, Rect::from_min_size(rect.min, vec2(HEIGHT, HEIGHT)));
    let mut end = ui.new_child(egui::UiBuilder::new().max_rect(rect).layout(Layout::right_to_left(Align::Center)));
    end.spacing_mut().item_spacing.x = 1.0;
    tools(&mut end, workspace);
    let (above, below) = rect
        .with_min_x(rect.left() + HEIGHT + 8.0)
        .with_max_x(end.min_rect().left())
        .split_top_bottom_at_fraction(0.58);
    elided(ui, above, Align::Min, title, egui::FontId::proportional(16.0), palette(ui).strong);
    elided(ui, below, Align::Min, subtitle, theme::small(), palette(ui).weak);
    ui.add_space(2.0);
}

/// Rename and delete buttons, right to left.
fn symbol_buttons(ui: &mut Ui, workspace: &mut Workspace, symbol: &Symbol) {
    if crate::widgets::icon_button(ui, lucide_icons::Icon::Trash2, &format!("Delete {} {}", symbol.kind, symbol.name))
        .clicked()
    {
        workspace.ask_delete(symbol.clone());
    }
    if crate::widgets::icon_button(ui, lucide_icons::Icon::Pencil, &format!("Rename {} {}", symbol.kind, symbol.name))
        .clicked()
    {
        workspace.ask_rename(symbol.clone());
    }
}

/// The one-line editor of a value that is written as it is, with no layers below. Returns the new value.
fn plain_row(
    ui: &mut Ui,
    workspace: &Workspace,
    owner: &str,
    field: &weft_engine::prelude::FieldSchema,
    value: &weft_engine::prelude::Value,
) -> Option<weft_engine::prelude::Value> {
    let mut form = crate::widgets::Form::new(workspace.sources(), None, format!("{owner}.{}", field.name));
    let label = form.show(ui, field, &[value], crate::widgets::Mark::None);
    if !field.doc.is_empty() {
        label.on_hover_text(&field.doc);
    }
    Some(form.edit?.applied(field, value))
}
