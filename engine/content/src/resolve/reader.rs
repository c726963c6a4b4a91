//! Walks one file's value, and collects diagnostics with their paths. Lines are looked up only when needed.

use weft_data::schema::{Name, Record, Value};

use super::index::ProjectIndex;
use crate::diagnostic::{Diagnostic, PathSegment, suggestion};
use crate::files::ProjectFile;
use crate::json::MemberPart;

/// A cursor in one file. A method that returns `None` has reported why, unless the member is simply absent.
pub(crate) struct ValueReader<'a> {
    file: &'a ProjectFile,
    pub index: &'a ProjectIndex,
    /// The path of the current value.
    path: Vec<PathSegment>,
    diagnostics: Vec<(Diagnostic, MemberPart)>,
}

impl<'a> ValueReader<'a> {
    pub fn new(file: &'a ProjectFile, index: &'a ProjectIndex) -> Self {
        Self { file, index, path: Vec::new(), diagnostics: Vec::new() }
    }

    /// The file's top-level object without the items of `entities`, or an empty one if the file is broken. Warns of any
    /// key that is not in `keys`.
    pub fn root(&mut self, keys: &[&str]) -> Record {
        let root = self.file.document().and_then(|document| self.record(document.head())).cloned().unwrap_or_default();
        self.check_keys(&root, &[keys, &["$schema", "doc"]].concat());
        root
    }

    /// The file's syntax errors, then all that was reported.
    pub fn finish(self) -> Vec<Diagnostic> {
        let mut diagnostics = self.file.syntax_errors().to_vec();
        if !self.diagnostics.is_empty() {
            diagnostics.extend(self.file.locate_parts(self.diagnostics));
        }
        diagnostics
    }

    /// Sends the canonical spelling of the current value to the index's receiver, if it differs from `written`.
    pub fn record_respelling(&self, written: &Value, meant: &Value) {
        if let Some(respellings) = &self.index.respellings
            && meant.to_plain() != *written
        {
            _ = respellings.send((self.file.path().clone(), self.path.clone(), meant.to_plain()));
        }
    }

    /// The file that is being read.
    pub fn file(&self) -> &ProjectFile {
        self.file
    }

    pub fn diagnostic_count(&self) -> usize {
        self.diagnostics.len()
    }

    /// Removes and returns what was reported after the first `count` diagnostics.
    pub fn take_diagnostics_after(&mut self, count: usize) -> Vec<(Diagnostic, MemberPart)> {
        self.diagnostics.split_off(count)
    }

    /// Runs `read` with `segment` added to the path.
    pub fn at<T>(&mut self, segment: impl Into<PathSegment>, read: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(segment.into());
        let result = read(self);
        self.path.pop();
        result
    }

    /// Reads the member `key` of `record`, if it is there.
    pub fn member<'v, T>(
        &mut self,
        record: &'v Record,
        key: &str,
        read: impl FnOnce(&mut Self, &'v Value) -> Option<T>,
    ) -> Option<T> {
        let value = record.get(key)?;
        self.at(key, |reader| read(reader, value))
    }

    /// Reads each member of an object.
    pub fn members(&mut self, value: &Value, mut read: impl FnMut(&mut Self, &Name, &Value)) -> Option<()> {
        for (key, value) in self.record(value)?.iter() {
            self.at(key, |reader| read(reader, key, value));
        }
        Some(())
    }

    /// Reads each item of a list, and keeps the valid items.
    pub fn items<'v, T>(
        &mut self,
        value: &'v Value,
        mut read: impl FnMut(&mut Self, &'v Value) -> Option<T>,
    ) -> Option<Vec<T>> {
        let items = value.as_list().or_else(|| self.expected("a list in [ ]", value))?;
        Some(items.iter().enumerate().filter_map(|(index, item)| self.at(index, |reader| read(reader, item))).collect())
    }

    pub fn record<'v>(&mut self, value: &'v Value) -> Option<&'v Record> {
        value.as_record().or_else(|| self.expected("an object in { }", value))
    }

    pub fn text(&mut self, value: &Value) -> Option<Name> {
        if let Value::Text(text) = value { Some(text.clone()) } else { self.expected("text in quotes", value) }
    }

    /// A list of names, or a single name.
    pub fn names(&mut self, value: &Value) -> Option<Vec<Name>> {
        if let Value::Text(name) = value { Some(vec![name.clone()]) } else { self.items(value, Self::text) }
    }

    /// Warns of each key that is not in `known`.
    pub fn check_keys(&mut self, record: &Record, known: &[&str]) {
        for (key, _) in record.iter().filter(|(key, _)| !known.contains(&key.as_str())) {
            self.at(key, |reader| {
                reader.warn_at_key(format!("the key `{key}` means nothing here{}", suggestion(key, known)))
            });
        }
    }

    /// Reports that `found` is not `what` was expected.
    pub fn expected<T>(&mut self, what: &str, found: &Value) -> Option<T> {
        const MAX_QUOTE_BYTES: usize = 40;
        let mut found = match found {
            Value::Float(number) if !number.is_finite() => "a number that is not finite".to_owned(),
            Value::Null => "nothing".to_owned(),
            Value::Record(_) => "named values".to_owned(),
            _ => found.to_json().to_string(),
        };
        if found.len() > MAX_QUOTE_BYTES {
            found.replace_range(found.floor_char_boundary(MAX_QUOTE_BYTES).., "...");
        }
        self.fail(format!("expected {what}, but found {found}"))
    }

    /// Reports an error, and gives the `None` that the caller returns.
    pub fn fail<T>(&mut self, text: impl Into<String>) -> Option<T> {
        self.error(text);
        None
    }

    pub fn error(&mut self, text: impl Into<String>) {
        self.report(Diagnostic::error(self.file.path(), text), MemberPart::Value);
    }

    pub fn error_at_key(&mut self, text: impl Into<String>) {
        self.report(Diagnostic::error(self.file.path(), text), MemberPart::Key);
    }

    pub fn warn_at_key(&mut self, text: impl Into<String>) {
        self.report(Diagnostic::warning(self.file.path(), text), MemberPart::Key);
    }

    /// Adds a diagnostic whose path is relative to the current value.
    pub fn report(&mut self, diagnostic: Diagnostic, part: MemberPart) {
        let path = [&self.path[..], &diagnostic.path].concat();
        self.diagnostics.push((Diagnostic { file: self.file.path().clone(), path, ..diagnostic }, part));
    }
}
