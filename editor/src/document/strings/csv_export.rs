//! Writes the table of translations as CSV, such that a spreadsheet keeps each cell as text.

use weft_engine::content::nfc;

use super::table::{StringRow, StringTable};

pub(super) const KEY_HEADING: &str = "key";
pub(super) const COMMENT_HEADING: &str = "comment";
/// The column that holds a hash of each cell as it was exported. By those an import tells which side has changed it.
pub(super) const STAMP_HEADING: &str = "stamp";

impl StringTable {
    /// All keys, with the game's language and these others. The byte-order mark tells Excel that it is UTF-8.
    pub fn to_csv(&self, is_wanted: impl Fn(&str) -> bool) -> String {
        let columns =
            (0..self.languages.len()).filter(|column| *column == 0 || is_wanted(&self.languages[*column].code));
        let columns: Vec<_> = columns.collect();
        let mut headings = vec![KEY_HEADING];
        headings.extend(columns.iter().map(|column| self.languages[*column].code.as_str()));
        headings.push(COMMENT_HEADING);
        let line = |key: &str, row: &StringRow| {
            let texts = || columns.iter().map(|column| &row.cells[*column].text).chain([&row.comment]);
            let stamps = headings[1..].iter().zip(texts()).map(|(heading, text)| format!("{heading}:{}", stamp(text)));
            let cells = std::iter::once(guarded(key)).chain(texts().map(|text| guarded(text)));
            Vec::from_iter(cells.chain([Vec::from_iter(stamps).join(" ")]))
        };
        let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
        // Writing to memory cannot fail.
        _ = writer.write_record(headings.iter().chain([&STAMP_HEADING]));
        for (key, row) in &self.rows {
            _ = writer.write_record(line(key, row));
        }
        format!("\u{feff}{}", String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()))
    }
}

pub(super) fn stamp(text: &str) -> String {
    format!("{:08x}", xxhash_rust::xxh3::xxh3_64(nfc(text).as_bytes()) as u32)
}

/// Whether a spreadsheet would take the text for a formula, a number, a date or a truth value. Apostrophes before it do
/// not count, so that one can always be added and taken off again.
fn needs_guard(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    let is_numeric = text.contains(|letter: char| letter.is_ascii_digit()) && !text.contains(char::is_alphabetic);
    text.starts_with(['=', '+', '-', '@', '\t'])
        || is_numeric
        || ["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

fn guarded(text: &str) -> String {
    if needs_guard(text) { format!("'{text}") } else { text.into() }
}

pub(super) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}
