//! The state of the tab: the table, which of its rows are listed, the cursor, and the text that is being typed.

use std::sync::Arc;

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use weft_engine::draw::probe_font;
use weft_engine::prelude::{AssetKind, Name, Program};

use crate::document::{Model, StringColumn, StringRow, StringTable};
use crate::workspace::Workspace;

/// A listed row and a column. The keys are column 0, then come the languages, then the comments.
pub(super) type SheetIndex = (usize, usize);

/// Which rows are listed.
#[derive(Clone, Default, PartialEq)]
pub(super) struct StringFilter {
    pub query: String,
    pub only_missing: bool,
    /// With `only_missing`, the one language that counts.
    pub language: Option<Name>,
}

/// A cell that is being typed. It is known by its names, since a reload may move it.
pub(super) struct TypedCell {
    pub key: Name,
    pub column: StringColumn,
    pub text: String,
    /// What the cell had when typing began.
    before: String,
    pub is_new: bool,
}

#[derive(Default)]
pub(super) struct StringSheet {
    pub filter: StringFilter,
    /// The indices in the table of the listed rows.
    pub listed: Vec<usize>,
    /// For each language, how many texts it lacks.
    pub missing_counts: Vec<usize>,
    pub cursor: SheetIndex,
    pub typing: Option<TypedCell>,
    pub scrolls_to_cursor: bool,
    pub wants_keyboard: bool,
    pub revealed: Option<(Name, Name)>,
    table: Option<(Arc<Program>, Arc<StringTable>)>,
    applied_filter: Option<StringFilter>,
}

/// What a column of the sheet holds. `None` for the keys.
pub(super) fn column_at(table: &StringTable, column: usize) -> Option<StringColumn> {
    let language = table.languages.get(column.checked_sub(1)?);
    Some(language.map_or(StringColumn::Comment, |language| StringColumn::Language(language.code.clone())))
}

pub(super) fn text_at<'a>((key, row): (&'a Name, &'a StringRow), column: usize) -> &'a str {
    match column.checked_sub(1) {
        None => key,
        Some(language) => row.cells.get(language).map_or(&row.comment, |cell| &cell.text),
    }
}

impl StringSheet {
    /// Brings the table and the listed rows up to date.
    pub fn follow(&mut self, context: &egui::Context, model: &Model) -> Arc<StringTable> {
        let known = self.table.take();
        if known.as_ref().is_none_or(|(program, _)| !Arc::ptr_eq(program, &model.program)) {
            add_fonts(context, model);
        }
        let table = match &known {
            Some((program, table)) if Arc::ptr_eq(program, &model.program) || table.is_of(model) => table.clone(),
            _ => Arc::new(StringTable::of(model)),
        };
        let before = known.map(|(_, table)| table);
        let is_new_table = before.as_ref().is_none_or(|before| !Arc::ptr_eq(before, &table));
        let revealed = self.revealed.take().and_then(|(key, code)| Some((table.rows.get_index_of(&key)?, code)));
        if revealed.as_ref().is_some_and(|(index, _)| is_new_table || self.listed.binary_search(index).is_err()) {
            self.filter = StringFilter::default();
        }
        if is_new_table || self.applied_filter.as_ref() != Some(&self.filter) {
            self.list(&table, before.as_deref().unwrap_or(&table));
        }
        if let Some((index, code)) = revealed {
            self.cursor = (self.listed.binary_search(&index).unwrap_or(0), 1 + table.column_of(&code).unwrap_or(0));
            (self.scrolls_to_cursor, self.wants_keyboard) = (true, true);
        }
        self.table = Some((model.program.clone(), table.clone()));
        table
    }

