//! Draws the keys by languages. Only the cells in sight are made, and the keys and the headings stay put.

use egui::{Align, Id, Pos2, Rect, Response, ScrollArea, Sense, Ui, Vec2, pos2, vec2};
use lucide_icons::Icon;
use weft_engine::content::{LANGUAGE_NAME_KEY, is_right_to_left};
use weft_engine::prelude::{Name, Severity};

use super::keys::{self, OWN_KEYS};
use super::sheet::{SheetIndex, StringSheet, column_at, text_at};
use crate::document::{StringRow, StringTable, SymbolKind};
use crate::flows::{navigation, prompts, renaming, translations};
use crate::theme::{self, ROW_HEIGHT, palette};
use crate::widgets::{elided, labelled_button, paint_translated, quoted};
use crate::workspace::Workspace;

const HEADING_HEIGHT: f32 = 38.0;
const CELL_HEIGHT: f32 = ROW_HEIGHT + 3.0;
const MIN_COLUMN_WIDTH: f32 = 150.0;
const PADDING: Vec2 = vec2(7.0, 0.0);
const MARK_WIDTH: f32 = 18.0;

/// Where the cells are on the screen.
struct SheetGeometry {
    origin: Pos2,
    view: Rect,
    key_width: f32,
    column_width: f32,
}

impl SheetGeometry {
    fn cell(&self, (row, column): SheetIndex) -> Rect {
        let top = self.origin.y + HEADING_HEIGHT + row as f32 * CELL_HEIGHT;
        match column.checked_sub(1) {
            None => Rect::from_min_size(pos2(self.view.left(), top), vec2(self.key_width, CELL_HEIGHT)),
            Some(index) => {
                let left = self.origin.x + self.key_width + index as f32 * self.column_width;
                Rect::from_min_size(pos2(left, top), vec2(self.column_width, CELL_HEIGHT))
            }
        }
    }

    /// The part of the view in which a column shows.
    fn pane(&self, column: usize) -> Rect {
        if column == 0 { self.view } else { self.view.with_min_x(self.view.left() + self.key_width) }
    }
}

fn clipped(ui: &mut Ui, salt: impl egui::AsIdSalt, rect: Rect) -> Ui {
    let mut child = ui.new_child(egui::UiBuilder::new().id_salt(salt).max_rect(rect));
    child.shrink_clip_rect(rect);
    child
}

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, sheet: &mut StringSheet, table: &StringTable) {
    let id = Id::unique("translations grid");
    let columns = table.languages.len() + 2;
    let key_width = (ui.available_width() * 0.22).clamp(110.0, 240.0).floor();
    let column_width = ((ui.available_width() - key_width) / (columns - 1) as f32).max(MIN_COLUMN_WIDTH).floor();
    let is_free = !workspace.shell().has_dialog() && !egui::Popup::is_any_open(ui.ctx());
    if is_free && ui.memory(|memory| memory.has_focus(id)) {
        keys::take_events(ui, workspace, sheet, table);
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    }
    let area = ScrollArea::both().auto_shrink(false);
    let area =
        area.scroll_source(egui::scroll_area::ScrollSource::SCROLL_BAR | egui::scroll_area::ScrollSource::MOUSE_WHEEL);
    area.show_viewport(ui, |ui, viewport| {
        let height = HEADING_HEIGHT + (sheet.listed.len() + 1) as f32 * CELL_HEIGHT;
        let size = vec2(key_width + column_width * (columns - 1) as f32, height);
        let origin = ui.allocate_exact_size(size, Sense::hover()).0.min;
        let geometry = SheetGeometry { origin, view: viewport.translate(origin.to_vec2()), key_width, column_width };
        let response = ui.interact(geometry.view, id, Sense::focusable_noninteractive());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Grid, true, "Translations grid"));
        let first = (viewport.top() / CELL_HEIGHT) as usize;
        let rows = first..sheet.listed.len().min(first + (viewport.height() / CELL_HEIGHT) as usize + 1);
        let below_headings = geometry.view.top() + HEADING_HEIGHT;
        for column in
            (0..columns).filter(|column| geometry.cell((0, *column)).x_range().intersects(geometry.view.x_range()))
        {
            let mut body = clipped(ui, ("cells", column), geometry.pane(column).with_min_y(below_headings));
            for row in rows.clone() {
                cell(&mut body, workspace, sheet, table, (row, column), geometry.cell((row, column)));
            }
            let rect = geometry.cell((0, column)).with_min_y(geometry.view.top()).with_max_y(below_headings);
            heading(
                &mut clipped(ui, ("heading", column), geometry.pane(column)),
                workspace,
                sheet,
                table,
                column,
                rect,
            );
        }
        let cursor = geometry.cell(sheet.cursor);
        let pane = geometry.pane(sheet.cursor.1).with_min_y(below_headings);
        if sheet.listed.is_empty() {
            let text = match (table.rows.is_empty(), sheet.filter.query.is_empty()) {
                (true, _) => "There is no key yet. Add one with the plus above.",
                (_, true) => "Nothing is missing.",
                _ => "Nothing fits.",
            };
            let line = geometry.view.with_min_y(below_headings).with_max_y(below_headings + 2.0 * CELL_HEIGHT);
            elided(ui, line, Align::Center, text, theme::body(), palette(ui).weak);
        } else {
            let color = if response.has_focus() { palette(ui).accent } else { palette(ui).weak };
            ui.painter().with_clip_rect(pane).rect_stroke(cursor, 2.0, (1.5, color), egui::StrokeKind::Inside);
        }
        let mut over = clipped(ui, "editor", pane);
        if let Some(rect) = keys::cell_editor(&mut over, workspace, sheet, table, cursor) {
            ui.expand_to_include_rect(rect);
        }
        if std::mem::take(&mut sheet.scrolls_to_cursor) {
            let cursor = geometry.cell(sheet.cursor);
            let covered = vec2(if sheet.cursor.1 == 0 { 0.0 } else { key_width }, HEADING_HEIGHT);
            let target = Rect::from_min_max(cursor.min - covered, cursor.max);
            ui.scroll_to_rect_animation(target, None, egui::style::ScrollAnimation::none());
        }
        if is_free && std::mem::take(&mut sheet.wants_keyboard) && sheet.typing.is_none() {
            response.request_focus();
            ui.ctx().request_repaint();
        }
        ui.memory_mut(|memory| memory.set_focus_lock_filter(id, OWN_KEYS));
    });
}

