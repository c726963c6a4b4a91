//! Writes cells into their files. Every byte outside the changed texts stays.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use weft_engine::content::{FileRole, ProjectFile, StringEntry, StringFile, language_code};
use weft_engine::prelude::Name;

use super::cells::{comment_lines, tidied, written_form};
use super::error::StringError;
use super::table::message_of;
use crate::document::edits::Draft;
use crate::document::error::{EditError, Edited};
use crate::document::mentions::SymbolKind;
use crate::document::model::Model;
use crate::document::text::with_text;

const INDENT: &str = "    ";

/// A column of the table that can be written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum StringColumn {
    /// The texts of the language with this code.
    Language(Name),
    /// The comments for translators.
    Comment,
}

/// What is to change in one message of one file.
#[derive(Default)]
struct MessageChange {
    comment: Option<String>,
    /// By key: the message's own text, and those of its attributes.
    texts: IndexMap<Name, String>,
}

impl Model {
    /// The usual spelling of the code of a language that the project has no file for.
    pub fn check_new_language(&self, code: &str) -> Result<Name, StringError> {
        let code = language_code(code)?;
        if self.translations().get(&code).is_some() { Err(StringError::LanguageExists(code)) } else { Ok(code) }
    }

    /// The file that has the key, or else its message, or else the project's own for the language, which may be new.
    fn file_for_text(&self, code: &str, key: &str) -> Name {
        let language = self.translations().get(code);
        let holder = language.and_then(|language| language.entry(key).or_else(|| language.entry(message_of(key))));
        let own = || language?.files.first().filter(|file| file.file.path().starts_with("strings/"));
        let file = holder.map(|(file, _)| file).or_else(own);
        file.map_or_else(|| format!("strings/{code}.ftl").into(), |file| file.file.path().clone())
    }
}

impl Draft {
    /// Adds an empty file for a language. Returns its code as it is spelt there.
    pub fn add_language(&mut self, code: &str) -> Edited<Name> {
        let code = self.model.check_new_language(code)?;
        let path = format!("strings/{code}.ftl");
        self.put(&path, Some(ProjectFile::new(&path, "")));
        Ok(code)
    }

    /// Deletes the project's own file of a language.
    pub fn delete_language(&mut self, code: &str) {
        let model = self.model.clone();
        let files = model.translations().get(code).into_iter().flat_map(|language| &language.files);
        for file in files.filter(|file| file.file.path().starts_with("strings/")) {
            self.put(file.file.path(), None);
        }
    }

    /// Adds a key to the game's language. With no text it waits for one.
    pub fn add_key(&mut self, key: &str, text: &str) -> Edited {
        self.model.check_new_name(&SymbolKind::Key.named(key))?;
        let code = self.model.translations().source().code.clone();
        // An attribute cannot be empty, so it says its name until it gets a text.
        let text = if text.is_empty() { key.split_once('.').unwrap_or_default().1 } else { text };
        self.set_strings([(key.into(), StringColumn::Language(code), text.to_owned())])
    }

    /// Writes texts and comments, each under its key. An empty text takes a translation away.
    pub fn set_strings(&mut self, cells: impl IntoIterator<Item = (Name, StringColumn, String)>) -> Edited {
        self.refresh();
        let model = self.model.clone();
        let source = model.translations().source();
        let source_texts = model.source_texts();
        let outside: BTreeMap<_, _> = source_texts.iter().map(|text| (&text.key, &text.file)).collect();
        let mut by_file = BTreeMap::<Name, (bool, IndexMap<Name, MessageChange>)>::new();
        for (key, column, text) in cells {
            let (code, owner) = match &column {
                StringColumn::Language(code) => (code, key.as_str()),
                StringColumn::Comment => (&source.code, message_of(&key)),
            };
            if let Some(file) = outside.get(&key).filter(|_| *code == source.code && !source.has_text(&key)) {
                return Err(StringError::WrittenElsewhere { key, file: (*file).clone() }.into());
            }
            let (is_source, messages) = by_file.entry(model.file_for_text(code, owner)).or_default();
            *is_source = *code == source.code;
            let change = messages.entry(message_of(&key).into()).or_default();
            match column {
                StringColumn::Comment => change.comment = Some(tidied(&text)),
                StringColumn::Language(_) => _ = change.texts.insert(key, tidied(&text)),
            }
        }
        for (path, (is_source, messages)) in by_file {
            let mut splice = self.splice_of(&path)?;
            for (message, change) in &messages {
                splice.change_message(message, change, is_source);
            }
            splice.write(self);
        }
        Ok(())
    }

