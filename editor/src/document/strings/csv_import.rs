//! Reads translations from CSV, as spreadsheets save it. An import never takes a text away, and a bad row or cell costs
//! only itself.

use std::collections::BTreeMap;

use csv::StringRecord;
use weft_engine::content::{common_languages, is_valid_key, language_code, nfc, suggestion};
use weft_engine::prelude::Name;

use super::cells::{syntax_error, tidied};
use super::csv_export::{COMMENT_HEADING, KEY_HEADING, STAMP_HEADING, stamp, unguarded};
use super::edits::StringColumn;
use super::error::StringError;
use super::table::{StringTable, message_of};
use crate::document::edits::Draft;
use crate::document::error::Edited;

/// A title or a `sep=;` may stand above the headings.
const MAX_ROWS_ABOVE_HEADINGS: usize = 20;
/// Each suggestion compares all keys.
const MAX_SUGGESTIONS: usize = 50;
/// A last row, which no text file can hold. The reader accepts a quote that is never closed, and then swallows this.
const END_MARK: &str = "\0";
/// What a spreadsheet saves for a text that it has taken for a formula.
const FORMULA_ERRORS: [&str; 8] = ["#DIV/0!", "#ERROR!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

/// What a CSV file would change.
#[derive(Default)]
pub struct StringImport {
    changes: Vec<ImportedCell>,
    /// The rows and cells that are left out, each with its line in the file.
    pub refusals: Vec<(usize, String)>,
    /// The headings of the columns that are not read.
    pub ignored: Vec<String>,
}

struct ImportedCell {
    key: Name,
    column: StringColumn,
    old: String,
    new: String,
}

/// What the columns of a file hold, by their indices.
#[derive(Default)]
struct SheetHeadings {
    key: usize,
    stamp: Option<usize>,
    texts: Vec<(usize, StringColumn)>,
    count: usize,
}

impl StringImport {
    /// With any codes in `only`, the other languages and the comments are not read.
    pub fn read(table: &StringTable, text: &str, only: &[Name]) -> Result<Self, StringError> {
        let marked = format!("{text}\n{END_MARK}");
        let splits = b",;\t".iter().filter_map(|delimiter| split(&marked, *delimiter));
        let (heading_row, rows) =
            splits.min_by_key(|(row, _)| row.position().map(csv::Position::byte)).ok_or(StringError::NoHeadings)?;
        let mut import = Self::default();
        let mut headings = import.read_headings(table, &heading_row)?;
        let has_column = |code: &Name| headings.texts.iter().any(|(_, column)| column.to_string() == code.as_str());
        if let Some(absent) = only.iter().find(|code| !has_column(code)) {
            return Err(StringError::NoColumn(absent.clone()));
        }
        headings
            .texts
            .retain(|(_, column)| only.is_empty() || only.iter().any(|code| column.to_string() == code.as_str()));
        let mut seen = BTreeMap::new();
        for (line, row) in rows.iter().filter(|(_, row)| !row.iter().eq([END_MARK])) {
            if row.iter().next_back().is_some_and(|last| last.ends_with(END_MARK)) {
                return Err(StringError::OpenQuote(*line));
            }
            // A sheet that is printed may repeat its headings.
            if *row != heading_row
                && let Err(cause) = import.read_row(table, &headings, (*line, row), &mut seen)
            {
                import.refusals.push((*line, cause));
            }
        }
        Ok(import)
    }

    fn read_headings(&mut self, table: &StringTable, row: &StringRecord) -> Result<SheetHeadings, StringError> {
        let key = row.iter().position(is_key_heading).ok_or(StringError::NoHeadings)?;
        let mut headings = SheetHeadings { key, count: row.len(), ..SheetHeadings::default() };
        for (index, heading) in
            row.iter().map(str::trim).enumerate().filter(|(index, text)| *index != key && !text.is_empty())
        {
            let column = match heading.to_lowercase().trim_end_matches('s') {
                COMMENT_HEADING => Some(StringColumn::Comment),
                STAMP_HEADING => {
                    headings.stamp = Some(index);
                    continue;
                }
                _ => language_of(table, heading).map(StringColumn::Language),
            };
            match column {
                Some(column) if headings.texts.iter().any(|(_, known)| *known == column) => {
                    return Err(StringError::TwoColumns(column.to_string()));
                }
                Some(column) => headings.texts.push((index, column)),
                None => self.ignored.push(heading.into()),
            }
        }
        if headings.texts.is_empty() { Err(StringError::NoHeadings) } else { Ok(headings) }
    }

    /// `seen` has the first line of each key.
    fn read_row(
        &mut self,
        table: &StringTable,
        headings: &SheetHeadings,
        (line, row): (usize, &StringRecord),
        seen: &mut BTreeMap<Name, usize>,
    ) -> Result<(), String> {
        let cell = |index: usize| tidied(unguarded(row.get(index).unwrap_or_default().trim_start_matches(' ')));
        let key = Name::from(cell(headings.key).trim());
        let stamps = headings.stamp.map(cell).unwrap_or_default();
        let stamps: Option<BTreeMap<_, _>> = stamps.split_whitespace().map(|stamp| stamp.split_once(':')).collect();
        let has_more_cells = row.iter().skip(headings.count).any(|cell| !cell.trim().is_empty());
        let (Some(stamps), false) = (stamps, has_more_cells) else {
            return Err(
                "this row has cells out of their columns. A text with a separator in it needs double quotes".into()
            );
        };
        if key.is_empty() {
            return Err("this row has no key".into());
        } else if !is_valid_key(&key) {
            return Err(format!("`{key}` cannot be a key"));
        } else if let Some(first) = seen.get(&key) {
            return Err(format!("`{key}` is also on line {first}, which was taken"));
        }
        seen.insert(key.clone(), line);
        let known = table.rows.get(&key);
        if known.is_none() {
            let source = StringColumn::Language(table.languages[0].code.clone());
            let has_source = headings.texts.iter().any(|(index, column)| *column == source && !cell(*index).is_empty());
            let namesake = key.strip_prefix('-').map_or_else(|| format!("-{key}"), str::to_owned);
            if table.rows.contains_key(namesake.as_str()) {
                return Err(format!("`{key}` has the name of `{namesake}`"));
            } else if !stamps.is_empty() && !table.rows.is_empty() {
                return Err(format!("the key `{key}` has been renamed or deleted since the export"));
            } else if !has_source {
                let advice = (self.refusals.len() < MAX_SUGGESTIONS).then(|| suggestion(&key, table.rows.keys()));
                return Err(format!("there is no key `{key}`{}", advice.unwrap_or_default()));
            }
        }
        for (index, column) in &headings.texts {
            let new = cell(*index);
            let old = known.and_then(|row| match column {
                StringColumn::Comment => Some(row.comment.as_str()),
                StringColumn::Language(code) => Some(row.cells[table.column_of(code)?].text.as_str()),
            });
            let old = old.unwrap_or_default();
            let exported = stamps.get(column.to_string().as_str()).filter(|_| !old.is_empty());
            if new.is_empty() || nfc(&new) == nfc(old) || exported.is_some_and(|exported| *exported == stamp(&new)) {
                continue;
            }
            let is_source = matches!(column, StringColumn::Language(code) if table.column_of(code) == Some(0));
            let origin =
                known.and_then(|row| row.origin.as_ref()).filter(|_| is_source || *column == StringColumn::Comment);
            let fault = match origin {
                Some(origin) => Some(format!("it is written in {}; change it there", origin.file)),
                None if FORMULA_ERRORS.contains(&new.as_str()) => Some("the spreadsheet took it for a formula".into()),
                None if exported.is_some_and(|exported| *exported != stamp(old)) => {
                    Some("it has also changed in the project since the export".into())
                }
                None if *column == StringColumn::Comment => None,
                None => syntax_error(&new),
            };
            match fault {
                Some(fault) => self.refusals.push((line, format!("`{key}` in `{column}` stays as it is: {fault}"))),
                None => {
                    let key = if *column == StringColumn::Comment { message_of(&key).into() } else { key.clone() };
                    self.changes.push(ImportedCell { key, column: column.clone(), old: old.into(), new });
                }
            }
        }
        Ok(())
    }

    /// Whether any cell would change.
    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty()
    }

    /// A line for each cell that changes.
    pub fn change_lines(&self) -> impl Iterator<Item = String> {
        self.changes.iter().map(|ImportedCell { key, column, old, new }| {
            let before = if old.is_empty() { String::new() } else { format!(" (was: {old})") };
            format!("{key}, {column}: {new}{before}").replace('\n', " ")
        })
    }

    /// How many cells are new, changed and left out.
    pub fn summary(&self) -> String {
        let added = self.changes.iter().filter(|change| change.old.is_empty()).count();
        format!("{added} added, {} changed, {} left out", self.changes.len() - added, self.refusals.len())
    }

    /// Writes the cells.
    pub fn apply(&self, draft: &mut Draft) -> Edited {
        draft.set_strings(self.changes.iter().map(|cell| (cell.key.clone(), cell.column.clone(), cell.new.clone())))
    }
}