fn cell(
    ui: &mut Ui,
    workspace: &mut Workspace,
    sheet: &mut StringSheet,
    table: &StringTable,
    index: SheetIndex,
    rect: Rect,
) {
    let Some((key, row)) = sheet.row(table, index.0) else { return };
    let column = index.1;
    let mut response = ui.interact(rect, ui.make_persistent_id(index), Sense::CLICK);
    let text = text_at((key, row), column);
    response.widget_info(|| {
        let name = column_at(table, column).map_or_else(|| format!("Key {key}"), |column| format!("{key} in {column}"));
        egui::WidgetInfo {
            current_text_value: Some(text.into()),
            ..egui::WidgetInfo::labeled(egui::Role::Cell, true, name)
        }
    });
    let colors = palette(ui);
    if index.0 == sheet.cursor.0 || response.hovered() {
        ui.painter().rect_filled(rect, 0.0, colors.band);
    }
    let is_unused = column == 0 && workspace.analysis().vocabulary().unused_keys.contains(key);
    if let Some(tip) = paint_cell(ui, table, (key, row), column, is_unused, rect) {
        response = response.on_hover_text(tip);
    }
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, (1.0, colors.line));
    ui.painter().vline(rect.right() - 0.5, rect.y_range(), (1.0, colors.line));
    if response.clicked() || response.secondary_clicked() {
        sheet.confirm_typing(workspace);
        (sheet.cursor, sheet.wants_keyboard) = (index, true);
    }
    if response.double_clicked() {
        match column {
            0 => renaming::ask_rename(workspace, SymbolKind::Key.named(key)),
            _ => sheet.begin_typing(table, None),
        }
    }
    response.context_menu(|ui| {
        if labelled_button(ui, Icon::Link2, "Where it is used").clicked() {
            translations::show_uses(workspace, key);
        }
        if labelled_button(ui, Icon::Pencil, "Rename the key").clicked() {
            renaming::ask_rename(workspace, SymbolKind::Key.named(key));
        }
        if labelled_button(ui, Icon::Trash2, "Delete the key").clicked() {
            prompts::ask_delete(workspace, SymbolKind::Key.named(key));
        }
    });
}

