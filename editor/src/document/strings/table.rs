//! All keys by all languages.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexMap;
use weft_engine::content::{FileRole, Language, SourceText, common_languages, fallback_codes};
use weft_engine::prelude::{Diagnostic, Name, Severity};

use super::cells::{cell_of, comment_of, tidied};
use crate::document::model::Model;

/// The translations of one version of a project.
pub struct StringTable {
    /// The game's language, then the others.
    pub languages: Vec<Arc<Language>>,
    /// In the order of the files, the game's language first.
    pub rows: IndexMap<Name, StringRow>,
    source_texts: Arc<Vec<SourceText>>,
    /// They also depend on other files, such as the fonts.
    problems: Vec<Diagnostic>,
}

/// One key.
pub struct StringRow {
    /// For translators. An attribute has that of its message.
    pub comment: String,
    /// One for each language.
    pub cells: Vec<StringCell>,
    /// Where the text in the game's language is written, if not in `strings/`.
    pub origin: Option<Diagnostic>,
}

/// One key in one language.
#[derive(Clone, Default)]
pub struct StringCell {
    pub text: String,
    /// Whether it is empty, and no wider language stands in for it.
    pub is_missing: bool,
    pub problem: Option<(Severity, String)>,
}

/// The key of the message that an attribute belongs to, or else the key itself.
pub(super) fn message_of(key: &str) -> &str {
    key.split('.').next().unwrap_or(key)
}

impl Model {
    /// A language as the editor calls it: `German (de)`, or else by its name for itself.
    pub fn language_label(&self, code: &str) -> String {
        let known =
            fallback_codes(code).into_iter().find_map(|wider| common_languages().find(|(code, _)| wider == *code));
        let name = known.map_or_else(|| self.translations().name_of(code), |(_, name)| name.into());
        if name == code { code.into() } else { format!("{name} ({code})") }
    }
}

impl StringTable {
    pub fn of(model: &Model) -> Self {
        let (translations, source_texts) = (model.translations(), model.source_texts());
        let (languages, source) = (translations.languages().to_vec(), translations.source());
        let entries_of = |language: &Arc<Language>| {
            let entries = language.files.iter().flat_map(|file| &file.entries);
            Vec::from_iter(entries.map(|entry| entry.key.clone()))
        };
        let of_others = languages[1..].iter().flat_map(entries_of);
        let outside = source_texts.iter().map(|text| text.key.clone());
        let keys: Vec<Name> = entries_of(source).into_iter().chain(outside).chain(of_others).collect();
        let holders: BTreeSet<_> = keys.iter().filter(|key| key.contains('.')).map(|key| message_of(key)).collect();
        let mut rows = IndexMap::new();
        for key in keys.iter().filter(|key| !holders.contains(key.as_str()) || translations.has_key(key)) {
            rows.entry(key.clone()).or_insert_with(|| {
                let comment = source.entry(message_of(key)).map(|(file, entry)| &file.text()[entry.comment.clone()]);
                let cells = languages.iter().map(|language| cell(model, language, key)).collect();
                StringRow { comment: comment.map(comment_of).unwrap_or_default(), cells, origin: None }
            });
        }
        for text in source_texts.iter().filter(|text| !source.has_text(&text.key)) {
            let row = &mut rows[&text.key];
            row.comment = tidied(&text.comment);
            row.origin = Some(Diagnostic::warning(&text.file, &text.text).at((text.line, 1)));
            row.cells[0].text = tidied(&text.text);
            for (cell, language) in row.cells.iter_mut().zip(&languages) {
                cell.is_missing &= language.code.split('-').next() != source.code.split('-').next();
            }
        }
        let mut table = Self { languages, rows, source_texts, problems: problems_of(model).cloned().collect() };
        table.add_problems();
        table
    }

    /// Gives each cell the first problem on its lines.
    fn add_problems(&mut self) {
        for (column, language) in self.languages.iter().enumerate() {
            for file in &language.files {
                for found in self.problems.iter().filter(|found| found.file == *file.file.path()) {
                    let row = file.entry_at(found.line).and_then(|entry| self.rows.get_mut(&entry.key));
                    if let Some(cell) = row.map(|row| &mut row.cells[column])
                        && cell.problem.as_ref().is_none_or(|(known, _)| found.severity < *known)
                    {
                        cell.problem = Some((found.severity, found.text.clone()));
                    }
                }
            }
        }
    }

    /// Whether `model` would give the same table.
    pub fn is_of(&self, model: &Model) -> bool {
        self.languages.iter().map(Arc::as_ptr).eq(model.translations().languages().iter().map(Arc::as_ptr))
            && self.source_texts == model.source_texts()
            && self.problems.iter().eq(problems_of(model))
    }

    /// The keys that the language in this column lacks.
    pub fn missing(&self, column: usize) -> impl Iterator<Item = &Name> {
        self.rows.iter().filter(move |(_, row)| row.cells[column].is_missing).map(|(key, _)| key)
    }

    pub fn column_of(&self, code: &str) -> Option<usize> {
        self.languages.iter().position(|language| language.code == code)
    }
}

fn problems_of(model: &Model) -> impl Iterator<Item = &Diagnostic> {
    model.diagnostics.iter().filter(|found| FileRole::of(&found.file) == FileRole::Strings)
}

fn cell(model: &Model, language: &Language, key: &str) -> StringCell {
    let text = language.entry(key).map(|(file, entry)| cell_of(&file.text()[entry.value.clone()])).unwrap_or_default();
    let problem = model.stray_variable(language, key).map(|text| (Severity::Warning, text));
    StringCell { is_missing: text.is_empty() && model.lacks_text(language, key), text, problem }
}
