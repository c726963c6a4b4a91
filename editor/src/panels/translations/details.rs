//! The strip below the grid: the key at the cursor, what is wrong with its cell, and the whole of its texts.

use egui::{Align, Layout, RichText, ScrollArea, Sense, Ui, vec2};
use lucide_icons::Icon;
use weft_engine::content::is_right_to_left;
use weft_engine::prelude::Severity;

use super::sheet::{StringSheet, text_at};
use crate::document::{StringTable, SymbolKind};
use crate::flows::{navigation, prompts, renaming, translations};
use crate::theme::palette;
use crate::widgets::{icon_button, labelled_button, paint_translated, quoted};
use crate::workspace::Workspace;

pub(super) const HEIGHT: f32 = 84.0;
const LINE_HEIGHT: f32 = 17.0;
/// More lines than anyone reads in this strip.
const MAX_LINES: usize = 100;

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, sheet: &StringSheet, table: &StringTable) {
    let colors = palette(ui);
    ui.painter().hline(ui.max_rect().x_range(), ui.max_rect().top() + 0.5, (1.0, colors.hovered));
    let Some((key, row)) = sheet.row(table, sheet.cursor.0) else { return };
    let column = sheet.cursor.1;
    egui::Frame::NONE.inner_margin(egui::Margin::symmetric(8, 4)).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new(key.as_str()).color(colors.strong));
            match &row.origin {
                Some(origin)
                    if labelled_button(ui, Icon::Link2, "Go to its line")
                        .on_hover_text(origin.file.as_str())
                        .clicked() =>
                {
                    navigation::go_to(workspace, origin);
                }
                Some(_) => {}
                None => key_buttons(ui, workspace, key),
            }
            let problem = column.checked_sub(1).and_then(|index| row.cells.get(index)?.problem.as_ref());
            let note = match problem {
                _ if sheet.typing.is_some() => RichText::new("Enter confirms. Shift+Enter starts a new line").weak(),
                Some((Severity::Error, text)) => RichText::new(quoted(text)).color(colors.error),
                Some((_, text)) => RichText::new(quoted(text)).color(colors.warning),
                None => RichText::new(row.comment.replace('\n', " ")).weak(),
            };
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(egui::Label::new(note).truncate()));
        });
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(16.0, 0.0);
            let at_cursor = (2..=table.languages.len()).contains(&column).then_some(column);
            ui.columns(1 + usize::from(at_cursor.is_some()), |halves| {
                for (ui, shown) in halves.iter_mut().zip([1, column]) {
                    let typed = sheet.typing.as_ref().filter(|_| shown == column).map(|typed| typed.text.as_str());
                    let is_leftward = is_right_to_left(&table.languages[shown - 1].code);
                    whole_text(ui, typed.unwrap_or(text_at((key, row), shown)), is_leftward);
                }
            });
        });
    });
}

fn key_buttons(ui: &mut Ui, workspace: &mut Workspace, key: &str) {
    if icon_button(ui, Icon::Link2, &format!("Uses of {key}")).clicked() {
        translations::show_uses(workspace, key);
    }
    if icon_button(ui, Icon::Pencil, &format!("Rename key {key}")).clicked() {
        renaming::ask_rename(workspace, SymbolKind::Key.named(key));
    }
    if icon_button(ui, Icon::Trash2, &format!("Delete key {key}")).clicked() {
        prompts::ask_delete(workspace, SymbolKind::Key.named(key));
    }
}

fn whole_text(ui: &mut Ui, text: &str, is_right_to_left: bool) {
    /// About the width of a letter, to break a leftward text into lines before its words are put in order.
    const LETTER_WIDTH: f32 = 7.5;
    if !is_right_to_left {
        ui.with_layout(Layout::top_down(Align::Min), |ui| ui.label(text));
        return;
    }
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let mut line = String::new();
        for word in paragraph.split_inclusive(' ') {
            if (line.chars().count() + word.chars().count()) as f32 * LETTER_WIDTH > ui.available_width() {
                lines.push(std::mem::take(&mut line));
            }
            line += word;
        }
        lines.push(line);
    }
    for line in lines.iter().take(MAX_LINES) {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), LINE_HEIGHT), Sense::hover());
        paint_translated(ui, rect, line, true, palette(ui).text);
    }
}