/// Returns the cell's tooltip, if it has one.
fn paint_cell(
    ui: &Ui,
    table: &StringTable,
    (key, row): (&Name, &StringRow),
    column: usize,
    is_unused: bool,
    rect: Rect,
) -> Option<String> {
    let (colors, mut inside) = (palette(ui), rect.shrink2(PADDING));
    let language = column.checked_sub(1).and_then(|index| table.languages.get(index).zip(row.cells.get(index)));
    let mark = match language.and_then(|(_, cell)| cell.problem.as_ref()) {
        Some((Severity::Error, text)) => Some((Icon::CircleAlert, colors.error, quoted(text))),
        Some((_, text)) => Some((Icon::TriangleAlert, colors.warning, quoted(text))),
        None => is_unused.then(|| (Icon::CircleDashed, colors.weak, "Nothing uses this key".into())),
    };
    if let Some((icon, color, _)) = &mark {
        elided(ui, inside, Align::Max, &icon.unicode().to_string(), theme::body(), *color);
        inside.max.x -= MARK_WIDTH;
    }
    match language {
        Some((_, cell)) if cell.is_missing => {
            ui.painter().rect_filled(rect, 0.0, colors.warning.gamma_multiply(0.09));
            elided(ui, inside, Align::Min, "missing", theme::small(), colors.warning);
        }
        Some((language, cell)) => {
            // What a wider language or another file gives is faint, since it is not written here.
            let mut wider = language.chain.iter().filter_map(|code| Some(&row.cells[table.column_of(code)?].text));
            let inherited = wider.find(|text| !text.is_empty()).filter(|_| *key != LANGUAGE_NAME_KEY);
            let is_own = !cell.text.is_empty() && (column > 1 || row.origin.is_none());
            let text = if cell.text.is_empty() { inherited.map_or("", String::as_str) } else { &cell.text };
            paint_translated(
                ui,
                inside,
                text,
                is_right_to_left(&language.code),
                if is_own { colors.text } else { colors.weak },
            );
        }
        None if column == 0 => elided(ui, inside, Align::Min, key, theme::body(), colors.strong),
        None => paint_translated(ui, inside, &row.comment, false, colors.weak),
    }
    mark.map(|(.., tip)| tip)
}

fn heading(
    ui: &mut Ui,
    workspace: &mut Workspace,
    sheet: &mut StringSheet,
    table: &StringTable,
    column: usize,
    rect: Rect,
) {
    let (colors, model) = (palette(ui), workspace.model());
    let language =
        column.checked_sub(1).and_then(|index| table.languages.get(index).zip(sheet.missing_counts.get(index)));
    let (title, note, color) = match language {
        Some((language, 0)) => {
            let note = if column == 1 { "the game's language" } else { "complete" };
            (model.language_label(&language.code), note.into(), if column == 1 { colors.weak } else { colors.success })
        }
        Some((language, count)) => (model.language_label(&language.code), format!("{count} missing"), colors.warning),
        None if column > 0 => ("Comment".into(), "for translators".into(), colors.weak),
        None if sheet.listed.len() == table.rows.len() => {
            ("Key".into(), format!("{} in all", table.rows.len()), colors.weak)
        }
        None => ("Key".into(), format!("{} of {}", sheet.listed.len(), table.rows.len()), colors.weak),
    };
    let code = language.map(|(language, _)| language.code.clone());
    let response = ui.interact(rect, ui.make_persistent_id("heading"), Sense::CLICK);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ColumnHeader, true, format!("{title}, {note}")));
    ui.painter().rect_filled(
        rect,
        0.0,
        if code.is_some() && response.hovered() { colors.control } else { colors.band },
    );
    ui.painter().vline(rect.right() - 0.5, rect.y_range(), (1.0, colors.hovered));
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, (1.0, colors.hovered));
    let (above, below) = rect.shrink2(PADDING + vec2(0.0, 3.0)).split_top_bottom_at_fraction(0.55);
    elided(ui, above.with_max_x(above.right() - MARK_WIDTH), Align::Min, &title, theme::body(), colors.strong);
    elided(ui, below, Align::Min, &note, theme::small(), color);
    if let Some(code) = code {
        elided(ui, above, Align::Max, &Icon::ChevronDown.unicode().to_string(), theme::small(), colors.weak);
        language_menu(&response, workspace, sheet, code, column == 1);
    }
}

fn language_menu(heading: &Response, workspace: &mut Workspace, sheet: &mut StringSheet, code: Name, is_source: bool) {
    let model = workspace.model();
    let file = model.translations().get(&code).and_then(|language| language.files.first());
    egui::Popup::menu(heading).show(|ui| {
        if labelled_button(ui, Icon::ListFilter, "List what it lacks").clicked() {
            (sheet.filter.only_missing, sheet.filter.language) = (true, Some(code.clone()));
        }
        if labelled_button(ui, Icon::Eye, "Show the game in it").clicked() {
            translations::preview(workspace, &code);
        }
        if labelled_button(ui, Icon::FileOutput, "Export it as CSV").clicked() {
            translations::ask_export(workspace, Some(code.clone()));
        }
        if let Some(file) = file
            && labelled_button(ui, Icon::ExternalLink, "Open its file in a text editor").clicked()
        {
            navigation::open_externally(workspace, file.file.path());
        }
        if !is_source && labelled_button(ui, Icon::Trash2, "Delete the language").clicked() {
            translations::ask_delete_language(workspace, code.clone());
        }
    });
}
