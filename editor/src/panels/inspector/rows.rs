//! The rows that all pages of the inspector share.

use egui::{Align, Layout, Margin, Rect, ScrollArea, Sense, Ui, vec2};
use lucide_icons::Icon;
use weft_engine::prelude::{FieldSchema, Hint, Value};

use crate::document::{EditSubject, FieldEdit, Symbol};
use crate::flows::{prompts, renaming};
use crate::panels::menus;
use crate::theme::{self, palette};
use crate::widgets::{FieldMark, Form, Thumbnail, elided, icon_button, labelled, padded, quoted, row};
use crate::workspace::Workspace;

/// The top of a page, which stays in view.
pub(super) fn head(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let frame = egui::Frame::NONE.inner_margin(Margin { left: 8, right: 8, top: 8, bottom: 6 }).show(ui, contents);
    let rect = frame.response.rect;
    ui.painter().hline(ui.max_rect().x_range(), rect.bottom() - 0.5, (1.0, palette(ui).hovered));
    ui.add_space(-ui.spacing().item_spacing.y);
}

/// The rest of a page, which scrolls.
pub(super) fn body(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| padded(ui, contents));
}

/// A field's name and help, for its tooltip.
pub(super) fn field_help(field: &FieldSchema) -> String {
    if field.doc.is_empty() { field.name.to_string() } else { format!("{}: {}", field.name, quoted(&field.doc)) }
}

/// A page's heading: a thumbnail, a title, a subtitle, and `tools` at the right.
pub(super) fn heading(
    ui: &mut Ui,
    workspace: &mut Workspace,
    picture: &Thumbnail,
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

/// Copy, rename and delete buttons, right to left.
pub(super) fn symbol_buttons(ui: &mut Ui, workspace: &mut Workspace, symbol: &Symbol) {
    if icon_button(ui, Icon::Trash2, &format!("Delete {} {}", symbol.kind, symbol.name)).clicked() {
        prompts::ask_delete(workspace, symbol.clone());
    }
    if icon_button(ui, Icon::Pencil, &format!("Rename {} {}", symbol.kind, symbol.name)).clicked() {
        renaming::ask_rename(workspace, symbol.clone());
    }
    if menus::is_copyable(symbol) {
        let button = icon_button(ui, Icon::Copy, &format!("Duplicate or copy {} {}", symbol.kind, symbol.name));
        egui::Popup::menu(&button).show(|ui| menus::copy_menu(ui, workspace, symbol));
    }
}

/// In place of a position that does not count, names the layout that places the entities. Returns whether it has.
pub(super) fn placed_row(
    ui: &mut Ui,
    workspace: &mut Workspace,
    subjects: &[EditSubject],
    field: &FieldSchema,
) -> bool {
    if field.hint != Some(Hint::Position) {
        return false;
    }
    let model = workspace.model();
    let layouts: Option<Vec<_>> = subjects.iter().map(|subject| model.placing_layout(subject)).collect();
    let Some(layout) = layouts.and_then(|layouts| layouts.into_iter().next()) else { return false };
    row(ui, &field.name, None, |ui| {
        let text = format!("Placed by {}", model.label(&layout));
        let button = egui::Button::new(labelled(Icon::LayoutTemplate, &text)).frame_when_inactive(false).truncate();
        let help = "Click to select that layout. Drag the entity or press the arrow keys to reorder it. \
                    To shift it, give it an element with a nudge";
        if ui.add(button).accessible_name(&text).on_hover_text(help).clicked() {
            workspace.select([layout]);
        }
    });
    true
}

/// The editor of a value that inherits from nothing. Returns the new value.
pub(super) fn plain_row(
    ui: &mut Ui,
    workspace: &Workspace,
    owner: &str,
    field: &FieldSchema,
    value: &Value,
) -> Option<Value> {
    Some(plain_edit(ui, workspace, owner, field, value)?.applied(field, value))
}

/// Like [`plain_row`], but returns the edit.
pub(super) fn plain_edit(
    ui: &mut Ui,
    workspace: &Workspace,
    owner: &str,
    field: &FieldSchema,
    value: &Value,
) -> Option<FieldEdit> {
    let mut form = Form::new(workspace.sources(), None, format!("{owner}.{}", field.name));
    let label = form.show(ui, field, &[value], FieldMark::None);
    if !field.doc.is_empty() {
        label.on_hover_text(quoted(&field.doc));
    }
    form.edit
}