    /// A row that was listed stays so until the filter changes, so that it does not vanish as it is filled in.
    fn list(&mut self, table: &StringTable, before: &StringTable) {
        let moved = |index: &usize| table.rows.get_index_of(before.rows.get_index(*index)?.0);
        let at_cursor = self.listed.get(self.cursor.0).and_then(moved);
        let mut was_listed = vec![false; table.rows.len()];
        if self.applied_filter.replace(self.filter.clone()).as_ref() == Some(&self.filter) {
            for index in self.listed.iter().filter_map(moved) {
                was_listed[index] = true;
            }
        } else {
            self.scrolls_to_cursor = true;
        }
        let query = self.filter.query.trim().to_lowercase();
        let only = self.filter.language.as_ref().and_then(|code| table.column_of(code));
        let fits = |(key, row): (&Name, &StringRow)| {
            let mut counted =
                row.cells.iter().enumerate().filter(|(column, _)| only.is_none_or(|only| only == *column));
            let mut texts = (0..row.cells.len() + 2).map(|column| text_at((key, row), column));
            (!self.filter.only_missing || counted.any(|(_, cell)| cell.is_missing || cell.problem.is_some()))
                && (query.is_empty() || texts.any(|text| text.to_lowercase().contains(&query)))
        };
        let listed = table.rows.iter().enumerate().filter(|(index, row)| was_listed[*index] || fits(*row));
        self.listed = listed.map(|(index, _)| index).collect();
        self.missing_counts = (0..table.languages.len()).map(|column| table.missing(column).count()).collect();
        let row = at_cursor.and_then(|index| self.listed.binary_search(&index).ok()).unwrap_or(self.cursor.0);
        self.cursor.0 = row;
        self.move_cursor(table, (0, 0));
    }

    pub fn row<'a>(&self, table: &'a StringTable, row: usize) -> Option<(&'a Name, &'a StringRow)> {
        table.rows.get_index(*self.listed.get(row)?)
    }

    pub fn move_cursor(&mut self, table: &StringTable, (down, right): (isize, isize)) {
        let row = self.cursor.0.saturating_add_signed(down).min(self.listed.len().saturating_sub(1));
        self.cursor = (row, self.cursor.1.saturating_add_signed(right).min(table.languages.len() + 1));
        self.scrolls_to_cursor |= (down, right) != (0, 0);
    }

    /// Starts to type in the cell at the cursor, with its own text or with another.
    pub fn begin_typing(&mut self, table: &StringTable, text: Option<&str>) {
        if let Some((row, column)) = self.row(table, self.cursor.0).zip(column_at(table, self.cursor.1)) {
            let before = text_at(row, self.cursor.1).to_owned();
            let text = text.map_or_else(|| before.clone(), str::to_owned);
            self.typing = Some(TypedCell { key: row.0.clone(), column, text, before, is_new: true });
            self.scrolls_to_cursor = true;
        }
    }

    /// Writes what has been typed.
    pub fn confirm_typing(&mut self, workspace: &mut Workspace) {
        if let Some(TypedCell { key, column, text, .. }) = self.typing.take().filter(|cell| cell.text != cell.before) {
            write(workspace, &format!("Set {key} in {column}"), vec![(key, column, text)]);
        }
    }
}

/// Writes cells as one step of the history.
pub(super) fn write(workspace: &mut Workspace, label: &str, cells: Vec<(Name, StringColumn, String)>) {
    workspace.edit(label, |draft| draft.set_strings(cells));
    workspace.project_mut().end_gesture();
}

/// Lets the project's fonts draw the letters that the editor's own lack. Those of the system come after them.
fn add_fonts(context: &egui::Context, model: &Model) {
    for (path, file) in model.assets().iter().filter(|(path, _)| AssetKind::Font.accepts(path)) {
        let is_known = context.fonts(|fonts| fonts.definitions().font_data.contains_key(path.as_str()));
        if let Some(bytes) = file.bytes().ok().filter(|bytes| !is_known && probe_font(bytes).is_ok()) {
            let family = InsertFontFamily { family: egui::FontFamily::Proportional, priority: FontPriority::Lowest };
            context.add_font(FontInsert::new(
                path,
                egui::FontData::from_blob(Arc::new(bytes.clone()), 0),
                vec![family],
            ));
            context.request_repaint();
        }
    }
}