    /// Takes a key out of every language. A message takes its comment and its attributes along.
    pub fn delete_key(&mut self, key: &str) -> Edited {
        let model = self.model.clone();
        for file in model.files.iter().filter(|file| file.role() == FileRole::Strings && file.text().is_ok()) {
            let mut splice = self.splice_of(file.path())?;
            let parsed = splice.parsed.clone();
            for entry in parsed.entries.iter().filter(|entry| entry.key == key || message_of(&entry.key) == key) {
                splice.remove(entry);
            }
            splice.write(self);
        }
        Ok(())
    }

    fn splice_of(&mut self, path: &str) -> Edited<StringSplice> {
        let file = self.file(path).unwrap_or_else(|| ProjectFile::new(path, ""));
        let text = file.text().map_err(|cause| EditError::NotText(cause.into()))?;
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let parsed = self.model.string_file(&file);
        if let (Some(cause), true) = (parsed.diagnostics.first(), parsed.entries.is_empty()) {
            return Err(EditError::NotText(cause.clone().into()));
        }
        Ok(StringSplice { parsed, line_end, replacements: Vec::new(), appended: String::new() })
    }
}

/// Changes to the text of one file, which are made together.
struct StringSplice {
    parsed: Arc<StringFile>,
    line_end: &'static str,
    replacements: Vec<(Range<usize>, String)>,
    appended: String,
}

impl StringSplice {
    /// With `keeps_keys`, a message whose text is taken away stays as a key.
    fn change_message(&mut self, message: &Name, change: &MessageChange, keeps_keys: bool) {
        let (parsed, line_end) = (self.parsed.clone(), self.line_end);
        let attribute_indent = INDENT.repeat(2);
        let written = |key: &str, text: &str| {
            written_form(text, if key.contains('.') { &attribute_indent } else { INDENT }, line_end)
        };
        let is_new =
            |(key, text): &(&Name, &String)| *key != message && !text.is_empty() && parsed.entry(key).is_none();
        let new_attributes = change.texts.iter().filter(is_new);
        let new_attributes: String = new_attributes
            .map(|(key, text)| format!("{line_end}{INDENT}{} ={}", &key[message.len()..], written(key, text)))
            .collect();
        let comment = change.comment.as_ref().map(|comment| comment_lines(comment, line_end));
        let [head, attributes @ ..] = parsed.message(message) else {
            let text = change.texts.get(message).map(|text| written(message, text)).unwrap_or_default();
            let comment = comment.unwrap_or_default();
            if keeps_keys || !text.is_empty() || !new_attributes.is_empty() {
                self.appended += &format!("{comment}{message} ={text}{new_attributes}{line_end}");
            }
            return;
        };
        let is_bare = attributes.is_empty() && new_attributes.is_empty() && head.comment.is_empty();
        self.replacements.extend(comment.map(|comment| (head.comment.clone(), comment)));
        for (key, text) in &change.texts {
            match parsed.entry(key) {
                Some(entry) if text.is_empty() && (key != message || is_bare && !keeps_keys) => self.remove(entry),
                Some(entry) => self.replacements.push((entry.value.clone(), written(key, text))),
                None => {}
            }
        }
        let end = attributes.last().unwrap_or(head).value.end;
        self.replacements.push((end..end, new_attributes));
    }

    /// An attribute goes with the line end before it, and a message with the one after its attributes.
    fn remove(&mut self, entry: &StringEntry) {
        let text = self.parsed.text();
        if entry.key.contains('.') {
            let start = text[..entry.name.start - ".".len()].trim_end_matches([' ', '\r', '\n']).len();
            self.replacements.push((start..entry.value.end, String::new()));
        } else {
            let is_first = self.parsed.entry(&entry.key).is_some_and(|first| first.line == entry.line);
            let last = self.parsed.message(&entry.key).last().filter(|_| is_first).unwrap_or(entry).value.end;
            let end = text[last..].find('\n').map_or(text.len(), |length| last + length + 1);
            self.replacements.push((entry.comment.start..end, String::new()));
        }
    }

    fn write(mut self, draft: &mut Draft) {
        let old = self.parsed.text();
        self.replacements.sort_by_key(|(range, _)| range.start);
        let (mut text, mut copied) = (String::new(), 0);
        for (range, new) in &self.replacements {
            // What lies inside a removed message is gone already.
            if range.start >= copied {
                text += &old[copied..range.start];
                text += new;
                copied = range.end;
            }
        }
        text += &old[copied..];
        if !self.appended.is_empty() {
            if !text.is_empty() && !text.ends_with('\n') {
                text += self.line_end;
            }
            // A comment right above a key would be taken for that key's.
            if text.lines().next_back().is_some_and(|last| last.starts_with('#')) {
                text += self.line_end;
            }
            text += &self.appended;
        }
        if text != old {
            draft.put(self.parsed.file.path(), Some(with_text(&self.parsed.file, &text)));
        }
    }
}