impl std::fmt::Display for StringColumn {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(match self {
            Self::Language(code) => code,
            Self::Comment => COMMENT_HEADING,
        })
    }
}

fn is_key_heading(cell: &str) -> bool {
    cell.trim().to_lowercase().trim_end_matches('s') == KEY_HEADING
}

/// The row of headings, and the rows below it that are not blank, each with its line. `None` if the delimiter does not
/// give such headings.
fn split(text: &str, delimiter: u8) -> Option<(StringRecord, Vec<(usize, StringRecord)>)> {
    let reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    // Reading valid UTF-8 from memory cannot fail.
    let mut rows = reader.into_records().flatten().filter(|row| row.iter().any(|cell| !cell.trim().is_empty()));
    let headings =
        rows.by_ref().take(MAX_ROWS_ABOVE_HEADINGS).find(|row| row.len() > 1 && row.iter().any(is_key_heading))?;
    let line_end = if text.trim_end_matches(['\n', '\0']).contains('\n') { '\n' } else { '\r' };
    let (mut line, mut counted) = (1, 0);
    let with_line = |row: StringRecord| {
        // A row's position is where the row before it ended, which is before any empty lines.
        let rest = text.get(row.position().map_or(counted, |position| position.byte() as usize)..).unwrap_or_default();
        let start = text.len() - rest.trim_start_matches(['\r', '\n']).len();
        line += text[counted..start].matches(line_end).count();
        counted = start;
        (line, row)
    };
    Some((headings, rows.map(with_line).collect()))
}

/// The language that a heading names: `de`, `German` or `Deutsch (de)`. Many short words have the form of a code, so
/// one that the project lacks must be a common language, or have two letters.
fn language_of(table: &StringTable, heading: &str) -> Option<Name> {
    let named = common_languages().find(|(_, name)| name.eq_ignore_ascii_case(heading)).map(|(code, _)| code);
    let in_parentheses = heading.strip_suffix(')').and_then(|rest| Some(rest.rsplit_once('(')?.1));
    let code = language_code(named.or(in_parentheses).unwrap_or(heading)).ok()?;
    let base = code.split('-').next()?;
    let is_word = ["id", "no", "nr", "ok"].contains(&heading.to_lowercase().as_str());
    let is_plausible = !is_word && (base.len() == 2 || common_languages().any(|(known, _)| known == base));
    (table.column_of(&code).is_some() || is_plausible).then_some(code)
}
