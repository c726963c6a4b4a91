//! The keyboard and the clipboard in the tab of translations, and the box in which a cell is typed.

use egui::{Event, Id, Key, KeyboardShortcut, Modifiers, Rect, TextEdit, Ui};

use super::sheet::{StringSheet, column_at, text_at, write};
use crate::document::{StringTable, SymbolKind, read_delimited};
use crate::flows::{prompts, renaming};
use crate::theme::{self, palette};
use crate::widgets::select_text;
use crate::workspace::Workspace;

const PAGE: isize = 10;
pub(super) const OWN_KEYS: egui::EventFilter =
    egui::EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };

/// Consumes the events that the grid understands, so that none of the window's shortcuts sees them.
pub(super) fn take_events(ui: &Ui, workspace: &mut Workspace, sheet: &mut StringSheet, table: &StringTable) {
    let mut events = ui.input_mut(|input| std::mem::take(&mut input.events));
    events.retain(|event| {
        match event {
            // What follows is for the box.
            _ if sheet.typing.is_some() => return true,
            Event::Text(text) | Event::Ime(egui::ImeEvent::Commit(text)) => sheet.begin_typing(table, Some(text)),
            Event::Copy | Event::Cut => {
                if let Some(row) = sheet.row(table, sheet.cursor.0) {
                    ui.ctx().copy_text(text_at(row, sheet.cursor.1).into());
                }
                if *event == Event::Cut {
                    fill(workspace, sheet, table, "Cut a text", vec![vec![String::new()]]);
                }
            }
            Event::Paste(text) => {
                // A spreadsheet ends each row that it copies, and has tabs between the cells.
                let is_block = text.contains('\t') || text.ends_with('\n');
                let block = if is_block { read_delimited(text, b'\t') } else { vec![vec![text.clone()]] };
                fill(workspace, sheet, table, "Paste texts", block);
            }
            Event::Key { key, modifiers, pressed: true, .. } => {
                return !take_key(workspace, sheet, table, *key, *modifiers);
            }
            _ => return true,
        }
        false
    });
    ui.input_mut(|input| input.events = events);
}

/// Returns whether the grid consumes the key.
fn take_key(
    workspace: &mut Workspace,
    sheet: &mut StringSheet,
    table: &StringTable,
    key: Key,
    held: Modifiers,
) -> bool {
    let far = if held.command { isize::MAX } else { 1 };
    let symbol =
        sheet.row(table, sheet.cursor.0).filter(|_| sheet.cursor.1 == 0).map(|(key, _)| SymbolKind::Key.named(key));
    match (key, symbol) {
        (Key::ArrowUp, _) => sheet.move_cursor(table, (-far, 0)),
        (Key::ArrowDown, _) => sheet.move_cursor(table, (far, 0)),
        (Key::ArrowLeft, _) => sheet.move_cursor(table, (0, -far)),
        (Key::ArrowRight, _) => sheet.move_cursor(table, (0, far)),
        (Key::Tab, _) => sheet.move_cursor(table, (0, if held.shift { -1 } else { 1 })),
        (Key::PageUp, _) => sheet.move_cursor(table, (-PAGE, 0)),
        (Key::PageDown, _) => sheet.move_cursor(table, (PAGE, 0)),
        (Key::Home, _) => sheet.move_cursor(table, (0, isize::MIN)),
        (Key::End, _) => sheet.move_cursor(table, (0, isize::MAX)),
        (Key::Enter | Key::F2, Some(symbol)) => renaming::ask_rename(workspace, symbol),
        (Key::Enter | Key::F2, None) => sheet.begin_typing(table, None),
        (Key::Delete | Key::Backspace, Some(symbol)) => prompts::ask_delete(workspace, symbol),
        (Key::Delete | Key::Backspace, None) => {
            fill(workspace, sheet, table, "Clear a text", vec![vec![String::new()]])
        }
        (Key::Escape, _) => workspace.context().memory_mut(egui::Memory::stop_text_input),
        // A letter is the start of a text, and no tool's shortcut. Of the others, only undo and redo are about this tab.
        _ => return !(held.command && matches!(key, Key::Z | Key::Y)),
    }
    true
}

/// Writes rows of texts from the cursor on, as far as the sheet reaches.
fn fill(workspace: &mut Workspace, sheet: &StringSheet, table: &StringTable, label: &str, block: Vec<Vec<String>>) {
    let mut cells = Vec::new();
    for (texts, row) in block.into_iter().zip((sheet.cursor.0..).map_while(|row| sheet.row(table, row))) {
        for (text, index) in texts.into_iter().zip(sheet.cursor.1..table.languages.len() + 2) {
            if let Some(column) = column_at(table, index).filter(|_| text != text_at(row, index)) {
                cells.push((row.0.clone(), column, text));
            }
        }
    }
    write(workspace, label, cells);
}

/// The box over the cell that is being typed. It grows with its lines. Returns where it is.
pub(super) fn cell_editor(
    ui: &mut Ui,
    workspace: &mut Workspace,
    sheet: &mut StringSheet,
    table: &StringTable,
    cell: Rect,
) -> Option<Rect> {
    let typed = sheet.typing.as_mut()?;
    let id = Id::unique("typed translation");
    if std::mem::take(&mut typed.is_new) {
        let end = typed.text.chars().count();
        select_text(ui.ctx(), id, end..end);
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    let ending = |event: &Event| match event {
        Event::Key { key: Key::Enter, pressed: true, modifiers, .. } if !modifiers.shift && !modifiers.alt => {
            Some((1, 0))
        }
        Event::Key { key: Key::Tab, pressed: true, modifiers, .. } => Some((0, if modifiers.shift { -1 } else { 1 })),
        Event::Key { key: Key::Escape, pressed: true, .. } => Some((0, 0)),
        _ => None,
    };
    let ended = ui.input_mut(|input| input.events.extract_if(.., |event| ending(event).is_some()).next());
    let colors = palette(ui);
    let frame = egui::Frame::NONE.fill(colors.control).stroke((1.5, colors.accent)).corner_radius(2).inner_margin(4);
    let edit = TextEdit::multiline(&mut typed.text)
        .id(id)
        .font(theme::body())
        .frame(frame)
        .desired_rows(1)
        .desired_width(cell.width())
        .return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter))
        .event_filter(OWN_KEYS);
    let room = cell.with_max_y(ui.clip_rect().bottom().max(cell.bottom()));
    let mut place = ui.new_child(egui::UiBuilder::new().max_rect(room));
    let response = place.add(edit).accessible_name("Typed text");
    sheet.wants_keyboard |= ended.is_some();
    match ended.as_ref().and_then(ending) {
        Some((0, 0)) => sheet.typing = None,
        Some(step) => {
            sheet.confirm_typing(workspace);
            sheet.move_cursor(table, step);
        }
        None if !ui.memory(|memory| memory.has_focus(id)) => sheet.confirm_typing(workspace),
        None => {}
    }
    Some(response.rect)
}
